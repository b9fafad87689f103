"""Looking back through the journal. Each part is loaded when first used, so play never waits."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from evensong_companion.console import Console
from evensong_companion.review.typeset import page_lines
from evensong_prompts.lines import Line

if TYPE_CHECKING:
    from evensong_journals.pages.page import Page

__all__ = ["REVIEW_COMMANDS", "look_back", "on_this_day", "page_lines", "story_pages"]


def story_pages(console: Console, typed: str) -> "list[Page]":
    """A whole story as its pages now stand, in session order and without conflict copies."""
    from evensong_companion.review.desk import desk_of

    desk = desk_of(console)
    return desk.pages(desk.story(typed).id)


def look_back(console: Console) -> None:
    """The menu that reaches all of review. The end of input is an EOFError."""
    from evensong_companion.review.menu import Menu

    Menu(console).run()


def on_this_day(console: Console) -> list[Line]:
    """A lesson from this day in an earlier month or year, if there is one and it is wanted."""
    if not console.settings.on_this_day:
        return []
    from datetime import date

    from evensong_companion.review.anniversary import recalled

    return recalled(console.home, console.book, date.today())


def _command(name: str) -> Callable[[Console, str], None]:
    def run(console: Console, words: str) -> None:
        from evensong_companion.review.commands import COMMANDS

        COMMANDS[name](console, words)

    return run


REVIEW_COMMANDS = {name: _command(name) for name in ("list", "show", "search", "lessons")} | {
    "journal": lambda console, words: look_back(console)
}
