"""The lines of a save file. The format is set out in docs/architecture.md."""

import json
import re
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Literal
from zlib import crc32

from evensong_engine.steps import Facts

FORMAT = 1

_SEAL = re.compile(rb', "crc": "([0-9a-f]{8})"\}\Z')
_SEAL_LENGTH = len(b', "crc": "01234567"}')


@dataclass(frozen=True)
class Header:
    story: str
    game: str
    started: str
    options: Facts
    packs: Facts = field(default_factory=dict)
    """What the player's packs added to this game, so that the story outlives them."""


@dataclass(frozen=True)
class Turn:
    """One thing that the player did, with all that was said in reply. It is what /undo takes."""

    kind: Literal["start", "answer", "aside", "reframe", "dropped", "lost"]
    character: str = ""
    answers: list[Facts] = field(default_factory=list)
    lines: list[Facts] = field(default_factory=list)
    deals: list[Facts] = field(default_factory=list)
    checkpoint: Facts | None = None
    """The state as a scene opened during this turn. Its lines begin at `opens`."""
    opens: int = 0
    replaced: Facts | None = None
    """The deal that a reframing took the place of."""


@dataclass(frozen=True)
class Sitting:
    """One session, and how its page stands. It runs from turn `first` to the next sitting's."""

    session: int
    began: str
    """The local date and time."""
    first: int
    opening: list[Facts] = field(default_factory=list)
    closing: list[Facts] = field(default_factory=list)
    file: str = ""
    whole: bool = False
    """The page held everything when the session closed."""
    hash: str = ""
    """Of the page as it was then."""
    reached: int = 0
    """The page was given every turn before this one. After a crash it may have had more."""
    theirs: Facts | None = None
    """Once the player edits the page: the `size` and `hash` of their text, and its `turns`."""


@dataclass(frozen=True)
class Summary:
    character: str = ""
    begun: bool = False
    finished: bool = False


def plain(record: Header | Turn | Sitting | Summary) -> dict[str, Any]:
    """A record's fields, less those at their defaults."""
    return {
        each.name: value
        for each in fields(record)
        if (value := getattr(record, each.name))
        != (each.default if each.default_factory is MISSING else each.default_factory())
    }


def sealed(record: Facts) -> bytes:
    """A line of JSON whose last key is a checksum of all that comes before it."""
    body = json.dumps(record, ensure_ascii=False).encode(errors="replace")[:-1]
    return b'%s, "crc": "%08x"}\n' % (body, crc32(body))


def unsealed(line: bytes) -> dict[str, Any] | None:
    """The record on a line, or None if the line is damaged."""
    line = line.rstrip()
    body = line[:-_SEAL_LENGTH]
    seal = _SEAL.match(line, len(body))
    if not seal or int(seal[1], 16) != crc32(body):
        return None
    try:
        record: dict[str, Any] = json.loads(body + b"}")
    except (ValueError, RecursionError):
        return None
    return record
