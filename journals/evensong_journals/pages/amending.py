"""Adding to an old page: a note in the margin, or a tag. Every other line stays as it is."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals.pages.front_matter import find_properties
from evensong_journals.pages.page import Block
from evensong_journals.pages.writer import quoted, render_block
from evensong_journals.store import LARGEST_FILE, decode, read_bytes, replacing

_TAGS_ENTRY = r"""(?mi)^([ \t]*)["']?tags["']?[ \t]*:.*\n(?:\n*+\1[- \t\]].*\n)*"""


def add_margin_note(path: Path, text: str, today: date) -> None:
    note = render_block(Block("margin", today.isoformat(), text))
    _amend(path, lambda page: page + "\n" * (not page.endswith("\n")) + note)


def change_tags(path: Path, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
    def retagged(page: str) -> str:
        properties = find_properties(page)
        kept = {tag.casefold(): tag for tag in properties.tags}
        for tag in add:
            kept.setdefault(tag.casefold(), tag)
        for tag in remove:
            kept.pop(tag.casefold(), None)
        entry = f"tags: [{', '.join(map(quoted, kept.values()))}]\n"
        source = page[properties.start : properties.end]
        source, found = re.subn(_TAGS_ENTRY, lambda old: old[1] + entry, source)
        return page[: properties.start] + source + entry * (not found) + page[properties.end :]

    _amend(path, retagged)


def _amend(path: Path, change: Callable[[str], str]) -> None:
    """The page keeps its kind of line end, and is saved as UTF-8."""
    before = read_bytes(path)
    after = change(decode(before, path)).encode()
    if b"\r\n" in before or b"\r\0\n" in before:
        after = after.replace(b"\n", b"\r\n")
    if len(after) > LARGEST_FILE:
        raise Refusal("review.tending.page_full", path=path, limit=LARGEST_FILE >> 20)
    with replacing(path) as file:
        file.write(after)
        if read_bytes(path) != before:
            raise Refusal("review.tending.changed", path=path)
