"""Finding the pages that hold every term of a query, and the scenes in them that match."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from sqlite3 import Connection
from typing import NamedTuple

from evensong_journals.index.folding import WORD_CHARACTER, signs_in
from evensong_journals.index.listing import NEWEST_FIRST, Filters
from evensong_journals.index.query import Query, any_of
from evensong_journals.index.scenes import Hit, Lens, Wanted, hits_in
from evensong_journals.index.stored import SCENE_BITS

_MOST_SIGNS = 10
_MOST_RANKED = 2000
"""A word in more scenes than this is ranked in those that were indexed last."""

FILES_WITH = f"select rowid >> {SCENE_BITS} from words where words match ?"


class Scope(NamedTuple):
    """All that narrows a search, other than the words that it looks for."""

    db: Connection
    where: str
    values: Sequence[str]
    query: Query
    mine: bool

    @classmethod
    def of(cls, db: Connection, query: Query, filters: Filters, mine: bool) -> "Scope":
        tags = filters.tags + query.tags
        where, values = filters._replace(tags=tags, not_tags=query.not_tags).sql()
        if excluded := filters.excluded:
            db.create_function("excluded", 1, lambda name: excluded(os.fsdecode(name)))
            where += " and not excluded(name)"
        if query.not_terms:  # A story loses the scene, and a plain note is left out whole.
            where += f" and id not in ({FILES_WITH})"
            where += f" and (story is not null or id not in ({FILES_WITH}))"
            values += [f"names: {any_of(query.not_terms)}", any_of(query.not_terms)]
        return cls(db, where, values, query, mine)

    def expression(self, phrases: str, columns: str = "") -> str:
        columns = "own" if self.mine else columns
        wanted = f"({{{columns}}}: ({phrases}))" if columns else f"({phrases})"
        return f"{wanted} NOT {any_of(self.query.not_terms)}" if self.query.not_terms else wanted

    def scenes(self, expression: str, more: str = "") -> Iterator[tuple[int, ...]]:
        """The row of each scene that matches, the last to be indexed first."""
        return self.db.execute(
            f"select words.rowid{more} from words cross join files"
            f" on id = words.rowid >> {SCENE_BITS}"
            f" where words match ? and {self.where} order by words.rowid desc",
            [expression, *self.values],
        )

    def files(self, condition: str = "1", *values: str) -> Iterator[int]:
        """Newest first."""
        sql = f"select id from files where {condition} and {self.where} order by {NEWEST_FIRST}"
        return (id for (id,) in self.db.execute(f"{sql}, name", [*values, *self.values]))

    def lens(self, wanted: Sequence[Wanted]) -> Lens:
        return Lens(wanted, [re.compile(term.pattern) for term in self.query.not_terms], self.mine)


def search(
    db: Connection, query: Query, filters: Filters, mine: bool, limit: int
) -> list[list[Hit]]:
    """The matching scenes of each of the best pages, the best first. A limit of -1 is none.

    A page matches even if no one scene has every term, and then gives the scene that has most.
    """
    scope = Scope.of(db, query, filters, mine)
    if query.terms:
        lens = scope.lens([Wanted(re.compile(term.pattern)) for term in query.terms])
        files = _best_first(scope, limit)
    elif query.tags or query.not_tags:
        tags = "|".join(map(re.escape, query.tags)) or "(?!)"
        lens = scope.lens([Wanted(re.compile(f"#(?:{tags})(?!{WORD_CHARACTER}|[-_])"))])
        files = scope.files()
    elif query.signs:
        lens = Lens([Wanted(re.compile(re.escape(query.signs)))], mine=mine, folding=False)
        signs = signs_in(query.signs)[:_MOST_SIGNS]
        holding = "exists (select 1 from texts where file = id and instr(names || blocks, ?))"
        files = scope.files("instr(signs, ?) and " * len(signs) + holding, *signs, query.signs)
    else:
        return []
    pages = (_matching(hits_in(db, file, lens)) for file in files)
    found = (hits for hits in pages if hits and (hits[0].held or not query.signs))
    best = list(islice(found, None if limit < 0 else limit))
    if query.terms:
        return sorted(best, key=lambda hits: rank(hits[0]), reverse=True)
    return [[hit._replace(held=1, own=False, score=0) for hit in hits] for hits in best]


def rank(hit: Hit) -> tuple[int, bool, bool, float]:
    return hit.held, not hit.slight, hit.own, hit.score


def _matching(hits: Sequence[Hit]) -> list[Hit]:
    """A sheet repeats what its story says, so it is a hit only where no scene is."""
    ranked = sorted(hits, key=rank, reverse=True)
    return [hit for hit in ranked if hit.complete and not hit.slight] or ranked[:1]


def _best_first(scope: Scope, limit: int) -> Iterator[int]:
    """Files with a scene that has every term in the player's words, in anyone's, and the rest."""
    phrases = [term.phrase for term in scope.query.terms]
    together = dict.fromkeys(
        scope.expression(" ".join(phrases), each) for each in ("own names", "")
    )
    tiers: list[Iterable[int]] = [_ranked(scope, each, limit) for each in together]
    seen = set()
    for file in chain(*tiers, _spread(scope, phrases)):
        if file not in seen:
            seen.add(file)
            yield file


def _ranked(scope: Scope, expression: str, limit: int) -> Iterator[int]:
    best: dict[int, float] = {}
    for count, (row, score) in enumerate(scope.scenes(expression, ", bm25(words, 3, 1, 3)")):
        if count >= _MOST_RANKED and 0 <= limit < len(best):
            break
        best[row >> SCENE_BITS] = min(score, best.get(row >> SCENE_BITS, 0))
    yield from sorted(best, key=best.__getitem__)


def _spread(scope: Scope, phrases: Sequence[str]) -> Iterator[int]:
    if len(phrases) > 1:
        each = " and ".join([f"id in ({FILES_WITH})"] * len(phrases))
        yield from scope.files(each, *map(scope.expression, phrases))
