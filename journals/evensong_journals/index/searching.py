"""Finding the pages that best match a query, and the best place in each."""

import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from evensong_journals.index.folding import fold, origins, words
from evensong_journals.index.listing import NEWEST_FIRST, Filters
from evensong_journals.index.query import Query, Term
from evensong_journals.index.stored import unpacked
from evensong_journals.pages.facts import OWN_WORDS, with_scenes
from evensong_journals.pages.page import Block

_BEFORE, _SNIPPET = 60, 180
_WEIGHTS = "3, 1, 2"
"""The player's own words count for most, then names and tags, then the companion's."""

Span = tuple[int, int]


class Hit(NamedTuple):
    """A page that holds every term. A plain note has no story, session or game."""

    name: str
    story: str | None
    session: int | None
    game: str | None
    title: str
    """The character's name, or a plain note's."""
    date: str | None
    position: int
    """Which of the page's blocks matches best."""
    scene: int
    heading: str
    snippet: str
    marked: tuple[Span, ...]


def search(db: Connection, query: Query, filters: Filters, mine: bool, limit: int) -> list[Hit]:
    if not query.terms and not query.tags:
        return []
    where, values = filters._replace(tags=filters.tags + query.tags).sql()
    source, order = "files", f"{NEWEST_FIRST}, name"
    if query.terms:
        source, order = (
            "words cross join files on id = words.rowid",
            f"bm25(words, {_WEIGHTS}), {order}",
        )
        where, values = f"words match ? and {where}", [query.expression(mine), *values]
    best = f"select id from {source} where {where} order by {order} limit ?"
    terms = [
        *query.terms,
        *(Term(tuple(found), False) for found in map(words, query.tags) if found),
    ]
    patterns = [re.compile(term.pattern) for term in terms]
    hits = []
    for (id,) in db.execute(best, [*values, limit]).fetchall():
        name, story, session, game, title, date, text = db.execute(
            "select name, story, session, game, title, date, blocks"
            " from files join texts on file = id where id = ?",
            [id],
        ).fetchone()
        place = _best_place(unpacked(text), patterns, mine)
        hits.append(Hit(os.fsdecode(name), story, session, game, title, date, *place))
    return hits


def matches(text: str, patterns: Sequence[re.Pattern[str]]) -> list[Span]:
    """Where the terms are in a text, in order and not overlapping."""
    folded = fold(text)
    spans = sorted(found.span() for pattern in patterns for found in pattern.finditer(folded))
    if spans and not text.isascii():
        origin = [*origins(text), len(text)]
        # A span runs up to the next character that counts, so that it keeps its last accent.
        spans = [(origin[a], origin[bisect_right(origin, origin[b - 1])]) for a, b in spans]
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def _best_place(
    blocks: Sequence[Block], patterns: Sequence[re.Pattern[str]], mine: bool
) -> tuple[int, int, str, str, tuple[Span, ...]]:
    """The first text with the most terms, and the player's own rather than the companion's."""
    best, place = (-1, False), (0, 0, "", "")
    for position, (scene, heading, block) in enumerate(with_scenes(blocks)):
        for text, own in ((block.text, block.kind in OWN_WORDS), (block.title, False)):
            if text and (own or not mine):
                folded = fold(text)
                score = (len([each for each in patterns if each.search(folded)]), own)
                if score > best:
                    best, place = score, (position, scene, heading, text)
        if best == (len(patterns), True):
            break
    return (*place[:3], *_snippet(" ".join(place[3].split()), patterns))


def _snippet(text: str, patterns: Sequence[re.Pattern[str]]) -> tuple[str, tuple[Span, ...]]:
    spans = matches(text, patterns)
    first, last = spans[0] if spans else (0, 0)
    start = max(min(first - _BEFORE, len(text) - _SNIPPET), 0)
    end = min(max(start + _SNIPPET, last), start + 4 * _SNIPPET, len(text))
    if start:
        start = text.find(" ", start - 1, first) + 1 or start
    if end < len(text) and (space := text.rfind(" ", last, end + 1)) > 0:
        end = space
    opening, closing = "…" * (start > 0), "…" * (end < len(text))
    shift = len(opening) - start
    marked = tuple((a + shift, min(b, end) + shift) for a, b in spans if a < end)
    return opening + text[start:end] + closing, marked
