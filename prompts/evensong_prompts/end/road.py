"""Telling a turn on the road. `route` puts its choices."""

from dataclasses import replace

from evensong_prompts.end import echoes, reminders
from evensong_prompts.end.narrator import Narrator, OpenScene, Wording
from evensong_prompts.end.regrets import teach_grief
from evensong_prompts.lines import Line, Option, Telling
from evensong_prompts.quoting import quotation

OUTCOMES_OFFERED = {"table": 6, "story": 3}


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
    parting = yield from narrator.invite("end.parting", narrator.vary("end.parting"))
    narrator.memory["parting"] = quotation(parting)


def turn(narrator: Narrator, scene_cards: list[str], opposition_cards: list[str]) -> Telling[None]:
    yield from narrator.teach_at_table("end.teach.turn")
    text = narrator.say("end.turn", turn=narrator.state.turn, cards=narrator.cards(scene_cards))
    facts = {"scene_cards": scene_cards, "opposition_cards": opposition_cards}
    why = narrator.say("end.why.turn", cards=narrator.cards(opposition_cards))
    yield narrator.tabled(Line("end.turn", text, "result", facts=facts, rules=("E10",), why=why))


def escalation(
    narrator: Narrator, cards: list[str], amount: int, criticals: list[str]
) -> Telling[None]:
    key = "end.escalation" if amount == 1 else "end.after_ace"
    text = narrator.vary(key, foes=narrator.foes(cards))
    why = narrator.say("end.why.escalation", cards=narrator.cards(cards), amount=amount)
    facts = {"cards": cards, "amount": amount, "criticals": criticals}
    rules = ("E7",) if amount == 1 else ("E18",)
    yield narrator.tabled(Line("end.escalation", text, "result", facts=facts, rules=rules, why=why))
    if criticals:
        suit, *others = dict.fromkeys(card[-1] for card in criticals)
        factions = narrator.book.listed(narrator.say(f"end.faction.{each}") for each in others)
        spread = narrator.vary("end.chain.spread", factions=factions) if others else ""
        chain = narrator.told("end.chain", narrator.vary(f"end.chain.{suit}", spread=spread))
        why = narrator.say("end.why.chain", foes=narrator.foes(criticals))
        yield replace(chain, rules=("E8",), why=why)
        yield from narrator.teach_at_table("end.teach.chain")


def drawn_on(narrator: Narrator, card: str) -> Telling[None]:
    line = narrator.ruled("end.drawn_on", "E10", card=narrator.card(card))
    yield narrator.tabled(replace(line, facts={"card": card}))


def encounter(narrator: Narrator, setting: str, card: str) -> Telling[None]:
    place, foe = narrator.setting(setting), narrator.book.entries("end.foes")[card]
    yield narrator.heading(place["name"])
    yield narrator.told("end.place", narrator.fill(place["description"]))
    yield from echoes.of_the_cast(narrator)
    yield from echoes.on_the_road(narrator)
    plain = narrator.plain("road", "scene stake won lost question")
    among = narrator.book.where("end.encounters", foe=card)
    framing = yield from narrator.deal("end.encounters", among, plain)
    blanks = {"foe": foe["name"], "line": narrator.fill(foe["line"])}
    narrator.open_scene = here = OpenScene(
        place["name"], place["at"], framing, blanks, setting=setting
    )
    here.opening = " ".join(map(narrator.framed, ("scene", "stake")))
    yield narrator.frame("end.scene", framing, here.opening)
    yield from narrator.teach("end.teach.framing")
    if not narrator.story_pace:  # There the choice of Arena is the same question.
        question = narrator.vary("end.opening")
        here.answer = yield from narrator.invite("end.opening", question, action=True)


def resolution(narrator: Narrator, arena: str, picks: int) -> Telling[None]:
    yield from narrator.teach("end.teach.picks")
    table = {entry["id"]: entry for entry in narrator.book.where("end.outcomes", arena=arena)}
    had = narrator.memory["picked"]
    fresh_first = sorted(narrator.chance.order("picks", list(table)), key=had.count)
    offered = [id for id in table if id in fresh_first[: OUTCOMES_OFFERED[narrator.memory["pace"]]]]
    options = [Option(id, narrator.fill(table[id]["label"])) for id in offered]
    text = narrator.say("end.resolution", count=picks)
    question = narrator.picks("end.resolution", text, options, fresh_first[:picks])
    above = narrator.say("end.resolution_above")
    picked = yield from narrator.ask(replace(question, rules=("E13",), above=above))
    for id in filter(table.__contains__, picked):
        yield narrator.told("end.picked", narrator.fill(table[id]["told"]))
        echoes.remember(narrator, "pick", id)
        had.append(id)
        if begged := narrator.fill(table[id].get("question", "")):
            if narrator.story_pace:
                yield from narrator.invite("end.sequel", begged)
            else:
                narrator.here.begged = begged


def road_over(narrator: Narrator, won: bool) -> Telling[None]:
    if not won:
        yield narrator.noted(narrator.ruled("end.grief.rises", "E10", grief=narrator.wizard.grief))
        yield from teach_grief(narrator)
    yield narrator.mechanics()
    if not narrator.here.begged and (regret := reminders.due(narrator)):
        closing = yield from reminders.bring_up(narrator, regret)
    else:
        question = narrator.here.begged or narrator.framed("question")
        closing = yield from narrator.invite("end.closing", question)
    echoes.remember(narrator, "words", closing or narrator.here.answer)
    narrator.memory["last_at"] = narrator.here.at


EVENTS: Wording = {
    "end.set_out": set_out,
    "end.turn": turn,
    "end.escalation": escalation,
    "end.drawn_on": drawn_on,
    "end.encounter": encounter,
    "end.resolution": resolution,
    "end.road_over": road_over,
}
