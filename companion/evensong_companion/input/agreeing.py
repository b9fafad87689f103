"""Whether a few words agree or not. At "Did you say…?" or a read-back, that is all that matters."""

from collections import defaultdict

from evensong_companion.input.hearing import FAINTEST, LEAD, Guesses
from evensong_companion.input.sayings import Phrasebook, words

_LONGEST = 7
_ENOUGH = 0.3


def agreement(sayings: Phrasebook, guesses: Guesses) -> str:
    """Either "yes" or "no", or empty if the guesses do not clearly come to one."""
    support: dict[str, float] = defaultdict(float)
    for text, chance in guesses:
        support[_leaning(sayings, text)] += chance
    least = max(_ENOUGH * sum(support.values()), FAINTEST)
    for one, other in (("yes", "no"), ("no", "yes")):
        if support[one] >= max(least, LEAD * support[other]):
            return one
    return ""


def _leaning(sayings: Phrasebook, text: str) -> str:
    if len(words(text)) > _LONGEST:
        return ""
    kinds = {"unsure": "", "yes_with_a_not": "yes", "no": "no", "yes": "yes"}
    return next((kinds[key] for key in kinds if sayings.has_one_of(text, f"agreeing.{key}")), "")
