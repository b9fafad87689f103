"""The collections of The Night."""

from evensong_engine.night.heroine import shared_out
from evensong_prompts.book import Entry
from evensong_prompts.night.roles import CAST_BLANKS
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
)

_QUOTES = ("desire", "promise")
_CAST = prose(*CAST_BLANKS)
_QUOTING = prose(*_QUOTES)
_CAST_QUOTING = prose(*_QUOTES, *CAST_BLANKS)
_AFTER_FAILING = prose(*_QUOTES, "setback", "gain", *CAST_BLANKS)


def _check_heroine(heroine: Entry) -> None:
    shared_out(heroine["humours"])
    check_gone(heroine, [heroine.get(part, "") for part in ("keeper", "person", "place", "thing")])


SHAPES = {
    "night.cards": Shape(
        {
            "deck": one_of("night", "wilderness", "power"),
            "source": LITERAL,
            "text": LITERAL,
            "power": optional(LITERAL),
            "sensitive": optional(LITERAL),
        }
    ),
    "night.situations": Shape(
        {
            "card": id_in("night.cards"),
            "involves": optional(NAMES, "scene"),
            "title": _CAST,
            "scene": _CAST_QUOTING,
            **dict.fromkeys(("ask", "sanguine", "phlegmatic", "choleric", "melancholic"), _CAST),
            "success": _CAST,
            "failure": _CAST,
            "question": _CAST_QUOTING,
            "setback": _CAST,
            "gain": _CAST,
            "onward": optional(PROSE, "scene"),
            "prize": optional(PROSE, "scene"),
            "prize_told": optional(PROSE, "scene", "prize"),
            "loss": optional(PROSE, "scene"),
            "loss_told": optional(PROSE, "scene", "loss"),
            **dict.fromkeys(("covets", "returns"), optional(prose("token"), "scene")),
        }
    ),
    "night.powers": Shape(
        {
            "name": LITERAL,
            **dict.fromkeys(("asks", "price", "grants", "denies"), _QUOTING),
            **dict.fromkeys(("knows_held", "knows_lost"), optional(prose("token"), "asks")),
            **dict.fromkeys(
                ("paid", "refused", "offered", "grants_refused", "grants_offered"),
                optional(_QUOTING, "price"),
            ),
            **dict.fromkeys(("fee", "owed", "spared"), optional(_QUOTING, "price")),
        },
        ids_from="night.cards",
    ),
    "night.heroines": Shape(
        {
            "name": LITERAL,
            "about": PROSE,
            "home": PROSE,
            "desire": LITERAL,
            "promise": LITERAL,
            "humours": Field(dict),
            "called": optional(LITERAL, "name"),
            **dict.fromkeys(("keeper", "breach"), optional(LITERAL, "promise", "home")),
            **dict.fromkeys(("person", "place", "thing"), optional(LITERAL, "home")),
            "gone": optional(NAMES, "home", "keeper", "person"),
        },
        _check_heroine,
    ),
    "night.offers": Shape(
        {
            "heroine": optional(id_in("night.heroines")),
            "title": _CAST,
            **dict.fromkeys(("scene", "broken", "kept"), _AFTER_FAILING),
        }
    ),
    "night.costs": Shape({"title": _CAST, "scene": _AFTER_FAILING, "question": _CAST_QUOTING}),
}
