"""The voice's own thread: it feeds the speech process, and starts another if that one fails."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias

from evensong_companion.config import Settings
from evensong_companion.home import Home
from evensong_companion.models.child import Message
from evensong_companion.speech.process import SpeechProcess, failure
from evensong_companion.speech.script import Phrase, Said, Script, hastened
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

Utterance: TypeAlias = tuple[Settings, Phrase]

_AHEAD = 4
"""Phrases sent and not yet heard: enough to leave no gap, and few enough never to fill the pipe."""


class Supervisor:
    def __init__(
        self,
        home: Home,
        book: Book,
        notice: Callable[[Line], None],
        inbox: SimpleQueue[tuple[str, Any]],
    ) -> None:
        self._home, self._book, self._notice, self._inbox = home, book, notice, inbox
        self._script = Script(book)
        self._process: SpeechProcess | None = None
        self._token = object()
        """Tells this process's messages from those of one that has been ended."""
        self._ready = False
        self._deadline = 0.0
        self._waiting: deque[Iterator[Utterance]] = deque()
        self._sent: dict[int, Utterance | None] = {}
        """What the process has yet to finish, by number. None stands for a hush."""
        self._numbers = count(1)
        self._faults = 0
        self._unusable: set[str] = set()
        """Voices that have failed. The default voice, "", stands in for the others."""
        self._noticed: set[str] = set()
        self._tap: Callable[[Message], None] | None = None

    def run(self, rest: Callable[[], None]) -> None:
        """Follow the inbox until it says to close, calling `rest` whenever all is quiet."""
        try:
            while True:
                patience = max(self._deadline - time.monotonic(), 0) if self._sent else None
                try:
                    order, detail = self._inbox.get(timeout=patience)
                except Empty:
                    self._recover(hopeless=not self._ready)
                else:
                    if order == "close":
                        return
                    self._follow(order, detail)
                if self._inbox.empty():
                    self._feed()
                    if not self._sent:
                        rest()
        finally:
            self._end()

    def _follow(self, order: str, detail: Any) -> None:
        if order == "say":
            self._waiting.append(self._utterances(*detail))
        elif order == "hush":
            self._hush()
        elif order == "pause":
            unsaid = [phrase for _, phrase in self._hush()]
            detail.put([*unsaid[0].before, *unsaid] if unsaid else [])
        elif order == "tap":
            self._tap = detail
            self._send_tap()
        elif order == "retry":
            self._unusable.clear()
            self._noticed.clear()
        elif detail[0] is self._token:
            self._hear(detail[1])

    def _hush(self) -> Iterator[Utterance]:
        """Returns what will not now be said."""
        sent, waiting, self._waiting = (
            list(filter(None, self._sent.values())),
            self._waiting,
            deque(),
        )
        if sent:
            self._send({"do": "hush"}, None)
            self._sent = dict.fromkeys(self._sent)
        return chain(sent, *waiting)

    def _send_tap(self) -> None:
        if self._process:
            self._process.send({"do": "tap", "on": bool(self._tap)})

    def _utterances(self, settings: Settings, what: Iterable[Said]) -> Iterator[Utterance]:
        return ((settings, phrase) for each in what for phrase in self._script.phrases(each))

    def _hear(self, message: Message) -> None:
        assert self._process
        self._ready = self._ready or message["is"] == "ready"
        self._deadline = time.monotonic() + self._process.patience
        if message["is"] == "done":
            self._faults = 0
            if self._sent.get(message["number"]):
                self._noticed.discard("voice.no_device")
            self._sent = {n: each for n, each in self._sent.items() if n > message["number"]}
        elif message["is"] == "mute" and message["number"] in self._sent:
            self._waiting.clear()
            self._sent.clear()
            self._tell("voice.no_device")
        elif message["is"] == "failed":
            self._give_up(self._process.voice, failure(message))
        elif message["is"] == "gone":
            self._recover()

    def _feed(self) -> None:
        while self._waiting and len(self._sent) < _AHEAD:
            if (utterance := next(self._waiting[0], None)) is None:
                self._waiting.popleft()
                continue
            settings, phrase = utterance
            voice = "" if settings.voice in self._unusable else settings.voice
            if voice in self._unusable:
                self._waiting.popleft()
            elif self._process and self._process.voice == voice:
                if not any(self._sent.values()):
                    phrase, *later = hastened(phrase, self._process.opening_length)
                    self._put_back([(settings, each) for each in later])
                order = phrase.order(settings.rate, settings.volume)
                self._send({"do": "say", **order}, (settings, phrase))
            else:
                self._put_back([utterance])
                if self._sent:
                    return
                self._start(voice)

    def _put_back(self, utterances: list[Utterance]) -> None:
        self._waiting.appendleft(iter(utterances))

    def _send(self, message: Message, utterance: Utterance | None) -> None:
        assert self._process
        if not self._sent:
            self._deadline = time.monotonic() + self._process.patience * (1 if self._ready else 4)
        number = next(self._numbers)
        self._sent[number] = utterance
        self._process.send({**message, "number": number})

    def _start(self, voice: str) -> None:
        self._end()
        token = self._token

        def hear(message: Message) -> None:
            if message["is"] != "played":
                self._inbox.put(("hear", (token, message)))
            elif tap := self._tap:
                tap(message)

        try:
            self._process = SpeechProcess(self._home, voice, hear)
            self._send_tap()
        except Refusal as refusal:
            self._give_up(voice, refusal)

    def _end(self) -> list[Utterance]:
        """End the process, and return what it had not finished saying."""
        if self._process:
            self._process.end()
        unsaid = [utterance for utterance in self._sent.values() if utterance]
        self._process, self._token, self._ready, self._sent = None, object(), False, {}
        return unsaid

    def _recover(self, *, hopeless: bool = False) -> None:
        assert self._process
        self._faults += bool(self._sent)
        if hopeless or self._faults >= 4:
            self._give_up(self._process.voice, Refusal("voice.stopped"))
        else:
            # After a second fault in a row, the words themselves may be the cause.
            self._put_back(self._end()[self._faults > 1 :])

    def _give_up(self, voice: str, refusal: Refusal) -> None:
        self._put_back(self._end())
        self._faults = 0
        self._unusable.add(voice)
        self._tell("voice.stand_in" if voice else "voice.silent", why=self._book.explain(refusal))

    def _tell(self, key: str, **facts: object) -> None:
        if key not in self._noticed:
            self._noticed.add(key)
            # The screen may be gone too, and play finds that out for itself.
            with suppress(OSError):
                self._notice(self._book.line(key, "notice", **facts))
