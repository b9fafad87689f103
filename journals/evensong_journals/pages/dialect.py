"""markdown-it-py for journal pages: CommonMark, less HTML and link definitions, plus wikilinks."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote, fence

from evensong_journals.pages import wikilinks

DEEPEST = 20
"""How far quotes and lists may nest."""

_MOST_UNMARKED = 20
"""How many lines of a quote may lack their ">". Unbounded, the search for its end is quadratic."""


def _closed_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A fence that someone forgot to close must not swallow the rest of the story."""
    if not fence(state, start, end, True):
        return False
    if state.level == 0:
        opening = state.src[state.bMarks[start] : state.eMarks[start]].lstrip()
        mark = opening[0]
        if (longest := state.env.get(mark)) is None:
            longest = state.env[mark] = _closings(state.src, mark)
        length = len(opening) - len(opening.lstrip(mark))
        if not any(at > state.eMarks[start] for size, at in longest.items() if size >= length):
            return False
    return fence(state, start, end, silent)


def _closings(source: str, mark: str) -> dict[int, int]:
    """Where the last closing fence of each length is."""
    fences = re.finditer(rf"(?m)^ {{0,3}}({mark}{{3,}})[ \t]*$", source)
    return {len(fence[1]): fence.start() for fence in fences}


def _bounded_quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    marked = state.src.startswith(">", state.bMarks[start] + state.tShift[start])
    starts_here = marked and blockquote(state, start, end, True)
    if silent or not starts_here:
        return starts_here
    unmarked = 0
    for line in range(start, end):
        unmarked += not state.src.startswith(">", state.bMarks[line] + state.tShift[line])
        if unmarked > _MOST_UNMARKED or state.isEmpty(line):
            return blockquote(state, start, line, False)
    return blockquote(state, start, end, False)


# A list takes two of markdown-it's levels, and it drops whatever lies past its last.
MARKDOWN = MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * DEEPEST + 4})
MARKDOWN.disable("reference")
MARKDOWN.core.ruler.enableOnly(["block"])
MARKDOWN.inline.ruler.before("link", "wikilink", wikilinks.inline_rule)
_INTERRUPTS = ["paragraph", "blockquote", "list"]
MARKDOWN.block.ruler.at("fence", _closed_fence, {"alt": _INTERRUPTS})
MARKDOWN.block.ruler.at("blockquote", _bounded_quote, {"alt": _INTERRUPTS})
