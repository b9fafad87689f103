"""A few lines of a passage, around what was looked for."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeAlias

from evensong_journals.index.folding import fold, origins

_BEFORE, _SNIPPET = 60, 180

Span: TypeAlias = tuple[int, int]


def matches(text: str, patterns: Sequence[re.Pattern[str]], folding: bool = True) -> list[Span]:
    """Where the patterns are in a text, in order and not overlapping."""
    folded = fold(text) if folding else text
    spans = sorted(found.span() for pattern in patterns for found in pattern.finditer(folded))
    if spans and folding and not re.fullmatch("[\0-\x7f’“”]*", text):
        origin = [*origins(text), len(text)]
        # A span runs up to the next character that counts, so that it keeps its last accent.
        spans = [(origin[a], origin[bisect_right(origin, origin[b - 1])]) for a, b in spans]
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def snippet(text: str, spans: Sequence[Span]) -> tuple[str, tuple[Span, ...]]:
    """It is cut where it shows the most different matches, and gives their new places."""

    def shown_from(at: int) -> int:
        end = spans[at][0] + _SNIPPET - _BEFORE
        return len({text[a:b].lower() for a, b in spans[at : at + 10] if b <= end})

    first, last = spans[max(range(len(spans[:50])), key=shown_from)] if spans else (0, 0)
    start = max(min(first - _BEFORE, len(text) - _SNIPPET), 0)
    end = min(max(start + _SNIPPET, last), start + 4 * _SNIPPET, len(text))
    if start:
        start = text.find(" ", start - 1, first) + 1 or start
    if end < len(text) and (space := text.rfind(" ", last, end + 1)) > 0:
        end = space
    opening, closing = "…" * (start > 0), "…" * (end < len(text))
    shift = len(opening) - start
    marked = tuple((a + shift, min(b, end) + shift) for a, b in spans if start <= a < end)
    return opening + text[start:end] + closing, marked
