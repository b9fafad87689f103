"""The game's end of the listening process."""

import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Literal, NamedTuple

from evensong_companion import system
from evensong_companion.models.child import Child, Message
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book

PATIENCE = 120
"""Seconds to wait for the process, where nothing else would end the wait."""
_MOST_WAITING = 500


@dataclass(frozen=True)
class News:
    kind: Literal["ready", "open", "speech", "heard", "finished", "fault"]
    turn: int | None = None
    text: str = ""
    """The words of a phrase of prose."""
    guesses: Sequence[tuple[str, float]] = ()
    fault: Literal["", "stopped", "bad_model", "no_microphone", "microphone_lost"] = ""
    may_be_echo: bool = False
    """It began over the companion's voice, and ended when that did."""


class Turn(NamedTuple):
    """What to listen for, and how."""

    pause: float
    """The seconds of quiet that end a phrase."""
    expected: Sequence[str] = ()
    before: str | None = None
    """For prose, the words that it follows."""
    names: Sequence[str] = ()
    over_voice: bool = False
    """Whether the companion may be speaking, in which case its sound must be `played`."""
    chimes: float = 0
    """Their volume, up to 1."""


STOPPED = News("fault", fault="stopped")


class Fault(Refusal):
    def __init__(self, news: News, model: Path | None) -> None:
        super().__init__(f"listening.{news.fault}", path=model)
        self.kind = news.fault

    def fix(self, book: Book) -> str:
        missing = self.kind == "no_microphone"
        return book.say(f"listening.microphone_fix.{system.NAME}") if missing else ""


class Listener:
    def __init__(self, model: Path | None) -> None:
        self.model = model
        self._news: SimpleQueue[News] = SimpleQueue()
        self._turn = 0
        self._child = Child(f"{__package__}.worker", self._hear)
        self._child.send({"do": "load", "model": str(model or "")})
        # Sound fills the pipe in a second if the process hangs, and nobody may wait on that.
        self._orders: SimpleQueue[Message | None] = SimpleQueue()
        threading.Thread(target=self._send, daemon=True).start()

    def listen(self, turn: Turn) -> None:
        self._turn += 1
        self._orders.put({"do": "listen", "turn": self._turn, **turn._asdict()})

    def played(self, sound: Message) -> None:
        if self._orders.qsize() < _MOST_WAITING:
            self._orders.put({"do": "played", **sound})

    def chime(self) -> None:
        self._orders.put({"do": "chime"})

    def finish(self) -> None:
        self._orders.put({"do": "finish"})

    def stop(self, *, stay_open: bool = False) -> None:
        self._turn += 1
        self._orders.put({"do": "stop", "stay_open": stay_open})

    def news(self, seconds: float) -> News | None:
        """The next news that is not about an earlier turn, if any comes in time."""
        with suppress(Empty):
            while (news := self._news.get(timeout=seconds)).turn not in (None, self._turn):
                pass
            return news
        return None

    def close(self) -> None:
        self._orders.put(None)
        self._child.end()

    def _send(self) -> None:
        while order := self._orders.get():
            self._child.send(order)

    def _hear(self, message: Message) -> None:
        kind = message.pop("is")
        self._news.put(STOPPED if kind == "gone" else News(kind, **message))


def trial(model: Path | None) -> Fault | None:
    """Load the model, or with none, open the microphone."""
    with closing(Listener(model)) as listener:
        if not model:
            listener.listen(Turn(1))
        news = listener.news(PATIENCE) or STOPPED
    return Fault(news, model) if news.fault else None
