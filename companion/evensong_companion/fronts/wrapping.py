"""Fitting text to a window. Unlike textwrap, this counts columns and gives back positions."""

import unicodedata
from functools import lru_cache


def columns(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, text))


def wrapped(text: str, first: int, rest: int) -> list[tuple[int, int]]:
    """Where each row of one line starts and ends, given the room in the first row and the rest.

    The rows cover the whole line: a space at which it breaks stays on the row before.
    """
    rows: list[tuple[int, int]] = []
    start = 0
    while (end := fitting(text, start, rest if rows else first)) < len(text):
        space = text.rfind(" ", start, end + 1)
        # Scripts with wide characters put no spaces between words, and may break anywhere.
        if space > start and _columns(text[end]) < 2:
            end = space + 1
        end = max(end, start + 1)
        rows.append((start, end))
        start = end
    return [*rows, (start, len(text))]


def fitting(text: str, start: int, room: int) -> int:
    """Where the longest run from `start` that fits in the room ends."""
    if text[start : start + room + 1].isascii():
        return min(start + max(room, 0), len(text))
    for position in range(start, len(text)):
        room -= _columns(text[position])
        if room < 0:
            return position
    return len(text)


def clipped(text: str, room: int) -> str:
    if columns(text) <= room:
        return text
    return text[: fitting(text, 0, room - 1)] + "…" if room > 0 else ""


@lru_cache(maxsize=4096)
def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
