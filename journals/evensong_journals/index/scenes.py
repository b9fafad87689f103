"""How well each scene of a page answers a search."""

import os
import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import accumulate
from sqlite3 import Connection
from typing import NamedTuple

from evensong_journals.index.folding import fold
from evensong_journals.index.snippets import Span, matches, snippet
from evensong_journals.index.stored import NEXT_BLOCK, NEXT_FIELD, NEXT_SCENE, SCENE_BITS
from evensong_journals.pages.facts import OWN_WORDS

# What a word counts for, by where it is.
_OWN, _TOLD, _DICE, _ASIDE = 1.0, 0.8, 0.4, 0.3
_VOICES = {"mechanics": _DICE, "sheet": _ASIDE, "title": _ASIDE}
_TOGETHER = 0.7
"""What words count for again, for being in one passage."""
_SOURCE = 3
"""The field of a packed block that has its Markdown."""


class Source(NamedTuple):
    """A page, or a plain note, which has no story, session or game."""

    name: str
    story: str | None
    session: int | None
    game: str | None
    title: str
    """The character's name, or a plain note's."""
    date: str | None


class Wanted(NamedTuple):
    """One term of a query."""

    pattern: re.Pattern[str]
    weight: float = 1
    likeness: Mapping[str, float] = {}
    """For each word that the pattern finds which is only near the term, what it counts for."""


class Lens(NamedTuple):
    """All that decides whether a scene matches."""

    wanted: Sequence[Wanted]
    unwanted: Sequence[re.Pattern[str]] = ()
    mine: bool = False
    folding: bool = True


class Hit(NamedTuple):
    """A scene, by its best passage."""

    source: Source
    position: int
    """Of that passage, among the page's blocks. Properties come before the first."""
    scene: int
    heading: str
    text: str
    unseen: bool
    """The match is in a link's address or a comment."""
    lens: Lens
    held: int = 0
    """How many of the terms the scene has."""
    own: bool = False
    """All of those are in the player's own words."""
    score: float = 0
    slight: bool = False
    """They are only on a sheet, or in the page's name or tags."""
    near: bool = False

    @property
    def complete(self) -> bool:
        return self.held == len(self.lens.wanted)

    def snippet(self) -> tuple[str, tuple[Span, ...]]:
        text, patterns = " ".join(self.text.split()), [each.pattern for each in self.lens.wanted]
        return snippet(text, matches(text, patterns, self.lens.folding))


class _Passage(NamedTuple):
    position: int
    field: int
    voice: float
    worth: list[float]
    """What it holds of each term, from 0 to 1."""
    score: float


def read(db: Connection, file: int) -> tuple[Source, str, str]:
    """A file, its names and tags, and its packed blocks."""
    name, story, session, game, title, date, names, text = db.execute(
        "select name, story, session, game, title, date, names, blocks"
        " from files join texts on file = id where id = ?",
        [file],
    ).fetchone()
    return Source(os.fsdecode(name), story, session, game, title, date), names, text


def hits_in(db: Connection, file: int, lens: Lens, only: Container[int] | None = None) -> list[Hit]:
    """Each scene that holds any term, in order. If only the page's name does, it is the first.

    `only` has the numbers that some of its scenes have in the table of words.
    """
    source, names, text = read(db, file)
    # A note's name is the player's own, and says what all of it is about.
    voice = 0 if lens.mine else _ASIDE if source.story else _OWN
    named = _passage(fold(names) if lens.folding else names, 0, 0, voice, lens)
    hits, opening = [], None
    position, count = -text.count(f"{NEXT_BLOCK}property{NEXT_FIELD}"), 0
    position -= text.startswith(f"property{NEXT_FIELD}")
    for row, scene in enumerate(text.split(NEXT_SCENE)):
        count += scene.startswith("scene")
        as_folded = fold(scene) if lens.folding else scene
        is_read = only is None or min(row, (1 << SCENE_BITS) - 1) in only
        passages = list(_passages(as_folded, lens)) if is_read else []
        if (passages or not opening) and not _is_unwanted(as_folded, lens):
            hit = _hit(source, scene, position, count, passages, named, lens)
            opening = opening or hit
            hits += [hit] * bool(passages)
        position += scene.count(NEXT_BLOCK) + 1
    return hits or ([opening] if opening else [])


