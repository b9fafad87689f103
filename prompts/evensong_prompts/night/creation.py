"""The words for making a heroine, and for the Prologue."""

from dataclasses import replace
from typing import Any

from evensong_engine.night.heroine import HUMOURS, STARTING_DICE
from evensong_engine.steps import Ask, Event
from evensong_prompts.cast.proposals import name_in
from evensong_prompts.lines import Line, Option, Question, Telling
from evensong_prompts.night import gathering
from evensong_prompts.night.roles import KEEPER
from evensong_prompts.night.sheet import describe_pools
from evensong_prompts.night.table import Table


def opening(table: Table, _: Event) -> Telling[None]:
    yield table.line("common.game.night", "heading")
    yield table.line("night.premise", "story")
    yield table.line("night.content_note")
    if table.two_play:
        yield table.line("night.gm.roles", "story")
    if table.options["dice"] == "own":
        yield table.line("night.own_dice", "story")


def which_way(table: Table, ask: Ask) -> Telling[str]:
    options = [
        replace(_offered(table, ask.options["ready"]["heroine"]), id="ready"),
        Option("own", table.say("night.make_own")),
        Option("others", table.say("night.hear_others")),
    ]
    text = table.to_player(table.say(ask.id))
    return table.ask(table.choice(ask.id, text, options, ask.default))


def which_heroine(table: Table, ask: Ask) -> Telling[str]:
    options = [_offered(table, id) for id in ask.options]
    text = table.to_player(table.say(ask.id))
    return table.ask(table.choice(ask.id, text, options, ask.default))


def taken(table: Table, event: Event) -> Telling[None]:
    heroine = table.book.entries("night.heroines")[event.facts["heroine"]]
    table.memory["home"] = heroine["home"]
    if table.has_cast_questions:
        gathering.take(table, heroine)
    yield from ()


def made(table: Table, _: Event) -> Telling[None]:
    """Her cast comes last, so that a program which knows nothing of it still makes her sheet."""
    if table.has_cast_questions:
        yield from gathering.gather(table)


def name(table: Table, ask: Ask) -> Telling[str]:
    if not table.options.get("pronouns"):
        yield from table.ask_pronouns()
    wanted = "men" if table.memory["pronouns"] == "he" else "women"
    names = {entry["text"] for entry in table.book.where("oracle.names", game="night", list=wanted)}
    unused = {name for name in names if name not in ask.facts["taken"]}
    usual, *more = table.chance.order("name", sorted(unused or names))[:3]
    example = {"example": table.book.listed(more, "or")}
    return name_in((yield from phrase(table, replace(ask, default=usual, facts=example))))


def phrase(table: Table, ask: Ask) -> Telling[str]:
    text = table.to_player(table.say(f"night.create.{ask.id.removeprefix('night.')}", **ask.facts))
    hint = table.say("night.create.enter_for", default=ask.default)
    return table.ask(Question(ask.id, "text", text, ask.default, hint=hint, rules=("N1",)))


def pool(table: Table, ask: Ask) -> Telling[Any]:
    humour = ask.facts["humour"]
    if humour == HUMOURS[0]:
        yield table.line("night.create.humours", "guide", dice=STARTING_DICE)
    text = table.to_player(table.say(f"night.create.{humour}", left=ask.max))
    hint = table.say("night.enter_for", number=ask.default)
    question = Question(f"night.pool.{humour}", "number", text, ask.default, hint=hint, max=ask.max)
    return (yield from table.ask(replace(question, rules=("N1",))))


def prologue(table: Table, _: Event) -> Telling[None]:
    yield Line("night.prologue", table.say("night.where.prologue"), "heading", keep="part")
    if home := table.memory.get("home"):
        yield from table.set_scene(table.narrate("night.home", table.fill(home)))
    sets_out = table.say("night.sets_out", name=table.name, **table.quotes)
    if not home and table.memory["breach"].casefold() not in sets_out.casefold():
        sets_out += " " + table.say("night.cast.breach_is")
    if table.cast.playing(KEEPER):
        sets_out += " " + table.say("night.answers_to")
    yield table.narrate("night.sets_out", sets_out)
    if table.cast.members and not home:
        yield from table.teach("night.teach.cast")
    yield table.sheet_block()
    yield table.line(
        "night.pools_ready_made" if home else "night.pools", pools=describe_pools(table)
    )
    yield from table.teach("night.teach.commands")
    question = table.say("night.ask_leaving" if home else "night.ask_home")
    yield from table.player_tells("night.prologue", question, asked=True)


def _offered(table: Table, id: str) -> Option:
    heroine = table.book.entries("night.heroines")[id]
    return Option(id, heroine["name"], table.fill(heroine["about"], name=heroine["name"]))
