"""Telling a turn on the road."""

from dataclasses import replace
from typing import Any

from evensong_engine.end.advice import HEAVY_GRIEF
from evensong_engine.end.cards import rank
from evensong_engine.steps import Ask
from evensong_prompts.end import echoes
from evensong_prompts.end.narrator import Narrator, OpenScene, Wording, quotation
from evensong_prompts.end.red_cards import remind
from evensong_prompts.end.sheet import how_far
from evensong_prompts.lines import Line, Option, Telling

MOST_OUTCOMES_OFFERED = 6


def set_out(narrator: Narrator, setting: str) -> Telling[None]:
    place = narrator.setting(setting)
    yield narrator.part("road")
    yield narrator.heading(place["name"])
    framing = yield from narrator.deal(
        "end.settings", [place], narrator.plain("midnight", "description")
    )
    narrator.open_scene = here = OpenScene(place["name"], place["at"], framing)
    here.opening = narrator.framed("description")
    yield narrator.frame("end.scene", framing, here.opening)
    yield from narrator.teach("end.teach.narrating")
    parting = yield from narrator.invite("end.parting", narrator.vary("end.parting"), asked=True)
    narrator.memory["parting"] = quotation(parting)


def turn(narrator: Narrator, scene_cards: list[str], opposition_cards: list[str]) -> Telling[None]:
    yield from narrator.teach("end.teach.turn")
    text = narrator.say("end.turn", turn=narrator.state.turn, cards=narrator.cards(scene_cards))
    facts = {"scene_cards": scene_cards, "opposition_cards": opposition_cards}
    why = narrator.say("end.why.turn", cards=narrator.cards(opposition_cards))
    yield Line("end.turn", text, "result", facts=facts, rules=("E10",), why=why)


def escalation(
    narrator: Narrator, cards: list[str], amount: int, criticals: list[str]
) -> Telling[None]:
    key = "end.escalation" if amount == 1 else "end.after_ace"
    text = narrator.vary(key, foes=narrator.foes(cards))
    why = narrator.say("end.why.escalation", cards=narrator.cards(cards), amount=amount)
    facts = {"cards": cards, "amount": amount, "criticals": criticals}
    rules = ("E7",) if amount == 1 else ("E18",)
    yield Line("end.escalation", text, "result", facts=facts, rules=rules, why=why)
    if criticals:
        suit, *others = dict.fromkeys(card[-1] for card in criticals)
        factions = narrator.book.listed(narrator.say(f"end.faction.{each}") for each in others)
        spread = narrator.vary("end.chain.spread", factions=factions) if others else ""
        chain = narrator.told("end.chain", narrator.vary(f"end.chain.{suit}", spread=spread))
        why = narrator.say("end.why.chain", foes=narrator.foes(criticals))
        yield replace(chain, rules=("E8",), why=why)
        yield from narrator.teach("end.teach.chain")


def drawn_on(narrator: Narrator, card: str) -> Telling[None]:
    line = narrator.ruled("end.drawn_on", "E10", card=narrator.card(card))
    yield replace(line, facts={"card": card})


def which_setting(narrator: Narrator, ask: Ask) -> Telling[Any]:
    narrator.open_scene = None
    yield from narrator.teach("end.teach.setting")
    options: list[Option] = []
    for card, facts in ask.options.items():
        place = narrator.setting(facts["setting"])["name"]
        again = options and options[-1].facts["setting"] == place
        key = "end.setting.again" if again else "end.setting.label"
        label = narrator.say(key, place=place, card=narrator.card(card))
        note = narrator.say("end.setting.the_end") if facts["graystead"] else ""
        options.append(Option(card, label, note, facts={**facts, "setting": place}))
    in_reach = max(map(rank, ask.options)) >= narrator.state.distance
    distance = narrator.say("end.distance.in_reach") if in_reach else how_far(narrator)
    text = narrator.say("end.setting.ask", distance=distance)
    return (yield from narrator.decide(ask, text, options, "E9 E10"))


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


