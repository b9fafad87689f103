"""The games that can be played. A new one is an engine package, a teller and a row here."""

from importlib import import_module
from typing import TYPE_CHECKING

from evensong_prompts.end import PACES

if TYPE_CHECKING:
    from evensong_prompts.teller import Teller

GAMES = {"night": "NightTeller", "end": "EndTeller"}
DICE = ("seeded", "own")
"""Who rolls, in any game. The usual value is first."""
OWN_OPTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "night": {"gm": ("companion", "human")},
    "end": {"length": ("standard", "short", "long"), "pace": PACES},
}
"""The options of `play` that belong to one game, each with its usual value first."""
REGRETS_GAME = "end"
"""The one in which a new character can start from an earlier one's Regrets."""


def teller_of(game: str) -> type["Teller"]:
    teller: type[Teller] = getattr(import_module(f"evensong_prompts.{game}.teller"), GAMES[game])
    return teller
