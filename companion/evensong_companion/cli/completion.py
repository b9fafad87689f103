"""`evensong completion`: the script that teaches a shell Evensong's commands."""

import click

from evensong_companion.cli.options import command


@command("completion", "completion.help")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
def completion_command(shell: str) -> None:
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    writer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    root = click.get_current_context().find_root().command
    click.echo(writer(root, {}, "evensong", "_EVENSONG_COMPLETE").source())
