"""Comparing words by how they sound, since Whisper must guess at the spelling of a lone word."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from evensong_companion.input.matcher import NUMBER_WORDS

_SPELT = {str(number): word for word, number in reversed(NUMBER_WORDS.items())} | {"0": "zero"}

# English spelling to a rough sound, in order. Capitals are sounds that have no letter of their own.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"^y$", "why"),
        (r"^x$", "ex"),
        (r"^one$", "wun"),
        (r"^tw?oo?$", "tu"),
        (r"^kn", "n"),
        (r"wh", "w"),
        (r"wr", "r"),
        (r"ph", "f"),
        (r"gh", ""),
        (r"^ch(?=ol|r)", "k"),
        (r"(?<=n)ch(?=ol)", "k"),
        (r"t?ch|sh", "S"),
        (r"th", "T"),
        (r"c(?=[eiy])|z", "s"),
        (r"qu", "kw"),
        (r"gu(?=[aei])", "gw"),
        (r"ck|[cq]", "k"),
        (r"x", "ks"),
        (r"(?<=[aeiou])([^aeiou]{1,2})e(s?)$", r"\1\2"),
        (r"(?<=[aeiou])[wh](?![aeiou])", ""),
        (r"ee|ea|ie|(?<=[^aeiou])y", "i"),
        (r"ai|ay|ei|ey", "a"),
        (r"oo|ue", "u"),
        (r"au|ou|oa", "o"),
        (r"(.)\1", r"\1"),
    )
]


def words(text: str) -> list[str]:
    """Plain lower-case words, with small numbers spelt out and "d6" as two words."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    found = re.findall(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+", re.sub("['’]", "", bare.casefold()))
    return [_SPELT.get(word, word) for word in found]


@lru_cache(maxsize=4096)
def _sound(phrase: str) -> str:
    parts = []
    for word in phrase.split():
        for spelling, sound in _SOUNDS:
            word = spelling.sub(sound, word)
        parts.append(word)
    return "".join(parts)


_ALIKE = str.maketrans("bdgvTSmeiouy", "ptkffsnaaaaa")


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Sounds that are easily mistaken, such as any two vowels, count for half."""
    a, b = _sound(one), _sound(other)
    close = SequenceMatcher(None, a.translate(_ALIKE), b.translate(_ALIKE)).ratio()
    return (SequenceMatcher(None, a, b).ratio() + close) / 2
