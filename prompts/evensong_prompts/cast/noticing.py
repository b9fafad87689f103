"""Noticing a name that the player keeps using in the story."""

import re
from functools import cache

from evensong_prompts.book import built_in_text
from evensong_prompts.cast.members import Cast

PASSAGES = 3
"""A name is offered once it has been in so many."""
_MOST_WATCHED = 60
_WORD = re.compile(r"(?:(?:Mrs?|Ms|Dr)\. )?[^\W\d_]{2,}(?:-[^\W\d_]+)?")
_SENTENCE_BEGINS = re.compile(r"(?:^|[.!?:…\n][\"'”’)\s]*|[\"“‘(]|\s')\s*$")
_FAMILY = frozenset(("Mother", "Father"))
_PEOPLED = ("heroines", "offers-heroines", "wizards")
"""Any name in these files could as well be the player's."""


def notice(cast: Cast, passage: str) -> None:
    """Count each run of capitalised words, and note whether it has stood inside a sentence."""
    runs: list[tuple[int, int, bool]] = []
    for word in _WORD.finditer(passage):
        if word[0][0].isupper() and not word[0].isupper():
            start, end = word.span()
            inside = not _SENTENCE_BEGINS.search(passage[max(start - 8, 0) : start])
            if runs and passage[runs[-1][1] : start] == " ":
                # The first word of "Then Orrin" is no part of the name.
                start = runs.pop()[0] if runs[-1][2] or _is_title(passage, runs[-1]) else start
            runs.append((start, end, inside))
    seen = cast.kept["mentions"]
    names = {passage[start:end]: inside for start, end, inside in sorted(runs, key=lambda r: r[2])}
    for name, inside in names.items():
        count, before = seen.pop(name, (0, False))
        seen[name] = [count + 1, before or inside]
    for name in sorted(seen, key=lambda name: seen[name][0] > 1)[:-_MOST_WATCHED]:
        del seen[name]


def due(cast: Cast, game: str, character: str) -> str:
    """A name to offer, if there is one."""
    known = " ".join([character, cast.called, *cast.kept["offered"], *(m["name"] for m in cast)])
    taken = set(re.findall(r"\w+", known.casefold()))
    for name, (count, inside) in cast.kept["mentions"].items():
        last = name.split()[-1]
        if count >= PASSAGES and last.casefold() not in taken and len(name) < 40:
            ours, ordinary = _our_words(game)
            if last not in ours and (inside or last.lower() not in ordinary):
                return str(name)
    return ""


def _is_title(passage: str, run: tuple[int, int, bool]) -> bool:
    return passage[run[0] : run[1]] in ("Old", "Aunt", "Uncle", "Mr", "Mrs", "Miss", "Sir", "Lady")


@cache
def _our_words(game: str) -> tuple[frozenset[str], frozenset[str]]:
    """The game's own proper names, and its ordinary words."""
    text = built_in_text(game, leaving_out=_PEOPLED)
    names = re.findall(r'(?:(?<=[a-z,}] )|(?<=name = "))[A-Z][a-z]+', text)
    return frozenset(names) - _FAMILY, frozenset(re.findall(r"\b[a-z]+\b", text))
