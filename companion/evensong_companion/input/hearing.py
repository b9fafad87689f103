"""The matcher, extended for speech: Whisper gives several guesses, and spells by sound."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import dropwhile
from typing import Any, TypeAlias

from jellyfish import metaphone

from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import row_of
from evensong_companion.input.intents import (
    Answer,
    BadAnswer,
    Command,
    Doubt,
    Intent,
    Meaning,
    Narration,
)
from evensong_companion.input.matcher import Fits, Matcher, shared
from evensong_companion.input.own_words import CHANGING, REQUESTS
from evensong_companion.input.own_words.utterance import Utterance
from evensong_companion.input.sayings import STOP, Requests, phrasebook, plain, words
from evensong_prompts.book import Book
from evensong_prompts.lines import Question

Guesses: TypeAlias = Sequence[tuple[str, float]]

SURE = 0.5
"""The share of Whisper's belief that a meaning needs, to be acted on unasked."""
LEAD = 4
"""How many times likelier than the next meaning it must be, too."""
FAINTEST = 0.04
"""Below this probability, it is only the best of many poor guesses."""
CLEAR = 0.45
"""When the guesses together are less likely than this, a word that fits nothing is suspect."""
WORTH_ASKING = 0.03
DOUBTFUL = 0.4
"""The most that a loose fit can count for. It is under SURE, so it is always confirmed."""


