"""The games that can be played. A new one is an engine package, a teller and a row here."""

from importlib import import_module

from evensong_prompts.shapes import LITERAL, PROSE, Shape, one_of
from evensong_prompts.teller import Teller

GAMES = {"night": "NightTeller", "end": "EndTeller"}
DICE = ("seeded", "own")
"""Who rolls, in any game. The usual value is first."""
OWN_OPTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "night": {"gm": ("companion", "human")},
    "end": {"length": ("standard", "short", "long")},
}
"""The options of `play` that belong to one game, each with its usual value first."""

_ORACLE_SHAPES = {
    "oracle.sparks": Shape({"game": one_of(*GAMES), "text": PROSE}),
    "oracle.twists": Shape({"text": PROSE}),
    "oracle.names": Shape(
        {"game": one_of(*GAMES), "text": LITERAL, "list": one_of("women", "men")}
    ),
}


def teller_of(game: str) -> type[Teller]:
    teller: type[Teller] = getattr(import_module(f"evensong_prompts.{game}.teller"), GAMES[game])
    return teller


def shapes() -> dict[str, Shape]:
    """Every collection that a pack may add to."""
    modules = [import_module(f"evensong_prompts.{game}.shapes") for game in GAMES]
    own = {name: shape for module in modules for name, shape in module.SHAPES.items()}
    return own | _ORACLE_SHAPES
