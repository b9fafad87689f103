"""The ways to say things aloud, from the lines `sayings.*`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from evensong_companion.input.commands import row_of
from evensong_companion.input.intents import Answer, Command
from evensong_companion.input.matcher import NUMBER_WORDS
from evensong_companion.text import folded
from evensong_prompts.book import Book, built_in_lines
from evensong_prompts.lines import Question

Requests: TypeAlias = Mapping[Answer | Command, Sequence[str]]
"""What may be said besides an answer of the question's own, and the ways to say each."""

DONE, STOP = Command("done"), Command("stop listening")
"""These can only be spoken."""

_SPELT = {str(number): word for word, number in reversed(NUMBER_WORDS.items())}


def words(text: str) -> list[str]:
    """Plain lower-case words, with small numbers spelt out and "d6" as two words."""
    found = re.findall(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+", folded(text))
    return [_SPELT.get(word, word) for word in found]


def sayings(book: Book, key: str) -> list[str]:
    return [phrase.strip() for phrase in book.say(f"sayings.{key}").split(",")]


def option_sayings(book: Book, option: str, question: str) -> list[str]:
    keys = (f"option.{option}", f"option.{question}.{option}")
    known = built_in_lines("sayings")
    return [said for key in keys if f"sayings.{key}" in known for said in sayings(book, key)]


def requests(book: Book, question: Question, commands: Iterable[str]) -> Requests:
    """Enter, each of these commands, and to stop listening."""
    ways = {Command(name): [name] for name in commands if row_of(name).aloud != "never"}
    for key in built_in_lines("sayings"):
        name, _, more = key.removeprefix("sayings.command.").partition(" ")
        if Command(name) in ways:
            said = sayings(book, key.removeprefix("sayings."))
            ways.setdefault(Command(name, more), []).extend(said)
    enter, stop = sayings(book, "default"), sayings(book, "stop_listening")
    return dict([(Answer(question.default), enter), *ways.items(), (STOP, stop)])


def before_ending(phrase: str, endings: Sequence[str]) -> str | None:
    """What comes before a closing "Done.", or None if there is none. "It is done" is no ending."""
    *_, last = re.finditer(r"^|[.!?,…]['\"”’]?\s+(?=\w)", phrase)
    # After a comma, "finished" may well belong to the sentence.
    allowed = endings[:1] if last[0].startswith(",") else endings
    if words(phrase[last.end() :]) not in [words(ending) for ending in allowed]:
        return None
    return re.sub(",$", ".", phrase[: last.end()].strip())
