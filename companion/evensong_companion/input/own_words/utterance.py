"""A line taken apart: its words, their stems and clauses, and which of them are denied."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from Stemmer import Stemmer

from evensong_companion.input.sayings import words

MOST_READ = 400
"""Characters. What a longer line means is judged from its start."""

stem: Callable[[str], str] = Stemmer("english").stemWord

_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_BREAK = re.compile(r"[,.;:!?…—–\n]+|\s-+\s")
_EXCEPT = re.compile(r"\b(any\w*( one)?|all|everything) but\b|\b(instead of|(rather|other) than)\b")
_NO_TO_IT = re.compile(
    r"\bno (more|time|need) |^no (?=(?!wait|sorry|thanks|actually)[a-z]+(s\W*$|( for \w+)?, ))"
)
"""As in "no wounds" and "no rest, go on"."""
_IDIOM = re.compile(r"\bwhy not$|\bon second thoughts?\b|\bfrom the top\b")
_DENIAL = re.compile(
    r"not|never|neither|nor|without|except|cannot|refus(e|es)"
    r"|(do|does|did|is|are|wo|would|ca|could|sha|should|have|has)nt"
)
_CORRECTIONS = frozenset(("no", "nah", "actually", "wait", "sorry", "mean", "meant", "scratch"))
_TURNS = _CORRECTIONS | {"but", "so", "instead", "because"}
_SUBJECTS = frozenset(("she", "he", "they", "shes", "hes", "theyre", "shed", "hed", "theyll"))
_FRESH_STARTS = _SUBJECTS | {"i", "ill", "lets", "just", "give"}


@cache
def stems_of(phrase: str) -> str:
    """One of our own phrases, in the form in which it is looked for in `Utterance.stems`."""
    return " ".join(["", *map(stem, words(phrase)), ""])


class Word(NamedTuple):
    text: str
    stem: str
    at: int
    clause: int
    denied: bool
    attempt: int
    """It rises at each "no" or "I mean", after which earlier words may no longer stand."""


class Utterance:
    def __init__(self, text: str, *names: str) -> None:
        """The first word of each of the character's `names` is read as one more pronoun."""
        self.text = text[:MOST_READ]
        self._name = {word for name in names for word in words(name)[:1]}
        self.words: list[Word] = []
        clause = attempt = 0
        lowered = _NO_TO_IT.sub("not ", _EXCEPT.sub(", not", self.text.lower()))
        for part in _BREAK.split(lowered):
            clause, denying, articles = clause + 1, False, 0
            said = words(_IDIOM.sub("actually", part.strip()))
            for before, word in zip(["", *said], said, strict=False):
                articles += denying and word == "the" and before not in ("or", "nor", "and")
                if word in _TURNS:
                    clause, attempt = clause + 1, attempt + (word in _CORRECTIONS)
                if word in _TURNS or word in _FRESH_STARTS or articles > 1:
                    denying, articles = False, 0
                denying |= bool(_DENIAL.fullmatch(word))
                denied = denying or (before == "no" and word.endswith(("ing", "er", "al")))
                self.words.append(Word(word, stem(word), len(self.words), clause, denied, attempt))

    @cached_property
    def stems(self) -> str:
        return " ".join(["", *(word.stem for word in self.words), ""])

    @cached_property
    def unquoted(self) -> "Utterance":
        """With one word in place of whatever the character says aloud."""
        rest = _QUOTED.sub(" speech ", self.text)
        return Utterance(rest, *self._name) if rest != self.text else self

    def is_subject(self, word: Word) -> bool:
        return word.text in _SUBJECTS or word.text in self._name

    def plain(self, word: Word) -> str:
        """Its stem, with one word for the character however they are referred to."""
        if self.is_subject(word):
            return "she"
        return "her" if word.text in ("him", "his", "their") else word.stem
