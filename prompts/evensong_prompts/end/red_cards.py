"""Telling the red Queens and Kings."""

from collections.abc import Iterator
from typing import Any

from evensong_engine.end.matrix import HARDEST
from evensong_engine.end.red_cards import hindrance
from evensong_engine.steps import Ask
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.sheet import trait_option
from evensong_prompts.lines import Line, Option, Telling

TURNS_BETWEEN_REMINDERS = 3


def joined_the_hand(narrator: Narrator, card: str) -> Telling[None]:
    power = narrator.say(f"end.power.{card}")
    yield narrator.ruled("end.red_card", "E19", card=narrator.card(card), power=power, id=card)
    narrator.memory["reminded"][card] = narrator.state.turn - TURNS_BETWEEN_REMINDERS + 1


def remind(narrator: Narrator, *cards: str) -> Iterator[Line]:
    """Mention the first of these that would help, unless it was mentioned lately."""
    journey, reminded = narrator.state, narrator.memory["reminded"]
    worst = max((journey.matrix[card] for card in journey.opposition.discards), default=0)
    for card in cards:
        helps = not hindrance(journey, card) and (card != "KD" or worst >= HARDEST)
        due = journey.turn - reminded.get(card, 0) >= TURNS_BETWEEN_REMINDERS
        if helps and (due or journey.stage == "ritual"):
            reminded[card] = journey.turn
            yield narrator.ruled(f"end.remind.{card}", "E19", "info")
            return


def which_foes(narrator: Narrator, ask: Ask) -> Telling[Any]:
    options = [
        Option(card, narrator.foe(card), narrator.say("end.difficulty", **facts), facts=facts)
        for card, facts in ask.options.items()
    ]
    return (yield from narrator.decide(ask, narrator.say(ask.id), options, "E19"))


def which_aspect(narrator: Narrator, ask: Ask) -> Telling[Any]:
    options = [trait_option(narrator, id) for id in ask.options]
    return (yield from narrator.decide(ask, narrator.say("end.reshape"), options, "E19"))


def which_way(narrator: Narrator, ask: Ask) -> Telling[Any]:
    options = [Option(way, narrator.say(f"end.direction.{way}")) for way in ask.options]
    return (yield from narrator.decide(ask, narrator.say("end.direction.ask"), options, "E19"))


def which_dice(narrator: Narrator, ask: Ask) -> Telling[Any]:
    options = [
        Option(id, narrator.say("end.standing_die", **facts), facts=facts)
        for id, facts in ask.options.items()
    ]
    return (yield from narrator.decide(ask, narrator.say("end.reroll"), options, "E19"))


def reordered(narrator: Narrator, cards: list[str]) -> Telling[None]:
    foes = narrator.foes(cards)
    yield narrator.noted(narrator.ruled("end.reordered", "E19", foes=foes))


def banished(narrator: Narrator, card: str) -> Telling[None]:
    yield narrator.noted(narrator.ruled("end.banished", "E19", foe=narrator.foe(card)))


def rerolled(narrator: Narrator, before: list[int], faces: list[int]) -> Telling[None]:
    old, new = narrator.book.listed(before), narrator.book.listed(faces)
    yield narrator.noted(narrator.ruled("end.rerolled", "E19", old=old, new=new, count=len(faces)))


EVENTS: Wording = {
    "end.red_card": joined_the_hand,
    "end.reordered": reordered,
    "end.banished": banished,
    "end.rerolled": rerolled,
}
ASKS: Wording = {
    "end.reorder": which_foes,
    "end.banish": which_foes,
    "end.reshape": which_aspect,
    "end.direction": which_way,
    "end.reroll": which_dice,
}
