"""Before the Power: its question, its price, the bargain, and holding to it afterwards."""

from collections.abc import Iterator
from dataclasses import replace

from evensong_engine.steps import Facts
from evensong_prompts.lines import Line, Option, Telling
from evensong_prompts.night.table import Table
from evensong_prompts.quoting import quotation

_REPLIES = {"pay": "paid", "refuse": "refused", "offer": "offered"}


def audience(table: Table, card: Facts) -> Telling[None]:
    unnamed = {"name": card.get("power") or table.say("night.a_power")}
    own = table.book.entries("night.powers").get(card["id"], unnamed)
    table.power = {**table.plain("power"), **own}
    token = table.memory["token"]
    knows = [f"knows_{'held' if token['held'] else 'lost'}"] if token else []
    yield from table.set_scene(*_speaks(table, *knows, "asks"))
    yield from table.player_tells("night.plea", table.say("night.plea"))
    yield from table.set_scene(*_speaks(table, "price"))
    if table.has_cast_questions:
        yield from _bargain(table)


def answer(table: Table, ending: str) -> Iterator[Line]:
    """Whether it helps, on the terms that were struck."""
    terms = table.memory["bargain"].get("terms", "pay")
    grants = "grants" if terms == "pay" else f"grants_{_REPLIES[terms]}"
    return _speaks(table, grants if ending == "granted" else "denies")


def at_dawn(table: Table) -> str:
    """What she owes, and what she has kept."""
    if not (bargain := table.memory["bargain"]):
        return ""
    granted = table.heroine.ending == "granted"
    parts = [bargain["owed" if granted and bargain["terms"] == "pay" else "spared"]]
    if bargain["terms"] == "offer" and granted:
        key = "owes_own" if bargain["offered"] else "owes_unsaid"
        parts.append(table.book.template(f"night.epilogue.{key}"))
    return table.fill(" ".join(parts), words=bargain["offered"], **table.quotes)


def _bargain(table: Table) -> Telling[None]:
    assert table.power
    power = table.plain("power") if table.situation.veiled else table.power
    fee = table.fill(power["fee"], **table.quotes)
    options = [Option(id, table.say(f"night.bargain.{id}")) for id in _REPLIES]
    text = table.to_player(table.say("night.bargain.ask", fee=fee))
    guesses = {id: table.say(f"night.bargain.guess.{id}") for id in _REPLIES}
    question = table.choice("night.bargain", text, options, "pay")
    guesses[""] = table.say("night.bargain.guess.none")
    yield from table.teach("night.teach.bargain")
    terms = yield from table.ask(replace(question, action=True, guesses=guesses, otherwise="offer"))
    offered = table.question.narrated if table.question else ""
    if not offered and terms == "offer":
        asked = table.say("night.bargain.what")
        offered = yield from table.player_tells("night.offering", asked, asked=True)
    elif not offered:
        yield table.narrate("night.terms", table.say(f"night.bargain.told.{terms}"), "page")
    table.memory["bargain"] = {
        "terms": terms,
        "offered": quotation(offered) if terms == "offer" else "",
        **{field: power[field] for field in ("owed", "spared")},
    }
    yield from table.set_scene(*_speaks(table, _REPLIES[terms]))


def _speaks(table: Table, *fields: str) -> Iterator[Line]:
    if table.power and not table.situation.veiled:
        template = " ".join(table.power[field] for field in fields)
        words = table.fill(template, token=table.token(spoken_to=True), **table.quotes)
        yield table.narrate(f"night.power.{fields[-1]}", words, "speech", table.power["name"])
