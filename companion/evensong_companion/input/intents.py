"""What a player's words were taken to mean."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from evensong_engine.refusal import Refusal


@dataclass(frozen=True)
class Answer:
    value: Any = field(hash=False)
    words: str = ""
    """The answer as it would be said back. Empty when Enter took the default."""
    rest: str = ""
    """Words that answer the next question too, as "staff" does in "tap staff"."""
    hint: str = field(default="", compare=False)
    """Looser words that may do so, and are no fault if they do not."""
    narration: str = ""
    """A sentence that came with it, for the page."""


@dataclass(frozen=True)
class Narration:
    """A sentence that tells some of the story, and leaves the question open."""

    words: str
    guess: Answer | None


@dataclass(frozen=True)
class Command:
    name: str
    words: str = ""


Meaning: TypeAlias = Answer | Narration | Command


class Doubt(NamedTuple):
    """Words that cannot be acted on as they are."""

    words: str = ""
    """Any that may be part of the story, and should not be lost."""
    why: Refusal | None = None
    guess: Meaning | None = None
    share: float = 0
    """How likely the guess is, from 0 to 1."""
    follow_up: str = ""
    """How to put the guess, if not in the usual way."""


Intent: TypeAlias = Meaning | Doubt


class BadAnswer(Refusal):
    """The words do not answer the question."""


class Ambiguous(BadAnswer):
    """They could be any of several answers."""
