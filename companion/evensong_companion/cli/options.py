"""What every command shares: its help, the flags that choose a front, and the console."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import click

from evensong_companion.answers import cleaned
from evensong_companion.config import load_settings
from evensong_companion.console import Console
from evensong_companion.home import find_home
from evensong_companion.packs import open_packs
from evensong_prompts.book import Book, say

F = TypeVar("F", bound=Callable[..., Any])


def command(name: str, help_key: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A command that takes the shared flags, with the named line of wording as its help."""
    return lambda function: click.command(name, help=say(help_key))(command_flags(function))


def command_flags(function: F) -> F:
    """Add the flags that are accepted both before and after a command."""
    for flag in ("--listen/--no-listen", "--voice/--no-voice", "--brief", "--json", "--plain"):
        name = flag.split("/")[0].removeprefix("--")
        function = click.option(
            flag,
            is_flag=True,
            default=None,
            expose_value=False,
            callback=_remember,
            help=say(f"cli.flag.{name}"),
        )(function)
    return function


def open_console(*, talks: bool = True, packs: bool = True) -> Console:
    """The console that the flags and settings call for. It is closed when the command ends.

    A command that prints and exits passes `talks=False`, and speaks only if `--voice` asks.
    """
    context = click.get_current_context()
    home, settings = load_settings(find_home(), warn)
    if context.meta.get("brief"):
        settings = replace(settings, brief=True)
    console = Console(home, settings, Book(open_packs(home, warn) if packs else []), "plain")
    arrange(console, talks=talks)
    context.call_on_close(console.close)
    return console


def arrange(console: Console, *, talks: bool = True) -> None:
    """Choose the front, the voice and the ears. A flag beats a setting."""
    flags, settings = click.get_current_context().meta, console.settings
    if flags.get("json"):
        console.show_in("json")
    elif flags.get("plain") or settings.plain or not at_terminal() or os.getenv("TERM") == "dumb":
        console.show_in("plain")
    else:
        console.show_in("full")
    unasked = talks and at_terminal() and console.mode != "json"
    usual = {"auto": console.mode == "full", "on": True, "off": False}[settings.speech]
    console.hands_free = flags.get("listen", unasked and settings.listen)
    console.speaking = flags.get("voice", console.hands_free or (unasked and usual))


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def warn(message: str) -> None:
    click.echo(cleaned(message), err=True)


def _remember(context: click.Context, flag: click.Parameter, value: bool | None) -> None:
    if value is not None and flag.name:
        context.meta[flag.name] = value
