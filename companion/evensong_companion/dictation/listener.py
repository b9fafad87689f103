"""The game's end of the listening process."""

import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Literal

from evensong_companion.models.child import Child, Message
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book

PATIENCE = 120
"""Seconds to wait for the process, where nothing else would end the wait."""


@dataclass(frozen=True)
class News:
    kind: Literal["ready", "open", "heard", "finished", "fault"]
    turn: int | None = None
    text: str = ""
    """The words of a phrase of prose."""
    guesses: Sequence[tuple[str, float]] = ()
    fault: Literal["", "stopped", "bad_model", "no_microphone", "microphone_lost"] = ""


STOPPED = News("fault", fault="stopped")


class Fault(Refusal):
    def __init__(self, news: News, model: Path | None) -> None:
        super().__init__(f"listening.{news.fault}", path=model)
        self.kind = news.fault

    def fix(self, book: Book) -> str:
        platform = sys.platform if sys.platform in ("darwin", "win32") else "linux"
        missing = self.kind == "no_microphone"
        return book.say(f"listening.microphone_fix.{platform}") if missing else ""


class Listener:
    def __init__(self, model: Path | None) -> None:
        self.model = model
        self._news: SimpleQueue[News] = SimpleQueue()
        self._turn = 0
        self._child = Child(f"{__package__}.worker", self._hear)
        self._child.send({"do": "load", "model": str(model or "")})

    def listen(self, pause: float, expected: Sequence[str] = (), before: str | None = None) -> None:
        self._turn += 1
        order = {"turn": self._turn, "pause": pause, "expected": expected, "before": before}
        self._child.send({"do": "listen", **order})

    def finish(self) -> None:
        self._child.send({"do": "finish"})

    def stop(self) -> None:
        self._turn += 1
        self._child.send({"do": "stop"})

    def news(self, seconds: float) -> News | None:
        """The next news that is not about an earlier turn, if any comes in time."""
        with suppress(Empty):
            while (news := self._news.get(timeout=seconds)).turn not in (None, self._turn):
                pass
            return news
        return None

    def close(self) -> None:
        self._child.end()

    def _hear(self, message: Message) -> None:
        kind = message.pop("is")
        self._news.put(STOPPED if kind == "gone" else News(kind, **message))


def trial(model: Path | None) -> Fault | None:
    """Load the model, or with none, open the microphone."""
    with closing(Listener(model)) as listener:
        if not model:
            listener.listen(1)
        news = listener.news(PATIENCE) or STOPPED
    return Fault(news, model) if news.fault else None
