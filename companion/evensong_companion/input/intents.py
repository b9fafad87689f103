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


@dataclass(frozen=True)
class Command:
    name: str
    words: str = ""


class Doubt(NamedTuple):
    """Words that cannot be acted on as they are."""

    words: str = ""
    why: Refusal | None = None
    guess: Answer | Command | None = None
    share: float = 0
    """How likely the guess is, from 0 to 1."""


Intent: TypeAlias = Answer | Command | Doubt
