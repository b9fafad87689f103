"""The forms in which the index keeps things."""

import marshal
import os
import re
import zlib
from collections.abc import Iterable

from evensong_journals.pages.page import Block
from evensong_journals.store.survey import Stamp

VERSION = 7
"""An index of any other version is thrown away. Raise it when the tables or the reading change."""

AMISS = "coalesce(problem, copy_of, warning) is not null"
"""The files to tell the player of. One with only a warning is still read."""

SCENE_BITS = 10
"""A row of `words` is a scene, under its file's id and so many bits. Any past that share a row."""

# A page holds no control characters, so these can part its pieces.
NEXT_SCENE, NEXT_BLOCK, NEXT_FIELD = "\x1d", "\x1e", "\x1f"


def packed(blocks: Iterable[Block]) -> str:
    """Each block's kind, its title and text as they look, and its Markdown if that holds more."""
    parts = []
    for block in blocks:
        seen, source = (block.looks, block.source) if block.looks else (block, "")
        source = source and re.sub(r"\[![\w-]+\]", "", source)  # A callout's kind is no word.
        parts += [
            NEXT_SCENE if block.kind in ("part", "scene") else NEXT_BLOCK,
            NEXT_FIELD.join((block.kind, seen.title, seen.text, source)),
        ]
    return "".join(parts[1:])


def unpacked(text: str) -> list[Block]:
    blocks = text.replace(NEXT_SCENE, NEXT_BLOCK).split(NEXT_BLOCK)
    fields = (block.split(NEXT_FIELD) for block in blocks if block)
    return [Block(kind, title, text, source) for kind, title, text, source in fields]


def name_key(name: str) -> bytes:
    """A file's name need not be valid text."""
    return os.fsencode(name)


def stamp_key(stamp: Stamp) -> str:
    return str(stamp)


def survey_key(stamps: dict[str, Stamp]) -> bytes:
    """One value that changes when any file does."""
    whole = marshal.dumps(stamps, 2)
    return b"%x %x" % (zlib.crc32(whole), zlib.adler32(whole))
