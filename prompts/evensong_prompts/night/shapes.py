"""The collections of The Night."""

from evensong_engine.night.heroine import shared_out
from evensong_prompts.shapes import LITERAL, PROSE, Field, Shape, id_in, one_of, prose

_OPTIONAL = Field(blanks=None, optional=True)
_QUOTING = prose("desire", "promise")
_AFTER_FAILING = prose("desire", "promise", "setback", "gain")

SHAPES = {
    "night.cards": Shape(
        {
            "deck": one_of("night", "wilderness", "power"),
            "source": LITERAL,
            "text": LITERAL,
            "power": _OPTIONAL,
            "sensitive": _OPTIONAL,
        }
    ),
    "night.situations": Shape(
        {
            "card": id_in("night.cards"),
            "title": PROSE,
            "scene": _QUOTING,
            "ask": PROSE,
            "sanguine": PROSE,
            "phlegmatic": PROSE,
            "choleric": PROSE,
            "melancholic": PROSE,
            "success": PROSE,
            "failure": PROSE,
            "question": _QUOTING,
            "setback": PROSE,
            "gain": PROSE,
        }
    ),
    "night.powers": Shape(
        {
            "name": LITERAL,
            "asks": _QUOTING,
            "price": _QUOTING,
            "grants": _QUOTING,
            "denies": _QUOTING,
        },
        ids_from="night.cards",
    ),
    "night.offers": Shape(
        {"title": PROSE, "scene": _AFTER_FAILING, "broken": _AFTER_FAILING, "kept": _AFTER_FAILING}
    ),
    "night.costs": Shape({"title": PROSE, "scene": _AFTER_FAILING, "question": _QUOTING}),
    "night.heroines": Shape(
        {
            "name": LITERAL,
            "about": PROSE,
            "home": PROSE,
            "desire": LITERAL,
            "promise": LITERAL,
            "humours": Field(dict),
        },
        lambda heroine: shared_out(heroine["humours"]),
    ),
}
