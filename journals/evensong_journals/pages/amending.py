"""Adding to an old page: a note in the margin, a tag, or the properties that it has lost.

Every other line stays as it is. The caller holds the lock on the pages. A page that was not UTF-8
becomes so, and each function returns where its original is then kept: beside `keep_beside`.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.pages.front_matter import find_properties, front_of, with_properties
from evensong_journals.pages.page import Block, FrontMatter
from evensong_journals.pages.writer import quoted, render_block

_TAGS_ENTRY = r"""(?mi)^([ \t]*)["']?tags["']?[ \t]*:.*\n(?:\n*+\1[- \t\]].*\n)*"""


def add_margin_note(path: Path, keep_beside: Path, text: str, today: date) -> Path | None:
    note = render_block(Block("margin", today.isoformat(), text))
    return _amend(path, keep_beside, lambda page: page + "\n" * (not page.endswith("\n")) + note)


def change_tags(
    path: Path, keep_beside: Path, add: Sequence[str] = (), remove: Sequence[str] = ()
) -> Path | None:
    def retagged(page: str) -> str:
        properties = find_properties(page)
        if properties.flattened and (front := front_of(properties, path)):
            properties = find_properties(page := with_properties(page, front))
        kept = {tag.casefold(): tag for tag in properties.tags}
        for tag in add:
            kept.setdefault(tag.casefold(), tag)
        for tag in remove:
            kept.pop(tag.casefold(), None)
        entry = f"tags: [{', '.join(map(quoted, kept.values()))}]\n"
        source = page[properties.start : properties.end]
        source, found = re.subn(_TAGS_ENTRY, lambda old: old[1] + entry, source)
        return page[: properties.start] + source + entry * (not found) + page[properties.end :]

    return _amend(path, keep_beside, retagged)


def put_back_properties(path: Path, keep_beside: Path, front: FrontMatter) -> Path | None:
    return _amend(path, keep_beside, lambda page: with_properties(page, front))


def _amend(path: Path, keep_beside: Path, change: Callable[[str], str]) -> Path | None:
    """The page keeps its kind of line end."""
    before = store.read_bytes(path)
    after = change(store.decode(before, path)).encode()
    if b"\r\n" in before or b"\r\0\n" in before:
        after = after.replace(b"\n", b"\r\n")
    if len(after) > store.LARGEST_FILE:
        raise Refusal("review.tending.page_full", path=path, limit=store.LARGEST_FILE >> 20)
    original = store.keep_original(before, keep_beside)
    store.sweep(path)
    store.exchange(path, before, after)
    return original
