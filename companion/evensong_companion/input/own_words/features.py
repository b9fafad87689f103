"""What the table weighs in a line. `tools/word_table.py` learns its weights from the same."""

from collections import Counter
from itertools import pairwise

from jellyfish import damerau_levenshtein_distance as distance

from evensong_companion.input.own_words.naming import LABEL, PLACE, Naming
from evensong_companion.input.own_words.table import Features, is_word
from evensong_companion.input.own_words.utterance import Utterance, Word, stem
from evensong_companion.input.sayings import NUMBER_WORDS, Phrasebook
from evensong_prompts.lines import Question

BIAS = "<any>"


def of_action(said: Utterance, idle: frozenset[str]) -> Features:
    """For telling options apart. What is done first counts most, and quoted talk least."""
    line = said.unquoted.words
    found: Counter[str] = Counter()
    telling = [word for word in line if word.text not in idle and not said.is_subject(word)]
    lead = next((word for word in telling if not word.denied), None)
    for word in line:
        found[f"!{word.stem}" if word.denied else said.plain(word)] += 2 if word is lead else 1
    found.update(f"{a} {b}" for a, b in pairwise(said.plain(word) for word in line))
    return _scaled(found, len(line))


def of_line(said: Utterance, question: Question, naming: Naming, term: str) -> Features:
    """For telling an answer from a request, a question or a mumble."""
    line = said.unquoted.words
    tokens = [_token(said, word, naming.phrases) for word in line]
    found = Counter(tokens)
    found.update(f"{a} {b}" for a, b in pairwise(["^", *tokens, "$"]))
    found.update(f"{a} _ {b}" for a, b in zip(["^", *tokens], tokens[1:], strict=False))
    weight = max(naming.support.values(), default=0)
    named = (
        "place"
        if weight >= PLACE
        else "label"
        if weight >= LABEL
        else "part"
        if naming.best
        else "no"
    )
    mark = "?" if said.text.rstrip().endswith("?") else "."
    left = min(len(naming.left_over), 4)
    sort = "action" if question.action else question.kind if question.narrates else "menu"
    first = tokens[0] if tokens else ""
    shape = [
        f"<named {named}>",
        f"<named {named} {mark}>",
        f"<named {named} left {left}>",
        f"<named {named} at {sort}>",
        f"<term {bool(term)} {mark}>",
        f"<term {bool(term)} {first}>",
        f"<ruled out {bool(naming.ruled_out)} {bool(naming.best)}>",
        f"<length {min(len(line) // 2, 6)}>",
    ]
    return {**_scaled(found, len(line)), **dict.fromkeys(shape, 0.6)}


def _token(said: Utterance, word: Word, phrases: Phrasebook) -> str:
    if word.text in NUMBER_WORDS and word.text != "one":
        return "<n>"
    if len(word.text) > 3 and not said.is_subject(word) and not is_word(word.stem):
        meant = (each for each in phrases.request_words if distance(word.text, each) == 1)
        return stem(next(meant, word.text))
    return said.plain(word)


def _scaled(found: Counter[str], length: int) -> Features:
    scale = (length + 1) ** -0.35
    return {BIAS: 1, **{feature: count * scale for feature, count in found.items()}}
