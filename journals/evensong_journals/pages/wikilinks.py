"""Obsidian's links: `[[note]]`, `[[note|the words shown]]` and `![[something embedded]]`."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.rules_inline import StateInline

WIKILINK = r"(?P<embed>!)?\[\[(?P<note>[^\[\]|\0]+?)(?:\\?\|(?P<words>[^\[\]\0]*))?\]\]"

_NOT_IN_A_NAME = r'[#|^\[\]:\\/*?"<>]'


def link_words(link: re.Match[str]) -> str:
    """What a reader sees of one. After an embedded picture's bar comes only its size."""
    if link["words"] and not link["embed"]:
        return link["words"]
    note_and_headings = link["note"].rpartition("/")[2].partition("#^")[0].split("#")
    return ", ".join(filter(None, map(str.strip, note_and_headings)))


def without_links(text: str) -> str:
    return re.sub(WIKILINK, link_words, text)


def link_to(name: str) -> str:
    """It shows as the name, whatever a note cannot be called. The name has no square bracket."""
    note = " ".join(re.sub(_NOT_IN_A_NAME, " ", name).split()).strip(". ")
    return name if not note else f"[[{name}]]" if note == name else f"[[{note}|{name}]]"


def inline_rule(state: "StateInline", silent: bool) -> bool:
    """For markdown-it-py. It makes a link into its words."""
    if not state.src.startswith(("[[", "![["), state.pos):
        return False
    if not (link := re.compile(WIKILINK).match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += link_words(link)
    state.pos = link.end()
    return True
