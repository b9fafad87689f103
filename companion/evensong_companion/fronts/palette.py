"""How each role looks in the full REPL.

The colours are middle tones, which can be read on a light ground and a dark one. A terminal's own
sixteen cannot promise that. Prose keeps the player's own colour, and no look is the only sign of
anything.
"""

import os
from typing import NamedTuple

from evensong_companion.fronts.typesetting import Row

_GREY, _BLUE, _AMBER, _VIOLET, _RED = "#808080", "#5f87af", "#af875f", "#af5faf", "#d75f5f"
_LEVELS = ("00", "5f", "87", "af", "d7", "ff")


class Look(NamedTuple):
    colour: str = ""
    weight: str = ""


_WEIGHTS = {"bold": "1", "italic": "3", "reverse": "7"}
_LOOKS = {
    "heading": Look(_AMBER, "bold"),
    "verse": Look(weight="italic"),
    "source": Look(_GREY),
    "speaker": Look(_VIOLET, "bold"),
    "speech": Look(weight="italic"),
    "bullet": Look(_AMBER, "bold"),
    "guide": Look(_GREY),
    "notice": Look(weight="italic"),
    "error": Look(_RED),
    "marked": Look(weight="reverse"),
    "question": Look(weight="bold"),
    "number": Look(_BLUE),
    "label": Look(_BLUE),
    "hint": Look(_GREY),
    "prompt": Look(_BLUE, "bold"),
    "chosen": Look(_BLUE, "reverse"),
}


def painted(row: Row) -> str:
    """A row with its escape sequences. The transcript is written without loading prompt-toolkit."""
    runs = []
    for role, text in row:
        colour, weight = _look(role)
        codes = ([_WEIGHTS[weight]] if weight else []) + ([_code(colour)] if colour else [])
        runs.append(f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes and text else text)
    return "".join(runs)


def style(role: str) -> str:
    """A role's look, as prompt-toolkit names it."""
    return " ".join(_look(role))


def _look(role: str) -> Look:
    look = _LOOKS.get(role, Look())
    return look._replace(colour="") if os.environ.get("NO_COLOR") else look


def _code(colour: str) -> str:
    if colour == _GREY:
        return "38;5;244"
    red, green, blue = (_LEVELS.index(colour[at : at + 2]) for at in (1, 3, 5))
    return f"38;5;{16 + 36 * red + 6 * green + blue}"
