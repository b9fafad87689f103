"""Telling the red Queens and Kings."""

from collections.abc import Iterable, Iterator
from typing import Any

from evensong_engine.end.matrix import HARDEST
from evensong_engine.end.plans import EVEN, chance_of_reroll
from evensong_engine.end.red_cards import hindrance
from evensong_engine.steps import Ask, Facts, Move
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.sheet import trait_option
from evensong_prompts.lines import Line, Option, Telling

TURNS_BETWEEN_REMINDERS = 3


def joined_the_hand(narrator: Narrator, card: str) -> Telling[None]:
    power = narrator.say(f"end.power.{card}")
    line = narrator.ruled("end.red_card", "E19", card=narrator.card(card), power=power, id=card)
    yield narrator.tabled(line)
    narrator.memory["reminded"][card] = narrator.state.turn - TURNS_BETWEEN_REMINDERS + 1


def remind(narrator: Narrator, *cards: str) -> Iterator[Line]:
    """Mention the first of these that would help, unless it was mentioned lately."""
    if card := _worth_mentioning(narrator, cards):
        narrator.memory["reminded"][card] = narrator.state.turn
        yield narrator.ruled(f"end.remind.{card}", "E19", "info")


def _worth_mentioning(narrator: Narrator, cards: Iterable[str]) -> str:
    journey, reminded = narrator.state, narrator.memory["reminded"]
    worst = max((journey.matrix[card] for card in journey.opposition.discards), default=0)
    for card in cards:
        helps = not hindrance(journey, card) and (card != "KD" or worst >= HARDEST)
        due = journey.turn - reminded.get(card, 0) >= TURNS_BETWEEN_REMINDERS
        if helps and (due or journey.stage == "ritual"):
            return card
    return ""


def offer_on_the_road(narrator: Narrator) -> Telling[Move | None]:
    """The Diamonds act on foes to come, so they help only while there is road left."""
    if not (narrator.state.stops.fewest and (card := _worth_mentioning(narrator, ("QD", "KD")))):
        return None
    journey = narrator.state
    worst = max(journey.opposition.discards, key=journey.matrix.__getitem__, default="")
    agreed = {"end.reorder": None, "end.banish": None}
    return (yield from _offer(narrator, card, agreed, foe=narrator.foe(worst) if worst else ""))


def offer_queen(narrator: Narrator, aspects: Iterable[str]) -> Telling[Move | None]:
    """To strengthen the first of these that can grow, before he reaches for it."""
    aspect = next((id for id in aspects if narrator.wizard.can_step(id, 1)), "")
    if not aspect or "QH" in narrator.telling.declined or not _worth_mentioning(narrator, ["QH"]):
        return None
    agreed = {"end.reshape": aspect, "end.direction": "up"}
    if not (move := (yield from _offer(narrator, "QH", agreed, aspect=narrator.handle(aspect)))):
        narrator.telling.declined.add("QH")
    return move


def offer_king(narrator: Narrator, *, last_chance: bool) -> Telling[Move | None]:
    """Once when a reroll is as likely as not to win, and again when nothing else can."""
    moment = "KH at the last" if last_chance else "KH"
    if hindrance(narrator.state, "KH") or moment in narrator.telling.declined:
        return None
    chance = chance_of_reroll(narrator.dice)
    if not (chance if last_chance else chance >= EVEN):
        return None
    move = yield from _offer(narrator, "KH", {"end.reroll": None}, odds=narrator.prospect(chance))
    if not move:
        narrator.telling.declined |= {"KH", moment}
    return move


def _offer(narrator: Narrator, card: str, agreed: Facts, **facts: str) -> Telling[Move | None]:
    """The Move that plays it, or any other that the player made. None if they keep it."""
    ask = Ask("end.play_red", "choice", "yes", facts={"card": card})
    options = [Option(each, narrator.say(f"common.{each}")) for each in ("yes", "no")]
    reply = yield from narrator.decide(
        ask, narrator.say(f"end.offer.{card}", **facts), options, "E19"
    )
    if isinstance(reply, Move):
        return reply
    narrator.memory["reminded"][card] = narrator.state.turn
    if reply == "no":
        return None
    narrator.agreed = dict(agreed)
    return Move("play", card)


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
    yield narrator.tabled(narrator.noted(narrator.ruled("end.reordered", "E19", foes=foes)))
    if narrator.story_pace:
        yield narrator.line("end.played.QD", "result")


def banished(narrator: Narrator, card: str) -> Telling[None]:
    yield narrator.noted(narrator.ruled("end.banished", "E19", foe=narrator.foe(card)))


def rerolled(narrator: Narrator, before: list[int], faces: list[int]) -> Telling[None]:
    old, new = narrator.book.listed(before), narrator.book.listed(faces)
    line = narrator.ruled("end.rerolled", "E19", old=old, new=new, count=len(faces))
    yield narrator.tabled(narrator.noted(line))
    if narrator.story_pace:
        yield narrator.line("end.played.KH", "result")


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
