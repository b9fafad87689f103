"""The set ways to say things, from the lines `sayings.*` and what packs add to them."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

from evensong_companion.input.commands import COMMANDS, row_of
from evensong_companion.input.intents import Answer, Command, Meaning, Narration
from evensong_companion.text import folded
from evensong_prompts.book import Book, built_in_lines
from evensong_prompts.lines import Question

Requests: TypeAlias = Mapping[Answer | Command, Sequence[str]]
"""What may be said besides an answer of the question's own, and the ways to say each."""

DONE, STOP = Command("done"), Command("stop listening")
SCRATCH, PARAGRAPH = Command("scratch that"), Command("new paragraph")
"""These can only be spoken."""

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBERS += " fifteen sixteen seventeen eighteen nineteen twenty"
NUMBER_WORDS = {word: number for number, word in enumerate(_NUMBERS.split())} | {"none": 0}
_SPELT = {str(number): word for word, number in reversed(NUMBER_WORDS.items())}


def words(text: str) -> list[str]:
    """Plain lower-case words, with small numbers spelt out and "d6" as two words."""
    found = re.findall(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+", folded(text))
    return [_SPELT.get(word, word) for word in found]


@cache
def plain(phrase: str) -> str:
    """One of our own phrases, in the form in which it is compared."""
    return " ".join(words(phrase))


class Phrasebook:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.idle = frozenset(map(plain, [*self.ways("slight"), *self.ways("idle")]))
        self.never_guessed = self.ways("never_guessed")

    def ways(self, key: str) -> list[str]:
        """The phrases of a line, if there is one, and any that packs add."""
        own = built_in_lines("sayings").get(f"sayings.{key}", "")
        return [*filter(None, map(str.strip, own.split(","))), *self.added(key)]

    @cached_property
    def request_words(self) -> list[str]:
        """The names of commands, and each word of the other ways to ask for them."""
        lines = built_in_lines("sayings").items()
        ways = (text for key, text in lines if key.startswith("sayings.command."))
        return list(dict.fromkeys([*COMMANDS, *words(" ".join(ways))]))

    def added(self, key: str) -> list[str]:
        means = re.sub(r"^(option|command)\.", "", key).replace(" ", "-")
        entries = self.book.where("sayings.words", means=means)
        return [said for entry in entries for said in entry["words"]]

    def names_of(self, question: Question, answer: Answer) -> list[str]:
        """An option's label and the other ways to say it, or the ways to say an amount."""
        if question.kind == "number":
            most = question.max
            amounts = {"most": most, "half": most // 2, "none": 0, "one": 1, "two": 2}
            keys = [f"amount.{key}" for key, number in amounts.items() if number == answer.value]
            return [said for key in keys for said in self.ways(key)]
        id = answer.value[0] if question.kind == "picks" else answer.value
        # Once a guess has been made, yes and no are about the guess.
        here = [] if question.follow_up else self.ways(f"option.{question.id}.{id}")
        return [answer.words, *self.ways(f"option.{id}"), *here]

    def places(self, count: int) -> dict[str, int]:
        """The words for a place in a list of so many."""
        places = {said: n for n, said in enumerate(self.ways("ordinals")[:count], 1)}
        places |= {f"{n}{said[-2:]}": n for said, n in places.items()}
        ends = dict.fromkeys(self.ways("first"), 1) | dict.fromkeys(self.ways("last"), count)
        return places | ends if count else {}

    def requests(self, question: Question, commands: Iterable[str]) -> Requests:
        """Enter, and each of these commands."""
        ways = {Command(name): [name] for name in commands if row_of(name).aloud != "never"}
        for key in built_in_lines("sayings"):
            name, _, more = key.removeprefix("sayings.command.").partition(" ")
            if Command(name) in ways:
                said = self.ways(key.removeprefix("sayings."))
                ways.setdefault(Command(name, more), []).extend(said)
        agreeing = [] if question.kind == "text" else self.ways("option.yes")
        return dict([(Answer(question.default), [*self.ways("enter"), *agreeing]), *ways.items()])

    def is_steering(self, text: str) -> bool:
        """Whether these words, at a choice, would ask to go back, to hear again or to stop."""
        names = ("undo", "repeat", "options", "help", "pause", "quit")
        ways = (said for name in names for said in (name, *self.ways(f"command.{name}")))
        return " ".join(words(text)) in map(plain, ways)

    def is_one_of(self, text: str, key: str) -> bool:
        return bool(self.pared(" ".join(words(text)), set(map(plain, self.ways(key)))))

    def pared(self, said: str, ways: Container[str]) -> str:
        """The one of `ways` that plain words come to without their idle ends. It may be empty."""
        while said and said not in ways:
            said = min(self.shorter(said), key=len, default="")
        return said

    def has_one_of(self, text: str, key: str) -> bool:
        said = f" {' '.join(words(text))} "
        return any(f" {plain(phrase)} " in said for phrase in self.ways(key))

    def said_back(self, meaning: Meaning) -> str:
        """A meaning in the words in which a player would ask for it."""
        if isinstance(meaning, Answer):
            said = filter(None, dict.fromkeys((meaning.words, meaning.rest, meaning.narration)))
            return " ".join(said) or self.ways("enter")[0]
        if isinstance(meaning, Narration) or (meaning.name == "ask" and meaning.words):
            return meaning.words
        name = f"{meaning.name} {meaning.words}".strip()
        return next(iter(self.ways(f"command.{name}")), name) if meaning.words else name

    def shorter(self, said: str) -> Iterator[str]:
        """Plain words with one idle phrase taken off either end, in each way that can be done."""
        starts = (said.removeprefix(f"{plain(idle)} ") for idle in self.ways("before"))
        ends = (said.removesuffix(f" {plain(idle)}") for idle in self.ways("after"))
        return (each for forms in (starts, ends) for each in forms if each != said)


phrasebook = lru_cache(maxsize=2)(Phrasebook)


def before_ending(phrase: str, endings: Sequence[str]) -> str | None:
    """What comes before a closing "Done.", or None if there is none. "It is done" is no ending."""
    *_, last = re.finditer(r"^|[.!?,…]['\"”’]?\s+(?=\w)", phrase)
    # After a comma, "finished" may well belong to the sentence.
    allowed = endings[:1] if last[0].startswith(",") else endings
    if words(phrase[last.end() :]) not in [words(ending) for ending in allowed]:
        return None
    return re.sub(",$", ".", phrase[: last.end()].strip())
