"""Whether pressing on wins, and the exact chance that it will once more dice are rolled."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from evensong_engine.end.conflict import NEEDED, Conflict, total
from evensong_engine.steps import Die


def pressing_wins(faces: Iterable[int], counters: int) -> bool:
    """Each counter and each 1 costs the highest die, and what is left must still make eight.

    Totals only fall as dice go, so every press on the way was allowed if the last one is.
    """
    standing = sorted(faces, reverse=True)
    ones = standing.count(1)
    left = standing[counters + ones : len(standing) - ones]
    return sum(left[:2]) >= NEEDED


def chance_after(conflict: Conflict, dice: Iterable[Die]) -> Fraction:
    """The chance that rolling these, and then only pressing, wins."""
    return chance(conflict.faces, conflict.counters, tuple(die.sides for die in dice))


@lru_cache(maxsize=4096)
def chance(faces: tuple[int, ...], counters: int, sides: tuple[int, ...]) -> Fraction:
    rolls = product(*(range(1, each + 1) for each in sides))
    return Fraction(sum(pressing_wins(faces + roll, counters) for roll in rolls), prod(sides))


@lru_cache(maxsize=4096)
def chance_with_d4s(faces: tuple[int, ...], counters: int, d4s: int) -> float:
    """The chance of winning by pressing whenever he may, and otherwise rolling one more d4."""
    if pressing_wins(faces, counters):
        return 1
    if total(faces) >= NEEDED:
        left = faces[1:] if counters else faces[1:-1]
        return chance_with_d4s(left, max(counters - 1, 0), d4s)
    rolls = (_that_matter((*faces, face)) for face in range(1, 5) if d4s)
    return sum(chance_with_d4s(roll, counters, d4s - 1) for roll in rolls) / 4


def _that_matter(faces: tuple[int, ...]) -> tuple[int, ...]:
    """Highest first. A 2 or 3 is never the die that a press takes, so only the best one counts."""
    middling = sorted(face for face in faces if face in (2, 3))[-1:]
    return tuple(sorted([*middling, *(f for f in faces if f not in (2, 3))], reverse=True))
