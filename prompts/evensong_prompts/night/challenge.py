"""A challenge: the card, the scene, the Humour and the dice."""

import re
from dataclasses import replace
from typing import Any

from evensong_engine.night.dice import challenge_odds
from evensong_engine.night.scenes import CHALLENGES
from evensong_engine.steps import Ask, Event, Facts
from evensong_prompts.lines import Line, Option, Question, Telling
from evensong_prompts.night import threads
from evensong_prompts.night.audience import audience
from evensong_prompts.night.sheet import humour_name, likelihood, tally
from evensong_prompts.night.table import Table
from evensong_prompts.quoting import title_of

_ACT_AND_SCENE = re.compile(r", \d+\.\d+$")


def act_heading(table: Table) -> Line:
    place = CHALLENGES.get(table.state.scene)
    key = f"night.act.{place.deck}" if place else f"night.where.{table.state.scene}"
    return Line("night.act", table.say(key), "heading", keep="part")


def card(table: Table, drawn: Event) -> Telling[None]:
    facts, book = drawn.facts, table.book
    entry = book.entries("night.cards")[facts["card"]]
    source = _ACT_AND_SCENE.sub("", entry["source"])
    verse = Line("night.card", entry["text"], "verse", source, "card", facts, ("N2",))
    if facts["scene"] == 1:
        yield act_heading(table)
        yield table.line(f"night.theme.{facts['deck']}", "guide")

    plain = table.plain("situation")
    if table.two_play:
        # The GM must hear the card before framing, so the scene goes by its number.
        yield from table.set_scene(*_heading(table, facts, ""), verse)
        if framed := (yield from table.gm_frames(f"night.gm.frame.{facts['deck']}", plain)):
            (table.situation, said), table.gm_leads = framed, True
            yield from table.set_gm_scene(said) if said else _set_situation(table)
            return
    table.situation = framing = yield from threads.situation(table, entry["id"], plain)
    if not table.two_play:
        title = table.fill(framing.entry.get("title", "")) or title_of(framing.mine)
        yield from table.set_scene(*_heading(table, facts, title), verse)
    yield from _set_situation(table)
    if facts["deck"] == "power":
        yield from audience(table, entry)


def humour(table: Table, ask: Ask) -> Telling[str]:
    yield from table.teach("night.teach.humours")
    situation = table.situation.entry
    chosen: str = yield from table.ask_afresh(lambda: _which_humour(table, ask))

    if not (
        table.narrated
        or (yield from table.player_tells("night.telling", table.vary("night.telling")))
    ):
        approach = table.say("night.approach", approach=table.fill(situation[chosen]))
        yield table.narrate("night.approach", approach, "page")
    if not ask.options[chosen]["dice"]:
        yield table.line("night.empty_pool", humour=humour_name(table, chosen))
    return chosen


def spend(table: Table, ask: Ask) -> Telling[int]:
    yield from table.teach("night.teach.spend")
    odds = [challenge_odds(spent, table.heroine.forsworn) for spent in range(ask.max + 1)]
    text = table.say("night.spend", humour=humour_name(table, ask.facts["in"]), most=ask.max)
    chance = likelihood(table, 1 - odds[ask.default]["fail"])
    spent: int = yield from table.ask(
        Question(
            ask.id,
            "number",
            table.to_player(text),
            ask.default,
            hint=table.say("night.spend_hint", number=ask.default, chance=chance),
            max=ask.max,
            facts={"humour": ask.facts["in"]},
            extra={"odds": [{key: str(value) for key, value in row.items()} for row in odds]},
            rules=("N3", "N4"),
        )
    )
    return spent


def reroll(table: Table, ask: Ask) -> Telling[Any]:
    yield from table.teach("night.teach.reroll")
    options = [Option(id, table.say(f"common.{id}")) for id in ask.options]
    question = table.choice(ask.id, table.to_player(table.say(ask.id)), options, ask.default)
    return (yield from table.ask(replace(question, rules=("N5",))))


