"""The character sheet, and where her story has got to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from evensong_engine.refusal import Refusal

HUMOURS = ("sanguine", "phlegmatic", "choleric", "melancholic")
STARTING_DICE = 12
LESSONS = ("self", "world", "desire")

Ending = Literal["granted", "denied", "stymied"]


@dataclass
class Heroine:
    name: str | None = None
    desire: str | None = None
    promise: str | None = None
    humours: dict[str, int] = field(default_factory=dict)
    forsworn: bool = False
    lessons: dict[str, str | None] = field(default_factory=lambda: dict.fromkeys(LESSONS))
    changes: list[str] = field(default_factory=list)
    ending: Ending | None = None


@dataclass
class Night:
    decks: dict[str, list[str]]
    """The cards not yet drawn, by deck."""
    heroine: Heroine = field(default_factory=Heroine)
    scene: str = "creation"


def shared_out(humours: Mapping[str, Any]) -> dict[str, int]:
    """N1: twelve dice among the four Humours, in any split of whole numbers."""
    whole = all(type(dice) is int and dice >= 0 for dice in humours.values())
    if set(humours) != set(HUMOURS) or not whole or sum(humours.values()) != STARTING_DICE:
        raise Refusal("night.illegal_humours", dice=STARTING_DICE)
    return {humour: humours[humour] for humour in HUMOURS}
