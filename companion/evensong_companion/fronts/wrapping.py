"""Fitting text to a window. Unlike textwrap, this counts columns and gives back positions."""

import re
from collections.abc import Iterable

_NARROW = re.compile("[\0-\u02ff\u2010-\u2027\u2500-\u259f]*")
"""Latin letters, punctuation and rules take a column each. wcwidth takes 30 ms to load, so it
waits until there is something else to measure."""


def columns(text: str) -> int:
    if _NARROW.fullmatch(text):
        return len(text)
    from wcwidth import wcswidth

    # A tab, which is shown as a space, measures -1.
    return sum(abs(wcswidth(each)) for each in characters(text))


def characters(text: str) -> Iterable[str]:
    """Characters as they are seen: a letter with its accents, or an emoji with its skin tone."""
    if _NARROW.fullmatch(text):
        return text
    from wcwidth import iter_graphemes

    return iter_graphemes(text)


def wrapped(text: str, first: int, rest: int) -> list[tuple[int, int]]:
    """Where each row of one line starts and ends, given the room in the first row and the rest.

    The rows cover the whole line: a space at which it breaks stays on the row before.
    """
    rows: list[tuple[int, int]] = []
    start = 0
    while (end := fitting(text, start, rest if rows else first)) < len(text):
        space = text.rfind(" ", start, end + 1)
        # Scripts with wide characters put no spaces between words, and may break anywhere.
        if space > start and columns(text[end]) < 2:
            end = space + 1
        end = max(end, start + 1)
        rows.append((start, end))
        start = end
    return [*rows, (start, len(text))]


def fitting(text: str, start: int, room: int) -> int:
    """Where the longest run from `start` that fits in the room ends."""
    if _NARROW.fullmatch(text, start, start + room + 1) or 2 * (len(text) - start) <= room:
        return min(start + max(room, 0), len(text))
    for each in characters(text[start : start + 10 * (room + 1)]):
        if (room := room - columns(each)) < 0:
            break
        start += len(each)
    return start


def clipped(text: str, room: int) -> str:
    if columns(text) <= room:
        return text
    return text[: fitting(text, 0, room - 1)] + "…" if room > 0 else ""
