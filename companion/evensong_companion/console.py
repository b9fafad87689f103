"""Output: each line and question goes to the front, and to the voice if it is on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from evensong_companion.fronts import Backdrop, Front, Mode
from evensong_companion.speech import Voice
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Question, Style


@dataclass
class Console:
    book: Book
    front: Front
    voice: Voice
    speaking: bool = False
    brief: bool = False

    @property
    def mode(self) -> Mode:
        return self.front.mode

    def tell(self, lines: Iterable[Line]) -> None:
        hidden = {"page": True, "guide": self.brief, "record": self.mode != "json"}
        shown = [line for line in lines if not hidden.get(line.style)]
        if self.speaking:
            self.voice.tell(shown)
        self.front.tell(shown)

    def say(self, key: str, style: Style = "info", /, **facts: object) -> None:
        self.tell([self.book.line(key, style, **facts)])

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
            self.voice.pose(short)
        self.front.pose(question if self.front.whole_questions else short, backdrop)

    def finish_speaking(self) -> None:
        if self.speaking:
            self.voice.wait()