def _hit(
    source: Source,
    scene: str,
    position: int,
    count: int,
    passages: Sequence[_Passage],
    named: _Passage,
    lens: Lens,
) -> Hit:
    blocks = [block.split(NEXT_FIELD) for block in scene.split(NEXT_BLOCK) if block]
    kind, title, *_ = blocks[0] if blocks else ("", "")
    number, heading = count * (kind == "scene"), title if kind in ("part", "scene") else ""
    best = max(passages, key=lambda each: each.score, default=named)
    everywhere = [*passages, named]
    worth = [
        max(each.worth[term] * each.voice for each in everywhere)
        for term in range(len(lens.wanted))
    ]
    own = [each for each in everywhere if each.voice == _OWN]
    return Hit(
        source,
        position + best.position,
        number,
        heading,
        _shown(blocks, best) if blocks else "",
        best.field == _SOURCE,
        lens,
        held=sum(map(bool, worth)),
        own=all(any(p.worth[term] for p in own) for term, has in enumerate(worth) if has > _ASIDE)
        and max(worth, default=0) > _ASIDE,
        score=sum(each.weight * has for each, has in zip(lens.wanted, worth, strict=True))
        + _TOGETHER * best.score
        + named.score * (named.voice == _OWN),
        slight=best.voice <= _ASIDE and best.field != _SOURCE,
    )


def _shown(blocks: Sequence[list[str]], best: _Passage) -> str:
    """What a reader sees of the passage, or failing that the first thing in its scene."""
    kind, title, text, _ = blocks[best.position]
    if kind == "property" and text:
        return f"{title}: {text}"
    texts = (each for block in blocks for each in (block[2], block[1]))
    return title if best.field == 1 else text or title or next(filter(None, texts), "")


def _passages(scene: str, lens: Lens) -> Iterator[_Passage]:
    blocks = scene.split(NEXT_BLOCK)
    spans = (found.span() for each in lens.wanted for found in each.pattern.finditer(scene))
    ends = list(accumulate(len(block) + 1 for block in blocks))
    for position in sorted({bisect_right(ends, at) for span in spans for at in span}):
        for field, text, voice in _voices(blocks[position], lens.mine):
            if (passage := _passage(text, position, field, voice, lens)).score:
                yield passage


def _voices(block: str, mine: bool) -> Iterator[tuple[int, str, float]]:
    kind, title, text, source = block.split(NEXT_FIELD)
    own = kind in OWN_WORDS
    if text and (own or not mine):
        yield 2, text, _OWN if own else _VOICES.get(kind, _TOLD)
    if title and not mine and kind != "property":
        yield 1, title, _VOICES.get(kind, _TOLD)
    if source and (own or not mine):
        yield _SOURCE, source, _ASIDE


def _passage(text: str, position: int, field: int, voice: float, lens: Lens) -> _Passage:
    worth, score = [], 0.0
    for pattern, weight, likeness in lens.wanted:
        found = pattern.findall(text)
        worth.append(max((likeness.get(word, 1) for word in found), default=0))
        # Of two passages, the one that dwells on a word is a little the better.
        score += weight * worth[-1] * (1 + min(len(found), 5) / 100)
    return _Passage(position, field, voice, worth, score * voice)


def _is_unwanted(scene: str, lens: Lens) -> bool:
    blocks = filter(None, scene.split(NEXT_BLOCK)) if lens.unwanted else ()
    texts = (text for block in blocks for _, text, _ in _voices(block, False))
    return any(pattern.search(text) for text in texts for pattern in lens.unwanted)