def encounter(narrator: Narrator, setting: str, card: str) -> Telling[None]:
    place, foe = narrator.setting(setting), narrator.book.entries("end.foes")[card]
    yield narrator.heading(place["name"])
    yield narrator.told("end.place", narrator.fill(place["description"]))
    yield from echoes.on_the_road(narrator)
    plain = narrator.plain("road", "scene stake won lost question")
    among = narrator.book.where("end.encounters", foe=card)
    framing = yield from narrator.deal("end.encounters", among, plain)
    blanks = {"foe": foe["name"], "line": narrator.fill(foe["line"])}
    narrator.open_scene = here = OpenScene(place["name"], place["at"], framing, blanks)
    here.opening = " ".join(map(narrator.framed, ("scene", "stake")))
    yield narrator.frame("end.scene", framing, here.opening)
    yield from narrator.teach("end.teach.framing")
    here.answer = yield from narrator.invite(
        "end.opening", narrator.vary("end.opening"), action=True
    )


def resolution(narrator: Narrator, arena: str, picks: int) -> Telling[None]:
    yield from narrator.teach("end.teach.picks")
    table = {entry["id"]: entry for entry in narrator.book.where("end.outcomes", arena=arena)}
    had = narrator.memory["picked"]
    fresh_first = sorted(narrator.chance.order("picks", list(table)), key=had.count)
    offered = [id for id in table if id in fresh_first[:MOST_OUTCOMES_OFFERED]]
    options = [Option(id, narrator.fill(table[id]["label"])) for id in offered]
    text = narrator.say("end.resolution", count=picks)
    question = narrator.picks("end.resolution", text, options, fresh_first[:picks])
    picked = yield from narrator.ask(replace(question, rules=("E13",)))
    for id in filter(table.__contains__, picked):
        yield narrator.told("end.picked", narrator.fill(table[id]["told"]))
        echoes.remember(narrator, "pick", id)
        had.append(id)


def road_over(narrator: Narrator, won: bool) -> Telling[None]:
    if not won:
        yield narrator.noted(narrator.ruled("end.grief.rises", "E10", grief=narrator.wizard.grief))
        yield from narrator.teach("end.teach.grief")
    yield narrator.mechanics()
    closing = yield from narrator.invite("end.closing", narrator.framed("question"), asked=True)
    echoes.remember(narrator, "words", closing or narrator.here.answer)
    narrator.memory["last_at"] = narrator.here.at


def travel_or_rest(narrator: Narrator, ask: Ask) -> Telling[Any]:
    yield from narrator.teach("end.teach.refresh")
    yield from remind(narrator, "QD", "KD")
    grief = narrator.wizard.grief
    tapped = sum(aspect.tapped for aspect in narrator.wizard.aspects)
    note = narrator.say("end.between.readies", count=tapped) if tapped else ""
    options = [
        Option("travel", narrator.say("end.between.travel")),
        Option(
            "refresh",
            narrator.say("end.between.refresh"),
            narrator.say("end.between.tend", grief=grief) + note,
        ),
    ]
    mood = "grief" if narrator.state.grief_has_risen else ask.default
    mood = "heavy" if grief >= HEAVY_GRIEF else mood
    text = narrator.say(f"end.between.ask.{mood}", grief=grief)
    return (yield from narrator.decide(ask, text, options, "E20"))


EVENTS: Wording = {
    "end.set_out": set_out,
    "end.turn": turn,
    "end.escalation": escalation,
    "end.drawn_on": drawn_on,
    "end.encounter": encounter,
    "end.resolution": resolution,
    "end.road_over": road_over,
}
ASKS: Wording = {
    "end.setting": which_setting,
    "end.opposition": which_foe,
    "end.discard": which_discards,
    "end.between": travel_or_rest,
}
