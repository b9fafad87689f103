"""Waiting for the microphone and the keyboard at once. Whichever answers first is taken."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from evensong_companion.console import Console
from evensong_companion.dictation.listener import PATIENCE, STOPPED, Fault, Listener, News
from evensong_companion.fronts import Backdrop, Interrupted
from evensong_companion.input.commands import DICTATE, command_in
from evensong_companion.input.draft import Draft
from evensong_prompts.lines import Question

ECHO = 0.25
"""Seconds for the companion's voice to leave the speaker and die away in the room."""
POLL = 0.03


@dataclass(frozen=True)
class Wanted:
    """What to listen for."""

    pause: float
    expected: Sequence[str]
    take: Callable[[News], bool]
    """Given each phrase, in another thread. True when that is enough."""
    hear_out: bool = False
    """Whether Enter or the dictation key waits for what was being said."""
    before: str | None = None
    """For prose, the words that it follows."""


@dataclass
class KeysOrVoice:
    _console: Console
    _draft: Draft
    _new_listener: Callable[[], Listener]
    _listener: Listener | None = None
    _open: bool = False
    _fault: News | None = None

    def start(self) -> Listener:
        """Begin loading the model, which takes no time here. Raises Refusal if there is none."""
        self._listener = self._listener or self._new_listener()
        return self._listener

    def wait(self, question: Question, backdrop: Backdrop, wanted: Wanted) -> str | None:
        """The line typed, or None if the voice was first. A process that dies is started again."""
        try:
            return self._wait(question, backdrop, wanted)
        except Fault as fault:
            if fault.kind != "stopped":
                raise
        return self._wait(question, backdrop, wanted)

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None

    def _wait(self, question: Question, backdrop: Backdrop, wanted: Wanted) -> str | None:
        front, listener = self._console.front, self.start()
        over, answered = threading.Event(), threading.Event()
        self._open, self._fault = False, None

        def listen() -> None:
            if self._listen(listener, wanted, over):
                answered.set()
                front.interrupt()

        thread = threading.Thread(target=listen, daemon=True)
        thread.start()
        status = [self._console.book.say("listening.status"), *backdrop.status]
        typed, backdrop = None, backdrop._replace(status=status, draft=self._draft.typed)
        try:
            try:
                typed = front.read(question, backdrop)
            except Interrupted:
                self._draft.typed = front.unsent()
            finally:
                over.set()
                thread.join()
            if typed is not None:
                self._after_key(typed, question, wanted, answered.is_set())
        finally:
            listener.stop()
        if self._fault:
            self.close()
            if typed is None:
                raise Fault(self._fault, listener.model)
        return typed

    def _after_key(self, typed: str, question: Question, wanted: Wanted, tie: bool) -> None:
        front, listener = self._console.front, self.start()
        only_a_key = is_bare_key(typed) or typed.strip() == self._draft.typed.strip()
        self._draft.typed = front.unsent() if command_in(typed) == DICTATE else ""
        if tie:
            # The interruption may have come too late for this read, and must not end the next.
            front.interrupt()
            with suppress(Interrupted):
                front.read(question, Backdrop())
        elif self._open and wanted.hear_out and only_a_key:
            time.sleep(ECHO)  # The last syllable is still on its way from the microphone.
            listener.finish()
            while (news := listener.news(PATIENCE) or STOPPED).kind not in ("finished", "fault"):
                self._enough(news, wanted)
            self._fault = news if news.fault else None

    def _listen(self, listener: Listener, wanted: Wanted, over: threading.Event) -> bool:
        """Listen whenever the companion is not speaking. True if there is reason to stop."""
        echo = 0.0
        while not over.is_set():
            if self._console.speaking and self._console.voice.busy:
                if self._open:
                    listener.stop()
                self._open, echo = False, ECHO
            elif not self._open and (echo := echo - POLL) <= 0:
                listener.listen(wanted.pause, wanted.expected, wanted.before)
                self._open = True
            if (news := listener.news(POLL)) and self._enough(news, wanted):
                return True
        return False

    def _enough(self, news: News, wanted: Wanted) -> bool:
        if news.kind == "fault":
            self._fault = news
        return bool(self._fault) or (news.kind == "heard" and wanted.take(news))


def is_bare_key(typed: str) -> bool:
    """Enter alone, or the dictation key."""
    return not typed.strip() or command_in(typed) == DICTATE
