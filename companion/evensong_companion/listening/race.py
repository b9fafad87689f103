"""Waiting for the microphone and the keyboard at once. Whichever answers first is taken."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from evensong_companion.fronts import Backdrop, Interrupted
from evensong_companion.listening.listener import PATIENCE, STOPPED, Listener, News
from evensong_companion.listening.model import folder_of, ready_model
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Question

if TYPE_CHECKING:
    from evensong_companion.console import Console

ECHO = 0.25
"""Seconds for the companion's voice to leave the speaker and die away in the room."""
GLANCE = 0.03


@dataclass(frozen=True)
class Attention:
    """What to listen for."""

    pause: float
    expected: Sequence[str]
    take: Callable[[News], bool]
    """Given each phrase, in another thread. True when that is enough."""
    hear_out: bool = False
    """Whether Enter or the dictation key waits for what was being said."""
    before: str | None = None
    """For prose, the words that it follows."""


class Race:
    def __init__(self, console: "Console") -> None:
        self._console = console
        self._listener: Listener | None = None
        self._open = False
        self._fault = ""
        self.draft = ""
        """What was half typed when a voice answered."""

    def start(self) -> Listener:
        """Begin loading the model, which takes no time here. Raises Refusal if there is none."""
        if not self._listener:
            self._listener = Listener(ready_model(self._console.home, self._model))
        return self._listener

    def run(self, question: Question, backdrop: Backdrop, attention: Attention) -> str | None:
        """The line typed, or None if the voice was first. A fault is raised as a Refusal."""
        try:
            return self._race(question, backdrop, attention)
        except Refusal as fault:
            if fault.key != STOPPED.text:
                raise
        return self._race(question, backdrop, attention)

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None

    @property
    def _model(self) -> str:
        return self._console.settings.listen_model

    def _race(self, question: Question, backdrop: Backdrop, attention: Attention) -> str | None:
        front, listener = self._console.front, self.start()
        over, answered = threading.Event(), threading.Event()
        self._open, self._fault = False, ""

        def attend() -> None:
            if self._attend(listener, attention, over):
                answered.set()
                front.interrupt()

        thread = threading.Thread(target=attend, daemon=True)
        thread.start()
        typed, status = None, [self._console.book.say("listening.status"), *backdrop.status]
        try:
            try:
                typed = front.read(question, replace(backdrop, status=status, draft=self.draft))
            except Interrupted:
                self.draft = front.unsent()
            finally:
                over.set()
                thread.join()
            if typed is not None:
                self._after_key(typed, question, attention, answered.is_set())
        finally:
            listener.stop()
        if self._fault:
            self.close()
            if typed is None:
                raise Refusal(self._fault, path=folder_of(self._console.home, self._model))
        return typed

    def _after_key(self, typed: str, question: Question, attention: Attention, tie: bool) -> None:
        front, listener = self._console.front, self.start()
        only_a_key = is_bare_key(typed) or typed.strip() == self.draft.strip()
        self.draft = front.unsent() if is_dictate(typed) else ""
        if tie:
            # The interruption may have come too late, and be lying in wait for the next read.
            front.interrupt()
            with suppress(Interrupted):
                front.read(question, Backdrop())
        elif self._open and attention.hear_out and only_a_key:
            time.sleep(ECHO)  # The last syllable is still on its way from the microphone.
            listener.finish()
            while (news := listener.news(PATIENCE) or STOPPED).kind not in ("finished", "fault"):
                self._enough(news, attention)
            self._fault = news.text

    def _attend(self, listener: Listener, attention: Attention, over: threading.Event) -> bool:
        """Listen whenever the companion is not speaking. True if there is reason to stop."""
        echo = 0.0
        while not over.is_set():
            if self._console.speaking and self._console.voice.busy:
                if self._open:
                    listener.stop()
                self._open, echo = False, ECHO
            elif not self._open and (echo := echo - GLANCE) <= 0:
                listener.listen(attention.pause, attention.expected, attention.before)
                self._open = True
            if (news := listener.news(GLANCE)) and self._enough(news, attention):
                return True
        return False

    def _enough(self, news: News, attention: Attention) -> bool:
        if news.kind == "fault":
            self._fault = news.text
        return bool(self._fault) or (news.kind == "heard" and attention.take(news))


def is_dictate(typed: str) -> bool:
    return typed.strip().lower() == "/dictate"


def is_bare_key(typed: str) -> bool:
    return is_dictate(typed) or not typed.strip()
