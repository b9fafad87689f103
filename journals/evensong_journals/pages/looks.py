"""Markdown as it looks in Obsidian: a link is its words, and a comment is not there."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from evensong_journals.pages.wikilinks import WIKILINK, link_words, without_links

_NEXT, _CODE = "\0", "\1"
_SIGNS = ("%%", "<", "[[", "](", " ^", "==", "|", "[^", "][")
_MARKUP = re.compile(
    r"""(?P<as_typed> \\. | `[^`\0]*` )
    | %% .*? %% | <!-- (?:(?!<!--).)*? -->
    | (?! \[\[ ) \[ (?P<label> (?: \\. | [^\[\]\\\0] | \[ [^\[\]\\\0]* \] )*+ ) \]
        (?: \( (?: [^()\0] | \( [^()\0]* \) )*+ \) | \[ [^\[\]\0]* \] )
    | == (?P<bright> [^\s=] [^=\0]*+ ) ==
    | \[\^ [\w-]+ \] :?
    | \n \| [-:|\ ]*+ (?= \n | \0 | \Z )
    | [ ] \^ [A-Za-z0-9-]+ (?= \0 | \Z )
    | </? (?: a|b|i|u|s|em|strong|span|font|mark|small|sub|sup ) (?: [ ][^<>\0]* )? >
    | (?P<gap> </? (?: br|p|div|center|img ) (?: [ /][^<>\0]* )? > )
    | """
    + WIKILINK,
    re.VERBOSE | re.DOTALL,
)


def as_it_looks(text: str) -> str:
    return _MARKUP.sub(_looks, text)


def may_look_otherwise(source: str) -> bool:
    return any(sign in source for sign in _SIGNS)


def tokens_as_they_look(tokens: Sequence[Token]) -> list[Token]:
    """One for one, and the same token where it looks as it is written.

    A comment may run over many of them, but one left open hides nothing.
    """
    texts = (
        token.content.replace(_NEXT, "") if token.type == "inline" else _CODE for token in tokens
    )
    looks = as_it_looks(_NEXT.join(texts)).split(_NEXT)
    return [_with_text(token, text) for token, text in zip(tokens, looks, strict=False)]


def _with_text(token: Token, text: str) -> Token:
    if text == _CODE:  # A fence that names a plugin, such as a stat block's, shows its links.
        text = without_links(token.content) if token.info else token.content
    return token if text == token.content else token.copy(content=text.strip())


def _looks(found: re.Match[str]) -> str:
    if found["as_typed"]:
        return found[0]
    if found["label"] is not None:
        return f"[{as_it_looks(found['label'])}]()"
    if found["bright"]:
        return as_it_looks(found["bright"])
    if found["note"] and not found["embed"]:
        return link_words(found)
    return " " if found["gap"] else _NEXT * found[0].count(_NEXT)
