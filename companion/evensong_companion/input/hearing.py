"""The matcher, extended for speech: Whisper gives several guesses, and spells by sound."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import dropwhile
from typing import TypeAlias

from jellyfish import metaphone

from evensong_companion.input.commands import row_of
from evensong_companion.input.intents import Answer, Command, Doubt, Intent
from evensong_companion.input.matcher import BadAnswer, Fits, Matcher, shared
from evensong_companion.input.sayings import Requests, option_sayings, sayings, words
from evensong_prompts.book import Book
from evensong_prompts.lines import Question

Guesses: TypeAlias = Sequence[tuple[str, float]]

SURE = 0.5
"""The share of Whisper's belief that a meaning needs, to be acted on unasked."""
LEAD = 4
"""How many times likelier than the next meaning it must be, too."""
FAINTEST = 0.04
"""Below this probability, it is only the best of many poor guesses."""
WORTH_ASKING = 0.03
DOUBTFUL = 0.4
"""The most that a loose fit can count for. It is under SURE, so it is always confirmed."""


class SpokenMatcher(Matcher):
    def __init__(
        self, book: Book, question: Question, requests: Requests, chained: Sequence[str] = ()
    ) -> None:
        """`chained` are the names that may follow an option, as in "tap staff"."""
        self._requests = requests
        self._before, self._after, self._ordinals, self._last, slight = (
            list(map(self.plain, sayings(book, key)))
            for key in ("before", "after", "ordinals", "last", "slight")
        )
        self.slight = frozenset(slight)
        spellings = {said: n for n in (0, 1, 2, 4, 8) for said in sayings(book, f"number.{n}")}
        self.numbers = {**self.numbers, **spellings}
        super().__init__(book, question)

        offered = {phrase for said in requests.values() for phrase in said}
        self.expected = [phrase for phrase in sayings(book, "expected") if phrase in offered]
        """What to tell Whisper to listen for. It favours whatever is here, so less is better."""
        self._rare = {each for each, said in requests.items() if not set(said) & set(self.expected)}
        self.expected += [*(option.label for option in question.options), *chained]
        if question.kind in ("number", "dice", "picks"):
            self.expected += sayings(book, "counting")
        self._chained = sorted({word for name in chained for word in words(name)})

    def vocabulary(self) -> list[Iterable[tuple[str, Answer | Command]]]:
        names = []
        for option, answer in zip(self.question.options, self.answers, strict=True):
            others = option_sayings(self.book, option.id, self.question.id)
            ids = [option.id] if option.id.isalpha() else []
            names += [(said, answer) for said in (option.label, *ids, *others)]
        places = {said: n for n, said in enumerate(self._ordinals[: len(self.answers)], 1)}
        places |= {f"{n}{said[-2:]}": n for said, n in places.items()}
        places |= dict.fromkeys(self._last if self.answers else (), len(self.answers))
        places |= {f"{said} one": n for said, n in places.items()}
        requests = ([(said, each) for said in ways] for each, ways in self._requests.items())
        return [names, *requests, self.counted(self.numbers), self.counted(places)]

    def plain(self, text: str) -> str:
        return " ".join(words(text))

    def heard(self, guesses: Guesses) -> Intent:
        """A Doubt, with the likeliest meaning as its guess, unless that meaning is sure."""
        support: Fits = defaultdict(float)
        total = sum(chance for _, chance in guesses) or 1
        for text, chance in guesses:
            for meaning, fit in self._meanings(text).items():
                support[meaning] += fit * chance / total
        ranked = sorted(support, key=support.__getitem__, reverse=True)
        if not ranked or support[ranked[0]] < WORTH_ASKING:
            return Doubt()
        best, rival = support[ranked[0]], support[ranked[1]] if ranked[1:] else 0
        sure = best >= max(SURE, LEAD * rival) and best * total >= FAINTEST
        return ranked[0] if sure else Doubt(guess=ranked[0], share=best)

    def said_back(self, meaning: Answer | Command) -> str:
        if meaning in self._requests:
            return self._requests[meaning][0]
        if isinstance(meaning, Command):
            return f"{meaning.name} {meaning.words}"
        return f"{meaning.words} {meaning.rest}".strip()

    def named_in_part(self, text: str) -> Fits:
        """A speaker leaves out words, where a typist cuts them short."""
        spoken = text.split()
        telling = set(spoken) - self.slight
        if not telling or telling <= self.numbers.keys():
            return {}
        # Whisper doubles a word in place of one that it missed.
        doubled = any(spoken.count(word) > 1 for word in telling)
        for fit, whole in ((DOUBTFUL if doubled else 1, False), (DOUBTFUL, True)):
            fitting = [
                answer
                for option, answer in zip(self.question.options, self.answers, strict=True)
                if telling <= set(words(str(option) if whole else option.label))
            ]
            if fitting:
                return shared(fitting, fit)
        return {}

    def _meanings(self, text: str) -> Fits:
        forms = list(self._trimmed(self.plain(text)))
        for reading in (self._exactly, self._in_part, self._by_sound):
            if readings := list(filter(None, map(reading, forms))):
                return max(readings, key=lambda fits: max(fits.values()))
        return {}

    def _trimmed(self, said: str) -> Iterator[str]:
        """What was said, and then the same with each idle word taken off in turn."""
        while said:
            yield said
            half, (most, _, last) = said[: len(said) // 2], said.rpartition(" ")
            shorter = [said.removeprefix(f"{idle} ") for idle in self._before]
            shorter += [said.removesuffix(f" {idle}") for idle in self._after]
            if most in self.numbers and any(likeness(last, idle) > 0.6 for idle in self._after):
                shorter.append(most)
            if said == f"{half} {half}" and not (self.question.dice or self.question.chains):
                shorter.append(half)
            said = min((each for each in shorter if each != said), key=len, default="")

    def _exactly(self, said: str) -> Fits:
        meanings = list(self.phrases.get(said, ()))
        if self.question.dice and not meanings:
            digits = [str(self.numbers.get(word, word)) for word in said.split()]
            digits = [each for each in digits if each not in self.slight]
            for parts in _cuts(digits, len(self.question.dice)):
                with suppress(BadAnswer):
                    meanings.append(self.faces(parts))
        # A short, rare command is more often a mishearing: "name" or "note" for "none".
        return shared(meanings, 0.65 if len(said) < 5 and set(meanings) <= self._rare else 1)

    def _in_part(self, said: str) -> Fits:
        """Several picks, some words of an option, or a phrase with more words after it."""
        question, spoken = self.question, said.split()
        with suppress(BadAnswer):
            if question.kind == "picks" and len((picks := self.picks(said)).value) > 1:
                return {picks: 1}
        if named := self.named(said):
            return named
        for cut in range(len(spoken) - 1, 0, -1):
            for first in self.phrases.get(" ".join(spoken[:cut]), ()):
                if isinstance(first, Command):
                    if row_of(first.name).aloud != "alone" and question.kind != "text":
                        return {replace(first, words=" ".join(spoken[cut:])): DOUBTFUL}
                elif question.chains and first.words and spoken[0] not in self.numbers:
                    return self._chain(first, spoken[cut:])
        return {}

    def _chain(self, option: Answer, rest: Sequence[str]) -> Fits:
        """The option and the name after it. If the name is lost, the option alone may be meant."""
        known, fit = [], 1.0
        for word in dropwhile(self.slight.__contains__, rest):
            alike, name = max(((likeness(word, n), n) for n in self._chained), default=(0, ""))
            known.append(name)
            fit = min(fit, alike)
        if fit < 0.7:
            return {option: DOUBTFUL}
        return {Answer(option.value, option.value, " ".join(known)) if known else option: fit**2}

    def _by_sound(self, said: str) -> Fits:
        fits: Fits = defaultdict(float)
        for phrase, meanings in self.phrases.items():
            alike = likeness(said, phrase)
            # Any two long phrases have sounds in common.
            chance = 0.4 if len(said) < 7 else 0.55 if len(said) < 14 else 0.65
            fit = 0.9 if alike == 1 else (max(alike - chance, 0) / (1 - chance)) ** 2 * 0.8
            for meaning, share in shared(meanings, fit).items():
                fits[meaning] = max(fits[meaning], share * (0.5 if meaning in self._rare else 1))
        best = max(fits.values(), default=0)
        return {meaning: fit for meaning, fit in fits.items() if fit > 0.7 * best}


def likeness(one: str, other: str) -> float:
    """How alike two phrases sound, from 0 to 1. Whisper may split a word, as in "un do"."""
    a, b = metaphone(one) or one, metaphone(other) or other
    joined = SequenceMatcher(None, a.replace(" ", ""), b.replace(" ", ""))
    return max(joined.ratio(), SequenceMatcher(None, a, b).ratio())


def _cuts(numbers: Sequence[str], count: int) -> Iterator[list[str]]:
    """Each way to cut these numbers into so many faces. "426" may be three."""
    if not numbers and not count:
        yield []
    elif numbers and count and numbers[0].isdecimal() and numbers[0][0] != "0":
        for cut in range(1, min(len(numbers[0]), 2) + 1):
            face, left = numbers[0][:cut], numbers[0][cut:]
            for rest in _cuts([*left.split(), *numbers[1:]], count - 1):
                yield [face, *rest]
