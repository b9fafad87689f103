"""The Promise Scene: the offer, or the cost once she is forsworn, and the roll to hold on."""

from dataclasses import replace

from evensong_engine.steps import Ask, Event
from evensong_prompts.book import Entry
from evensong_prompts.lines import Line, Option, Question, Telling
from evensong_prompts.night.roles import roles_in
from evensong_prompts.night.sheet import tally
from evensong_prompts.night.table import Table
from evensong_prompts.quoting import title_of
from evensong_prompts.teller import Framing


def offer(table: Table, ask: Ask) -> Telling[str]:
    yield from _frame(table, "offer")
    yield from table.teach("night.teach.promise")
    stakes = "power" if table.state.scene == "power-1" else "road"
    options = [
        Option(id, table.say(f"night.{id}.label"), detail=table.say(f"night.{id}.{stakes}"))
        for id in ask.options
    ]
    question = table.choice(ask.id, table.to_player(table.say(ask.id)), options, ask.default)
    guesses = {id: table.say(f"night.{id}.guess") for id in ask.options}
    answer: str = yield from table.ask(replace(question, rules=("N8", "N9"), guesses=guesses))
    if table.narrated:  # Ours would tell of another deed.
        table.temptation = table.temptation._replace(entry=table.plain("told"))
    if answer == "keep":
        yield table.narrate("night.kept", _worded(table, "kept"))
    return answer


def forsworn(table: Table, event: Event) -> Telling[None]:
    yield table.narrate("night.broken", _worded(table, "broken"))
    table.memory["went"] = "forsworn"
    text = table.say(event.id)
    yield Line(event.id, text, "result", rules=("N8",))
    yield Line(event.id, text, "page", table.say("night.folded.forsworn"), "mechanics")
    yield from table.player_tells("night.breaking", table.say("night.breaking"), asked=True)


def cost(table: Table, _: Event) -> Telling[None]:
    yield from _frame(table, "cost")
    yield from table.teach("night.teach.cost")
    yield from table.player_tells("night.paying", _worded(table, "question"), asked=True)


def held(table: Table, event: Event) -> Telling[None]:
    outcome = event.facts["outcome"]
    table.memory["went"] = "changed" if outcome == "changed" else ""
    faces = table.say("night.hold_faces", **event.facts)
    rules = ("N9", "N10") if table.heroine.forsworn else ("N9",)
    place = "power" if table.state.scene == "power-1" else "road"
    text = table.vary(f"night.held.{place}.{outcome}")
    yield Line(event.id, text, "result", "", "narration", event.facts, rules, faces)
    title = table.say(f"night.folded.{outcome}")
    yield Line(event.id, f"{faces}\n{tally(table)}", "page", title, "mechanics")
    if outcome == "through" and place == "road":
        yield from table.player_tells("night.way_through", table.say("night.way_through"))


def change(table: Table, ask: Ask) -> Telling[str]:
    text = table.to_player(table.vary(ask.id))
    hint = table.say("night.unwritten_hint")
    question = Question(ask.id, "text", text, hint=hint, rules=("N9",), passage=True)
    words: str = yield from table.ask(question)
    yield Line(ask.id, words, "page", table.say("page.change"), "change")
    return words


def _frame(table: Table, kind: str) -> Telling[None]:
    plain = table.plain(kind)
    table.temptation = Framing(plain)
    table.backdrop = []
    if framed := (yield from table.gm_frames(f"night.gm.{kind}", plain)):
        table.temptation, said = framed
    else:
        among, said = _suitable(table, f"night.{kind}s"), None
        her_own = [entry for entry in among if "heroine" in entry]
        table.temptation = yield from table.deal(f"night.{kind}s", among, plain, her_own)
    yield from table.set_scene(_heading(table))
    if said:
        yield from table.set_gm_scene(said)
    else:
        scene = _worded(table, "scene")
        yield from table.set_scene(table.frame(f"night.{kind}", table.temptation, scene))


def _suitable(table: Table, collection: str) -> list[Entry]:
    """Those built on her Promise, if we know what breaking it would be. Else the visitors."""
    entries = table.book.where(collection)
    her_own = [each for each in entries if each.get("heroine") == table.memory["heroine"]]
    anyones = table.castable(each for each in entries if "heroine" not in each)
    built_on_it = [each for each in anyones if roles_in(each, ["breach"])]
    from_packs = [
        each for each in anyones if each["id"] in table.book.added("night").get(collection, ())
    ]
    chosen = [*table.castable(her_own), *built_on_it]
    return [*chosen, *from_packs] if chosen else anyones


def _heading(table: Table) -> Line:
    title = title_of(table.temptation.mine) or _worded(table, "title")
    return Line("night.heading", title, "heading", keep="scene")


def _worded(table: Table, field: str) -> str:
    failed = table.situation.entry
    facts = {each: table.fill(failed[each]) for each in ("setback", "gain")}
    return table.fill(table.temptation.entry[field], **facts, **table.quotes)
