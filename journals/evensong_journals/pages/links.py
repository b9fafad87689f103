"""The properties that tie a page to the sessions on either side of it, and to its cast.

They change after the page is written, so they lie over it as its tags do. They end with a
checksum, in a YAML comment, which is how a change that a person makes to them is known for an edit.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from zlib import crc32

from evensong_journals.pages.page import Member
from evensong_journals.pages.wikilinks import link_to
from evensong_journals.pages.writer import quoted

CAST_KEYS = {"person": "people", "place": "places", "thing": "things"}
LINK_KEYS = ("previous", "next", *CAST_KEYS.values())

_LINKS = re.compile(rb"(---\n(?:\w+: .*\n){8})(((?:\w+: .*\n)*?\w+: .*) # ([0-9a-f]{8})\n)---\n")
_NO_BRACKETS = str.maketrans("[]", "()")


def render_links(previous: str, following: str, cast: Sequence[Member], in_vault: bool) -> bytes:
    """`previous` and `following` are pages' paths, or empty."""

    def named(name: str) -> str:
        name = name.translate(_NO_BRACKETS)  # Obsidian makes a link of any that looks like one.
        return quoted(link_to(name) if in_vault else name)

    pages = {"previous": previous, "next": following}
    lines = [
        f"{key}: {named(PurePosixPath(page).stem if in_vault else page)}"
        for key, page in pages.items()
        if page
    ]
    for kind, key in CAST_KEYS.items():
        if names := [named(each.name) for each in cast if each.kind == kind]:
            lines.append(f"{key}: [{', '.join(names)}]")
    text = "\n".join(lines).encode()
    return b"%s # %08x\n" % (text, crc32(text)) if lines else b""


def lift_links(page: bytes) -> tuple[bytes, bytes]:
    """The page less these properties, and the properties, if they are as we wrote them."""
    found = _LINKS.match(page)
    if not found or int(found[4], 16) != crc32(found[3]):
        return page, b""
    return found[1] + page[found.end(2) :], found[2]
