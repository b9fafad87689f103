"""The collections that a pack may add to: each game's, and the oracle's."""

from importlib import import_module

from evensong_prompts.games import GAMES
from evensong_prompts.shapes import LITERAL, PROSE, Shape, one_of

_ORACLE_SHAPES = {
    "oracle.sparks": Shape({"game": one_of(*GAMES), "text": PROSE}),
    "oracle.twists": Shape({"text": PROSE}),
    "oracle.names": Shape(
        {"game": one_of(*GAMES), "text": LITERAL, "list": one_of("women", "men")}
    ),
}


def shapes() -> dict[str, Shape]:
    modules = [import_module(f"evensong_prompts.{game}.shapes") for game in GAMES]
    own = {name: shape for module in modules for name, shape in module.SHAPES.items()}
    return own | _ORACLE_SHAPES
