"""The voice. It speaks from a child process, so it can never block, crash or garble play.

`script` and `pronunciation` prepare the words, `supervisor` keeps the process going from a thread
of its own, and `worker` runs one of the `engines` into the `speaker`.
"""

import threading
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from evensong_companion.config import Config, Settings
from evensong_companion.speech.lists import Briefly
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Question

if TYPE_CHECKING:
    from evensong_companion.speech.script import Phrase, Said

_SCENES = ("heading", "verse", "story", "speech", "player")
"""The styles that are spoken when the setting `spoken` is "scenes"."""


class Voice:
    def __init__(self, config: Config, book: Book, notice: Callable[[Line], None]) -> None:
        self._config, self._book, self._notice = config, book, notice
        self._inbox: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._quiet = threading.Event()
        self._quiet.set()
        self._lock = threading.RLock()
        self._thread: threading.Thread | None = None
        self._closed = False
        self._tap: Callable[[Any], None] | None = None
        self.interruptible = config.settings.interruptions
        """Whether a hands-free player may speak over it."""

    def tell(self, lines: Iterable[Line], also: Container[str] = ()) -> None:
        """The styles in `also` are spoken even when the setting asks for scenes alone."""
        everything = self._config.settings.spoken == "everything"
        self.say(
            [each for each in lines if everything or each.style in _SCENES or each.style in also]
        )

    def pose(self, question: Question, seconds: float | None = None) -> None:
        """With `seconds`, as much of its options is left out as it takes to fit."""
        if self._config.settings.spoken == "everything":
            self.say([Briefly(question, seconds) if seconds else question])

    def say(self, what: "Iterable[Said]", settings: Settings | None = None) -> None:
        """Queue these, however little the settings would have spoken."""
        if listed := list(what):
            self._post("say", (settings or self._config.settings, listed))

    def hush(self) -> None:
        if self.busy:
            self._post("hush")

    def pause(self) -> "list[Phrase]":
        """Hush, and return what was left, from the start of the sentence. `say` takes it up."""
        unsaid: SimpleQueue[list[Phrase]] = SimpleQueue()
        if self.busy:
            self._post("pause", unsaid)
            with suppress(Empty):
                return unsaid.get(timeout=5)
        return []

    def tap(self, hear: Callable[[Any], None] | None) -> None:
        """Have each piece of sound that goes to the speaker passed on, from another thread."""
        if hear != self._tap:
            self._tap = hear
            self._post("tap", hear)

    def retry(self) -> None:
        """Forget past faults: try again, and tell the player again if it still fails."""
        self.interruptible = self._config.settings.interruptions
        self._post("retry")

    @property
    def busy(self) -> bool:
        return not self._quiet.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        """True once the last sound has left the speaker, or none can be made.

        While the main thread waits with no timeout, no front is reading the keyboard. So then a
        key or Ctrl-C hushes the voice, and the result is False.
        """
        if timeout is not None or threading.current_thread() is not threading.main_thread():
            return self._quiet.wait(timeout)

        from evensong_companion.speech.keys import until_key_or

        with suppress(KeyboardInterrupt):
            until_key_or(self._quiet.wait)
        finished = not self.busy
        self.hush()
        return finished

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._thread:
            self._inbox.put(("close", None))
            self._thread.join(5)

    def _post(self, order: str, detail: Any = None) -> None:
        with self._lock:
            if self._closed:
                return
            self._quiet.clear()
            self._inbox.put((order, detail))
            if self._thread is None:
                self._thread = threading.Thread(target=self._supervise, name="voice", daemon=True)
                self._thread.start()

    def _supervise(self) -> None:
        try:
            from evensong_companion.speech.supervisor import Supervisor

            Supervisor(self._config.home, self._book, self._notice, self._inbox).run(self._rest)
        finally:
            with self._lock:
                self._closed = True
                self._quiet.set()

    def _rest(self) -> None:
        with self._lock:
            if self._inbox.empty():
                self._quiet.set()
