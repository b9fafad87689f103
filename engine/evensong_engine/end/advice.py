"""The sensible move at each question, which an empty answer takes. None of this is a rule."""

from collections.abc import Sequence

from evensong_engine.end.cards import is_number, rank
from evensong_engine.end.conflict import NEEDED, Conflict, Effort
from evensong_engine.end.journey import Journey
from evensong_engine.end.odds import chance_after, chance_with
from evensong_engine.end.wizard import Wizard

LONG_UNFACED = 3
LITTLE_HOPE = 0.1
HEAVY_GRIEF = 7

_SUITED = {
    "study": "2S 3S JS 6D 9D 10D 7C 5H 9H",
    "talking": "6S 2D 4D 5D 2C 5C 6C 9C 10C 2H 8H 10H JH",
    "physical": "9S 10S 3D 7D 4C 8C 4H 6H",
    "fighting": "4S 5S 7S 8S 8D JD 3C JC 3H 7H",
}


def opening_arena(scene: str, card: str = "") -> str:
    """The Arena that suits the foe."""
    if scene == "road":
        return next(arena for arena, foes in _SUITED.items() if card in foes.split())
    return "study" if scene == "ritual" else "talking"


def effort(conflict: Conflict, wizard: Wizard, efforts: Sequence[Effort]) -> Effort:
    """The best chance. Among equals a Stat, which costs nothing, and then the biggest die.

    Murder is left to the player: each of its Stats can be had through another Arena.
    """

    def worth(each: Effort) -> tuple[object, ...]:
        return (
            each.target != "murder",
            chance_after(conflict, each.dice),
            each.beat == "escalate",
            each.dice[0].sides,
            _readied(wizard, each),
        )

    return max(efforts, key=worth)


def beat(conflict: Conflict, wizard: Wizard, efforts: Sequence[Effort]) -> str:
    """Press whenever he may: a counter spent now cannot take a better die rolled later.

    Down to his d4s and with little hope, he makes his good Aspects ready and then yields.
    """
    if conflict.total >= NEEDED:
        return "press"
    left = [die.sides for each in efforts for die in each.dice]
    if set(left) <= {4} and all(_readied(wizard, each) <= 4 for each in efforts):
        little_hope = 0 if conflict.scene == "ritual" else LITTLE_HOPE
        if chance_with(conflict.faces, conflict.counters, ((4,),) * len(left)) <= little_hope:
            return "yield"
    return effort(conflict, wizard, efforts).beat


def _readied(wizard: Wizard, effort: Effort) -> int:
    return wizard.sides(effort.target) if effort.beat == "untap" else 0


def rerolls(conflict: Conflict) -> list[int]:
    """For the King of Hearts, the places of the dice that fell low, or else of the lowest."""
    faces = [die.face for die in conflict.dice]
    low = [at for at, die in enumerate(conflict.dice) if die.face * 2 <= die.sides]
    return low or [faces.index(min(faces))]


def setting(journey: Journey, cards: Sequence[str]) -> str:
    """Graystead once it can be reached. Until then the lowest card, saving the high ones."""
    reaching = [card for card in cards if rank(card) >= journey.distance]
    return min(reaching or cards, key=rank)


def discards(hand: Sequence[str], count: int) -> list[str]:
    return sorted(hand, key=lambda card: (not is_number(card), rank(card)))[:count]


def between(journey: Journey) -> str:
    """A Refresh when one is due, unless Grief is so heavy that it would only add to it."""
    if journey.wizard.grief >= HEAVY_GRIEF:
        return "travel"
    unfaced = journey.turn - journey.last_faced >= LONG_UNFACED
    return "refresh" if journey.grief_has_risen or unfaced else "travel"


def regret_to_tend(wizard: Wizard) -> str:
    """One that can still ease Grief, faced least, and of each kind in turn."""
    return min(wizard.regrets, key=lambda each: (each.reconciled, each.times_faced, each.id[-1])).id


def fallout(wizard: Wizard, sort: str) -> str:
    """A new Aspect, unless a gift would only lengthen a list that has two such already."""
    gifts = sum(aspect.kind == "plain" and aspect.sides > 4 for aspect in wizard.aspects)
    return "step" if sort == "gift" and gifts >= 4 else "new"


def trait(wizard: Wizard, traits: Sequence[str], steps: int) -> str:
    """Up, the weakest Stat, since Stats are never tapped. Down, the smallest Aspect."""
    return min(traits, key=lambda each: ((each in wizard.stats) == (steps < 0), wizard.sides(each)))
