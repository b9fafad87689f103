"""Answering by voice. What comes back is the line that a player would have typed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from evensong_companion.fronts import Backdrop
from evensong_companion.listening.checks import microphone_fix
from evensong_companion.listening.dialogue import STOP, Dialogue
from evensong_companion.listening.passage import Passage
from evensong_companion.listening.race import Race, is_dictate
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line, Question

if TYPE_CHECKING:
    from evensong_companion.console import Console


class Ears:
    def __init__(self, console: "Console") -> None:
        self._console = console
        self._race = Race(console)
        self._greeted = False
        self._passage = Passage()
        self._set_aside: tuple[Question, str] | None = None
        """Words dictated for a question, when a command came before they were kept."""

    def read(self, question: Question, backdrop: Backdrop) -> str:
        """Listen for an answer, hands-free."""
        line = self._listen(question, backdrop, backdrop.draft)
        return self._by_keyboard(question, backdrop) if line is None else line

    def dictate(self, question: Question, backdrop: Backdrop) -> str:
        """Listen for this one answer, which follows whatever has been typed of it."""
        console = self._console
        if (line := self._listen(question, backdrop, console.front.unsent())) is not None:
            return line
        if console.mode == "json":
            console.pose(question, backdrop)
        return self._by_keyboard(question, backdrop)

    def unsent(self) -> str:
        """What has been dictated and not yet kept."""
        question, earlier = self._set_aside or (None, "")
        return f"{'' if question and question.private else earlier} {self._passage.text}".strip()

    def close(self) -> None:
        self._race.close()

    def _listen(self, question: Question, backdrop: Backdrop, draft: str) -> str | None:
        """None leaves this question to the keyboard."""
        console, book = self._console, self._console.book
        self._race.draft = draft
        if self._set_aside and self._set_aside[0] == question:
            self._passage.add(self._set_aside[1])
            self._set_aside = None
        try:
            self._race.start()
            line = self._converse(question, backdrop)
        except Refusal as fault:
            console.hands_free = False
            cause = book.explain(fault)
            if fault.key == "listening.no_microphone":
                cause += f" {microphone_fix(book)}"
            console.tell([Line(fault.key, book.say("listening.typing", cause=cause), "notice")])
            return None
        if line is not None and (words := self._passage.take()) and line not in ("/x", "/veil"):
            self._set_aside = question, words
        return line

    def _converse(self, question: Question, backdrop: Backdrop) -> str | None:
        console, book = self._console, self._console.book
        if not console.hands_free:
            console.tell([book.line("listening.passage" if question.passage else "listening.now")])
        elif not self._greeted:
            self._greeted = True
            console.tell([book.line("listening.hands_free", "guide")])
        dialogue = Dialogue(console, self._race, question, backdrop, self._passage)
        while True:
            line = dialogue.answer()
            if line == STOP or (is_dictate(line) and not console.hands_free):
                console.hands_free = False
                console.tell([book.line("listening.off")])
                return None
            if not is_dictate(line):
                return line

    def _by_keyboard(self, question: Question, backdrop: Backdrop) -> str:
        self._passage.add(self._race.draft)
        return self._console.read(question, replace(backdrop, draft=self._passage.take()))
