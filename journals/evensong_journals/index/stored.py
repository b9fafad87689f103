"""The forms in which the index keeps things."""

import marshal
import os
import zlib
from collections.abc import Iterable

from evensong_journals.pages.page import Block
from evensong_journals.store.survey import Stamp

VERSION = 6
"""An index of any other version is thrown away. Raise it when the tables or the reading change."""

AMISS = "coalesce(problem, copy_of, warning) is not null"
"""The files to tell the player of. One with only a warning is still read."""


def packed(blocks: Iterable[Block]) -> str:
    """A page holds no control characters, so two of them can part its pieces."""
    return "\x1e".join([f"{block.kind}\x1f{block.title}\x1f{block.text}" for block in blocks])


def unpacked(text: str) -> list[Block]:
    pieces = (block.split("\x1f") for block in text.split("\x1e") if block)
    return [Block(kind, title, text) for kind, title, text in pieces]


def name_key(name: str) -> bytes:
    """A file's name need not be valid text."""
    return os.fsencode(name)


def stamp_key(stamp: Stamp) -> str:
    return str(stamp)


def survey_key(stamps: dict[str, Stamp]) -> bytes:
    """One value that changes when any file does."""
    whole = marshal.dumps(stamps, 2)
    return b"%x %x" % (zlib.crc32(whole), zlib.adler32(whole))
