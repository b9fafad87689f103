"""Lines and questions as a script for the voice: who says each phrase, how, and the pause after."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from evensong_companion.speech.lists import Briefly, shortenings
from evensong_companion.speech.pronunciation import Pronunciation
from evensong_prompts.book import Book
from evensong_prompts.lines import UNSEEN, Line, Option, Question

_LONGEST = 160
"""Characters in a phrase. It bounds the time and memory that one phrase can take."""
_FEW = 4
"""More options than this are summed up before they are read."""


@dataclass(frozen=True)
class Part:
    """A manner of speaking, as multiples of the narrator's."""

    pitch: float = 1.0
    pace: float = 1.0


NARRATOR = Part()
CARD = Part(0.89, 0.9)
PLAYER = Part(1.07, 1.0)
_CAST = {
    "herne": Part(0.76, 0.92),
    "ghost": Part(0.81, 0.82),
    "witches": Part(1.14, 0.88),
    "titania": Part(1.18, 0.95),
    "puck": Part(1.22, 1.1),
    "ariel": Part(1.28, 1.0),
    "luke propagandist": Part(1.14, 1.1),
    "john masks": Part(1.24, 0.95),
    "mark heretic": Part(0.83, 1.08),
    "mathew historian": Part(1.14, 0.86),
    "eve temptress": Part(1.28, 0.88),
    "moshe prophet": Part(1.19, 1.0),
    "cain betrayer": Part(0.78, 1.04),
    "abraham tyrant": Part(0.81, 0.88),
    "joshua dreamer": Part(0.74, 0.82),
}
"""The Powers, and the Apostles by name or by title."""
_OTHERS = [Part(pitch, pace) for pitch in (0.76, 0.81, 1.14, 1.2, 1.26) for pace in (0.88, 1.02)]


@dataclass(frozen=True)
class Phrase:
    text: str
    part: Part = NARRATOR
    pause: float = 0.3
    """Seconds, at the usual rate."""
    before: "tuple[Phrase, ...]" = field(default=(), compare=False)
    """The earlier phrases of its sentence: two at most, so that no long stretch is heard twice."""
    asks: bool = field(default=False, compare=False)
    """Whether it is part of a question."""
    recording: str = ""
    """A sound file of these words, to be played in their place."""

    @property
    def seconds(self) -> float:
        """About how long it takes at the usual rate, erring on the long side."""
        letters = sum(5 if each.isdigit() else each.isalpha() for each in self.text)
        breaths = len(re.findall(r"[,;:] ", self.text))
        return 0.088 * letters + 0.2 * breaths + 0.1 + self.pause

    def order(self, rate: int, volume: int = 100) -> dict[str, Any]:
        """What the speech process is told."""
        return {
            "text": self.text,
            "pitch": self.part.pitch,
            "rate": rate * self.part.pace,
            "volume": volume / 100,
            "pause": self.pause * 160 / rate,
            "recording": self.recording,
        }


Said: TypeAlias = Line | Question | Briefly | Phrase


def part_of(speaker: str) -> Part:
    """Anyone outside the cast, such as a pack's Power, keeps the part that the name falls on."""
    words = set(re.findall(r"\w+", speaker.casefold()))
    for names, part in _CAST.items():
        if words.intersection(names.split()):
            return part
    return _OTHERS[zlib.crc32(speaker.encode(errors="replace")) % len(_OTHERS)]


