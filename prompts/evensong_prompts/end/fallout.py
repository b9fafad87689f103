"""Telling Fallout, and any other change to a Stat or Aspect."""

from dataclasses import replace
from typing import Any

from evensong_engine.steps import Ask
from evensong_prompts.end import echoes
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.sheet import trait_option
from evensong_prompts.lines import Option, Telling


def fallout(
    narrator: Narrator, ones: int, sides: list[int], faces: list[int], sort: str
) -> Telling[None]:
    yield from narrator.teach("end.teach.fallout")
    dice = narrator.book.listed(
        narrator.say("end.die_face", sides=each, face=face)
        for each, face in zip(sides, faces, strict=True)
    )
    line = narrator.ruled(f"end.fallout.{sort}.rolled", "E15 E16", total=sum(faces))
    yield narrator.noted(replace(line, why=narrator.say("end.why.fallout", count=ones, dice=dice)))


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
    sort, held = ask.facts["sort"], {aspect.name for aspect in narrator.wizard.aspects}
    names = dict.fromkeys(entry["name"] for entry in narrator.book.where("end.fallout", sort=sort))
    suggested = min(narrator.chance.order("fallout-name", list(names)), key=held.__contains__)
    text = narrator.say(f"end.fallout.{sort}.name")
    return (yield from narrator.ask(narrator.phrase(ask.id, text, suggested, "E16")))


def gained(narrator: Narrator, aspect: str, sort: str) -> Telling[None]:
    echoes.remember(narrator, "aspect", aspect)
    key, name = f"end.fallout.{sort}.gained", narrator.trait(aspect)
    yield narrator.noted(narrator.ruled(key, "E16", aspect=name))


def passed(narrator: Narrator, name: str) -> Telling[None]:
    yield narrator.noted(narrator.ruled("end.fallout.passed", "E16", aspect=name))


def stepped(narrator: Narrator, trait: str, name: str, before: int, sides: int) -> Telling[None]:
    called = narrator.say("end.quoted", text=name) if name else narrator.trait(trait)
    key = "up" if sides > before else "down" if sides else "lost"
    yield narrator.noted(narrator.ruled(f"end.stepped.{key}", "E16", trait=called, sides=sides))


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