class SpokenMatcher(Matcher):
    def __init__(
        self, book: Book, question: Question, backdrop: Backdrop, requests: Requests | None = None
    ) -> None:
        """Unless `requests` are given, they are Enter, the backdrop's commands and STOP."""
        sayings = phrasebook(book)
        if requests is None:
            requests = spoken_requests(book, question, backdrop.commands)
        self._requests = requests
        self.slight = frozenset(map(plain, sayings.ways("slight")))
        spellings = {said: n for n in (0, 1, 2, 4, 8) for said in sayings.ways(f"number.{n}")}
        self.numbers = {**self.numbers, **spellings}
        super().__init__(book, question, backdrop)

        aspects = (aspect["name"] for aspect in backdrop.sheet.get("aspects") or ())
        chained = [*sayings.ways("chained"), *aspects] if question.chains else []
        offered = {phrase for said in requests.values() for phrase in said}
        self.expected = [phrase for phrase in sayings.ways("expected") if phrase in offered]
        """What to tell Whisper to listen for. It favours whatever is here, so less is better."""
        self._rare = {each for each, said in requests.items() if not set(said) & set(self.expected)}
        self.expected += [*(option.label for option in question.listed), *chained]
        if question.kind in ("number", "dice", "picks"):
            self.expected += sayings.ways("counting")
        self._chained = sorted({word for name in chained for word in words(name)})

    def vocabulary(self) -> list[Iterable[tuple[str, Answer | Command]]]:
        names = []
        for option, answer in zip(self.question.options, self.answers, strict=True):
            ids = [option.id] if option.id.isalpha() else []
            names += [
                (said, answer) for said in (*self.sayings.names_of(self.question, answer), *ids)
            ]
        places = self.sayings.places(len(self.question.listed))
        places |= {f"{said} one": n for said, n in places.items()}
        requests = ([(said, each) for said in ways] for each, ways in self._requests.items())
        return [names, *requests, self.counted(self.numbers), self.counted(places)]

    def plain(self, text: str) -> str:
        return " ".join(words(text))

    def heard(self, guesses: Guesses) -> Intent:
        """A Doubt, with the likeliest meaning as its guess, unless that meaning is sure."""
        support: dict[Intent, float] = defaultdict(float)
        total = sum(chance for _, chance in guesses) or 1
        wordings: dict[object, Intent] = {}
        clear = total >= CLEAR
        for text, chance in sorted(guesses, key=lambda guess: -guess[1]):
            for meaning, fit in self._meanings(text, clear).items():
                # Two wordings of a sentence are one meaning, and the likelier stands for it.
                support[wordings.setdefault(_gist(meaning), meaning)] += fit * chance / total
        ranked = sorted(support, key=support.__getitem__, reverse=True)
        if not ranked or support[ranked[0]] < WORTH_ASKING:
            return Doubt()
        meant, best, rival = ranked[0], support[ranked[0]], support[ranked[1]] if ranked[1:] else 0
        if isinstance(meant, Doubt):
            return meant
        # No one wording of a long phrase is likely, and a sentence of the story is read back.
        length = len(guesses[0][0].split()) / (3 if self._is_of_character(meant) else 6)
        sure = best >= max(SURE, LEAD * rival) and best * total >= FAINTEST ** max(length, 1)
        return meant if sure else Doubt(guess=meant, share=best)

    def exactly(self, text: str) -> Meaning | None:
        """The one meaning that these very words have, with idle ones left aside."""
        for form in self._trimmed(self.plain(text)):
            if len(meanings := set(self.phrases.get(form, ()))) == 1:
                return meanings.pop()
        return None

    def overheard(self, guesses: Guesses) -> Intent:
        """With the microphone left open, loose words that would change things may be room talk."""
        heard = self.heard(guesses)
        if isinstance(heard, Narration):
            ours = self._is_of_character(heard)
        elif isinstance(heard, Command) and heard in map(REQUESTS.get, CHANGING):
            forms = (form for text, _ in guesses for form in self._trimmed(self.plain(text)))
            ours = any(self._by_sound(form).get(heard, 0) > SURE / 2 for form in forms)
        elif isinstance(heard, Command):
            ours = not (heard.name == "ask" and heard.words)
        else:
            return heard
        return heard if ours else Doubt(guess=heard)

    def _is_of_character(self, meaning: Meaning) -> bool:
        if not isinstance(meaning, Narration):
            return False
        said = Utterance(meaning.words, *self.backdrop.names)
        return any(map(said.is_subject, said.words[:1]))

    def said_back(self, meaning: Meaning) -> str:
        ways = None if isinstance(meaning, Narration) else self._requests.get(meaning)
        return ways[0] if ways else self.sayings.said_back(meaning)

    def _meanings(self, text: str, clear: bool) -> Mapping[Any, float]:
        """Fits, or else the one Doubt that says why there are none."""
        forms = list(self._trimmed(self.plain(text)))

        def best(reading: Callable[[str], Fits]) -> Fits:
            readings = filter(None, map(reading, forms))
            return max(readings, key=lambda fits: max(fits.values()), default={})

        if self.question.follow_up and isinstance(no := self.saying(text), Doubt):
            return (
                {no.guess: DOUBTFUL} if no.guess and not no.follow_up else {Command("options"): 1}
            )
        if fits := best(self._exactly) or best(self._followed):
            return fits
        if self.question.kind == "text" or not forms:
            return best(self._by_sound)
        meant = self.own_words(text, may_be_misheard=not clear)
        if not isinstance(meant, Doubt) and (
            len(forms[0]) > 16 or not isinstance(meant, Narration)
        ):
            return {meant: 1}
        if isinstance(meant, Doubt) and meant.why:
            return {meant: 1}  # What has been ruled out would sound very like itself.
        guess, sounds = meant.guess if isinstance(meant, Doubt) else meant, best(self._by_sound)
        return sounds | {guess: max(sounds.get(guess, 0), DOUBTFUL / 2)} if guess else sounds

    def _trimmed(self, said: str) -> Iterator[str]:
        """What was said, and then the same with each idle word taken off in turn."""
        while said:
            yield said
            half, (most, _, last) = said[: len(said) // 2], said.rpartition(" ")
            shorter = list(self.sayings.shorter(said))
            idle_ends = self.sayings.ways("after") if most in self.numbers else ()
            if any(likeness(last, idle) > 0.6 for idle in idle_ends):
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

    def _followed(self, said: str) -> Fits:
        """An option or a command with its own words after it."""
        question, spoken = self.question, said.split()
        for cut in range(min(len(spoken) - 1, 3), 0, -1):
            for first in self.phrases.get(" ".join(spoken[:cut]), ()):
                if isinstance(first, Command):
                    # In a story, "ask the way" and "search the room" are things to do.
                    takes_words = first.name == "note" or not question.narrates
                    needs_words = row_of(first.name).aloud in ("needs_phrase", "needs_passage")
                    if takes_words and needs_words and question.kind != "text":
                        return {replace(first, words=" ".join(spoken[cut:])): DOUBTFUL}
                elif question.chains and first.value in self.sayings.ways("leads_on"):
                    return {} if spoken[0] in self.numbers else self._chain(first, spoken[cut:])
        return {}

    def _chain(self, option: Answer, rest: Sequence[str]) -> Fits:
        """The option and the name after it. If the name is lost, the option alone may be meant."""
        known, fit = [], 1.0
        for word in dropwhile(self.slight.__contains__, rest):
            alike, name = max(((likeness(word, n), n) for n in self._chained), default=(0, ""))
            known.append(name)
            fit = min(fit, alike)
        if fit < 0.7:
            return {} if len(rest) > 2 else {option: DOUBTFUL}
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


def spoken_requests(book: Book, question: Question, commands: Iterable[str]) -> Requests:
    sayings = phrasebook(book)
    return {**sayings.requests(question, commands), STOP: sayings.ways("stop_listening")}


def _gist(meaning: Intent) -> object:
    if isinstance(meaning, Narration | Doubt):
        return type(meaning)
    if isinstance(meaning, Answer):
        return replace(meaning, narration="")
    return meaning.name if meaning.name == "ask" else meaning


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
