"""What a person typed into a search. There is no way to get it wrong."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from evensong_journals.index.folding import WORD_CHARACTER, fold, words
from evensong_journals.pages.facts import tags_in
from evensong_journals.text import printable

MOST_TERMS = 100
GAP = WORD_CHARACTER.replace("^", "", 1)
_PIECE = r"""((?<!\S)-)?(?:["“”„«»]([^"“”„«»]*)["“”„«»](\*?)|([^\s"“”„«»]+))"""


class Term(NamedTuple):
    """Words that must come together and in order."""

    words: tuple[str, ...]
    prefix: bool = False

    @property
    def pattern(self) -> str:
        """What finds it in folded text."""
        first, *rest = map(re.escape, self.words)
        # With the word itself first, the search can skip straight to it.
        start = f"{first}(?<!{WORD_CHARACTER}{first})"
        end = f"{WORD_CHARACTER}*" if self.prefix else f"(?!{WORD_CHARACTER})"
        return f"{GAP}++".join([start, *rest]) + end

    @property
    def phrase(self) -> str:
        """For FTS5. Folded words hold no punctuation, so nothing typed can be its syntax."""
        return f'"{" ".join(self.words)}"' + "*" * self.prefix


class Query(NamedTuple):
    terms: tuple[Term, ...] = ()
    tags: tuple[str, ...] = ()
    not_terms: tuple[Term, ...] = ()
    not_tags: tuple[str, ...] = ()
    signs: str = ""
    """What is looked for when there is no word at all, such as “§”."""


def parse(typed: str) -> Query:
    terms: dict[bool, list[Term]] = {True: [], False: []}
    tags: dict[bool, list[str]] = {True: [], False: []}
    for minus, phrase, star, word in re.findall(_PIECE, typed):
        # In "-1" it is a number's sign, and in "--" a dash.
        wanted = not minus or word.isdecimal() or word.startswith("-")
        if tag := _tag_in(word):
            tags[wanted].append(tag)
        elif found := words(phrase or word)[:MOST_TERMS]:
            terms[wanted].append(Term(tuple(found), bool(star) or word.endswith("*")))
    if not (terms[True] or tags[True] or tags[False]):
        if not terms[False]:
            return Query(signs=printable(typed).strip().strip('"“”').strip())
        terms = {True: terms[False], False: []}  # There is nothing to leave "-ish" out of.
    parts = (terms[True], tags[True], terms[False], tags[False])
    return Query(*(tuple(dict.fromkeys(part))[:MOST_TERMS] for part in parts))  # type: ignore[arg-type]


def any_of(terms: Iterable[Term]) -> str:
    return f"({' OR '.join(term.phrase for term in terms)})"


def tag_key(tag: str) -> str:
    """A tag as it is compared."""
    kept = "".join(c for c in fold(tag) if c in "-_/" or unicodedata.category(c)[0] in "LMNS")
    return kept.strip("/")


def _tag_in(word: str) -> str:
    """A word that runs on past where a tag must end, as "#D&D" does, is only text."""
    for tag in tags_in(word):
        if not words(word[len(tag) + 1 :]) and not (key := tag_key(tag)).isdecimal():
            return key
    return ""
