"""A lesson from this day in an earlier month or year."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals.store import names_in
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

_MOST_PAGES = 24
"""The main menu is waiting, so the index is never built for this, and few pages are opened."""


def recalled(home: Home, book: Book, today: date) -> list[Line]:
    for name in _likely_pages(home, today)[:_MOST_PAGES]:
        from evensong_companion.review.page_lines import as_it_looks
        from evensong_journals.pages.parser import read_page

        with suppress(Refusal):
            page = as_it_looks(read_page(home.journals / name))
            lessons = [each.text for each in page.blocks if each.kind == "lesson" and each.text]
            if (
                page.front
                and lessons
                and (then := page.front.date) < today
                and then.day == today.day
            ):
                months = 12 * (today.year - then.year) + today.month - then.month
                unit, count = ("months", months) if months % 12 else ("years", months // 12)
                who = page.front.character
                return [
                    book.line(f"review.this_day.{unit}", "story", count=count, character=who),
                    Line("review.lesson", lessons[months % len(lessons)], "player"),
                ]
    return []


def _likely_pages(home: Home, today: date) -> list[str]:
    """Whole years ago come first, and then the longest ago."""
    dated = dict(_named_for_the_day(home, today))
    if home.index.exists():
        from evensong_journals.index import listing, peek

        dated |= peek(home.index, lambda db: listing.pages_with_lessons(db, today.day))
    earlier = {name: day for name, day in dated.items() if day < today.isoformat()}
    month = f"{today.month:02}"
    return sorted(earlier, key=lambda name: (earlier[name][5:7] != month, earlier[name], len(name)))


def _named_for_the_day(home: Home, today: date) -> Iterator[tuple[str, str]]:
    ending = f"-{today.day:02}"
    for name in names_in(home.journals):
        if ending in name and (
            found := re.search(rf"\d{{4}}-\d\d{ending}(?=.*\.md(?:\.age)?$)", name)
        ):
            yield name, found[0]
