"""The `evensong` command. Each family of commands is a module, imported when it is called for."""

import gc
import sys
from importlib import import_module

import click

from evensong_companion import __version__
from evensong_companion.cli.options import command_flags, open_app
from evensong_companion.system import streams
from evensong_companion.text import warn
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say

COMMANDS = {
    "play": "play",
    "resume": "play",
    "list": "review",
    "show": "review",
    "search": "finding",
    "cast": "finding",
    "lessons": "review",
    "regrets": "review",
    "note": "changes",
    "tag": "changes",
    "edit": "changes",
    "delete": "changes",
    "private": "changes",
    "reindex": "changes",
    "restore": "restore",
    "export": "export",
    "encrypt": "encryption",
    "decrypt": "encryption",
    "passphrase": "encryption",
    "voices": "voices",
    "dictation": "dictation",
    "doctor": "doctor",
    "config": "config",
    "packs": "packs",
    "completion": "completion",
}
"""Each command, and the module here that defines it as `<name>_command`."""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        typed = args[0]
        if typed not in COMMANDS and not typed.startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            from evensong_prompts.games import GAMES

            meant = {name: name for name in COMMANDS} | {game: f"play {game}" for game in GAMES}
            meant |= {"help": "--help"}
            for near in get_close_matches(typed.lower(), meant, 1):
                ctx.fail(say("cli.no_command", typed=typed, near=meant[near]))
        return super().resolve_command(ctx, args)


@click.group(
    cls=Commands,
    invoke_without_command=True,
    help=say("cli.evensong"),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@command_flags
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def evensong(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        from evensong_companion.cli.main_menu import main_menu

        main_menu(open_app())


def main() -> None:
    # Starting makes many objects and no garbage. Looking for it cost a tenth of the time.
    gc.set_threshold(25_000)
    streams.prepare()
    try:
        # Click would otherwise take a player's $, % and * for variables and file names.
        evensong(prog_name="evensong", windows_expand_args=False)
    except Refusal as refusal:
        _fail(say(refusal.key, **refusal.facts))
    except MemoryError:
        _fail(say("cli.no_memory"))
    except OSError as error:
        from evensong_journals.store.encryption import EncryptionError

        key = "cli.file_failed" if error.filename else "cli.failed"
        key = "encryption.unusable" if isinstance(error, EncryptionError) else key
        _fail(say(key, path=error.filename, cause=error.strerror or error))
    finally:
        gc.freeze()  # Nor need Python look for it on the way out.


def _fail(message: str) -> None:
    warn(message)
    sys.exit(1)
