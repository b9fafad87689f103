"""A line being typed in plain mode, shown with nothing but characters, spaces and backspaces.

Readline cannot do this. It rubs out with an escape sequence, and on a terminal that has none it
scrolls a long line sideways by writing it again, which a screen reader then reads again.
"""

from evensong_companion.fronts.screen import window, write
from evensong_companion.fronts.wrapping import characters, columns, fitting


class PlainLine:
    def __init__(self, prompt: str, text: str = "") -> None:
        self._prompt = prompt
        self.before = text
        self.after = ""
        self._column = 0
        self._painted = 0
        """How many columns to the right of the cursor have something in them."""

    @property
    def text(self) -> str:
        return self.before + self.after

    def show(self) -> None:
        """Show the line from the start of a fresh row."""
        self._column = self._painted = 0
        self._put(self._prompt + self.before)

    def insert(self, text: str) -> None:
        self.before += text
        self._put(text)

    def right(self, count: int | None = None) -> None:
        count = self._span(count, self.after[:20], 0)
        passed, self.after = self.after[:count], self.after[count:]
        self.insert(passed)

    def left(self, count: int | None = None, *, erase: bool = False) -> None:
        kept = max(len(self.before) - self._span(count, self.before[-20:], -1), 0)
        self.before, passed = self.before[:kept], self.before[kept:]
        self.after = self.after if erase else passed + self.after
        distance = columns(passed)
        if "\n" not in passed and distance <= self._column < window().columns:
            self._column -= distance
            self._painted += distance
            self._paint("\b" * distance)
            return
        # A backspace cannot climb to the row above, so the words that lead here are shown again.
        lead = self.before[-(window().columns // 3) :].rpartition("\n")[2]
        self._column = self._painted = 0
        self._put("\n" + self._prompt + lead)

    def delete(self, count: int | None = None) -> None:
        self.after = self.after[self._span(count, self.after[:20], 0) :]
        self._paint("")

    def leave(self) -> None:
        write(self.after + "\n")

    def _span(self, count: int | None, near: str, which: int) -> int:
        """With no count, a key acts on one character as it is seen."""
        return len(list(characters(near or " "))[which]) if count is None else count

    def _put(self, text: str) -> None:
        width = window().columns
        if "\n" in text:
            self._column = self._painted = 0
        used = columns(text.rpartition("\n")[2])
        self._column += used
        self._painted = max(self._painted - used, 0)
        if self._column > width:
            self._column = (self._column - 1) % width + 1
        self._paint(text)

    def _paint(self, move: str) -> None:
        """Write this, then as much of what follows the cursor as fits in the row."""
        room = window().columns - 1 - self._column
        tail = self.after[: fitting(self.after, 0, room)].partition("\n")[0]
        used = columns(tail)
        blank = " " * max(self._painted - used, 0)
        self._painted = used
        write((move + tail + blank).replace("\t", " ") + "\b" * (used + len(blank)))
