"""What a person typed into a search. There is no way to get it wrong."""

import re
import unicodedata
from typing import NamedTuple

from evensong_journals.index.folding import WORD_CHARACTER, fold, words

MOST_TERMS = 100
_PIECE = r"""["“”„«»]([^"“”„«»]*)["“”„«»](\*?)|([^\s"“”„«»]+)"""


class Term(NamedTuple):
    """Words that must come together and in order."""

    words: tuple[str, ...]
    prefix: bool

    @property
    def pattern(self) -> str:
        """What finds it in folded text."""
        gap = WORD_CHARACTER.replace("^", "", 1)
        first, *rest = map(re.escape, self.words)
        # With the word itself first, the search can skip straight to it.
        start = f"{first}(?<!{WORD_CHARACTER}{first})"
        end = f"{WORD_CHARACTER}*" if self.prefix else f"(?!{WORD_CHARACTER})"
        return f"{gap}++".join([start, *rest]) + end


class Query(NamedTuple):
    terms: tuple[Term, ...]
    tags: tuple[str, ...]

    def expression(self, mine: bool) -> str:
        """For FTS5. Folded words hold no punctuation, so nothing typed can be its syntax."""
        phrases = " ".join(f'"{" ".join(term.words)}"' + "*" * term.prefix for term in self.terms)
        return f"own: ({phrases})" if mine else phrases


def parse(typed: str) -> Query:
    terms, tags = [], []
    for phrase, star, word in re.findall(_PIECE, typed):
        if word.startswith("#") and (tag := tag_key(word)) and not tag.isdecimal():
            tags.append(tag)
        elif found := words(phrase or word)[:MOST_TERMS]:
            terms.append(Term(tuple(found), bool(star) or word.endswith("*")))
    return Query(tuple(dict.fromkeys(terms))[:MOST_TERMS], tuple(dict.fromkeys(tags))[:MOST_TERMS])


def tag_key(tag: str) -> str:
    """A tag as it is compared."""
    kept = "".join(c for c in fold(tag) if c in "-_/" or unicodedata.category(c)[0] in "LMNS")
    return kept.strip("/")
