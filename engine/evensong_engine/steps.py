"""What a scene yields: events, questions, and requests for chance.

A scene is a generator over a plain dataclass state. Whoever runs it sends back an answer for
each question, faces for each roll, and an order for each shuffle.
"""

from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

T = TypeVar("T")

Facts: TypeAlias = Mapping[str, Any]
Kind: TypeAlias = Literal["choice", "picks", "number", "text", "dice"]


@dataclass(frozen=True)
class Event:
    """Something that happened. Its facts are plain JSON values."""

    id: str
    facts: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Ask:
    """A decision that is the player's.

    The answer is an option's id (choice), a list of ids (picks), an int (number) or a str
    (text). `options` maps each id to its facts. `min` and `max` bound a number, or how many
    are picked.
    """

    id: str
    kind: Kind
    default: Any
    options: Mapping[str, Facts] = field(default_factory=dict)
    min: int = 0
    max: int = 0
    facts: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Move:
    """Sent in place of an answer when the player does something else first: plays a card, say."""

    name: str
    argument: str = ""


@dataclass(frozen=True)
class Die:
    role: str
    sides: int = 6


@dataclass(frozen=True)
class Roll:
    """Answered with a list of faces, one for each die."""

    dice: tuple[Die, ...]


@dataclass(frozen=True)
class Shuffle:
    """Answered with a list of the same items, which are all different, in a new order."""

    what: str
    items: tuple[str, ...]


Step: TypeAlias = Event | Ask | Roll | Shuffle
Scene: TypeAlias = Generator[Step, Any, T]


def roll(*dice: Die) -> Scene[list[int]]:
    faces: list[int] = yield Roll(dice)
    return faces


def shuffled(what: str, items: Iterable[str]) -> Scene[list[str]]:
    order: list[str] = yield Shuffle(what, tuple(items))
    return order
