"""Waiting for the microphone and the keyboard at once. Whichever answers first is taken."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from evensong_companion.console import Console
from evensong_companion.dictation.listener import PATIENCE, STOPPED, Fault, Listener, News, Turn
from evensong_companion.fronts import Backdrop, Interrupted
from evensong_companion.input.commands import DICTATE, command_in
from evensong_companion.input.draft import Draft
from evensong_companion.input.intents import Intent
from evensong_companion.input.interruption import Interruption
from evensong_prompts.lines import Question

ECHO = 0.25
"""Seconds for the companion's voice to leave the speaker and die away in the room."""
POLL = 0.03


@dataclass(frozen=True)
class Wanted:
    turn: Turn
    take: Callable[[News], bool]
    """Given each phrase, in another thread. True when that is enough."""
    means: Callable[[News, bool], Intent]
    """What a phrase that interrupted may mean, given whether it was said in the quiet."""
    hear_out: bool = False
    """Whether Enter or the dictation key waits for what was being said."""
    after_silence: Callable[[float], bool] = lambda seconds: False
    """It is told how long nobody has spoken, again and again. True when that is enough."""


@dataclass
class KeysOrVoice:
    _console: Console
    _draft: Draft
    _new_listener: Callable[[], Listener]
    _chimes: Callable[[], float]
    """Their volume."""
    _listener: Listener | None = None
    _open: bool = False
    _over_voice: bool = False
    _fault: News | None = None

    def __post_init__(self) -> None:
        self.interruption = Interruption(self._console)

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

    def shut_microphone(self) -> None:
        """For a player who may interrupt, it stays open from one question to the next."""
        self._console.voice.tap(None)
        if self._listener:
            self._listener.stop()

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
                self.interruption.drop()
            if typed is not None:
                self._after_key(typed, question, wanted, answered.is_set())
        finally:
            listener.stop(stay_open=self._over_voice)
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
        """True if there is reason to stop."""
        console, interruption = self._console, self.interruption
        spoke_at, quiet_since = -ECHO, time.monotonic()
        chimed = hearing = False
        while not over.is_set():
            now = time.monotonic()
            if speaking := console.speaking and console.voice.busy:
                spoke_at, chimed = now, False
            self._open_or_shut(listener, wanted.turn, in_quiet=now >= spoke_at + ECHO)
            hearing = hearing and self._open
            if speaking or hearing or interruption.paused or not self._open:
                quiet_since = now
            elif not chimed:
                listener.chime()
                chimed = True
            elif wanted.after_silence(now - quiet_since):
                return True
            if not (news := listener.news(POLL)):
                interruption.carry_on_if_nothing()
                continue
            if news.kind in ("speech", "heard"):
                hearing = news.kind == "speech"
            if self._enough(news, wanted):
                return True
            if news.kind == "heard" and interruption.paused:
                listener.chime()
        return False

    def _open_or_shut(self, listener: Listener, turn: Turn, in_quiet: bool) -> None:
        """Unless the player may interrupt, the microphone is shut while the companion speaks."""
        over_voice = self.interruption.allowed()
        if self._open and (over_voice != self._over_voice or not (over_voice or in_quiet)):
            listener.stop()
            self._open = False
        if not self._open and (over_voice or in_quiet):
            listener.listen(turn._replace(over_voice=over_voice, chimes=self._chimes()))
            self._open = True
        self._over_voice = over_voice
        self._console.voice.tap(listener.played if over_voice else None)

    def _enough(self, news: News, wanted: Wanted) -> bool:
        if news.kind == "fault":
            self._fault = news
        elif news.kind == "speech" and self._over_voice:
            self.interruption.began()
        elif news.kind == "heard" and self.interruption.meant(news, wanted.means):
            return wanted.take(news)
        return bool(self._fault)


def is_bare_key(typed: str) -> bool:
    """Enter alone, or the dictation key."""
    return not typed.strip() or command_in(typed) == DICTATE
