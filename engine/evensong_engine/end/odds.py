"""Whether pressing on wins, and the exact chance that it will once more dice are rolled."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import TypeAlias

from evensong_engine.end.conflict import NEEDED, Conflict, total
from evensong_engine.steps import Die

Faces: TypeAlias = tuple[int, ...]
Stalled: TypeAlias = tuple[Faces, int]
"""The faces standing, and the counters left."""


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


def chance(faces: Faces, counters: int, sides: tuple[int, ...]) -> Fraction:
    return chance_with(faces, counters, (sides,), press_first=False)


@lru_cache(maxsize=4096)
def chance_with(
    faces: Faces, counters: int, throws: tuple[tuple[int, ...], ...], *, press_first: bool = True
) -> Fraction:
    """The chance of winning by pressing whenever he may, and otherwise making the next throw."""
    ways: dict[Stalled, int] = {(_that_matter(faces), counters): 1}
    won, rolls, to_come = 0, 1, sum(map(len, throws))
    for throw in ((), *throws) if press_first else throws:
        won, rolls, to_come = won * prod(throw), rolls * prod(throw), to_come - len(throw)
        before, ways = ways, defaultdict(int)
        for stalled, count in before.items():
            for after, times in _thrown(stalled, throw):
                if not after:
                    won += count * times
                elif after[1] + after[0].count(1) <= to_come:  # Each of those will take a die.
                    ways[after] += count * times
    return Fraction(won, rolls)


@lru_cache(maxsize=4096)
def _thrown(stalled: Stalled, throw: tuple[int, ...]) -> list[tuple[Stalled | None, int]]:
    """Where a throw and then pressing can leave him, and in how many ways."""
    faces, counters = stalled
    ways: dict[Stalled | None, int] = defaultdict(int)
    for fall, count in _falls(throw).items():
        ways[_pressed(_that_matter(faces + fall), counters)] += count
    return list(ways.items())


@lru_cache(maxsize=256)
def _falls(throw: tuple[int, ...]) -> Counter[Faces]:
    """No face can do more than an 8 does."""
    if not throw:
        return Counter([()])
    falls = Counter[Faces]()
    for faces, count in _falls(throw[1:]).items():
        for face in range(1, throw[0] + 1):
            falls[_that_matter((*faces, min(face, NEEDED)))] += count
    return falls


@lru_cache(maxsize=4096)
def _pressed(faces: Faces, counters: int) -> Stalled | None:
    """What is left when he can press no further, or None if he wins."""
    if pressing_wins(faces, counters):
        return None
    if total(faces) < NEEDED:
        return faces, counters
    return _pressed(faces[1:] if counters else faces[1:-1], max(counters - 1, 0))


@lru_cache(maxsize=4096)
def _that_matter(faces: Faces) -> Faces:
    """Highest first. A 2 or 3 is never the die that a press takes, so only the best one counts."""
    middling = sorted(face for face in faces if face in (2, 3))[-1:]
    return tuple(sorted([*middling, *(f for f in faces if f not in (2, 3))], reverse=True))
