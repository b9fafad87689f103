"""The `evensong` command. Each family of commands is a module, imported when it is called for."""

import io
import os
import sys
from collections.abc import Mapping
from importlib import import_module

import click

from evensong_companion.cli.options import arrange, at_terminal, command_flags, open_console, warn
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say

COMMANDS = {
    "play": "play",
    "resume": "play",
    "list": "review",
    "show": "review",
    "search": "review",
    "lessons": "review",
    "regrets": "review",
    "note": "tending",
    "tag": "tending",
    "edit": "tending",
    "delete": "tending",
    "reindex": "tending",
    "restore": "restore",
    "export": "export",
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
@click.version_option(package_name="evensong", message="%(prog)s %(version)s")
@click.pass_context
def evensong(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        from evensong_companion.door import ask_how_to_play, front_door

        console = open_console()
        if console.mode != "json" and at_terminal() and not console.home.config.exists():
            # Nothing is known of this player yet, so the question is both spoken and plain.
            console.show_in("plain")
            if not ask_how_to_play(console, _way_flagged(context.meta)):
                return
            console.hush()
            arrange(console)
        front_door(console)


def _way_flagged(flags: Mapping[str, bool]) -> str:
    """Enter must not turn the voice on for someone who has just asked to be without it."""
    if flags.get("plain") and not flags.get("voice"):
        return "reader"
    return "spoken" if flags.get("voice", True) else "silent"


def main() -> None:
    _use_utf8()
    try:
        evensong(prog_name="evensong")
    except Refusal as refusal:
        _fail(say(refusal.key, **refusal.facts))
    except MemoryError:
        _fail(say("cli.no_memory"))
    except OSError as error:
        key = "cli.file_failed" if error.filename else "cli.failed"
        _fail(say(key, path=error.filename, cause=error.strerror or error))


def _use_utf8() -> None:
    """Read and write any text in any locale. A locale that is only ASCII is taken for UTF-8."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            own = stream.isatty() and stream.encoding.lower() not in ("ascii", "ansi_x3.4-1968")
            stream.reconfigure(encoding=stream.encoding if own else "utf-8", errors="replace")
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: PTH123, SIM115


def _fail(message: str) -> None:
    warn(message)
    sys.exit(1)
