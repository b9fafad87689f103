"""Looking back by the cast: who is in the journal, and every passage about one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from evensong_companion.review.hits import page_label
from evensong_companion.review.journal import Bookmark, Journal
from evensong_companion.review.listings import rows_wanted
from evensong_companion.review.page_lines import block_lines
from evensong_companion.text import cleaned, folded, shortened
from evensong_journals.index.listing import Filters
from evensong_journals.index.passages import CastMember, Passage, members, passages
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

USUAL_PASSAGES = 200


def everyone(journal: Journal, filters: Filters) -> list[CastMember]:
    return journal.consult(lambda db: members(db, filters))


def about(journal: Journal, name: str, filters: Filters) -> list[Passage]:
    filters = filters._replace(excluded=journal.excluded)
    return journal.consult(lambda db: passages(db, name, filters))


def show_cast(journal: Journal, filters: Filters) -> bool:
    """Whether there is anyone."""
    book, cast = journal.book, everyone(journal, filters)
    lines = [] if cast else [book.line("review.cast.none")]
    for kind in ("person", "place", "thing", ""):
        named: dict[str, list[CastMember]] = {}
        for each in (each for each in cast if each.kind == kind):
            named.setdefault(folded(each.name), []).append(each)
        rows = [
            book.say("review.cast.row", member=same[0].name, characters=_characters(book, same))
            for same in named.values()
        ]
        if rows:
            lines.append(book.line(f"review.cast.kind.{kind or 'other'}", "heading"))
            lines.append(Line("review.cast", "\n".join(rows)))
    journal.present(lines, lines)
    return bool(cast)


def show_passages(journal: Journal, name: str, filters: Filters, limit: int | None) -> bool:
    """Whether there were any. Their scenes are numbered, so that they can be opened."""
    book, found = journal.book, about(journal, name, filters)
    if not found:
        journal.present([_unknown(journal, name)])
        return False
    count = rows_wanted(limit, USUAL_PASSAGES)
    shown = found[-count:] if count > 0 else found
    scenes = [list(each) for _, each in groupby(shown, lambda p: (p.source, p.scene, p.heading))]
    journal.numbered = [
        Bookmark(journal.folder / scene[0].source.name, scene[0].position) for scene in scenes
    ]
    lines = list(_worded(book, scenes))
    if len(found) > len(shown) and limit is None:
        lines.append(book.line("review.more", "notice", count=count))
    journal.present(lines, lines)
    return True


def _worded(book: Book, scenes: Sequence[Sequence[Passage]]) -> Iterator[Line]:
    last = None
    for number, scene in enumerate(scenes, 1):
        label = page_label(book, source := scene[0].source)
        if heading := scene[0].heading:
            at = book.say("review.search.at", page=label, heading=heading)
            label = heading if source == last else at
        last = source
        yield Line("review.cast.scene", f"{number}. {label}", "heading")
        for passage in scene:
            for line in block_lines([passage.block], book, mechanics=False):
                whole = line.text == passage.block.text
                yield replace(line, marked=passage.marked) if whole else line


def _unknown(journal: Journal, name: str) -> Line:
    from difflib import get_close_matches

    names = {folded(each.name): each.name for each in everyone(journal, Filters())}
    typed = shortened(cleaned(name))
    for near in get_close_matches(folded(typed), names.keys() - {folded(typed)}, 1):
        return journal.book.line("review.cast.unknown_near", typed=typed, near=names[near])
    return journal.book.line("review.cast.unknown", typed=typed)


def _characters(book: Book, same: Sequence[CastMember]) -> str:
    return book.listed(dict.fromkeys(each.character for each in same))
