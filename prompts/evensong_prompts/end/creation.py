"""The letter, and the making of the wizard who receives it."""

from dataclasses import replace

from evensong_engine.end.journey import LENGTHS
from evensong_engine.end.wizard import REGRET_KINDS, SIZES, STARTING_SIDES, STATS
from evensong_prompts.book import Entry
from evensong_prompts.end.narrator import Narrator
from evensong_prompts.end.sheet import regrets_by_kind
from evensong_prompts.lines import Line, Option, Telling
from evensong_prompts.template import fill

OWN = "my-own"
PRINTED_PLACES = 6


def creation(narrator: Narrator) -> Telling[None]:
    yield narrator.line("end.content_note")
    yield from narrator.teach("end.teach.premise")
    if narrator.options["dice"] == "own":
        yield narrator.line("end.own_dice")
    yield narrator.part("letter")
    sender = narrator.say("end.letter_from")
    yield Line("end.letter", narrator.say("end.letter"), "speech", sender, "speech")

    wizards = {id: each for id, each in narrator.book.entries("end.wizards").items() if id != OWN}
    example = wizards[narrator.chance.order("wizard", list(wizards))[0]]
    pronouns = narrator.memory["pronouns"]
    options = [_offered(narrator, each) for each in wizards.values()]
    options.append(Option(OWN, narrator.say("end.create.own"), narrator.say("end.create.own_note")))
    question = narrator.choice("end.wizard", narrator.say("end.create.who"), options, example["id"])
    chosen = yield from narrator.ask(replace(question, rules=("E1", "E2", "E3")))
    settled = narrator.options.get("pronouns") or narrator.memory["pronouns"] != pronouns
    if chosen == OWN:
        yield from _make_own(narrator, example, ask_pronouns=not settled)
    else:
        yield from _take_ready_made(narrator, wizards.get(chosen, example), own=not settled)
    narrator.state.begin(_setting_list(narrator))
    yield narrator.sheet_block()


def _offered(narrator: Narrator, entry: Entry) -> Option:
    pronouns = narrator.options.get("pronouns") or entry["pronouns"]
    about = fill(entry["about"], {"name": entry["name"]}, pronouns)
    return Option(entry["id"], entry["name"], about)


def _take_ready_made(narrator: Narrator, entry: Entry, *, own: bool) -> Telling[None]:
    """With `own`, the wizard keeps the pronouns that they were written with."""
    wizard = narrator.wizard
    wizard.name = entry["name"]
    if own:
        narrator.memory["pronouns"] = entry["pronouns"]
    wizard.take_stats(entry["stats"])
    for name in entry["plain"]:
        wizard.take_aspect(name)
    for reach in ("subtle", "overt"):
        wizard.take_aspect(entry[reach], entry[f"{reach}_kind"])
    for kind in REGRET_KINDS:
        for text in entry[f"{kind}s"]:
            wizard.take_regret(kind, text)
    about = narrator.say("end.create.ready", about=narrator.fill(entry["about"]))
    yield narrator.told("end.wizard", about)
    listing = [narrator.say("end.create.leaves"), *regrets_by_kind(narrator)]
    yield Line("end.regrets", "\n".join(listing), rules=("E2",))
    yield from narrator.teach("end.teach.reword")


def _make_own(narrator: Narrator, example: Entry, *, ask_pronouns: bool) -> Telling[None]:
    wizard = narrator.wizard
    question = narrator.phrase("end.name", narrator.say("end.create.name"), example["name"])
    wizard.name = yield from narrator.ask(question)
    if ask_pronouns:
        yield from narrator.ask_pronouns()
    yield narrator.told("end.wizard", narrator.say("end.create.made"))

    stats = [
        Option(each, narrator.say(f"end.stat.{each}"), narrator.say(f"end.stat_use.{each}"))
        for each in STATS
    ]
    usual = sorted(STATS, key=example["stats"].get, reverse=True)
    question = narrator.picks("end.stats", narrator.say("end.create.stats"), stats, usual)
    best_first = yield from narrator.ask(replace(question, rules=("E1",)))
    wizard.take_stats(dict(zip(best_first, reversed(SIZES), strict=True)))

    yield from narrator.teach("end.teach.aspects")
    for turn, name in enumerate(example["plain"]):
        text = narrator.fill(narrator.book.template("end.create.plain", turn))
        wizard.take_aspect(
            (yield from narrator.ask(narrator.phrase("end.plain", text, name, "E3")))
        )
    for reach in ("subtle", "overt"):
        yield from _magic_or_weapon(narrator, reach, example)

    yield from narrator.teach("end.teach.regrets")
    for kind in REGRET_KINDS:
        for turn, suggested in enumerate(example[f"{kind}s"]):
            text = narrator.fill(narrator.book.template(f"end.create.{kind}", turn))
            question = narrator.phrase(f"end.{kind}", text, suggested, "E2")
            wizard.take_regret(kind, (yield from narrator.ask(question)))


def _magic_or_weapon(narrator: Narrator, reach: str, example: Entry) -> Telling[None]:
    kinds = [f"{reach}-magic", f"{reach}-weapon"]
    options = [
        Option(
            kind,
            narrator.say(f"end.create.{kind}.label"),
            narrator.say(f"end.create.{kind}.note", sides=STARTING_SIDES[kind]),
        )
        for kind in kinds
    ]
    text = narrator.say(f"end.create.{reach}")
    question = narrator.choice(f"end.{reach}_kind", text, options, example[f"{reach}_kind"])
    kind = yield from narrator.ask(replace(question, rules=("E3", "E14")))
    text, suggested = (narrator.say(f"end.create.{kind}.{part}") for part in ("ask", "example"))
    name = yield from narrator.ask(narrator.phrase(f"end.{reach}", text, suggested, "E3"))
    narrator.wizard.take_aspect(name, kind)


def _setting_list(narrator: Narrator) -> list[str]:
    """E9: the printed six, then as many other places as there is room for, then Graystead."""
    settings = narrator.book.entries("end.settings")
    ids = [id for id in settings if id != "graystead"]
    others = narrator.chance.order("settings", ids[PRINTED_PLACES:])
    length = LENGTHS[narrator.options.get("length") or "standard"]
    chosen = [*(ids[:PRINTED_PLACES] + others)[: length - 1], "graystead"]
    narrator.memory["places"] = {id: settings[id]["name"] for id in chosen}
    return chosen
