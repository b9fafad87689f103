"""Markdown that the player added to a page by hand. In an export it can fetch and run nothing."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evensong_journals.export.manuscript import Say
from evensong_journals.pages import wikilinks
from evensong_journals.pages.dialect import DEEPEST
from evensong_journals.pages.page import Block
from evensong_journals.pages.parser import LONGEST_STYLED
from evensong_journals.pages.writer import render_block

_SAFE_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


class _Typesetter(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """One to the web or to another note. Any other is left as it was typed."""
        return bool(_SAFE_ADDRESS.match(url)) or ":" not in url


class _TrustingReader(MarkdownIt):
    """Stands for whatever program will open a Markdown export."""

    def validateLink(self, url: str) -> bool:
        return True


_OPTIONS = {"breaks": True, "maxNesting": 2 * DEEPEST + 4}
# A reference's definition would vanish from the book, and its link may be in another block.
_TYPESETTER = _Typesetter("js-default", _OPTIONS | {"html": False}).disable("reference")
_TYPESETTER.inline.ruler.before("link", "wikilink", wikilinks.inline_rule)
_READER = _TrustingReader("js-default", _OPTIONS | {"html": True})


def as_html(block: Block, level: int, say: Say) -> str:
    """Any heading in it is set at this level, so that the book's outline has no gap."""
    tokens = _TYPESETTER.parse(_source(block))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{level}"
        if style := token.attrs.pop("style", None):
            # The book's policy allows one style sheet and no style attribute.
            token.attrs["class"] = str(style).removeprefix("text-align:")
        if token.children:
            token.children = list(_self_contained(token.children, say))
    html: str = _TYPESETTER.renderer.render(tokens, _TYPESETTER.options, {})
    return html


def as_markdown(block: Block) -> str:
    """As it was written, if that is harmless. If not, escaped, so that it shows as typed."""
    source = _source(block)
    return f"\n{source}\n" if _harmless(source) else render_block(Block("text", "", source))


def _source(block: Block) -> str:
    if not 0 < len(block.source) <= LONGEST_STYLED:
        return render_block(block).strip("\n")
    source = block.source.strip("\n")
    # A fence left open would run on over whatever follows it.
    if re.search("```|~~~", source) and _TYPESETTER.parse(f"{source}\n\n---")[-1].type != "hr":
        return render_block(Block("text", "", source)).strip("\n")
    return source


def _harmless(source: str) -> bool:
    # Left open, Obsidian's comments and formulas hide the story. Templater runs what it finds.
    if source.count("%%") % 2 or source.count("$$") % 2 or "<%" in source:
        return False
    found: dict[str, object] = {}
    tokens = _READER.parse(source, found)
    tokens += [child for token in tokens for child in token.children or ()]
    return not found.get("references") and not any(map(_acts, tokens))


def _acts(token: Token) -> bool:
    address = str(token.attrs.get("href") or token.attrs.get("src") or "")
    if token.type == "link_open" and _SAFE_ADDRESS.match(address):
        return False
    elsewhere = ":" in address or address.startswith("//")
    return elsewhere or token.type in ("html_block", "html_inline")


def _self_contained(tokens: Iterable[Token], say: Say) -> Iterator[Token]:
    """A picture is named, and a link to another note is only its words."""
    to_a_note = False
    for token in tokens:
        if token.type == "link_open":
            to_a_note = not _SAFE_ADDRESS.match(str(token.attrs["href"]))
        if token.type == "image":
            words = say(
                "export.book.picture", description=token.content, address=token.attrs["src"]
            )
            yield Token("text", "", 0, content=words)
        elif not (to_a_note and token.tag == "a"):
            yield token
