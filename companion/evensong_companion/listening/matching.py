"""From Whisper's guesses at a short answer to the line that a player would have typed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import TypeAlias

from evensong_companion.answers import NUMBER_WORDS
from evensong_companion.listening.likeness import likeness, words
from evensong_companion.listening.sayings import MAY_TAKE_WORDS, option_sayings, sayings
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


@dataclass(frozen=True)
class Match:
    line: str
    sure: bool
    share: float
    """How much of Whisper's belief it has, from 0 to 1."""


class Matcher:
    """What can be said at one question."""

    def __init__(
        self,
        book: Book,
        question: Question,
        others: Mapping[str, Sequence[str]],
        chained: Sequence[str] = (),
    ) -> None:
        """`others` are lines that will do besides the question's answers, with ways to say them.

        `chained` are the names that may follow an option, as in "tap staff".
        """
        self._question, self._others = question, others
        self._before, self._after, self._ordinals, self._last, slight = (
            [" ".join(words(phrase)) for phrase in sayings(book, key)]
            for key in ("before", "after", "ordinals", "last", "slight")
        )
        self._slight = set(slight)
        self._numbers = dict(NUMBER_WORDS)
        for number in (0, 1, 2, 4, 8):
            self._numbers |= dict.fromkeys(sayings(book, f"number.{number}"), number)

        ways: dict[str, list[str]] = {}
        for number, option in enumerate(question.options, 1):
            ways[str(number)] = [option.label, *([option.id] if option.id.isalpha() else [])]
            ways[str(number)] += option_sayings(book, option.id, question.id)
        offered = {phrase for said in others.values() for phrase in said}
        self.expected = [phrase for phrase in sayings(book, "expected") if phrase in offered]
        """What to tell Whisper to listen for. It favours whatever is here, so less is better."""
        self._rare = {line for line, said in others.items() if not set(said) & set(self.expected)}
        self.expected += [*(option.label for option in question.options), *chained]
        self._chained = sorted({word for name in chained for word in words(name)})
        if question.kind in ("number", "dice", "picks"):
            self.expected += sayings(book, "counting")
        self._phrases: dict[str, set[str]] = defaultdict(set)
        for line, said in ways.items():
            for phrase in said:
                self._phrases[" ".join(words(phrase))].add(line)
        for line, phrases in others.items():
            for phrase in phrases:
                self._phrases.setdefault(" ".join(words(phrase)), {line})
        for phrase, number in self._counted():
            self._phrases.setdefault(phrase, {str(number)})

    def match(self, guesses: Guesses) -> Match | None:
        """The likeliest meaning, or None if nothing here sounds like it."""
        support: dict[str, float] = defaultdict(float)
        total = sum(chance for _, chance in guesses) or 1
        for text, chance in guesses:
            for line, fit in self._meanings(text).items():
                support[line] += fit * chance / total
        ranked = sorted(support, key=support.__getitem__, reverse=True)
        if not ranked or support[ranked[0]] < WORTH_ASKING:
            return None
        best, rival = support[ranked[0]], support[ranked[1]] if ranked[1:] else 0
        sure = best >= max(SURE, LEAD * rival) and best * total >= FAINTEST
        return Match(ranked[0], sure, best)

    def named(self, line: str) -> str:
        """A line as it would be said back to the player."""
        if line in self._others:
            return self._others[line][0]
        if (options := self._question.options) and line.replace(" ", "").isdecimal():
            return ", ".join(options[int(number) - 1].label for number in line.split())
        return line.replace(" ", ", ") if self._question.dice else line.removeprefix("/")

    def is_yes_or_no(self, line: str) -> bool:
        """Nobody can answer "Did you say no?"."""
        options = self._question.options
        return bool(options) and line.isdecimal() and options[int(line) - 1].id in ("yes", "no")

    def _meanings(self, text: str) -> dict[str, float]:
        forms = list(self._trimmed(" ".join(words(text))))
        for reading in (self._exactly, self._in_part, self._by_sound):
            readings = [found for form in forms if (found := reading(form))]
            if readings:
                return max(readings, key=lambda found: max(found.values()))
        return {}

    def _trimmed(self, said: str) -> Iterator[str]:
        """What was said, and then the same with each idle word taken off in turn."""
        while said:
            yield said
            half, (most, _, last) = said[: len(said) // 2], said.rpartition(" ")
            shorter = [said.removeprefix(f"{idle} ") for idle in self._before]
            shorter += [said.removesuffix(f" {idle}") for idle in self._after]
            if most in self._numbers and any(likeness(last, idle) > 0.6 for idle in self._after):
                shorter.append(most)
            if said == f"{half} {half}" and not (self._question.dice or self._question.chains):
                shorter.append(half)
            said = min((each for each in shorter if each != said), key=len, default="")

    def _exactly(self, said: str) -> dict[str, float]:
        lines = self._phrases.get(said) or set(self._faces(said.split(), 0))
        # A short, rare command is more often a mishearing: "name" or "note" for "none".
        rare = len(said) < 5 and lines <= self._rare
        return {line: (0.65 if rare else 1) / len(lines) for line in lines}

    def _in_part(self, said: str) -> dict[str, float]:
        """Some words of an option, several picks, or an answer with more words after it."""
        question, spoken = self._question, said.split()
        if question.kind == "picks" and len(picks := self._picks(spoken)) > 1:
            return {" ".join(picks): 1}
        if named := self._naming(spoken):
            return named
        for cut in range(len(spoken) - 1, 0, -1):
            for line in self._phrases.get(" ".join(spoken[:cut]), ()):
                rest = spoken[cut:]
                if line[1:] in MAY_TAKE_WORDS and question.kind != "text":
                    return {" ".join([line, *rest]): DOUBTFUL}
                if question.chains and line.isdecimal() and spoken[0] not in self._numbers:
                    return self._chain(line, rest)
        return {}

    def _chain(self, line: str, rest: Sequence[str]) -> dict[str, float]:
        """The option and the name after it. If the name is lost, the option alone may be meant."""
        known, fit = [], 1.0
        for word in dropwhile(self._slight.__contains__, rest):
            alike, name = max(((likeness(word, n), n) for n in self._chained), default=(0, ""))
            known.append(name)
            fit = min(fit, alike)
        if fit < 0.7:
            return {line: DOUBTFUL}
        option = self._question.options[int(line) - 1]
        return {" ".join([option.id, *known]) if known else line: fit**2}

    def _naming(self, spoken: Sequence[str]) -> dict[str, float]:
        telling = set(spoken) - self._slight
        if not telling or telling <= self._numbers.keys():
            return {}
        # Whisper doubles a word in place of one that it missed.
        doubled = any(spoken.count(word) > 1 for word in telling)
        for fit, whole in ((DOUBTFUL if doubled else 1, False), (DOUBTFUL, True)):
            fitting = [
                str(number)
                for number, option in enumerate(self._question.options, 1)
                if telling <= set(words(str(option) if whole else option.label))
            ]
            if fitting:
                return dict.fromkeys(fitting, fit / len(fitting))
        return {}

    def _by_sound(self, said: str) -> dict[str, float]:
        fits: dict[str, float] = defaultdict(float)
        for phrase, lines in self._phrases.items():
            alike = likeness(said, phrase)
            # Any two long phrases have sounds in common.
            chance = 0.4 if len(said) < 7 else 0.55 if len(said) < 14 else 0.65
            fit = 0.9 if alike == 1 else (max(alike - chance, 0) / (1 - chance)) ** 2 * 0.8
            for line in lines:
                weight = (0.5 if line in self._rare else 1) / len(lines)
                fits[line] = max(fits[line], fit * weight)
        best = max(fits.values(), default=0)
        return {line: fit for line, fit in fits.items() if fit > 0.7 * best}

    def _counted(self) -> Iterator[tuple[str, int]]:
        """The ways to say each number that would be an answer here."""
        question, count = self._question, len(self._question.options)
        allowed = range(question.min, question.max + 1) if not count else range(1, count + 1)
        if question.kind not in ("text", "dice"):
            yield from ((said, n) for said, n in self._numbers.items() if n in allowed)
            yield from ((str(n), n) for n in allowed[:1000] if n > 20)
        places = [(said, n) for n, said in enumerate(self._ordinals[:count], 1)]
        places += [(f"{n}{said[-2:]}", n) for said, n in places]
        for said, number in places + [(said, count) for said in self._last if count]:
            yield from ((said, number), (f"{said} one", number))

    def _picks(self, spoken: Sequence[str]) -> list[str]:
        picks: list[str] = []
        while spoken:
            for cut in range(len(spoken), 0, -1):
                part = spoken[:cut]
                found = list(self._phrases.get(" ".join(part)) or self._naming(part))
                if len(found) == 1 and found[0].isdecimal():
                    picks += found
                    break
            else:
                if spoken[0] not in self._slight:
                    return []
            spoken = spoken[cut:]
        return picks

    def _faces(self, spoken: Sequence[str], place: int) -> Iterator[str]:
        """Each way to read these words as the dice from `place` on. "426" may be three faces."""
        dice = self._question.dice
        if not spoken or place == len(dice):
            yield from [""] if dice and not spoken and place == len(dice) else []
            return
        digits = str(self._numbers.get(spoken[0], spoken[0]))
        if not digits.isdecimal():
            yield from self._faces(spoken[1:], place) if digits in self._slight else ()
            return
        for cut in range(1, min(len(digits), 2) + 1):
            face, left = digits[:cut], [digits[cut:]] if digits[cut:] else []
            if face[0] != "0" and int(face) <= dice[place].sides:
                for rest in self._faces([*left, *spoken[1:]], place + 1):
                    yield f"{face} {rest}".strip()
