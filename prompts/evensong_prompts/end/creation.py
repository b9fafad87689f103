"""The letter, and the words for making the wizard who receives it."""

from dataclasses import replace
from typing import Any

from evensong_engine.end.creation import OWN, REACHES
from evensong_engine.end.wizard import REGRET_KINDS
from evensong_engine.steps import Ask
from evensong_prompts.cast.proposals import name_in
from evensong_prompts.end import gathering
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.sheet import regrets_by_kind
from evensong_prompts.lines import Line, Option, Telling
from evensong_prompts.template import fill


def welcome(narrator: Narrator) -> Telling[None]:
    yield narrator.line("end.content_note")
    yield from narrator.teach("end.teach.premise")
    if narrator.options["dice"] == "own":
        yield narrator.line("end.own_dice")


def which_wizard(narrator: Narrator, ask: Ask) -> Telling[Any]:
    before = narrator.memory["pronouns"]
    options = [_offered(narrator, id) for id in ask.options]
    question = narrator.choice(ask.id, narrator.say("end.create.who"), options, ask.default)
    chosen = yield from narrator.ask(replace(question, rules=("E1", "E2", "E3")))
    changed = narrator.memory["pronouns"] != before
    narrator.pronouns_chosen = changed or bool(narrator.options.get("pronouns"))
    yield from _letter(narrator)
    return chosen


def heir(narrator: Narrator) -> Telling[None]:
    narrator.pronouns_chosen = bool(narrator.options.get("pronouns"))
    yield from _letter(narrator)
    yield narrator.line("end.create.heir", earlier=narrator.options["earlier"]["name"])


def _letter(narrator: Narrator) -> Telling[None]:
    yield narrator.part("letter")
    sender = narrator.say("end.letter_from")
    yield Line("end.letter", narrator.say("end.letter"), "speech", sender, "speech")


def _offered(narrator: Narrator, id: str) -> Option:
    if id == OWN:
        return Option(OWN, narrator.say("end.create.own"), narrator.say("end.create.own_note"))
    entry = narrator.book.entries("end.wizards")[id]
    pronouns = narrator.options.get("pronouns") or entry["pronouns"]
    return Option(id, entry["name"], fill(entry["about"], {"name": entry["name"]}, pronouns))


def taken(narrator: Narrator, wizard: str) -> Telling[None]:
    entry = narrator.book.entries("end.wizards")[wizard]
    if not narrator.pronouns_chosen:
        narrator.memory["pronouns"] = entry["pronouns"]
    if narrator.has_cast_questions:
        gathering.take(narrator, entry)
    about = narrator.say(
        "end.create.ready", name=narrator.name, about=narrator.fill(entry["about"])
    )
    yield narrator.told("end.wizard", about)
    listing = [narrator.say("end.create.leaves"), *regrets_by_kind(narrator)]
    yield Line("end.regrets", "\n".join(listing), rules=("E2",))
    yield from narrator.teach("end.teach.reword")


def name(narrator: Narrator, ask: Ask) -> Telling[Any]:
    question = narrator.phrase(ask.id, narrator.say("end.create.name"), ask.default)
    return name_in((yield from narrator.ask(question)))


def stats(narrator: Narrator, ask: Ask) -> Telling[Any]:
    if not narrator.pronouns_chosen:
        yield from narrator.ask_pronouns()
    yield narrator.told("end.wizard", narrator.say("end.create.made"))
    options = [
        Option(each, narrator.say(f"end.stat.{each}"), narrator.say(f"end.stat_use.{each}"))
        for each in ask.options
    ]
    question = narrator.picks(ask.id, narrator.say("end.create.stats"), options, ask.default)
    return (yield from narrator.ask(replace(question, rules=("E1",))))


def plain_aspect(narrator: Narrator, ask: Ask) -> Telling[Any]:
    yield from narrator.teach("end.teach.aspects")
    text = narrator.fill(narrator.book.template("end.create.plain", ask.facts["turn"]))
    return (yield from narrator.ask(narrator.phrase(ask.id, text, ask.default, "E3")))


def magic_or_weapon(narrator: Narrator, ask: Ask) -> Telling[Any]:
    options = [
        Option(
            kind,
            narrator.say(f"end.create.{kind}.label"),
            narrator.say(f"end.create.{kind}.note", **facts),
        )
        for kind, facts in ask.options.items()
    ]
    text = narrator.say(f"end.create.{ask.facts['reach']}")
    question = narrator.choice(ask.id, text, options, ask.default)
    return narrator.ask(replace(question, rules=("E3", "E14")))


def magic_or_weapon_name(narrator: Narrator, ask: Ask) -> Telling[Any]:
    key = f"end.create.{ask.facts['kind']}"
    text, suggested = narrator.say(f"{key}.ask"), narrator.say(f"{key}.example")
    return narrator.ask(narrator.phrase(ask.id, text, suggested, "E3"))


def regret(narrator: Narrator, ask: Ask) -> Telling[Any]:
    yield from narrator.teach("end.teach.regrets")
    template = narrator.book.template(f"end.create.{ask.facts['kind']}", ask.facts["turn"])
    question = narrator.phrase(ask.id, narrator.fill(template), ask.default, "E2")
    return (yield from narrator.ask(question))


def made(narrator: Narrator) -> Telling[None]:
    """His cast comes last, so that a program which knows nothing of it still makes his sheet."""
    if narrator.has_cast_questions:
        yield from gathering.gather(narrator)


def created(narrator: Narrator) -> Telling[None]:
    places, listed = narrator.book.entries("end.settings"), narrator.state.settings
    narrator.memory["places"] = {each.id: places[each.id]["name"] for each in listed}
    yield narrator.sheet_block()
    length = narrator.options.get("length") or "standard"
    takes = narrator.say(f"common.takes.{narrator.memory['pace']}.{length}")
    yield narrator.line("end.journey_takes", takes=takes)


EVENTS: Wording = {
    "end.letter": welcome,
    "end.heir": heir,
    "end.taken": taken,
    "end.made": made,
    "end.created": created,
}
ASKS: Wording = {
    "end.wizard": which_wizard,
    "end.name": name,
    "end.stats": stats,
    "end.plain": plain_aspect,
    **{f"end.{reach}_kind": magic_or_weapon for reach in REACHES},
    **{f"end.{reach}": magic_or_weapon_name for reach in REACHES},
    **{f"end.{kind}": regret for kind in REGRET_KINDS},
}
