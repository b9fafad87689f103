"""Reading a page into blocks, with whatever a person has done to it. markdown-it-py parses it."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from evensong_engine.refusal import Refusal
from evensong_journals.pages.dialect import DEEPEST, MARKDOWN
from evensong_journals.pages.front_matter import Properties, front_of, read_properties
from evensong_journals.pages.looks import may_look_otherwise, tokens_as_they_look
from evensong_journals.pages.page import Block, Page
from evensong_journals.pages.properties import cast_of
from evensong_journals.pages.reflowed import parted, unwrap
from evensong_journals.pages.writer import CALLOUTS, HEADINGS
from evensong_journals.text import printable

LONGEST_STYLED = 20_000
"""Emphasis and links are not looked for in a longer paragraph, where the search can take hours."""

_HEADING_KINDS = {len(hashes): kind for kind, hashes in HEADINGS.items()}
_CALLOUT_KINDS = {name: kind for kind, name in CALLOUTS.items()}
_SIGN = re.compile(r"[\\`*_\[<&\n]")
_CALLOUT = re.compile(r"\s*\[! ?([\w-]+) ?\]([-+]?)[^\S\n]*(.*)\n?")
"""The first line of one of Obsidian's callouts, which to Markdown is an ordinary quote."""


class TooDeep(Exception):
    pass


def read_page(path: Path) -> Page:
    """Raises a Refusal that names the file if it cannot be read as a page or as a plain note."""
    return page_of(read_properties(path), path)


def page_of(properties: Properties, path: Path) -> Page:
    front = front_of(properties, path)
    try:
        parts = (properties.above, properties.below)
        blocks = tuple(block for part in parts for block in blocks_in(part))
    except TooDeep:
        raise Refusal("file.too_deep", path=os.fspath(path), limit=DEEPEST) from None
    return Page(path, front, blocks, cast_of(properties, blocks) if front else ())


def blocks_in(source: str) -> Iterator[Block]:
    tokens = MARKDOWN.parse(source)
    unwrap(tokens)
    looks = tokens_as_they_look(tokens) if may_look_otherwise(source) else tokens
    lines = source.split("\n")
    depth = start = 0
    for position, token in enumerate(tokens):
        if token.tag in ("blockquote", "li"):
            depth += token.nesting
        if depth > DEEPEST:
            raise TooDeep
        if token.level == 0 and token.nesting <= 0:
            if block := _block(written := tokens[start : position + 1]):
                if (seen := looks[start : position + 1]) != written:
                    block = replace(block, looks=_block(seen) or Block("text"))
                if (block.kind == "text" or block.looks) and (span := tokens[start].map):
                    block = replace(block, source="\n".join(lines[slice(*span)]).rstrip())
                yield block
            start = position + 1


def _heading(level: int, source: str) -> Block:
    title = _plain(source).replace("\n", " ")
    return Block(_HEADING_KINDS[level], title) if level <= 3 else Block("text", "", title)


def _paragraph(source: str) -> Block:
    """One that is a single run of emphasis is narration."""
    inside = source[1:-1]
    if source[0] == source[-1] == "*" and inside[:1].isalpha() and _is_bare(inside):
        return Block("narration", "", printable(inside))
    tokens = _inline(source)
    marks = [at for at, token in enumerate(tokens) if token.markup[:1] == source[0] and token.tag]
    narrated = marks == [0, len(tokens) - 1] and tokens[0].tag == "em"
    return Block("narration" if narrated else "text", "", printable("".join(_shown(tokens))))


def _quotation(first: str, rest: str) -> Block:
    """A block quote, from the Markdown of its first paragraph and the plain text after that."""
    if not (callout := _CALLOUT.match(first)):
        return Block("player", "", (_plain(first) + rest).strip("\n"))
    name, title = callout[1].lower(), _plain(callout[3].removesuffix("\\").rstrip())
    if callout[3].endswith("\\\\"):
        title = _plain(callout[3])
    text = (_plain(first[callout.end() :]) + rest).strip("\n")
    # Obsidian's everyday callout is "note", so one that does not fold is a person's own.
    if name in _CALLOUT_KINDS and (name != "note" or callout[2] or "Now:" in text):
        kind = _CALLOUT_KINDS[name]
        return Block(kind, title, text) if rest else Block(kind, *parted(kind, title, text))
    return Block("text", "", f"{title}\n{text}".strip("\n"))


def _plain(source: str) -> str:
    """The text that a paragraph's Markdown shows."""
    return printable(source if _is_bare(source) else "".join(_shown(_inline(source))))


def _is_bare(source: str) -> bool:
    """Most paragraphs have no markup, and not parsing those saves a fifth of indexing."""
    return not (_SIGN.search(source) or source[-1:].isspace() or len(source) >= LONGEST_STYLED - 1)


def _inline(source: str) -> list[Token]:
    if len(source) > LONGEST_STYLED:
        return [Token("text", "", 0, content=unescapeAll(source.replace("  \n", "\n")))]
    return MARKDOWN.inline.parse(source, MARKDOWN, {}, [])


def _shown(tokens: Sequence[Token]) -> Iterator[str]:
    address = ""
    for token in tokens:
        if token.type == "link_open":
            href = str(token.attrs["href"])  # One with no scheme leads to another note.
            address = f" ({href})" if ":" in href and token.markup != "autolink" else ""
        elif token.type == "link_close":
            yield address
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        else:
            yield token.content


def _block(tokens: Sequence[Token]) -> Block | None:
    match tokens[0].type:
        case "heading_open":
            return _heading(int(tokens[0].tag[1]), tokens[1].content)
        case "paragraph_open":
            return _paragraph(tokens[1].content) if tokens[1].content else None
        case "blockquote_open" if tokens[1].type == "paragraph_open":
            block = _quotation(tokens[2].content, _flattened(tokens[4:], tokens[2]))
        case "blockquote_open":
            block = Block("player", "", _flattened(tokens[1:]))
        case _:
            block = Block("text", "", _flattened(tokens))
    return block if block.text or block.kind not in ("player", "text") else None


def _flattened(tokens: Sequence[Token], after: Token | None = None) -> str:
    """The text inside a list or a quote, with its bullets and its blank lines."""
    parts: list[str] = []
    line = after.map[1] if after and after.map else None
    bullets = ""
    for token in tokens:
        if token.type == "list_item_open":
            bullets += f"{token.info}{token.markup} "
        elif token.map and token.type in ("inline", "fence", "code_block"):
            text = _plain(token.content) if token.type == "inline" else token.content.strip("\n")
            gap = "" if line is None else "\n" * (1 + token.map[0] - line)
            parts.append(gap + bullets + text)
            line, bullets = token.map[1], ""
    return "".join(parts)
