"""The collections of Facing the End."""

from dataclasses import replace

from evensong_engine.end.conflict import ARENAS
from evensong_engine.end.wizard import REGRET_KINDS, check_stats
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Entry
from evensong_prompts.shapes import LITERAL, PROSE, Field, Shape, id_in, one_of, prose, several

_KIND = one_of(*REGRET_KINDS)
_QUOTING = prose("regret")


def _check_wizard(entry: Entry) -> None:
    check_stats(entry["stats"])
    for field in ("plain", *(f"{kind}s" for kind in REGRET_KINDS)):
        if len(entry[field]) != 2:
            raise Refusal("end.refuse.two_each", field=field, count=len(entry[field]))


SHAPES = {
    "end.foes": Shape(
        {"name": LITERAL, "line": PROSE, "gift": Field(blanks=None, optional=True)},
        ids_from="end.foes",
    ),
    "end.encounters": Shape(
        {
            "foe": id_in("end.foes"),
            "scene": PROSE,
            "stake": PROSE,
            "counters": several(),
            "won": PROSE,
            "lost": PROSE,
            "question": PROSE,
        }
    ),
    "end.settings": Shape({"name": LITERAL, "at": LITERAL, "description": PROSE}),
    "end.outcomes": Shape(
        {
            "arena": one_of(*ARENAS),
            "label": PROSE,
            "told": PROSE,
            "recalled": prose("at"),
            "graystead": prose("at"),
            "question": Field(optional=True),
        }
    ),
    "end.apostles": Shape(
        {
            "name": LITERAL,
            "title": LITERAL,
            "manner": PROSE,
            "ritual": _QUOTING,
            "overcome": Field(blanks=("answer",), optional=True),
            "lost": Field(blanks=("answer",), optional=True),
        },
        ids_from="end.apostles",
    ),
    "end.temptations": Shape(
        {
            "kind": _KIND,
            "title": PROSE,
            "scene": prose("lord", "at"),
            "speech": _QUOTING,
            "question": _QUOTING,
            "counters": several("lord"),
            "won": prose("lord"),
            "lost": prose("lord"),
        }
    ),
    "end.refreshes": Shape(
        {
            "kind": _KIND,
            "title": PROSE,
            "scene": _QUOTING,
            "question": _QUOTING,
            "counters": several(),
            "won": PROSE,
            "lost": PROSE,
        }
    ),
    "end.reminders": Shape(
        {
            "kind": _KIND,
            "setting": replace(id_in("end.settings"), optional=True),
            "scene": _QUOTING,
            "question": PROSE,
        }
    ),
    "end.fallout": Shape(
        {
            "sort": one_of("gift", "passing", "scar"),
            "name": LITERAL,
            "after": replace(one_of(*ARENAS, "dream", "refresh", *REGRET_KINDS), optional=True),
        }
    ),
    "end.wizards": Shape(
        {
            "name": LITERAL,
            "pronouns": one_of("she", "he", "they"),
            "about": PROSE,
            "stats": Field(dict),
            "plain": Field(list, None),
            "subtle": LITERAL,
            "subtle_kind": one_of("subtle-magic", "subtle-weapon"),
            "overt": LITERAL,
            "overt_kind": one_of("overt-magic", "overt-weapon"),
            "goals": Field(list, None),
            "relationships": Field(list, None),
            "avocations": Field(list, None),
            "places": Field(list, None),
        },
        _check_wizard,
    ),
}