def result(table: Table, event: Event) -> Telling[None]:
    facts = event.facts
    told = facts["outcome"] if facts["successes"] or facts["against"] else "blank"
    text = table.say(f"night.result.{told}", **facts)
    if facts["refund"]:
        text += " " + table.say("night.refund", humour=humour_name(table, facts["humour"]))
    rules = ("N6", "N7") if facts["refund"] else ("N6",)
    yield Line(
        event.id, text, "result", facts=facts, rules=rules, why=" ".join(_faces(table, facts))
    )
    yield from table.teach("night.teach.result")


def bonus(table: Table, ask: Ask) -> Telling[Any]:
    text = table.to_player(table.say(ask.id))
    question = table.choice(ask.id, text, _pools(table, ask), ask.default)
    return (yield from table.ask(replace(question, rules=("N6",))))


def settled(table: Table, event: Event) -> Telling[None]:
    facts = event.facts
    situation, won = table.situation, facts["outcome"] != "fail"
    field = "success" if won else "failure"
    of_token = threads.scene_ends(table, won)
    outcome = table.narrate("night.outcome", table.fill(situation.entry[field]))
    told = yield from table.gm_tells("night.gm.outcome")
    players_to_tell = not (told or situation.veiled or threads.is_ours(table))
    if not players_to_tell:
        yield told if told and not situation.veiled else outcome
    if of_token:
        yield table.narrate("night.token", of_token)

    notes = _faces(table, facts)
    if facts["refund"]:
        notes.append(table.say("night.refund", humour=humour_name(table, facts["humour"])))
    if facts["bonus"]:
        notes.append(table.say("night.bonus_taken", humour=humour_name(table, facts["bonus"])))
    title = table.say(f"night.folded.{facts['outcome']}", **facts)
    yield Line(event.id, "\n".join([*notes, tally(table)]), "page", title, "mechanics")

    # One question under one id, whoever framed the scene, so that reframing it can replay.
    turns_out = table.book.template(f"night.turns_out.{field}")
    question = turns_out if players_to_tell else situation.entry["question"]
    passage = yield from table.player_tells(
        "night.afterwards", lambda: table.fill(question, **table.quotes), asked=True
    )
    if players_to_tell and not passage:
        yield outcome


def _which_humour(table: Table, ask: Ask) -> Question:
    situation = table.situation.entry
    options = [replace(each, detail=table.fill(situation[each.id])) for each in _pools(table, ask)]
    text = table.to_player(table.fill(situation["ask"]))
    question = table.choice(ask.id, text, options, ask.default)
    if table.state.scene == "night-1" and not table.gm_leads:
        question = replace(question, hint=table.say("night.or_another", hint=question.hint))
    guesses = {
        each.id: table.say("night.guess", humour=each.label, dice=each.note) for each in options
    }
    return replace(question, rules=("N3",), action=True, guesses=guesses)


def _set_situation(table: Table) -> Telling[None]:
    scene = table.frame("night.scene", table.situation, threads.scene_text(table))
    yield from table.set_scene(*threads.onward(table), scene, *threads.token_in_scene(table))


def _heading(table: Table, place: Facts, title: str) -> list[Line]:
    number = table.say("night.scene_number", **place)
    shown = table.say("night.scene_titled", number=number, title=title) if title else number
    return [
        Line("night.heading", title if title and place["scenes"] == 1 else shown, "heading"),
        Line("night.heading", title or number, "page", keep="scene"),
    ]


def _pools(table: Table, ask: Ask) -> list[Option]:
    return [
        Option(id, humour_name(table, id), table.say("night.dice", **facts), facts=facts)
        for id, facts in ask.options.items()
    ]


def _faces(table: Table, facts: Facts) -> list[str]:
    def shown(role: str, faces: list[int]) -> str:
        return table.say("night.faces", role=role, faces=", ".join(map(str, faces)))

    dice = facts["dice"]
    hers = [
        (humour_name(table, facts["humour"]), dice["humour"]),
        (table.say("night.role.desire"), [dice["desire"]]),
        (table.say("night.role.promise"), dice["promise"]),
        (table.say("night.role.gm"), dice["gm"]),
    ]
    notes = [" ".join(shown(role, faces) for role, faces in hers if faces)]
    if facts["rerolled"]:
        before, after = facts["rerolled"]
        notes.append(table.say("night.rerolled", before=before, after=after))
    return [*notes, table.say("night.sum", **facts)]
