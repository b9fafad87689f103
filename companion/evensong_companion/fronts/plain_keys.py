"""Lines from a person at a terminal in plain mode, taken a key at a time."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from evensong_companion.fronts import Interrupted
from evensong_companion.fronts.plain_line import PlainLine
from evensong_companion.fronts.screen import hang_up, write
from evensong_companion.fronts.typesetting import PROMPT
from evensong_companion.system import TerminalGone
from evensong_companion.system.keys import terminal_keys
from evensong_journals.text import printable

_KEY = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\r\n|[\x00-\x08\n-\x1f\x7f]|[^\x00-\x08\n-\x1f\x7f]+"
)
_ENTER = ("\r", "\n", "\r\n")
_PASTE_BYTES = 16
"""More than this at once was not typed, and more of it may be on the way."""
_PASTE_PAUSE = 0.05


class PlainKeys:
    def __init__(self, on_key: Callable[[], None]) -> None:
        self._on_key = on_key
        self._terminal = terminal_keys()
        self._keys: deque[str] = deque()
        self._typed_ahead = 0
        self._pasting_until = 0.0
        self._line = PlainLine(PROMPT)
        self._notices: deque[str] = deque()
        self._reading = self._interrupted = False

    def mark_typed_ahead(self) -> bool:
        """Lines typed before a question is shown come together too, but are separate answers.

        True if a whole answer is waiting, which is more than Enter alone.
        """
        with self._key_by_key():
            self._take_in(0)
        self._typed_ahead = len(self._keys)
        return len({key in _ENTER for key in self._keys}) == 2

    def read(self, draft: str, *, passage: bool = False, prompt: str = PROMPT) -> str:
        self._line = PlainLine(prompt, printable(draft))
        with self._key_by_key():
            self._reading = True
            try:
                self._line.show()
                return self._answer(passage)
            finally:
                self._line.leave()
                self._reading = False
                self._show_notices()

    def unsent(self) -> str:
        return self._line.text

    def interrupt(self) -> None:
        self._interrupted = True
        self._terminal.wake()

    def show(self, text: str) -> None:
        self._notices.append(text)
        if self._reading:
            self._terminal.wake()
        else:
            self._show_notices()

    def _answer(self, passage: bool) -> str:
        line = self._line
        while True:
            ahead = self._typed_ahead > 0
            key = self._next_key()
            if key == "\x14" and not passage:
                return "/dictate"
            if key == "\x04" and not passage:
                raise EOFError
            if key == "\x04":
                return self._sent(line.text)
            if key not in _ENTER:
                self._edit(key)
                continue
            written, _, last = line.text.rpartition("\n")
            if passage and last.strip() == ".":
                return self._sent(written)
            if not passage and (ahead or not self._mid_paste()):
                return self._sent(line.text)
            line.insert("\n")

    def _sent(self, answer: str) -> str:
        self._line.right(len(self._line.after))
        self._line.before = ""
        return answer

    def _mid_paste(self) -> bool:
        """Whether more came with this Enter. Plain mode cannot ask a terminal to mark a paste."""
        wait = max(self._pasting_until - time.monotonic(), 0)
        if not self._keys:
            self._take_in(wait)
        if re.fullmatch(r"/\w+ *", self._line.text):
            return False
        return any(key not in _ENTER for key in self._keys) or bool(self._keys and wait)

    def _edit(self, key: str) -> None:
        line = self._line
        row = line.before.rpartition("\n")[2]
        match key.replace("\x1bO", "\x1b["):
            case "\x7f" | "\b":
                line.left(erase=True)
            case "\x17":
                line.left(len(row) - row.rstrip().rfind(" ") - 1, erase=True)
            case "\x15":
                line.left(len(row) or 1, erase=True)
            case "\x1b[D" | "\x02":
                line.left()
            case "\x1b[C" | "\x06":
                line.right()
            case "\x1b[H" | "\x1b[1~" | "\x01":
                line.left(len(row))
            case "\x1b[F" | "\x1b[4~" | "\x05":
                line.right(len(line.after.partition("\n")[0]))
            case "\x1b[3~":
                line.delete()
            case "\x0b":
                line.delete(len(line.after.partition("\n")[0]))
            case "\x1a":
                if self._terminal.suspend():
                    line.show()
            case _:
                line.insert(printable(key))

    def _next_key(self) -> str:
        while True:
            if self._interrupted:
                self._interrupted = False
                raise Interrupted
            if self._notices:
                self._line.leave()
                self._show_notices()
                self._line.show()
            if self._keys:
                self._typed_ahead -= 1
                return self._keys.popleft()
            self._take_in(None)

    def _take_in(self, wait: float | None) -> None:
        if arrived := self._terminal.take(wait):
            self._on_key()
            self._keys += _KEY.findall(arrived)
        if len(arrived.encode()) > _PASTE_BYTES:
            self._pasting_until = time.monotonic() + _PASTE_PAUSE

    def _show_notices(self) -> None:
        with suppress(IndexError):
            while True:
                write(self._notices.popleft())

    @contextmanager
    def _key_by_key(self) -> Iterator[None]:
        try:
            with self._terminal.key_by_key():
                yield
        except TerminalGone:
            hang_up()
