"""The matcher: from words to an intent, at any question. `hearing` extends it for speech."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import command_in, row_of
from evensong_companion.input.intents import (
    Ambiguous,
    Answer,
    BadAnswer,
    Command,
    Doubt,
    Intent,
    Meaning,
)
from evensong_companion.input.sayings import NUMBER_WORDS, Phrasebook, phrasebook, plain, words
from evensong_companion.text import cleaned, folded, shortened
from evensong_prompts.book import Book
from evensong_prompts.lines import Option, Question

Fits: TypeAlias = dict[Meaning, float]
"""What some words could mean, and how well each meaning fits them, from 0 to 1."""

_NEEDS_NO_WORDS = ("alone", "may_have_words")
_LONGEST_SAYING = 80
_LONGEST_NAME = 12
"""Words, when several picks are named with no comma between."""


class Matcher:
    numbers: Mapping[str, int] = NUMBER_WORDS
    slight: frozenset[str] = frozenset()
    """Words that are passed over between picks or faces."""

    def __init__(self, book: Book, question: Question, backdrop: Backdrop | None = None) -> None:
        self.book, self.question, self.backdrop = book, question, backdrop or Backdrop()
        self.answers = [
            Answer([option.id] if question.kind == "picks" else option.id, option.label)
            for option in question.options
        ]
        self.listed = self.answers[: len(question.listed)]
        self.phrases: dict[str, list[Answer | Command]] = {}
        for names in self.vocabulary():
            known = set(self.phrases)
            for name, meaning in names:
                if (phrase := self.plain(name)) not in known:
                    self.phrases.setdefault(phrase, []).append(meaning)

    def vocabulary(self) -> list[Iterable[tuple[str, Answer | Command]]]:
        """Whole phrases and their meanings. Where two lists share a phrase, the earlier wins."""
        options = list(zip(self.question.options, self.answers, strict=True))
        return [
            [(option.id, answer) for option, answer in options],
            [(option.label, answer) for option, answer in options],
            self.counted(self.numbers),
        ]

    def plain(self, text: str) -> str:
        """Words in the form in which they are compared."""
        return folded(text)

    def match(self, line: str) -> Intent:
        """A name or number is tried first, so that the table is not loaded until it is needed."""
        text = cleaned(line)
        try:
            return command_in(text) or self.saying(text) or self.answer(text)
        except BadAnswer as why:
            meant = self.own_words(text) if any(map(str.isalpha, text)) else Doubt()
            return meant._replace(why=meant.why or why) if isinstance(meant, Doubt) else meant

    @property
    def sayings(self) -> Phrasebook:
        return phrasebook(self.book)

    def saying(self, text: str) -> Intent | None:
        """A set phrase beats the start of a word: "wait" is not short for "waits"."""
        question, said = self.question, " ".join(words(text[:_LONGEST_SAYING]))
        if self.backdrop.checking and len(text) <= _LONGEST_SAYING:
            for id, meaning in (("yes", Answer(question.default)), ("no", Doubt())):
                if said in (id, id[0], *map(plain, self.sayings.ways(f"option.{id}"))):
                    return meaning
        named = self.plain(text) in self.phrases or len(said) < 2
        if question.kind == "text" or named or len(text) > _LONGEST_SAYING:
            return None
        ways: dict[str, Intent] = {}
        for meant, phrases in self.sayings.requests(question, self.backdrop.commands).items():
            alone = isinstance(meant, Answer) or row_of(meant.name).aloud in _NEEDS_NO_WORDS
            ways = dict.fromkeys(map(plain, phrases if alone else ()), meant) | ways
        if question.follow_up and question.options:
            ways |= dict.fromkeys(["no", *self.sayings.ways("option.no")], self._not_the_guess())
        for answer in self.answers:
            ways |= dict.fromkeys(map(plain, self.sayings.names_of(question, answer)[1:]), answer)
        said = self.sayings.pared(said, ways)
        in_a_label = any(f" {said} " in f" {self.plain(each.label)} " for each in question.listed)
        return None if in_a_label else ways.get(said)

    def own_words(self, text: str, may_be_misheard: bool = False) -> Intent:
        from evensong_companion.input.own_words import OwnWords

        meant = OwnWords(self.sayings, self.question, self.backdrop, text).meaning(may_be_misheard)
        if isinstance(meant, Answer) and self.question.kind == "picks" and meant.words:
            try:
                self.allowed(meant)
            except BadAnswer as why:
                return Doubt(why=why)
        return meant

    def _not_the_guess(self) -> Doubt:
        default = self.question.default
        other, *more = [each for each in self.listed if each.value != default] or self.listed
        instead = self.book.say("play.guess_instead", label=other.words)
        return Doubt(guess=other, follow_up=instead if more else "")

    def answer(self, text: str) -> Answer:
        """Raises a BadAnswer that says what is wrong."""
        if not text:
            return Answer(self.question.default)
        match self.question.kind:
            case "text":
                return prose(text[1:] if text.startswith("//") else text, self.question)
            case "dice":
                return self.faces(text.replace(",", " ").split())
            case "picks":
                return self.allowed(self.picks(text))
        try:
            return self.one(text)
        except BadAnswer:
            first, _, rest = text.partition(" ")
            if self.question.chains and rest and self.sayings.idle.isdisjoint(words(rest)):
                with suppress(BadAnswer):
                    option = self.one(first)
                    if option.value in self.sayings.ways("leads_on") or self.named(rest):
                        return replace(option, words=first, rest=rest)
            raise

    def after(self, answer: Answer) -> Any:
        """What the rest of an answer means at the question that it led to. None for nothing."""
        if answer.hint:
            # As a sentence it has been kept already, and now it only points.
            pointing = Matcher(self.book, replace(self.question, narrates=False), self.backdrop)
            meant = pointing.own_words(answer.hint)
            return meant.value if isinstance(meant, Answer) and meant.words else None
        if isinstance(meant := self.match(answer.rest), Answer):
            return meant.value
        # Its own message would speak of a question that was never shown.
        raise BadAnswer("answer.not_after", first=answer.words, rest=shortened(answer.rest))

    def one(self, text: str) -> Answer:
        """The one option or number that these words name."""
        question, typed = self.question, shortened(text)
        enter = Answer(question.default)
        fitting = [each for each in self.named(text) if isinstance(each, Answer) and each != enter]
        if len(labels := dict.fromkeys(map(self._told_apart, fitting))) == 1:
            return fitting[0]
        if fitting:
            raise Ambiguous("answer.ambiguous", typed=typed, labels=self.book.listed(labels, "or"))
        if question.kind == "number":
            raise BadAnswer("answer.number", typed=typed, min=question.min, max=question.max)
        if text.isdecimal():
            raise BadAnswer("answer.no_such_place", typed=typed, count=len(question.listed))
        usual = (each for each in self.answers if each.value == question.default)
        example = next(usual, self.answers[0]).words
        raise BadAnswer("answer.no_option", typed=typed, example=example)

    def _told_apart(self, answer: Answer) -> str:
        if answer not in self.listed:
            return answer.words
        number = self.listed.index(answer) + 1
        return self.book.say("answer.numbered", label=answer.words, number=number)

    def named(self, text: str) -> Fits:
        if text.isdecimal():
            return shared(answer for _, answer in self.counted({text: self._number(text)}))
        return shared(self.phrases.get(self.plain(text), ())) or self.named_in_part(text)

    def named_in_part(self, text: str) -> Fits:
        """By the start of an id or a label or, failing that, by the start of a word in one."""
        wanted = self.plain(text)
        for gap in ("^", " ") if wanted else ():
            if fitting := shared(
                answer
                for option, answer in zip(self.question.options, self.answers, strict=True)
                if any(gap + wanted in gap + self.plain(name) for name in (option.id, option.label))
            ):
                return fitting
        return {}

    def counted(self, numbers: Mapping[str, int]) -> Iterator[tuple[str, Answer]]:
        """The answer that each of these numbers would give, if any."""
        question = self.question
        for name, number in numbers.items():
            if 1 <= number <= len(question.listed):
                yield name, self.answers[number - 1]
            elif question.kind == "number" and question.min <= number <= question.max:
                yield name, Answer(number, str(number))

    def picks(self, text: str) -> Answer:
        picked: list[Answer] = []
        for part in text.split(","):
            left = part.split()
            while left and len(picked) <= len(self.answers):
                longest = 1 if "".join(left).isdecimal() else len(left)
                for length in dict.fromkeys((longest, *range(min(longest, _LONGEST_NAME), 0, -1))):
                    with suppress(BadAnswer):
                        picked.append(self.one(" ".join(left[:length])))
                        break
                else:
                    if left[0] not in self.slight:
                        self.one(left[0])  # It has just failed, and raises the BadAnswer again.
                left = left[length:]
        return Answer([each.value[0] for each in picked], ", ".join(each.words for each in picked))

    def allowed(self, picks: Answer) -> Answer:
        question, ids = self.question, picks.value
        for option in question.options:
            if ids.count(option.id) > 1:
                raise BadAnswer("answer.picked_twice", label=option.label)
        if not question.min <= len(ids) <= question.max:
            key = "answer.pick_exactly" if question.min == question.max else "answer.pick_between"
            raise BadAnswer(key, count=len(ids), min=question.min, max=question.max)
        return picks

    def faces(self, parts: Sequence[str]) -> Answer:
        dice = self.question.dice
        if len(parts) != len(dice):
            raise BadAnswer("answer.face_count", wanted=len(dice), given=len(parts))
        faces = list(map(self._number, parts))
        for position, (part, face, die) in enumerate(zip(parts, faces, dice, strict=True), 1):
            if not 1 <= face <= die.sides:
                typed = shortened(part)
                raise BadAnswer("answer.face", typed=typed, position=position, sides=die.sides)
        return Answer(faces, ", ".join(map(str, faces)))

    def _number(self, text: str) -> int:
        """-1 if it is not one."""
        if text.isdecimal():
            return int(text) if len(text) < 10 else -1
        return self.numbers.get(self.plain(text), -1)


def prose(text: str, question: Question) -> Answer:
    """Words that are an answer whatever they say. A name or phrase is put on one line."""
    return Answer(text if question.passage else " ".join(text.split()), text)


def option_named(book: Book, text: str, options: Iterable[Option]) -> str:
    """The id of the one option that the words after a command name."""
    return str(Matcher(book, Question("", "choice", "", options=tuple(options))).one(text).value)


def shared(meanings: Iterable[Answer | Command], fit: float = 1) -> Fits:
    distinct = list(dict.fromkeys(meanings))
    return {each: fit / len(distinct) for each in distinct}