class Script:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._pronunciation = Pronunciation(book)
        self._shortened: set[str] = set()
        """The questions at which the player has been told that there is more to hear."""

    def phrases(self, said: Said) -> Iterator[Phrase]:
        if isinstance(said, Phrase):
            yield said
        elif isinstance(said, Question | Briefly):
            asked = self._question(said) if isinstance(said, Question) else self._briefly(*said)
            yield from (_asking(phrase) for phrase in asked)
        elif said.style == "verse":
            yield from self._verse(said)
        elif said.style not in UNSEEN:
            yield from self._prose(said.title, pause=0.3)
            part = {"speech": part_of(said.title), "player": PLAYER}.get(said.style, NARRATOR)
            pause = 0.7 if said.style == "heading" else 0.5
            yield from self._prose(said.text, part, pause, terms=said.style != "player")

    def _verse(self, card: Line) -> Iterator[Phrase]:
        verses = card.text.strip().splitlines()
        for number, verse in enumerate(verses, 1):
            verse = verse.strip()
            if number == len(verses):
                yield from self._prose(verse.rstrip(",;:") + ".", CARD, 0.6)
            elif verse[-1:].isalpha():
                # The sense runs on: a comma keeps the voice from falling, and the breath is short.
                yield from self._prose(f"{verse},", CARD, 0.12)
            else:
                yield from self._prose(verse, CARD, 0.3 if verse.endswith(",") else 0.5)
        # The act and scene would be read as a decimal.
        yield from self._prose(re.sub(r", \d+\.\d+$", "", card.title), pause=0.8)

    def _question(self, question: Question) -> Iterator[Phrase]:
        yield from self._prose(question.text)
        options = question.options
        hint = question.hint
        if len(options) > _FEW:
            yield from self._prose(self._summary(options))
            # Whoever is content with the default need not sit through the list.
            yield from self._prose(hint)
            hint = ""
        yield from self._options(options)
        yield from self._prose(hint)

    def _briefly(self, question: Question, seconds: float) -> list[Phrase]:
        say = self._book.say
        text, hint = list(self._prose(question.text)), list(self._prose(question.hint))
        more = [] if question.id in self._shortened else list(self._prose(say("ear.more")))
        for options in shortenings(question):
            whole = options == question.options
            phrases = [*text, *self._options(options), *hint, *([] if whole else more)]
            if not options or sum(phrase.seconds for phrase in phrases) <= seconds:
                self._shortened |= set() if whole else {question.id}
                return phrases
        return [*text, *self._prose(say("ear.unread", count=len(question.options))), *hint]

    def _options(self, options: tuple[Option, ...]) -> Iterator[Phrase]:
        for number, option in enumerate(options, 1):
            said = self._book.say("ear.option", number=number, option=option)
            yield from self._prose(self._pronunciation.with_short_dice(said))

    def _summary(self, options: tuple[Option, ...]) -> str:
        labels = self._book.listed((option.label for option in options), "or")
        if len(labels) <= _LONGEST and any(option.note or option.detail for option in options):
            return self._book.say("ear.summary", count=len(options), labels=labels)
        return self._book.say("ear.count", count=len(options))

    def _prose(
        self, text: str, part: Part = NARRATOR, pause: float = 0.35, *, terms: bool = True
    ) -> Iterator[Phrase]:
        for paragraph in text.splitlines():
            sentences = _SENTENCE_END.split(self._pronunciation.worded(paragraph, terms=terms))
            for number, sentence in enumerate(sentences, 1):
                *clauses, last = _clauses(sentence, _LONGEST)
                phrases = [Phrase(clause, part, 0.1) for clause in clauses]
                phrases.append(Phrase(last, part, pause if number == len(sentences) else 0.3))
                phrases = [each for each in phrases if any(map(str.isalnum, each.text))]
                for place, phrase in enumerate(phrases):
                    yield replace(phrase, before=tuple(phrases[max(place - 2, 0) : place]))


def _asking(phrase: Phrase) -> Phrase:
    return replace(phrase, asks=True, before=tuple(map(_asking, phrase.before)))


def hastened(phrase: Phrase, longest: int) -> list[Phrase]:
    """The first phrase after a silence, cut so that its start is soon ready to play."""
    first, *later = _clauses(phrase.text, longest)
    if not later or phrase.recording:
        return [phrase]
    start = replace(phrase, text=first, pause=0.12)
    if first[-1].isalnum():
        start = replace(phrase, text=f"{first},", pause=0.02)
    rest = phrase.text[len(first) :].strip()
    return [start, replace(phrase, text=rest, before=(*phrase.before, start))]


_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bMr\.)(?<!\bMrs\.)(?<!\b[DS][rt]\.) |(?<=[。！？])")
_BREATHS = (
    re.compile(r"[,;:](?= )|[，、；]"),
    re.compile(r"\w(?= (?:and|but|or|that|which|who|where|when|while|with|to|in|on|at|for) )"),
    re.compile(r"\S(?= )"),
)
"""Where to cut a long sentence, the best first."""


def _clauses(sentence: str, longest: int) -> list[str]:
    clauses, start = [], 0
    while len(sentence) - start > longest:
        window = (start + longest // 5, start + longest)
        ends = ([found.end() for found in each.finditer(sentence, *window)] for each in _BREATHS)
        end = next(filter(None, ends), [start + longest])[-1]
        clauses.append(sentence[start:end].strip())
        start = end
    return [*clauses, sentence[start:].strip()]
