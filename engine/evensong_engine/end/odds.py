"""Whether pressing on wins, and the exact chance that it will once more dice are rolled."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from evensong_engine.end.conflict import NEEDED, Conflict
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
