"""What every command shares: its help, and the flags that choose a front."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from evensong_prompts.book import say

if TYPE_CHECKING:
    from evensong_companion.cli.app import App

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


def open_app(*, talks: bool = True, reads_out: bool = False, packs: bool = True) -> "App":
    """It is closed when the command ends: for one that does not talk, once it has been heard."""
    from evensong_companion.cli.app import App

    context = click.get_current_context()
    app = App(context.meta, talks=talks, reads_out=reads_out, packs=packs)
    context.call_on_close(app.closing.close)
    if not talks:
        context.call_on_close(lambda: None if sys.exception() else app.console.finish_speaking())
    return app


def _remember(context: click.Context, flag: click.Parameter, value: bool | None) -> None:
    if value is not None and flag.name:
        context.meta[flag.name] = value
