"""The fronts: three ways to show the same lines and take the same answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from evensong_prompts.lines import Line, Question

Mode = Literal["full", "plain", "json"]


class Backdrop(NamedTuple):
    """What a front may show around a question."""

    status: Sequence[str] = ()
    """The parts of the status line, the most needed first. A narrow window drops the last."""
    sheet: Mapping[str, Any] = MappingProxyType({})
    commands: Mapping[str, str] = MappingProxyType({})
    """Each command's name, without its slash, and a line of help."""
    draft: str = ""
    """Words with which the line starts, in a front that can edit one."""
    game: str = ""
    called: str = ""
    """The character's name, as the player uses it."""
    pace: str = "story"
    checking: bool = False
    """Whether yes and no would be about a guess that is none of the question's options."""

    @property
    def names(self) -> tuple[str, str]:
        return self.called, self.sheet.get("name") or ""


class Interrupted(Exception):
    """Another thread called `interrupt` while the front was waiting for a line."""


class Front(ABC):
    """Showing a question and reading a line are separate, so that a voice can come between."""

    mode: Mode = "plain"
    interactive = False
    """Whether a person is at a terminal, as against a script or a pipe."""
    whole_questions = False
    """Whether it needs a question's options every time, as a program does."""
    on_key: Callable[[], None] = staticmethod(lambda: None)
    """Called as soon as the front can tell that a key was pressed."""
    stops: Callable[[], bool] = staticmethod(lambda: False)
    """Whether plain text at a terminal is to wait for Enter at each windowful."""

    @abstractmethod
    def tell(self, lines: Sequence[Line]) -> None:
        """Show these lines. None has the style "page". Any thread may call this."""

    @abstractmethod
    def pose(self, question: Question, backdrop: Backdrop) -> None:
        """Show a question, with its options and hint."""

    @abstractmethod
    def read(self, question: Question, backdrop: Backdrop) -> str:
        """Wait for one answer or command, however long it takes.

        A pasted passage is one answer. Raises EOFError, KeyboardInterrupt or Interrupted.
        """

    @abstractmethod
    def read_passage(self, backdrop: Backdrop) -> str:
        """Take many lines, up to a lone full stop or the end of input."""

    def browse(self, lines: Sequence[Line]) -> None:
        """Show a long text, in pages where the front has them."""
        self.tell(lines)

    def interrupt(self) -> None:  # noqa: B027
        """Make the waiting `read`, or else the next, raise Interrupted. Any thread may call it."""

    def unsent(self) -> str:
        """What was typed and not sent when the last read ended early. It is safe on hang-up."""
        return ""

    def finish(self, story: str, finished: bool, sheet: Mapping[str, Any]) -> None:  # noqa: B027
        """A session of play is over."""
