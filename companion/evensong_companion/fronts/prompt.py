"""The full REPL's prompt: what is being typed, its completions, and the status line beneath."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from prompt_toolkit.buffer import Buffer, CompletionState
from prompt_toolkit.completion import Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Dimension, FormattedTextControl, HSplit, Window

from evensong_companion.fronts import Backdrop
from evensong_companion.fronts.keyboard import Keyboard
from evensong_companion.fronts.palette import style
from evensong_companion.fronts.passage import PassageControl
from evensong_companion.fronts.screen import window
from evensong_companion.fronts.typesetting import MEASURE
from evensong_companion.fronts.wrapping import clipped, columns, wrapped
from evensong_journals.text import printable
from evensong_prompts.book import Book
from evensong_prompts.lines import Question

_MENU_ROWS = 6


class Prompt:
    """One application serves every question, since building it costs more than running it."""

    def __init__(self, keyboard: Keyboard, book: Book) -> None:
        self._keyboard = keyboard
        self._book = book
        self._question: Question | None = None
        self._backdrop = Backdrop()
        self._buffer = Buffer()
        self._passage = PassageControl(self._buffer, MEASURE)
        body = HSplit(
            [
                Window(self._passage, dont_extend_height=True, height=self._passage_height),
                Window(FormattedTextControl(self._beneath), dont_extend_height=True),
            ]
        )
        self._application = keyboard.application(body, self._bindings())

    @property
    def typed(self) -> str:
        return self._buffer.text

    def prepare(self, question: Question | None, backdrop: Backdrop) -> None:
        """Make ready for one answer or, with no question, for many lines up to a full stop."""
        self._question, self._backdrop = question, backdrop
        self._buffer.reset(Document(printable(backdrop.draft)))

    def read(self, first: Callable[[], None]) -> str:
        return self._keyboard.run(self._application, lambda: self.soon(first))

    def remember(self, answer: str) -> None:
        self._buffer.history.append_string(answer)

    def soon(self, act: Callable[[], None]) -> None:
        """Do this between keys, if the prompt is still open by then. Any thread may call it."""
        if loop := self._application.loop:
            with suppress(RuntimeError):  # The loop has just closed.
                loop.call_soon_threadsafe(lambda: None if self._closing() else act())

    def stand_aside(self) -> None:
        """Clear the way for something to be written. The prompt comes back beneath it."""
        self._application.renderer.erase(leave_alternate_screen=False)
        self._application.invalidate()

    def stop(self, cause: type[Exception]) -> None:
        self._application.exit(exception=cause)

    def _completions(self) -> CompletionState:
        """Worked out on the spot: a Completer runs in the background, and a quick Tab is lost."""
        if self._buffer.complete_state:
            return self._buffer.complete_state
        typed = self._buffer.document.text_before_cursor
        offered: dict[str, str] = {}
        if typed.startswith("/"):
            offered = {f"/{name}": help for name, help in self._backdrop.commands.items()}
        elif self._question:
            typed = typed.rpartition(",")[2].lstrip() if self._question.kind == "picks" else typed
            offered = {o.label: o.note or o.detail for o in self._question.options}
        start = typed.casefold()
        fitting = [
            Completion(printable(name), -len(typed), display_meta=printable(help))
            for name, help in offered.items()
            if name.casefold().startswith(start)
        ]
        return CompletionState(self._buffer.document, fitting)

    def _complete(self, *, backwards: bool) -> None:
        if (state := self._completions()).completions:
            self._buffer.complete_state = state
            (self._buffer.complete_previous if backwards else self._buffer.complete_next)()

    def _menu_open(self) -> bool:
        wanted = self._buffer.complete_state or self.typed.startswith("/")
        return bool(wanted and self._completions().completions)

    def _closing(self) -> bool:
        return self._application.is_done or not self._application.is_running

    def _passage_height(self) -> Dimension:
        return Dimension(min=1, max=max(window().lines - _MENU_ROWS, 1))

    def _beneath(self) -> StyleAndTextTuples:
        room = window().columns - 1
        if self._menu_open():
            return self._menu(room)
        writing = self._question and self._question.passage and self.typed[:1] not in ("", "/")
        tip = f" {self._book.say('front.new_line')} ─" if writing else ""
        status = _status_rows(self._backdrop.status, room)
        rule = "─" * (min(room, MEASURE) - columns(tip)) + tip if status or tip else ""
        return [(style("hint"), "\n".join(clipped(row, room) for row in ["", rule, *status]))]

    def _menu(self, room: int) -> StyleAndTextTuples:
        state = self._completions()
        width = max(columns(each.text) for each in state.completions)
        first = max((state.complete_index or 0) - _MENU_ROWS + 2, 0)
        shown = state.completions[first : first + _MENU_ROWS - 1]
        menu: StyleAndTextTuples = []
        for each in shown:
            look = style("chosen" if each is state.current_completion else "label")
            name = clipped(each.text + " " * (width - columns(each.text)), room - 2)
            help = clipped("  " + " ".join(each.display_meta_text.split()), room - 2 - width)
            menu += [("", "  "), (look, name), (style("hint"), help + "\n")]
        more = len(state.completions) - first - len(shown)
        tip = self._book.say("front.more_completions", count=more) if more else ""
        return [*menu, (style("hint"), clipped(f"  {tip}", room))]

    def _bindings(self) -> KeyBindings:
        bindings, buffer = KeyBindings(), self._buffer

        @bindings.add("enter")
        def send(event: KeyPressEvent) -> None:
            written, _, last = buffer.text.rstrip().rpartition("\n")
            if self._question:
                event.app.exit(result=buffer.text)
            elif last.strip() == ".":
                event.app.exit(result=written)
            else:
                buffer.insert_text("\n")

        @bindings.add("escape", "enter")
        @bindings.add("c-j")
        def new_line(event: KeyPressEvent) -> None:
            if buffer.text and self._question and self._question.passage:
                buffer.insert_text("\n")
            else:
                send(event)

        @bindings.add("<bracketed-paste>")
        def paste(event: KeyPressEvent) -> None:
            buffer.insert_text(printable(event.data))

        @bindings.add("c-d")
        def end_of_input(event: KeyPressEvent) -> None:
            if self._question:
                event.app.exit(exception=EOFError)
            else:
                event.app.exit(result=buffer.text)

        @bindings.add("up")
        @bindings.add("down")
        def up_or_down(event: KeyPressEvent) -> None:
            up = event.key_sequence[0].key == "up"
            # One Up too many in a passage must not swap it for an old answer.
            recalling = not buffer.text or buffer.text in buffer.history.get_strings()
            if recalling and not buffer.complete_state:
                (buffer.history_backward if up else buffer.history_forward)()
            elif self._menu_open():
                self._complete(backwards=up)
            else:
                self._passage.move(-1 if up else 1)

        bindings.add("tab")(lambda event: self._complete(backwards=False))
        bindings.add("s-tab")(lambda event: self._complete(backwards=True))
        bindings.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        asked = Condition(lambda: self._question is not None)
        bindings.add("c-t", filter=asked)(lambda event: event.app.exit(result="/dictate"))
        return bindings


def _status_rows(status: Sequence[str], room: int) -> list[str]:
    """As many parts as fit in one row, or in two or three of a narrow window."""
    parts = [" ".join(printable(part).split()) for part in status]
    most = 1 + (room < 70) + (room < 45)
    while parts:
        text = " · ".join(parts)
        rows = [text[start:end].strip(" ·") for start, end in wrapped(text, room, room)]
        if len(rows) <= most or len(parts) == 1:
            return rows[:most]
        parts.pop()
    return []
