"""The front for screen readers and pipes: line after line, with no escape sequence or redrawing."""

import sys
from collections.abc import Iterable, Sequence

from evensong_companion.fronts import Backdrop, Front
from evensong_companion.fronts.piped import PipedLines
from evensong_companion.fronts.screen import window, write
from evensong_companion.fronts.typesetting import PROMPT, Row, Typesetter
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Question


class PlainFront(Front):
    def __init__(self, book: Book) -> None:
        self._book = book
        self._type = Typesetter(book, decorated=False)
        self._on_screen = sys.stdout.isatty()
        self.interactive = self._on_screen and sys.stdin.isatty()
        self._private = False
        self._piped = PipedLines()
        self._keys = None
        # The Windows console edits a line by itself, with no escape sequences.
        if self.interactive and sys.platform != "win32":
            from evensong_companion.fronts import plain_keys

            self._keys = plain_keys.PlainKeys(lambda: self.on_key())

    def tell(self, lines: Sequence[Line]) -> None:
        self._show(self._type.lines(lines))

    def pose(self, question: Question, backdrop: Backdrop) -> None:
        if self._keys:
            self._keys.mark_typed_ahead()
        self._show(self._type.question(question))

    def read(self, question: Question, backdrop: Backdrop) -> str:
        self._type.last = "answer"
        if self._keys:
            return self._keys.read(backdrop.draft)
        if self.interactive:
            write(PROMPT)
        return self._echoed(self._piped.line(), question.private)

    def read_passage(self, backdrop: Backdrop) -> str:
        self._type.last = "answer"
        if self._keys:
            return self._keys.read(backdrop.draft, passage=True)
        return self._echoed(self._piped.passage(), self._private)

    def interrupt(self) -> None:
        (self._keys or self._piped).interrupt()

    def unsent(self) -> str:
        return (self._keys or self._piped).unsent()

    def _echoed(self, answer: str, private: bool) -> str:
        """Show an answer that nobody typed, so that a transcript reads as a conversation."""
        self._private = private
        if self.interactive:
            self.on_key()
        elif private and answer.strip():
            self._show(self._type.answer(self._book.say("front.private")))
        else:
            self._show(self._type.answer(answer))
        return answer

    def _show(self, rows: Iterable[Row]) -> None:
        # A terminal would break rows in mid-word, and a screen reader would say the halves.
        self._type.window = window().columns - 1 if self._on_screen else None
        text = "".join("".join(text for _, text in row) + "\n" for row in rows)
        (self._keys.show if self._keys else write)(text)
