"""A whole story as one file, made from its pages so that the player's corrections are in it.

To add a format, write a module here with `render(manuscript, say) -> str`, and give it a row below.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from evensong_journals.export.manuscript import Say, gather
from evensong_journals.pages.page import Page


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    """How its files' names end. A new file is given the first."""


FORMATS = {
    "md": Format("markdown", (".md", ".markdown")),
    "html": Format("book", (".html", ".htm")),
    "lonelog": Format("lonelog", (".lonelog.md", ".lonelog")),
}


def export(pages: Sequence[Page], to: str, say: Say) -> str:
    """The pages of one story, in the order played, in one of the FORMATS."""
    module = import_module(f"{__name__}.{FORMATS[to].module}")
    text: str = module.render(gather(pages), say)
    return text
