"""How dice are read, and the exact odds that follow."""

from collections.abc import Iterable
from fractions import Fraction
from math import comb
from typing import Literal

HER_TARGET = 4
GM_TARGET = 5
GM_DICE = 3

Outcome = Literal["fail", "success", "resounding"]
Holding = Literal["through", "changed", "stymied"]

_HER_CHANCE = Fraction(7 - HER_TARGET, 6)
_GM_CHANCE = Fraction(7 - GM_TARGET, 6)


def successes(faces: Iterable[int], target: int) -> int:
    return sum(face >= target for face in faces)


def outcome_of(result: int) -> Outcome:
    """N6."""
    return "fail" if result <= 0 else "success" if result <= 2 else "resounding"


def holding_of(she_succeeds: bool, gm_succeeds: bool) -> Holding:
    """N9."""
    if she_succeeds == gm_succeeds:
        return "changed"
    return "through" if she_succeeds else "stymied"


def challenge_odds(spent: int, forsworn: bool) -> dict[Outcome, Fraction]:
    """The chance of each outcome, if she always takes the Promise reroll."""
    odds: dict[Outcome, Fraction] = dict.fromkeys(("fail", "success", "resounding"), Fraction())
    for hers, chance in _her_successes(spent, forsworn):
        for theirs, against in _hits(GM_DICE, _GM_CHANCE):
            odds[outcome_of(hers - theirs)] += chance * against
    return odds


def holding_odds() -> dict[Holding, Fraction]:
    odds: dict[Holding, Fraction] = dict.fromkeys(("through", "changed", "stymied"), Fraction())
    for hers, chance in _hits(1, _HER_CHANCE):
        for theirs, against in _hits(1, _GM_CHANCE):
            odds[holding_of(bool(hers), bool(theirs))] += chance * against
    return odds


def _her_successes(spent: int, forsworn: bool) -> Iterable[tuple[int, Fraction]]:
    for promise, kept in _hits(0 if forsworn else 1, _HER_CHANCE):
        for humour, rolled in _hits(spent, _HER_CHANCE):
            rerolled = 1 if promise and humour < spent else 0
            for others, chance in _hits(1 + rerolled, _HER_CHANCE):  # Desire, and the reroll
                yield promise + humour + others, kept * rolled * chance


def _hits(dice: int, chance: Fraction) -> list[tuple[int, Fraction]]:
    return [(n, comb(dice, n) * chance**n * (1 - chance) ** (dice - n)) for n in range(dice + 1)]
