"""A journal page as data: what is written, and what reading gives back."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

FORMAT = 1
PAGE_NAME = r"\d{4}-\d\d-\d\d-"
"""How the name that Evensong gives a page begins."""


@dataclass(frozen=True)
class Block:
    """One piece of a page, in plain text. The kinds are set out in docs/journal.md."""

    kind: str
    title: str = ""
    text: str = ""
    source: str = field(default="", compare=False)
    """For a block of the kind "text", or with `looks`: the Markdown, as the person wrote it."""
    looks: "Block | None" = field(default=None, compare=False)
    """The same without comments and links' addresses, if it has any."""


class FrontMatter(NamedTuple):
    story: str
    session: int
    game: str
    character: str
    date: date
    tags: tuple[str, ...] = ()
    time: str = ""
    """When the session began, as HH:MM:SS. It puts the sessions of one day in order."""


class Member(NamedTuple):
    """One of a story's cast."""

    name: str
    kind: str = ""
    """Whether a person, place or thing, if the page says which."""


class Page(NamedTuple):
    path: Path
    front: FrontMatter | None
    """None for a plain note."""
    blocks: tuple[Block, ...]
    cast: tuple[Member, ...] = ()
