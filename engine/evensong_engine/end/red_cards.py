"""The red Queens and Kings (E19), which may be played at any question."""

from collections.abc import Callable
from typing import Any

from evensong_engine.end import advice
from evensong_engine.end.cards import RED_CARDS
from evensong_engine.end.journey import Journey
from evensong_engine.end.matrix import difficulty
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Ask, Die, Event, Move, Scene, roll

FORESIGHT = 7
DIRECTIONS = {"up": 1, "down": -1}


def decide(journey: Journey, question: Callable[[], Ask | None]) -> Scene[Any]:
    """Put a question, afresh after any move. The answer is None if nothing is left to ask."""
    while ask := question():
        reply = yield ask
        if not isinstance(reply, Move):
            return reply
        if reply.name == "play":
            yield from play(journey, reply.argument)
    return None


def hindrance(journey: Journey, card: str) -> str:
    """The key of the reason why this card cannot be played now, or nothing if it can."""
    reasons = {
        "red_card_open": bool(journey.red_card),
        "not_red": card not in RED_CARDS,
        "not_in_hand": card not in journey.hand,
        "no_deck": card == "QD" and not journey.opposition.cards,
        "no_discards": card == "KD" and not journey.opposition.discards,
        "no_dice": card == "KH" and not (journey.conflict and journey.conflict.dice),
    }
    return next((f"end.refuse.{reason}" for reason, holds in reasons.items() if holds), "")


def play(journey: Journey, card: str) -> Scene[None]:
    if reason := hindrance(journey, card):
        raise Refusal(reason)
    journey.scene_deck.discard(card, journey.hand)
    journey.red_card = card
    event = yield from _POWERS[card](journey)
    journey.red_card = ""
    yield event


def _queen_of_diamonds(journey: Journey) -> Scene[Event]:
    """The cards picked go on top in that order, and the rest follow as they lay."""
    top = journey.opposition.cards[:FORESIGHT]
    options = {card: {"difficulty": difficulty(journey.matrix, card)} for card in top}
    easiest_first = sorted(top, key=journey.matrix.__getitem__)
    ask = Ask("end.reorder", "picks", easiest_first, options, 1, len(top))
    first = yield from decide(journey, lambda: ask)
    order = [*first, *(card for card in top if card not in first)]
    journey.opposition.cards[:FORESIGHT] = order
    return Event("end.reordered", {"cards": order})


def _queen_of_hearts(journey: Journey) -> Scene[Event]:
    wizard = journey.wizard
    ids = [aspect.id for aspect in wizard.aspects]
    rising = [id for id in ids if wizard.can_step(id, 1)]
    best = advice.trait(wizard, rising or ids, 1)
    which = Ask("end.reshape", "choice", best, {id: {} for id in ids})
    id = yield from decide(journey, lambda: which)
    ways = [way for way, steps in DIRECTIONS.items() if wizard.can_step(id, steps)]
    way = ways[0]
    if len(ways) > 1:
        which_way = Ask("end.direction", "choice", way, {way: {} for way in ways})
        way = yield from decide(journey, lambda: which_way)
    return stepped(journey, id, DIRECTIONS[way])


def _king_of_diamonds(journey: Journey) -> Scene[Event]:
    discards = journey.opposition.discards
    options = {card: {"difficulty": difficulty(journey.matrix, card)} for card in discards}
    ask = Ask("end.banish", "choice", max(discards, key=journey.matrix.__getitem__), options)
    card = yield from decide(journey, lambda: ask)
    discards.remove(card)
    journey.removed.append(card)
    return Event("end.banished", {"card": card})


def _king_of_hearts(journey: Journey) -> Scene[Event]:
    assert journey.conflict
    dice = {f"die-{number}": die for number, die in enumerate(journey.conflict.dice, 1)}
    options = {id: {"sides": die.sides, "face": die.face} for id, die in dice.items()}
    low = [list(dice)[at] for at in advice.rerolls(journey.conflict)]
    ask = Ask("end.reroll", "picks", low, options, 1, len(dice))
    picked = yield from decide(journey, lambda: ask)
    chosen = [die for id, die in dice.items() if id in picked]
    before = [die.face for die in chosen]
    faces = yield from roll(*(Die("reroll", die.sides) for die in chosen))
    for die, face in zip(chosen, faces, strict=True):
        die.face = face
    return Event("end.rerolled", {"before": before, "faces": faces})


def stepped(journey: Journey, trait: str, steps: int) -> Event:
    """Step a Stat or Aspect, and say so. An Aspect that is lost has only its name left."""
    wizard = journey.wizard
    name = "" if trait in wizard.stats else wizard.aspect(trait).name
    facts = {"trait": trait, "name": name, "before": wizard.sides(trait)}
    return Event("end.stepped", facts | {"sides": wizard.step(trait, steps)})


_POWERS = {
    "QD": _queen_of_diamonds,
    "QH": _queen_of_hearts,
    "KD": _king_of_diamonds,
    "KH": _king_of_hearts,
}
