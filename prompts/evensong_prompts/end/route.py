"""The choices between scenes: where to go, whom to meet, what to discard, and whether to rest."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from evensong_engine.end import plans
from evensong_engine.end.advice import HEAVY_GRIEF
from evensong_engine.end.cards import rank
from evensong_engine.steps import Ask, Facts
from evensong_prompts.end import reminders
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.red_cards import offer_on_the_road, remind
from evensong_prompts.end.sheet import how_far, stops_left
from evensong_prompts.lines import Line, Option, Telling

PLACES_OFFERED = 3
TURNS_TO_AN_EVENING = 4


def which_setting(narrator: Narrator, ask: Ask) -> Telling[Any]:
    narrator.open_scene = None
    yield from narrator.teach("end.teach.setting")
    yield from _before_the_end(narrator)
    options: list[Option] = []
    for card, facts in ask.options.items():
        place = _place(narrator, card, facts)
        again = options and options[-1].facts["setting"] == place.label
        key = "end.setting.again" if again else "end.setting.label"
        label = narrator.say(key, place=place.label, card=narrator.card(card))
        options.append(replace(place, label=label))
    distance = how_far(narrator) if narrator.state.stops.most else stops_left(narrator)
    text = narrator.say("end.setting.ask", distance=distance)
    return (yield from narrator.decide(ask, text, options, "E9 E10"))


def _place(narrator: Narrator, card: str, facts: Facts) -> Option:
    name = narrator.setting(facts["setting"])["name"]
    note = narrator.say("end.setting.the_end") if facts["graystead"] else ""
    return Option(card, name, note, facts={**facts, "setting": name})


def which_foe(narrator: Narrator, ask: Ask) -> Telling[Any]:
    yield from narrator.teach("end.teach.difficulty")
    options = [
        Option(
            card,
            narrator.foe(card),
            narrator.say("end.difficulty", **facts),
            narrator.fill(narrator.book.entries("end.foes")[card]["line"]),
            facts,
        )
        for card, facts in ask.options.items()
    ]
    return (yield from narrator.decide(ask, narrator.vary("end.which_foe"), options, "E4 E8 E10"))


def which_discards(narrator: Narrator, ask: Ask) -> Telling[Any]:
    yield from narrator.teach("end.teach.discard")
    yield from remind(narrator, "QH", "QD", "KD")
    options = [Option(card, narrator.card(card)) for card in ask.options]
    text = narrator.say("end.discard", count=ask.min)
    return (yield from narrator.decide(ask, text, options, "E10"))


def a_few_places(narrator: Narrator, ask: Ask) -> Telling[Any]:
    """Each place once, by its lowest card. His highest is kept for Graystead."""
    narrator.open_scene = None
    cards = {facts["setting"]: card for card, facts in reversed([*ask.options.items()])}
    nearest = sorted(set(cards.values()) - {ask.default}, key=rank)
    if narrator.state.stops.most:
        nearest = nearest[:-1]
    offered = [ask.default, *nearest][:PLACES_OFFERED]
    options = [_place(narrator, card, ask.options[card]) for card in offered]
    yield from narrator.teach("end.teach.story.setting")
    yield from _before_the_end(narrator)
    text = narrator.say("end.setting.ask", distance=stops_left(narrator))
    card = yield from narrator.decide(ask, text, options, "E9 E10")
    if isinstance(card, str) and ask.options[card]["graystead"]:
        yield from reminders.last_mile(narrator)
    return card


def unasked(narrator: Narrator, ask: Ask) -> Telling[Any]:
    """There is one sensible answer."""
    yield from ()
    return ask.default


def travel_or_rest(narrator: Narrator, ask: Ask) -> Telling[Any]:
    yield from narrator.teach("end.teach.refresh")
    yield from remind(narrator, "QD", "KD")
    grief, chance = narrator.wizard.grief, plans.chance_of_refresh(narrator.wizard)
    tapped = sum(aspect.tapped for aspect in narrator.wizard.aspects)
    note = narrator.say("end.between.tend", grief=grief)
    note += narrator.say("end.between.readies", count=tapped) if tapped else ""
    detail = narrator.say("end.to_win", odds=narrator.odds(chance))
    rest = Option("refresh", narrator.say("end.between.refresh"), note, detail)
    return (yield from _go_on_or(narrator, ask, rest, chance))


def rest_if_likely(narrator: Narrator, ask: Ask) -> Telling[Any]:
    if move := (yield from offer_on_the_road(narrator)):
        return move
    yield from narrator.teach("end.teach.story.refresh")
    chance = plans.chance_of_refresh(narrator.wizard)
    detail = narrator.say("end.between.peace", odds=narrator.prospect(chance))
    rest = Option("refresh", narrator.say("end.between.rest"), detail=detail)
    ask = replace(ask, default=plans.between(narrator.state, chance))
    return (yield from _go_on_or(narrator, ask, rest, chance))


def _go_on_or(narrator: Narrator, ask: Ask, rest: Option, chance: Fraction) -> Telling[Any]:
    journey, grief = narrator.state, narrator.wizard.grief
    options = [
        Option("travel", narrator.say("end.between.travel")),
        replace(rest, facts={"chance": str(chance)}),
    ]
    mood = "grief" if journey.grief_has_risen else ask.default
    mood = "travel" if narrator.story_pace else "heavy" if grief >= HEAVY_GRIEF else mood
    text = narrator.say(f"end.between.ask.{mood}", grief=grief)
    if journey.turn % TURNS_TO_AN_EVENING == 0 and journey.stops.fewest:
        yield narrator.line("end.good_place_to_stop")
    return (yield from narrator.decide(ask, text, options, "E20"))


def _before_the_end(narrator: Narrator) -> Telling[None]:
    """The Ritual is best played in one sitting."""
    if not narrator.state.stops.most and "end.before_the_end" not in narrator.memory["said"]:
        yield Line("end.before_the_end", narrator.vary("end.before_the_end"))


ASKS: Wording = {
    "end.setting": which_setting,
    "end.opposition": which_foe,
    "end.discard": which_discards,
    "end.between": travel_or_rest,
}
STORY_ASKS: Wording = {
    "end.setting": a_few_places,
    "end.opposition": unasked,
    "end.discard": unasked,
    "end.between": rest_if_likely,
}
