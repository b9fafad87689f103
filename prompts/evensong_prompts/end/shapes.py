"""The collections of Facing the End."""

from evensong_engine.end.conflict import ARENAS
from evensong_engine.end.wizard import REGRET_KINDS, check_stats
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Entry
from evensong_prompts.shapes import (
    LITERAL,
    NAMES,
    PROSE,
    Field,
    Shape,
    check_gone,
    id_in,
    one_of,
    optional,
    prose,
    several,
)

_KIND = one_of(*REGRET_KINDS)
REGRET_LISTS = tuple(f"{kind}s" for kind in REGRET_KINDS)
_QUOTING = prose("regret", "handle")
_WHEN = optional(one_of("near", "gone"), "scene")


def _check_wizard(entry: Entry) -> None:
    check_stats(entry["stats"])
    for field in ("plain", *REGRET_LISTS):
        if len(entry[field]) != 2:
            raise Refusal("end.refuse.two_each", field=field, count=len(entry[field]))
    if "handles" in entry and len(entry["handles"]) != 2 * len(REGRET_LISTS):
        raise Refusal("end.refuse.eight_handles", count=len(entry["handles"]))
    check_gone(entry, entry.get("handles", ()))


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
            **dict.fromkeys(
                ("ritual_overcome", "ritual_reconciled", "ritual_lost"),
                optional(_QUOTING, "ritual"),
            ),
            "retort": optional(PROSE, "ritual"),
            **dict.fromkeys(
                ("to_silence", "to_question", "to_few", "to_words"), optional(several())
            ),
        },
        ids_from="end.apostles",
    ),
    "end.temptations": Shape(
        {
            "kind": _KIND,
            "title": PROSE,
            "when": _WHEN,
            "scene": prose("lord", "at", "handle"),
            "speech": _QUOTING,
            "question": _QUOTING,
            "reply": optional(prose("handle"), "question"),
            "counters": several("lord", "handle"),
            "won": prose("lord", "handle"),
            "lost": prose("lord", "handle"),
        }
    ),
    "end.refreshes": Shape(
        {
            "kind": _KIND,
            "title": PROSE,
            "when": _WHEN,
            "scene": _QUOTING,
            "question": _QUOTING,
            "counters": several("handle"),
            "won": prose("handle"),
            "lost": prose("handle"),
        }
    ),
    "end.reminders": Shape(
        {
            "kind": _KIND,
            "setting": optional(id_in("end.settings")),
            "scene": _QUOTING,
            "question": prose("handle"),
        }
    ),
    "end.mornings": Shape(
        {
            "kind": one_of(*REGRET_KINDS, "thing"),
            "when": _WHEN,
            "ending": one_of("sealed", "unsealed"),
            "mood": one_of("peace", "unsettled"),
            "text": prose("handle"),
        }
    ),
    "end.fallout": Shape(
        {
            "sort": one_of("gift", "passing", "scar"),
            "name": LITERAL,
            "after": optional(one_of(*ARENAS, "dream", "refresh", *REGRET_KINDS)),
        }
    ),
    "end.wizards": Shape(
        {
            "name": LITERAL,
            "pronouns": one_of("she", "he", "they"),
            "about": PROSE,
            "stats": Field(dict),
            "plain": NAMES,
            "subtle": LITERAL,
            "subtle_kind": one_of("subtle-magic", "subtle-weapon"),
            "overt": LITERAL,
            "overt_kind": one_of("overt-magic", "overt-weapon"),
            **dict.fromkeys(REGRET_LISTS, NAMES),
            "called": optional(LITERAL, "name"),
            "handles": optional(NAMES, *REGRET_LISTS),
            "gone": optional(NAMES, "handles", *REGRET_LISTS),
        },
        _check_wizard,
    ),
}
