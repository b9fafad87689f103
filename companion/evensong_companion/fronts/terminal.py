"""The full REPL: a transcript that scrolls like any other, with a prompt and status line below."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING

from evensong_companion.fronts import Backdrop, Front, Interrupted
from evensong_companion.fronts.palette import painted
from evensong_companion.fronts.screen import window, write
from evensong_companion.fronts.typesetting import MEASURE, Row, Typesetter
from evensong_companion.system.streams import allow_escape_sequences
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Question

if TYPE_CHECKING:
    from evensong_companion.fronts.keyboard import Keyboard
    from evensong_companion.fronts.prompt import Prompt


class TerminalFront(Front):
    mode = "full"
    interactive = True

    def __init__(self, book: Book) -> None:
        self._book = book
        self._type = Typesetter(book, decorated=True, measure=MEASURE)
        self._lock = RLock()
        self._open: Prompt | None = None
        """The prompt, while it is on the screen."""
        self._waiting: deque[Line] = deque()
        self._interrupted = False
        self._unsent: Callable[[], str] = lambda: ""
        """Looked up when asked for, since a signal may end a read at any line of it."""
        self._asked: Question | None = None
        allow_escape_sequences()

    # prompt-toolkit takes longer to load than all the rest, so the first words do not wait for it.

    @cached_property
    def _keyboard(self) -> "Keyboard":
        from evensong_companion.fronts.keyboard import Keyboard

        return Keyboard(lambda: self.on_key())

    @cached_property
    def _prompt(self) -> "Prompt":
        from evensong_companion.fronts.prompt import Prompt

        return Prompt(self._keyboard, self._book)

    def tell(self, lines: Sequence[Line]) -> None:
        with self._lock:
            if self._open:
                self._waiting += lines
                self._open.soon(self._handle_requests)
            else:
                self._show(self._type.lines(lines))

    def pose(self, question: Question, backdrop: Backdrop) -> None:
        self._asked = question
        self._show(self._type.question(question))

    def read_passage(self, backdrop: Backdrop) -> str:
        return self.read(None, backdrop)

    def browse(self, lines: Sequence[Line]) -> None:
        self._fit()
        rows = list(self._type.lines(lines))
        shown, wish = 0, "page"
        while wish != "stop":
            count = {"page": max(window().lines - 2, 1), "row": 1, "rest": len(rows)}[wish]
            self._show(rows[shown : shown + count])
            shown += count
            if shown >= len(rows):
                return
            from evensong_companion.fronts.pager import wait_for_more

            invitation = self._book.say("front.more", percent=100 * shown // len(rows))
            wish = wait_for_more(self._keyboard, invitation)

    def interrupt(self) -> None:
        with self._lock:
            self._interrupted = True
            if self._open:
                self._open.soon(self._handle_requests)

    def unsent(self) -> str:
        return self._unsent()

    def read(self, question: Question | None, backdrop: Backdrop) -> str:
        self._unsent = lambda: backdrop.draft
        if self._interrupted:
            self._interrupted = False
            raise Interrupted
        prompt = self._prompt
        prompt.prepare(question, backdrop)
        self._unsent = lambda: prompt.typed
        try:
            with self._lock:
                self._open = prompt
            answer = prompt.read(self._handle_requests)
            if question is None or answer == prompt.typed:  # Ctrl-T sends none of it.
                self._unsent = lambda: ""
            self._echo(answer.strip(), None if backdrop.checking else question, prompt)
            return answer
        finally:
            with self._lock:
                self._open = None
                self._show_waiting()

    def _echo(self, answer: str, question: Question | None, prompt: "Prompt") -> None:
        if self._asked and self._asked.private and not re.fullmatch(r"(/\w+)?", answer):
            self._show(self._type.answer(self._book.say("front.private"), "hint"))
        elif answer:
            self._show(self._type.answer(answer))
            prompt.remember(answer)
        else:
            self._show(self._type.answer(_default(question), "hint"))

    def _handle_requests(self) -> None:
        """See to what other threads have asked for while the prompt is open."""
        with self._lock:
            if self._open and self._waiting:
                self._open.stand_aside()
                self._show_waiting()
            if self._open and self._interrupted:
                self._interrupted = False
                self._open.stop(Interrupted)

    def _show_waiting(self) -> None:
        lines, self._waiting = self._waiting, deque()
        self._show(self._type.lines(lines))

    def _show(self, rows: Iterable[Row]) -> None:
        with self._lock:
            self._fit()
            if text := "".join(painted(row) + "\n" for row in rows):
                write(text)

    def _fit(self) -> None:
        self._type.window = window().columns - 1


def _default(question: Question | None) -> str:
    """What Enter alone has answered, so that the transcript shows what was chosen."""
    if question is None or question.kind not in ("choice", "number"):
        return ""
    if question.follow_up and question.default == question.coins:
        return ""  # The option has just been given another name.
    labels = {option.id: option.label for option in question.options}
    return labels.get(question.default, str(question.default))
