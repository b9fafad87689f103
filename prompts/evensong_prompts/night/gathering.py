"""A heroine's cast: taking a ready-made one, asking for her own, and changing it."""

import re

from evensong_engine.refusal import Refusal
from evensong_prompts.book import Entry
from evensong_prompts.cast import asking, command
from evensong_prompts.cast.members import KINDS, split_change
from evensong_prompts.cast.proposals import less_asides, seems_gone, tidied
from evensong_prompts.lines import Telling
from evensong_prompts.night.roles import KEEPER
from evensong_prompts.night.table import Table

LONGEST_BREACH = 120
_LEAD_IN = re.compile(
    r"(?i)^(?:…|\.+|if |(?:i|s?he|they) (?:would|were|was) |it would be |to |(?:break it )?by )+"
)
_NO_BARE_VERB = re.compile(r"(?i)(?:\w*[aeiouy]\w*ing|i|s?he|they|the|an?|my|his|her|their|if)\b")
_SWORN = re.compile(
    r"(?i)(?:(?:i|s?he|they)(?: will| shall|['’]ll| promised?)? |(?=to |never |not ))(?:to )?"
    r"(?P<never>(?:never|not|won['’]t) )?(?:ever |again |always )?(?:to )?"
    r"(?P<deed>[a-z][^,;.]{,58})(?:[,;.]|$)"
)


def take(table: Table, heroine: Entry) -> None:
    gone = {name.casefold() for name in heroine.get("gone", ())}
    for field in (KEEPER, *KINDS):
        if name := heroine.get(field):
            kind, part = ("person", KEEPER) if field == KEEPER else (field, "")
            table.cast.add(name, kind, gone=name.casefold() in gone, part=part)
    table.cast.call(heroine.get("called", ""))
    table.memory |= {"breach": heroine.get("breach", ""), "heroine": heroine["id"]}


def gather(table: Table) -> Telling[None]:
    yield table.line("night.cast.why", "guide")
    yield from asking.called(table)
    yield from _member(table, KEEPER)
    yield from _breach(table)
    for kind in KINDS:
        yield from _member(table, kind)


def change(table: Table, words: str) -> Telling[None]:
    """A ready-made heroine's own Promise Scenes name her people, so they go if those change."""
    verb, rest = split_change(words)
    before = table.cast.sheet()
    if verb == "breach" and table.under_way:
        if (yield from _breach(table, rest)):
            table.memory["heroine"] = ""
            yield table.line("night.cast.breach_is")
    elif verb == KEEPER and table.under_way:
        if (yield from _member(table, KEEPER, rest)):
            table.memory["heroine"] = ""
            yield table.line("night.cast.keeper_is")
    else:
        yield from command.change(table, words)
    if table.cast.sheet()[: len(before)] != before:
        table.memory["heroine"] = ""


def _member(table: Table, field: str, said: str = "") -> Telling[bool]:
    text = table.to_player(table.say(f"night.cast.{field}"))
    said = said or (yield from asking.words(table, f"night.{field}", text))
    if not (name := less_asides(said, person=field in (KEEPER, "person"))):
        return False
    if field in (KEEPER, "person"):
        yield from asking.person(table, name, seems_gone(said), KEEPER if field == KEEPER else "")
    else:
        table.cast.add(name, field)
    return True


def _breach(table: Table, said: str = "") -> Telling[bool]:
    """The words go after "to" in every Promise Scene, so any that will not are asked for again."""
    example = table.say("night.cast.breach_example")
    if sworn := _SWORN.match(table.heroine.promise or ""):
        refusing = table.say("night.cast.breach_refusing", deed=sworn["deed"])
        example = sworn["deed"] if sworn["never"] else refusing
    text = table.to_player(table.say("night.cast.breach", example=example))
    deed = _deed(said or (yield from asking.words(table, "night.breach", text)))
    if _NO_BARE_VERB.match(deed):
        text = table.to_player(table.say("night.cast.breach_again", deed=deed, example=example))
        deed = _deed((yield from asking.words(table, "night.breach", text)))
    if deed:
        table.memory["breach"] = deed
    return bool(deed)


def _deed(said: str) -> str:
    deed = _LEAD_IN.sub("", tidied(said)).strip()
    if len(deed) > LONGEST_BREACH:
        raise Refusal("cast.too_long", most=LONGEST_BREACH)
    return deed[:1].lower() + deed[1:]
