"""The ways to say each thing that is not an option of the question."""

from collections.abc import Iterable

from evensong_engine.steps import Facts
from evensong_prompts.book import Book, built_in_lines

WITH_WORDS = ("note", "tell", "reflect", "search", "ask", "pronouns")
"""Commands that are nothing without the player's own words after them."""
WITH_PASSAGES = WITH_WORDS[:3]
MAY_TAKE_WORDS = (*WITH_WORDS, "help", "show", "why")
FOR_KEYBOARDS = ("write", "dictate")


def sayings(book: Book, key: str) -> list[str]:
    return [phrase.strip() for phrase in book.say(f"sayings.{key}").split(",")]


def option_sayings(book: Book, option: str, question: str) -> list[str]:
    keys = (f"option.{option}", f"option.{question}.{option}")
    return [said for key in keys if f"sayings.{key}" in _keys() for said in sayings(book, key)]


def command_sayings(book: Book, commands: Iterable[str]) -> dict[str, list[str]]:
    """Each /command at hand, and the ways to say it."""
    ways = {f"/{name}": [name] for name in commands if name not in FOR_KEYBOARDS}
    for key in _keys():
        line = key.replace("sayings.command.", "/")
        if line.split()[0] in ways:
            ways.setdefault(line, []).extend(sayings(book, key.removeprefix("sayings.")))
    return ways


def chained_sayings(book: Book, sheet: Facts) -> list[str]:
    return [*sayings(book, "chained"), *(aspect["name"] for aspect in sheet.get("aspects") or ())]


def _keys() -> Iterable[str]:
    return built_in_lines("sayings")
