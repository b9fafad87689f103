"""Reading a page, with whatever a person has done to it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals import markdown
from evensong_journals.decoding import read_text
from evensong_journals.dialect import DEEPEST
from evensong_journals.front_matter import Properties, find_properties, front_of
from evensong_journals.page import Block, Page
from evensong_journals.writing import printable

# A line that can only be a paragraph's: it starts no list, heading, quote, fence or rule.
_LINE = r"(?:[^-\s#>+*_=0-9`~]|[-+*_][^-\s*_]|[0-9]++(?![.)](?:\s|$))|#[^\s#]).*+(?<!\s)"
_PARAGRAPH = re.compile(rf"{_LINE}(?:\n{_LINE})*+")
_QUOTE = re.compile(rf"> {_LINE}(?:(?:\n>)?\n> {_LINE})*+")
_HEADING = re.compile(r"(#{1,3}) (\S.*+)(?<![\s#])")


def read_page(path: Path) -> Page:
    """Raises a Refusal that names the file if it cannot be read as a page or as a plain note."""
    return page_of(read_properties(path), path)


def read_properties(path: Path) -> Properties:
    try:
        return find_properties(printable(read_text(path)))
    except OSError as error:
        raise Refusal("file.unreadable", path=os.fspath(path), cause=error.strerror) from None


def page_of(properties: Properties, path: Path) -> Page:
    front = front_of(properties, path)
    try:
        blocks = (*blocks_in(properties.above), *blocks_in(properties.below))
    except markdown.TooDeep:
        raise Refusal("file.too_deep", path=os.fspath(path), limit=DEEPEST) from None
    return Page(path, front, blocks)


def blocks_in(source: str) -> Iterator[Block]:
    """The same blocks as markdown.parsed_blocks gives, several times sooner.

    After a blank line, the shapes that we write mean the same wherever they are, except in a
    fence. So markdown-it is needed only for what lies between them.
    """
    if "```" in source or "~~~" in source:
        yield from markdown.parsed_blocks(source)
        return
    others: list[str] = []
    for chunk in source.strip("\n").split("\n\n"):
        if block := _as_written(chunk):
            if others:
                yield from markdown.parsed_blocks("\n\n".join(others))
                others.clear()
            yield block
        elif chunk or others:
            others.append(chunk)
    if others:
        yield from markdown.parsed_blocks("\n\n".join(others))


def _as_written(chunk: str) -> Block | None:
    if _QUOTE.fullmatch(chunk):
        first, _, rest = chunk[2:].replace("\n> ", "\n").partition("\n>\n")
        if rest:
            rest = "".join(["\n\n" + markdown.plain(each) for each in rest.split("\n>\n")])
        block = markdown.quotation(first, rest)
        return None if block.kind == "text" else block
    if _PARAGRAPH.fullmatch(chunk):
        return markdown.paragraph(chunk)
    if found := _HEADING.fullmatch(chunk):
        return markdown.heading(len(found[1]), found[2])
    return None
