"""A journal page as data: what is written, and what reading gives back."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

FORMAT = 1


@dataclass(frozen=True)
class Block:
    """One piece of a page, in plain text. The kinds are set out in docs/journal.md."""

    kind: str
    title: str = ""
    text: str = ""


@dataclass(frozen=True)
class FrontMatter:
    story: str
    session: int
    game: str
    character: str
    date: date
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    path: Path
    front: FrontMatter | None
    """None for a plain note."""
    blocks: tuple[Block, ...]
