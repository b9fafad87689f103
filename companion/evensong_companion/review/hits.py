"""A search, from the words that were typed to its hits, worded."""

import os
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from evensong_companion.review.journal import Bookmark, Journal
from evensong_companion.review.listings import rows_wanted
from evensong_journals.index.folding import fold
from evensong_journals.index.listing import Filters
from evensong_journals.index.query import Query, parse
from evensong_journals.index.scenes import Hit, Source
from evensong_journals.index.searching import rank, search
from evensong_journals.pages.dates import in_words
from evensong_journals.text import printable
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

USUAL_HITS = 20
FEW = 5
"""With fewer exact hits than this, near ones are added."""
USUAL_NEAR = 8


class Search(NamedTuple):
    typed: Sequence[str]
    """Ways to read the query. The first that finds anything is taken."""
    filters: Filters
    mine: bool = False
    limit: int | None = None
    near: bool | None = None
    """None for when there are few exact hits."""


def pages_found(journal: Journal, asked: Search) -> list[list[Hit]]:
    """For a program: the hits of each page. Near ones come last, and only if they are asked for."""
    count = rows_wanted(asked.limit, USUAL_HITS)
    exact, near = _find(journal, asked._replace(near=bool(asked.near)), count)
    pages = {hits[0].source: hits for hits in exact}
    for hit in near:
        if _place(hit) not in map(_place, hits := pages.setdefault(hit.source, [])):
            hits.append(hit)
    return list(pages.values())[: None if count < 0 else count]


def show_hits(journal: Journal, asked: Search) -> int:
    """How many there were."""
    lines = hit_lines(journal, asked)
    journal.present(lines, lines)
    return sum(line.id == "review.hit" for line in lines)


def hit_lines(journal: Journal, asked: Search) -> list[Line]:
    """For a person: scenes, numbered so that they can be opened."""
    book, count = journal.book, rows_wanted(asked.limit, USUAL_HITS)
    pages, near = _find(journal, asked, count + (count > 0))
    every = sorted((hit for hits in pages for hit in hits), key=rank, reverse=True)
    exact = [hit for hit in every if hit.complete]
    # A page whose words are in different scenes is only near, but is never left out.
    near = near[: USUAL_NEAR if asked.limit is None else None]
    near += [hit for hit in every if not hit.complete and hit.source not in _sources(near)]
    shown = [*exact, *near][: None if count < 0 else count]
    if not shown:
        return [book.line("review.search.none")]
    parts = _by_story(shown[: len(exact)]), _by_story(shown[len(exact) :])
    journal.numbered = [
        Bookmark(journal.folder / hit.source.name, hit.position) for part in parts for hit in part
    ]
    lines = list(_worded(book, parts[0], 1))
    if parts[1]:
        lines += [_saying_so(book, parts[1], bool(exact)), *_worded(book, parts[1], len(exact) + 1)]
    if len(exact) > len(shown) and asked.limit is None:
        lines.append(book.line("review.search.more", "notice", count=count))
    return lines


def page_label(book: Book, source: Source) -> str:
    if not source.story:
        folder = os.fsencode(source.name).decode(errors="replace").rpartition("/")[0]
        key = "review.search.note_in" if folder else "review.search.note"
        return book.say(key, title=source.title, folder=printable(folder))
    date = in_words(source.date or "", book.say)
    return book.say("review.search.page", character=source.title, session=source.session, date=date)


def _find(journal: Journal, asked: Search, count: int) -> tuple[list[list[Hit]], list[Hit]]:
    """The pages that match, and the other scenes that come near."""
    queries = list(dict.fromkeys(map(parse, asked.typed)))
    filters = asked.filters._replace(excluded=journal.excluded)

    def exactly(db: Connection) -> tuple[Query, list[list[Hit]]]:
        for query in queries:
            if pages := search(db, query, filters, asked.mine, count):
                break
        return query, pages

    def both(db: Connection) -> tuple[list[list[Hit]], list[Hit]]:
        query, pages = exactly(db)
        exact = {_place(hit) for hits in pages for hit in hits if hit.complete}
        few = len(exact) < FEW and not 0 < count <= len(exact)
        if not query.terms or not (few if asked.near is None else asked.near):
            return pages, []
        from evensong_journals.index.near import near

        others = [hit for hit in near(db, query, filters, asked.mine) if _place(hit) not in exact]
        # Beside an exact hit, half of the words are not enough, and nor is a sheet.
        worthy = (hit for hit in others if 2 * hit.held > len(hit.lens.wanted) or not exact)
        return pages, [hit for hit in worthy if not (hit.slight and (exact or hit != others[0]))]

    return journal.consult(both)


def _place(hit: Hit) -> tuple[str, int, str]:
    return hit.source.name, hit.scene, hit.heading


def _sources(hits: Sequence[Hit]) -> list[Source]:
    return [hit.source for hit in hits]


def _by_story(hits: Sequence[Hit]) -> list[Hit]:
    """The story with the best hit is first."""
    stories: dict[str, list[Hit]] = {}
    for hit in hits:
        stories.setdefault(hit.source.story or hit.source.name, []).append(hit)
    return [hit for story in stories.values() for hit in story]


def _worded(book: Book, hits: Sequence[Hit], first: int) -> Iterator[Line]:
    """A hit under another from the same page gives only its scene."""
    last = None
    for number, hit in enumerate(hits, first):
        label, source = page_label(book, hit.source), hit.source
        if hit.heading:
            label = book.say("review.search.at", page=label, heading=hit.heading)
        label, last = hit.heading if source == last and hit.heading else label, source
        facts = {"story": source.story, "session": source.session, "scene": hit.scene or None}
        yield Line("review.hit", f"{number}. {label}", "heading", facts=facts)
        text, marked = hit.snippet()
        if hit.unseen:
            text = f"{text} {book.say('review.search.unseen')}".strip()
        if text:
            yield Line("review.snippet", text, marked=marked)


def _saying_so(book: Book, near: Sequence[Hit], after_exact: bool) -> Line:
    """It names the words that were taken for the player's, since a listener sees no marks."""
    taken = (
        text[start:end].lower()
        for hit in near[:3]
        for text, marked in [hit.snippet()]
        for start, end in marked
        if any(each.likeness.get(fold(text[start:end]), 0) > 0.4 for each in hit.lens.wanted)
    )
    words = book.listed([f"“{word}”" for word in dict.fromkeys(taken)][:3])
    key = "review.search.near_too" if after_exact else "review.search.only_near"
    said = [book.say(key), book.say("review.search.taken", words=words) if words else ""]
    return Line(key, " ".join(said).strip(), "notice")
