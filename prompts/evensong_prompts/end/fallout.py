"""Telling Fallout, and any other change to a Stat or Aspect."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from evensong_engine.end import advice
from evensong_engine.end.fallout import STEPS
from evensong_engine.end.wizard import SIZES
from evensong_engine.steps import Ask, Move
from evensong_prompts.end import echoes
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.sheet import trait_option
from evensong_prompts.lines import Option, Telling
from evensong_prompts.quoting import quotation
from evensong_prompts.template import capitalised


def fallout(
    narrator: Narrator, ones: int, sides: list[int], faces: list[int], sort: str
) -> Telling[None]:
    yield from narrator.teach_at_table("end.teach.fallout")
    dice = narrator.book.listed(
        narrator.say("end.die_face", sides=each, face=face)
        for each, face in zip(sides, faces, strict=True)
    )
    line = narrator.ruled(f"end.fallout.{sort}.rolled", "E15 E16", total=sum(faces))
    why = narrator.say("end.why.fallout", count=ones, dice=dice)
    if narrator.story_pace:
        why = f"{narrator.workings()} {why}"
    yield narrator.tabled(narrator.noted(replace(line, why=why)))


def new_or_stepped(narrator: Narrator, ask: Ask) -> Telling[Any]:
    key = f"end.fallout.{ask.facts['sort']}"
    options = [
        Option(id, narrator.say(f"{key}.{id}"), narrator.say(f"{key}.{id}_note"))
        for id in ask.options
    ]
    return (yield from narrator.decide(ask, narrator.say(f"{key}.ask"), options, "E16"))


def which_trait(narrator: Narrator, ask: Ask) -> Telling[Any]:
    options = [trait_option(narrator, id) for id in ask.options]
    text = narrator.say(f"end.fallout.{ask.facts['sort']}.which")
    return (yield from narrator.decide(ask, text, options, "E16"))


def what_name(narrator: Narrator, ask: Ask) -> Telling[Any]:
    sort = ask.facts["sort"]
    suggested, *_ = _unheld_first(narrator, _names(narrator, sort, None))
    text = narrator.say(f"end.fallout.{sort}.name")
    return (yield from narrator.ask(narrator.phrase(ask.id, text, suggested, "E16")))


def what_it_leaves(narrator: Narrator, ask: Ask) -> Telling[Any]:
    """Story pace's one question: two new Aspects, one step, or a name of the player's own."""
    wizard, sort = narrator.wizard, ask.facts["sort"]
    names = dict(zip(("new", "another"), _fitting(narrator, sort), strict=False))
    trait = advice.trait(wizard, wizard.steppable(STEPS[sort]), STEPS[sort])
    fate = "grows" if sort == "gift" else "fades" if wizard.sides(trait) > SIZES[0] else "goes"
    options = [Option(id, name) for id, name in names.items()]
    called = narrator.trait(trait) if trait in wizard.stats else narrator.drawn_on(trait)
    options.append(Option("step", capitalised(narrator.say(f"end.leaves.{fate}", trait=called))))
    text = narrator.vary(f"end.leaves.{sort}")
    yield from narrator.teach("end.teach.leaves")
    once = replace(ask, id="end.fallout")
    reply = yield from narrator.decide(once, text, options, "E16", coins="new")
    if isinstance(reply, Move):
        return reply
    if reply == "step":
        narrator.agreed = {"end.fallout_trait": trait}
        return reply
    own = narrator.question.narrated if narrator.question and reply == "new" else ""
    narrator.agreed = {"end.fallout_name": quotation(own) or names[reply]}
    return "new"


def name_unasked(narrator: Narrator, ask: Ask) -> Telling[Any]:
    yield from ()
    return _fitting(narrator, ask.facts["sort"])[0]


def _fitting(narrator: Narrator, sort: str) -> list[str]:
    """Names that grow from the scene: from its foe or its Regret, and from how he met it."""
    telling = narrator.telling
    if telling.scene == "road":
        gift = narrator.book.entries("end.foes")[telling.card].get("gift")
        first, after = [gift] if gift and sort == "gift" else [], telling.arena
    else:
        first = _names(narrator, sort, narrator.wizard.regret(telling.regret).kind)
        first, after = _unheld_first(narrator, first)[:1], telling.scene
    names = [*first, *_names(narrator, sort, after), *_names(narrator, sort, None)]
    return _unheld_first(narrator, names)


def _names(narrator: Narrator, sort: str, after: str | None) -> list[str]:
    entries = narrator.book.where("end.fallout", sort=sort, after=after)
    names = dict.fromkeys(each["name"] for each in entries)
    return narrator.chance.order("fallout-name", list(names))


def _unheld_first(narrator: Narrator, names: Iterable[str]) -> list[str]:
    held = {aspect.name for aspect in narrator.wizard.aspects}
    return sorted(dict.fromkeys(names), key=held.__contains__)


def gained(narrator: Narrator, aspect: str, sort: str) -> Telling[None]:
    echoes.remember(narrator, "aspect", aspect)
    key, name = f"end.fallout.{sort}.gained", narrator.trait(aspect)
    yield narrator.tabled(narrator.noted(narrator.ruled(key, "E16", aspect=name)))
    if narrator.story_pace and sort == "passing":
        yield narrator.ruled("end.leaves.passing", "E16", aspect=name)


def passed(narrator: Narrator, name: str) -> Telling[None]:
    yield narrator.tabled(narrator.noted(narrator.ruled("end.fallout.passed", "E16", aspect=name)))


def stepped(narrator: Narrator, trait: str, name: str, before: int, sides: int) -> Telling[None]:
    if narrator.cast.playing(trait):
        called = capitalised(narrator.drawn_on(trait))
    else:
        called = narrator.say("end.quoted", text=name) if name else narrator.trait(trait)
    key = "up" if sides > before else "down" if sides else "lost"
    line = narrator.noted(narrator.ruled(f"end.stepped.{key}", "E16", trait=called, sides=sides))
    yield narrator.tabled(line)
    # After Fallout, the option that he has just chosen said as much.
    if narrator.story_pace and narrator.question and narrator.question.id != "end.fallout":
        fate = {"up": "grows", "down": "fades", "lost": "goes"}[key]
        yield replace(line, text=narrator.say(f"end.leaves.{fate}", trait=called) + ".")


EVENTS: Wording = {
    "end.fallout": fallout,
    "end.gained": gained,
    "end.passed": passed,
    "end.stepped": stepped,
}
ASKS: Wording = {
    "end.fallout_choice": new_or_stepped,
    "end.fallout_trait": which_trait,
    "end.fallout_name": what_name,
}
STORY_ASKS: Wording = {"end.fallout_choice": what_it_leaves, "end.fallout_name": name_unasked}
