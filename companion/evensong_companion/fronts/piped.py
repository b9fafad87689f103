"""Lines from standard input when no person is typing them."""

import codecs
import sys
import threading
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue

from evensong_companion.fronts import Interrupted

_LONGEST_LINE = 32_000_000
"""An endless line is given up on while there is still the memory to close the story."""


class PipedLines:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._lines: deque[str] = deque()
        self._partial: list[str] = []
        self._unended = 0
        self._passage: list[str] = []
        self._arrivals: SimpleQueue[bytes | None] = SimpleQueue()
        self._fetching = self._ended = self._interrupted = False

    def line(self) -> str:
        while True:
            if self._interrupted:
                self._interrupted = False
                raise Interrupted
            if self._lines:
                return self._lines.popleft().rstrip("\r")
            if self._ended:
                raise EOFError
            self._wait()

    def passage(self) -> str:
        self._passage = []
        with suppress(EOFError):
            while (line := self.line()).strip() != ".":
                self._passage.append(line)
        passage, self._passage = self.unsent(), []
        return passage

    def interrupt(self) -> None:
        self._interrupted = True
        self._arrivals.put(None)

    def unsent(self) -> str:
        return "\n".join(self._passage)

    def _wait(self) -> None:
        # A thread does the reading because Windows cannot wait on a pipe and anything else at once.
        if not self._fetching:
            self._fetching = True
            threading.Thread(target=self._fetch, daemon=True).start()
        try:
            arrived = self._arrivals.get(timeout=0.5)  # Nor does it see Ctrl-C in an endless wait.
        except Empty:
            return
        if arrived is None:
            return
        self._fetching, self._ended = False, not arrived
        *whole, rest = self._decoder.decode(arrived, final=self._ended).split("\n")
        for ending in whole:
            self._lines.append("".join([*self._partial, ending]))
            self._partial, self._unended = [], 0
        self._partial.append(rest)
        self._unended += len(rest)
        if self._unended > _LONGEST_LINE:
            self._partial = []
            raise MemoryError
        if self._ended and any(self._partial):
            self._lines.append("".join(self._partial))

    def _fetch(self) -> None:
        # Python aborts at exit if a thread is still waiting inside the buffer, so go beneath it.
        stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        arrived = b""
        with suppress(OSError, ValueError):
            arrived = stream.read(65536) or b""
        self._arrivals.put(arrived)
