"""The front for screen readers and pipes: line after line, with no escape sequence or redrawing."""

import sys
import threading
from collections.abc import Iterable, Iterator, Sequence

from evensong_companion.fronts import Backdrop, Front
from evensong_companion.fronts.piped import PipedLines
from evensong_companion.fronts.screen import window, write
from evensong_companion.fronts.typesetting import Row, Typesetter
from evensong_companion.fronts.windowfuls import Paragraph, Windowfuls
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Question

_AT_ONCE = ("/x", "/veil", "/quit", "/q", "/exit")
"""Whoever gives one of these at a stop does not want the rest."""


class PlainFront(Front):
    def __init__(self, book: Book) -> None:
        self._book = book
        self._type = Typesetter(book, decorated=False)
        self._on_screen = sys.stdout.isatty()
        self.interactive = self._on_screen and sys.stdin.isatty()
        self._private = False
        self._piped = PipedLines()
        self._keys = None
        if self.interactive:
            from evensong_companion.fronts import plain_keys

            self._keys = plain_keys.PlainKeys(lambda: self.on_key())
        self._windowfuls = Windowfuls()
        self._early = ""
        """What was typed at a stop, which the next question's line starts with."""
        self._cut_short: str | BaseException | None = None
        """What the next read gives or raises, if the player would not wait for the question."""

    def tell(self, lines: Sequence[Line]) -> None:
        self._show_in_windowfuls(self._paragraphs(lines))

    def browse(self, lines: Sequence[Line]) -> None:
        self._show_in_windowfuls(self._paragraphs(lines), browsing=True)

    def pose(self, question: Question, backdrop: Backdrop) -> None:
        if self._cut_short is None:
            self._mark_typed_ahead()
            self._show_in_windowfuls([self._set(self._type.question(question))])

    def read(self, question: Question, backdrop: Backdrop) -> str:
        if (command := self._begin_reading()) is not None:
            return command
        if self._keys:
            return self._keys.read(self._draft(backdrop))
        return self._echoed(self._piped.line(), question.private)

    def read_passage(self, backdrop: Backdrop) -> str:
        self._begin_reading()
        if self._keys:
            return self._keys.read(self._draft(backdrop), passage=True)
        return self._echoed(self._piped.passage(), self._private)

    def interrupt(self) -> None:
        (self._keys or self._piped).interrupt()

    def unsent(self) -> str:
        return self._early or (self._keys or self._piped).unsent()

    def _begin_reading(self) -> str | None:
        self._type.last, self._windowfuls.used = "answer", 0
        cut_short, self._cut_short = self._cut_short, None
        if isinstance(cut_short, BaseException):
            raise cut_short
        return cut_short

    def _draft(self, backdrop: Backdrop) -> str:
        early, self._early = self._early, ""
        return _joined(backdrop.draft, early)

    def _echoed(self, answer: str, private: bool) -> str:
        """Show an answer that nobody typed, so that a transcript reads as a conversation."""
        self._private = private
        if private and answer.strip():
            self._show(self._set(self._type.answer(self._book.say("front.private"))))
        else:
            self._show(self._set(self._type.answer(answer)))
        return answer

    def _mark_typed_ahead(self) -> bool:
        return bool(self._keys and self._keys.mark_typed_ahead())

    def _show_in_windowfuls(self, paragraphs: Iterable[Paragraph], browsing: bool = False) -> None:
        # A notice from another thread comes while a line is being typed, and cannot wait.
        may_wait = threading.current_thread() is threading.main_thread()
        if not (self.interactive and may_wait and self._cut_short is None and self.stops()):
            self._show([row for rows in paragraphs for row in rows])
            return
        windowful: list[str] = []
        for rows in self._windowfuls.cut(list(paragraphs)):
            if rows is not None:
                windowful += rows
                continue
            self._show(windowful)
            windowful = []
            if not self._mark_typed_ahead() and not self._wants_more(browsing):
                return
        self._show(windowful)

    def _wants_more(self, browsing: bool) -> bool:
        assert self._keys
        invitation = self._book.say("front.enter_or_stop" if browsing else "front.enter") + " "
        try:
            typed = self._keys.read("", prompt=invitation).strip()
        except (EOFError, KeyboardInterrupt) as leaving:
            # It is put off until the next read, where play is ready for it.
            self._early = _joined(self._early, self._keys.unsent())
            self._cut_short = leaving
            return False
        if browsing and typed.lower() in ("q", "quit", "stop"):
            return False
        if typed.lower() in _AT_ONCE:
            self._cut_short = typed
            return False
        if typed == "/dictate":
            typed = self._keys.unsent()
        self._early = _joined(self._early, typed)
        return True

    def _paragraphs(self, lines: Iterable[Line]) -> Iterator[Paragraph]:
        """A blank row or a heading stays with what follows it."""
        rows: list[str] = []
        for line in lines:
            for place, row in enumerate(self._set(self._type.lines([line]))):
                if place and not row and any(rows):
                    yield rows
                    rows = []
                rows.append(row)
            if line.style != "heading":
                yield rows
                rows = []
        yield rows

    def _set(self, rows: Iterable[Row]) -> list[str]:
        # A terminal would break rows in mid-word, and a screen reader would say the halves.
        self._type.window = window().columns - 1 if self._on_screen else None
        return ["".join(text for _, text in row) for row in rows]

    def _show(self, rows: Iterable[str]) -> None:
        (self._keys.show if self._keys else write)("".join(f"{row}\n" for row in rows))


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
