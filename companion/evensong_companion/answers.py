"""Reading a typed line as the answer to a question. It is the same in every front."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from evensong_engine.refusal import Refusal
from evensong_journals.text import printable
from evensong_prompts.book import Book
from evensong_prompts.lines import Option, Question

LONGEST_ANSWER = 100_000

NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen "  # noqa: SIM905
        "fourteen fifteen sixteen seventeen eighteen nineteen twenty".split()
    )
} | {"none": 0}


def cleaned(text: str) -> str:
    """Text as typed, less control characters and the space around it."""
    return printable(text).strip()


def understand(typed: str, question: Question, book: Book) -> Any:
    """The answer that a line gives, or a Refusal that says what is wrong with it."""
    text = within_limit(cleaned(typed))
    if not text:
        return question.default
    match question.kind:
        case "text":
            text = text[1:] if text.startswith("//") else text
            return text if question.passage else " ".join(text.split())
        case "number":
            return _number(text, question)
        case "choice":
            return chosen(text, question.options, book).id
        case "picks":
            return _picks(text, question, book)
        case "dice":
            return _faces(text, question)


def within_limit(text: str) -> str:
    if len(text) > LONGEST_ANSWER:
        raise Refusal("answer.too_long", length=f"{len(text):,}", limit=f"{LONGEST_ANSWER:,}")
    return text


def chosen(text: str, options: Sequence[Option], book: Book) -> Option:
    """The option named by its number, id or label, or by the start of one or of a word in one."""
    if text.isdecimal():
        return _numbered(text, options)
    wanted = folded(text)
    names = [(option, (folded(option.id), folded(option.label))) for option in options]
    fitting = [option for option, (id, _) in names if wanted == id]
    fitting = fitting or [option for option, (_, label) in names if wanted == label]
    if not fitting and 1 <= NUMBER_WORDS.get(wanted, 0) <= len(options):
        return _numbered(text, options)
    for gap in ("^", " "):
        fitting = fitting or [
            option
            for option, own in names
            if wanted and any(gap + wanted in gap + name for name in own)
        ]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        numbered = (
            book.say("answer.numbered", label=option.label, number=options.index(option) + 1)
            for option in fitting
        )
        labels = book.listed(numbered, "or")
        raise Refusal("answer.ambiguous", typed=shortened(text), labels=labels)
    raise Refusal("answer.no_option", typed=shortened(text), count=len(options))


def shortened(text: str, length: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rstrip() + "…"


def _numbered(text: str, options: Sequence[Option]) -> Option:
    number = _whole(text)
    if number is None or not 1 <= number <= len(options):
        raise Refusal("answer.no_option", typed=shortened(text), count=len(options))
    return options[number - 1]


def folded(text: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", bare.casefold()))) or text


def _whole(text: str) -> int | None:
    if text.isdecimal():
        return int(text) if len(text) < 10 else None
    return NUMBER_WORDS.get(folded(text))


def _parts(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _number(text: str, question: Question) -> int:
    number = _whole(text)
    if number is None or not question.min <= number <= question.max:
        raise Refusal("answer.number", typed=shortened(text), min=question.min, max=question.max)
    return number


def _picks(text: str, question: Question, book: Book) -> list[str]:
    def named(part: str) -> list[Option]:
        try:
            return [chosen(part, question.options, book)]
        except Refusal:
            return [chosen(word, question.options, book) for word in part.split()]

    picked: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        numbers = all(word.isdecimal() for word in part.split())
        for option in (o for each in (part.split() if numbers else [part]) for o in named(each)):
            if option.id in picked:
                raise Refusal("answer.picked_twice", label=option.label)
            picked.append(option.id)
    if not question.min <= len(picked) <= question.max:
        key = "answer.pick_exactly" if question.min == question.max else "answer.pick_between"
        raise Refusal(key, count=len(picked), min=question.min, max=question.max)
    return picked


def _faces(text: str, question: Question) -> list[int]:
    parts = _parts(text)
    if len(parts) != len(question.dice):
        raise Refusal("answer.face_count", wanted=len(question.dice), given=len(parts))
    faces = []
    for position, (part, die) in enumerate(zip(parts, question.dice, strict=True), 1):
        face = _whole(part)
        if face is None or not 1 <= face <= die.sides:
            raise Refusal("answer.face", typed=shortened(part), position=position, sides=die.sides)
        faces.append(face)
    return faces
