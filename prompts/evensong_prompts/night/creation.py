"""Making a heroine, and the Prologue."""

from dataclasses import replace
from math import ceil

from evensong_engine.night.heroine import HUMOURS, STARTING_DICE, shared_out
from evensong_engine.steps import Event
from evensong_prompts.book import Entry
from evensong_prompts.lines import Line, Option, Question, Telling
from evensong_prompts.night.sheet import describe_pools
from evensong_prompts.night.table import Table


def create(table: Table, _: Event) -> Telling[None]:
    yield table.line("common.game.night", "heading")
    yield table.line("night.premise", "story")
    yield table.line("night.content_note")
    if table.two_play:
        yield table.line("night.gm.roles", "story")
    if table.options["dice"] == "own":
        yield table.line("night.own_dice", "story")

    heroines = table.book.entries("night.heroines")
    first, *others = (heroines[id] for id in table.chance.order("heroine", list(heroines)))
    options = [
        replace(_offered(table, first), id="ready"),
        Option("own", table.say("night.make_own")),
        Option("others", table.say("night.hear_others")),
    ]
    text = table.to_player(table.say("night.heroine"))
    way = yield from table.ask(table.choice("night.heroine", text, options, "ready"))
    if way == "own":
        yield from _guided(table, first, others[0])
        return
    if way == "others":
        listed = [_offered(table, each) for each in (*others, first)]
        text = table.to_player(table.say("night.ready_made"))
        first = heroines[
            (yield from table.ask(table.choice("night.ready_made", text, listed, listed[0].id)))
        ]
    heroine = table.heroine
    heroine.name, heroine.desire, heroine.promise = first["name"], first["desire"], first["promise"]
    heroine.humours = shared_out(first["humours"])
    table.memory["home"] = first["home"]


def prologue(table: Table, _: Event) -> Telling[None]:
    yield Line("night.prologue", table.say("night.where.prologue"), "heading", keep="part")
    if home := table.memory.get("home"):
        yield from table.set_scene(table.narrate("night.home", table.fill(home)))
    yield table.narrate("night.sets_out", table.say("night.sets_out", **table.quotes))
    yield table.sheet_block()
    yield table.line(
        "night.pools_ready_made" if home else "night.pools", pools=describe_pools(table)
    )
    yield from table.teach("night.teach.commands")
    question = table.say("night.ask_leaving" if home else "night.ask_home")
    yield from table.player_tells("night.prologue", question, asked=True)


def _offered(table: Table, heroine: Entry) -> Option:
    return Option(
        heroine["id"], heroine["name"], table.fill(heroine["about"], name=heroine["name"])
    )


def _guided(table: Table, example: Entry, another: Entry) -> Telling[None]:
    heroine = table.heroine
    if not table.options.get("pronouns"):
        yield from table.ask_pronouns()

    wanted = "men" if table.memory["pronouns"] == "he" else "women"
    names = [entry["text"] for entry in table.book.where("oracle.names", game="night", list=wanted)]
    unused = {name for name in names if name not in example["desire"] + example["promise"]}
    name, *more = table.chance.order("name", sorted(unused or set(names)))[:3]
    heroine.name = yield from _phrase(table, "name", name, table.book.listed(more, "or"))
    heroine.desire = yield from _phrase(table, "desire", example["desire"], another["desire"])
    heroine.promise = yield from _phrase(table, "promise", example["promise"], another["promise"])

    yield table.line("night.create.humours", "guide", dice=STARTING_DICE)
    pools: dict[str, int] = {}
    for humour in HUMOURS[:-1]:
        left = STARTING_DICE - sum(pools.values())
        even = ceil(left / (len(HUMOURS) - len(pools)))
        text = table.to_player(table.say(f"night.create.{humour}", left=left))
        hint = table.say("night.enter_for", number=even)
        question = Question(f"night.pool.{humour}", "number", text, even, hint=hint, max=left)
        pools[humour] = (yield from table.ask(replace(question, rules=("N1",)))) if left else 0
    heroine.humours = shared_out({**pools, HUMOURS[-1]: STARTING_DICE - sum(pools.values())})


def _phrase(table: Table, what: str, default: str, example: str) -> Telling[str]:
    text = table.to_player(table.say(f"night.create.{what}", example=example))
    hint = table.say("night.create.enter_for", default=default)
    question = Question(f"night.{what}", "text", text, default, hint=hint, rules=("N1",))
    answer: str = yield from table.ask(question)
    return answer
