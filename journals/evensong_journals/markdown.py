"""Any Markdown as blocks, read by markdown-it-py."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from evensong_journals.dialect import DEEPEST, parser
from evensong_journals.page import Block
from evensong_journals.writing import CALLOUTS, HEADINGS, printable

if TYPE_CHECKING:
    from markdown_it.token import Token

LONGEST_STYLED = 20_000
"""Emphasis and links are not looked for in a longer paragraph, where the search can take hours."""

_HEADING_KINDS = {len(hashes): kind for kind, hashes in HEADINGS.items()}
_CALLOUT_KINDS = {name: kind for kind, name in CALLOUTS.items()}
_CALLOUT = re.compile(r"\s*\[! ?([\w-]+) ?\]([-+]?)[^\S\n]*(.*)\n?")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~\n])|&#(9|32|160|5760|8[12]\d\d|12288);")
_STYLED = re.compile(r"[*`\[]|_(?:(?<![^\W_]_)|(?![^\W_]))|<(?! )|&#?\w+;")


class TooDeep(Exception):
    pass


def parsed_blocks(source: str) -> Iterator[Block]:
    tokens = parser().parse(source)
    lines = source.split("\n")
    depth = start = 0
    for position, token in enumerate(tokens):
        if token.tag in ("blockquote", "li"):
            depth += token.nesting
        if depth > DEEPEST:
            raise TooDeep
        if token.level == 0 and token.nesting <= 0:
            if block := _block(tokens[start : position + 1]):
                if block.kind == "text" and (span := tokens[start].map):
                    block = replace(block, source="\n".join(lines[slice(*span)]).rstrip())
                yield block
            start = position + 1


def heading(level: int, source: str) -> Block:
    title = plain(source).replace("\n", " ")
    return Block(_HEADING_KINDS[level], title) if level <= 3 else Block("text", "", title)


def paragraph(source: str) -> Block:
    mark = source[0]
    if mark in "*_" and source[-1] == mark and len(source) > 2:
        inner = source[1:-1]
        bare = _ESCAPE.sub("x", inner) if "\\" in inner else inner
        if mark not in bare and bare == bare.strip() and bare[-1] != "\\":
            return Block("narration", "", plain(inner))
    return Block("text", "", plain(source), source)


def quotation(first: str, rest: str) -> Block:
    """A block quote, from the Markdown of its first paragraph and the plain text after that."""
    if not (callout := _CALLOUT.match(first)):
        return Block("player", "", (plain(first) + rest).strip("\n"))
    name, title = callout[1].lower(), plain(callout[3].removesuffix("\\").rstrip())
    if callout[3].endswith("\\\\"):
        title = plain(callout[3])
    text = (plain(first[callout.end() :]) + rest).strip("\n")
    # Obsidian's everyday callout is "note", so one that does not fold is a person's own.
    if name in _CALLOUT_KINDS and (name != "note" or callout[2] or "Now:" in text):
        return Block(_CALLOUT_KINDS[name], title, text)
    return Block("text", "", f"{title}\n{text}".strip("\n"))


def plain(source: str) -> str:
    """The text that a paragraph's Markdown shows."""
    ragged = "\n" in source and (" \n" in source or "\n " in source or "\n\t" in source)
    # Seven plain searches are several times quicker than one pattern, and most text ends here.
    marked = "*" in source or "_" in source or "`" in source or "[" in source or "<" in source
    if not (ragged or marked or "\\" in source or "&" in source):
        return source
    styled = ragged or ((marked or "&" in source) and _STYLED.search(_ESCAPE.sub(".", source)))
    if styled and len(source) <= LONGEST_STYLED:
        return unstyled(source)
    return _ESCAPE.sub(lambda escape: escape[1] or chr(int(escape[2])), source)


@lru_cache(maxsize=256)
def unstyled(source: str) -> str:
    tokens: list[Token] = []
    parser().inline.parse(source, parser(), {}, tokens)
    return printable("".join(_shown(tokens)))


def _shown(tokens: Sequence["Token"]) -> Iterator[str]:
    address = ""
    for token in tokens:
        if token.type == "link_open":
            address = "" if token.markup == "autolink" else f" ({token.attrs['href']})"
        elif token.type == "link_close":
            yield address
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        else:
            yield token.content


def _block(tokens: Sequence["Token"]) -> Block | None:
    match tokens[0].type:
        case "heading_open":
            return heading(int(tokens[0].tag[1]), tokens[1].content)
        case "paragraph_open":
            return paragraph(tokens[1].content) if tokens[1].content else None
        case "blockquote_open" if tokens[1].type == "paragraph_open":
            block = quotation(tokens[2].content, _flattened(tokens[4:], tokens[2]))
        case "blockquote_open":
            block = Block("player", "", _flattened(tokens[1:]))
        case _:
            block = Block("text", "", _flattened(tokens))
    return block if block.text or block.kind not in ("player", "text") else None


def _flattened(tokens: Sequence["Token"], after: "Token | None" = None) -> str:
    """The text inside a list or a quote, with its bullets and its blank lines."""
    parts: list[str] = []
    line = after.map[1] if after and after.map else None
    bullets = ""
    for token in tokens:
        if token.type == "list_item_open":
            bullets += f"{token.info}{token.markup} "
        elif token.map and token.type in ("inline", "fence", "code_block"):
            text = plain(token.content) if token.type == "inline" else token.content.strip("\n")
            gap = "" if line is None else "\n" * (1 + token.map[0] - line)
            parts.append(gap + bullets + text)
            line, bullets = token.map[1], ""
    return "".join(parts)
