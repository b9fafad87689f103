"""Output: each line and question goes to the front, and to the voice if it is on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from evensong_companion.fronts import Backdrop, Front, Mode
from evensong_companion.speech import Voice
from evensong_companion.speech.lists import SECONDS
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Question, Style

if TYPE_CHECKING:
    from evensong_companion.speech.script import Phrase

_ENTER = re.compile(r"(?:^|(?<=[.?] ))Enter(?= for | to | if so|, and )")


@dataclass
class Console:
    book: Book
    front: Front
    voice: Voice
    speaking: bool = False
    hands_free: bool = False
    brief: bool = False
    heard_before: set[str] = field(default_factory=set)
    """The ids of the questions whose options the voice has given in full."""
    unheard: "dict[str, list[Phrase]]" = field(default_factory=dict)
    """Story that a request cut short, by the id of the question that it leads up to."""

    @property
    def mode(self) -> Mode:
        return self.front.mode

    def tell(self, lines: Iterable[Line], aloud: Iterable[Line] | None = None) -> None:
        """The voice says `aloud` in their place, if that is given."""
        hidden = {"page": True, "guide": self.brief, "record": self.mode != "json"}
        shown = [line for line in lines if not hidden.get(line.style)]
        if self.speaking:
            also = ("error", "notice") if self.hands_free else ()
            self.voice.tell(shown if aloud is None else aloud, also)
        self.front.tell(shown)

    def say(self, key: str, style: Style = "info", /, **facts: object) -> None:
        self.tell([self.book.line(key, style, **facts)])

    def reply(self, key: str, style: Style = "info", /, **facts: object) -> None:
        """Whoever has spoken is answered aloud, even when only scenes are read out."""
        line = self.book.line(key, style, **facts)
        if self.speaking:
            self.voice.say([line])
        self.front.tell([line])

    def pose(self, question: Question, backdrop: Backdrop, *, again: bool = False) -> None:
        """Whoever is asked `again` is spared the options."""
        question = replace(question, options=question.listed, unlisted=0)
        if self.brief and not question.default:
            question = replace(question, hint="")
        short = question
        if again and question.follow_up:
            short = replace(question, text=question.follow_up, hint="", options=())
        elif again:
            short = replace(question, options=())
        if self.speaking and not question.waits:
            self._ask_aloud(short, backdrop)
        self.front.pose(question if self.front.whole_questions else short, backdrop)

    def finish_speaking(self) -> None:
        if self.speaking:
            self.voice.wait()

    def _ask_aloud(self, question: Question, backdrop: Backdrop) -> None:
        self.voice.say(self.unheard.pop(question.id, ()))
        if self.hands_free:
            said = partial(_ENTER.sub, self.book.say("ear.enter"))
            question = replace(question, text=said(question.text), hint=said(question.hint))
        seconds = SECONDS[backdrop.pace]
        self.voice.pose(question, seconds if question.id in self.heard_before else None)
        if question.options:
            self.heard_before.add(question.id)
