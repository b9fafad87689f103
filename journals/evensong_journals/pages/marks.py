"""Margin notes, tags and links lie over a page. They are not edits, and outlast an undo."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from evensong_engine.refusal import Refusal
from evensong_journals.pages.links import lift_links
from evensong_journals.pages.page import Page
from evensong_journals.saves.margins import Mark
from evensong_journals.text import letters

_NOTE = re.compile(rb"\n> \[!margin\] \d{4}-\d\d-\d\d\n(?:>.*\n)*")
_TAGS = re.compile(rb'(---\n(?:\w+: .*\n){7})(tags: \[(?:"[^"\n]*"(?:, )?)*\]\n)---\n')


class Overlay(NamedTuple):
    """What `note` and `tag` have put on a page, and its links, byte for byte."""

    tags: bytes = b""
    notes: tuple[tuple[int, bytes], ...] = ()
    """Each with its place in the bare page."""
    links: bytes = b""

    def over(self, bare: bytes) -> bytes:
        end = len(bare)
        for place, note in reversed(self.notes):
            bare = bare[: min(place, end)] + note + bare[min(place, end) :]
        if (self.tags or self.links) and (found := _TAGS.match(bare)):
            return found[1] + (self.tags or found[2]) + self.links + bare[found.end(2) :]
        return bare


def lifted(page: bytes, game: str) -> tuple[bytes, Overlay]:
    """The bare page, as play wrote it if no one has edited it, and what lay over it."""
    page, links = lift_links(page)
    tags, usual = b"", f'tags: ["evensong", "{game}"]\n'.encode()
    if (found := _TAGS.match(page)) and found[2] != usual:
        tags, page = found[2], found[1] + usual + page[found.end(2) :]
    notes, taken = [], 0
    for note in _NOTE.finditer(page):
        notes.append((note.start() - taken, note[0]))
        taken += len(note[0])
    return _NOTE.sub(b"", page) if notes else page, Overlay(tags, tuple(notes), links)


def marks_on(page: Page, now: str) -> Iterator[Mark]:
    if front := page.front:
        for tag in front.tags:
            if tag not in ("evensong", front.game):
                yield Mark(now, front.session, front.time, "tag", tag)
        for block in page.blocks:
            if block.kind == "margin" and re.fullmatch(r"\d{4}-\d\d-\d\d", block.title):
                yield Mark(block.title, front.session, front.time, "note", block.text)


def put_back(marks: Sequence[Mark], paths: Sequence[Path], keep_beside: Path) -> list[Path]:
    """Add those that these pages of a story lack, and return the pages that were added to.

    A mark whose page is no more goes on the last one. The caller holds the lock on the pages.
    """
    from evensong_journals.pages.amending import add_margin_note, change_tags
    from evensong_journals.pages.parser import read_page

    pages = []
    for path in paths:
        with suppress(Refusal):
            pages += [page] if (page := read_page(path)).front else []
    changed = []
    for mark in _lacking(marks, pages) if pages else ():
        path = _page_for(mark, pages).path
        if mark.kind == "tag":
            change_tags(path, keep_beside, add=[mark.text])
        else:
            add_margin_note(path, keep_beside, mark.text, date.fromisoformat(mark.at[:10]))
        changed.append(path)
    return list(dict.fromkeys(changed))


def _page_for(mark: Mark, pages: Sequence[Page]) -> Page:
    def fit(page: Page) -> tuple[bool, bool, int]:
        assert page.front
        return page.front.session == mark.session, page.front.time == mark.time, page.front.session

    return max(pages, key=fit)


def _lacking(marks: Sequence[Mark], pages: Sequence[Page]) -> Iterator[Mark]:
    """A note that a formatter has reflowed is still there. One that was reworded is not."""
    there = Counter(
        (block.title, letters(block.text))
        for page in pages
        for block in page.blocks
        if block.kind == "margin"
    )
    for mark in marks:
        if mark.kind == "tag":
            front = _page_for(mark, pages).front
            if front and mark.text.casefold() not in map(str.casefold, front.tags):
                yield mark
        elif there[same := (mark.at[:10], letters(mark.text))]:
            there[same] -= 1
        else:
            yield mark
