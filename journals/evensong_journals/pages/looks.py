"""Markdown as it looks in Obsidian: a link is its words, and a comment is not there."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

_NEXT, _CODE = "\0", "\1"
_MARKUP = re.compile(
    r"""(?P<as_typed> \\. | `[^`\0]*` )
    | %% .*? %% | <!-- (?:(?!<!--).)*? -->
    | (?P<embed> ! )? \[\[ (?P<note> [^\[\]|\0]+? ) (?: \\?\| (?P<words> [^\[\]\0]* ) )? \]\]
    | (?P<address> \]\( (?: [^()\0] | \( [^()\0]* \) )* \) )
    | [ ] \^ [A-Za-z0-9-]+ (?= \0 | \Z )""",
    re.VERBOSE | re.DOTALL,
)


def as_it_looks(text: str) -> str:
    return _MARKUP.sub(_looks, text)


def tokens_as_they_look(tokens: Sequence[Token]) -> list[Token]:
    """One for one. A comment may run over many of them, but one left open hides nothing."""
    texts = (
        token.content.replace(_NEXT, "") if token.type == "inline" else _CODE for token in tokens
    )
    looks = as_it_looks(_NEXT.join(texts)).split(_NEXT)
    return [
        token if text == _CODE else token.copy(content=text.strip())
        for token, text in zip(tokens, looks, strict=False)
    ]


def _looks(found: re.Match[str]) -> str:
    if found["as_typed"]:
        return found[0]
    if found["address"]:
        return "]()"
    if found["note"] and not found["embed"]:
        return found["words"] or found["note"].rpartition("/")[2].replace("#", ", ").strip(", ")
    return _NEXT * found[0].count(_NEXT)
