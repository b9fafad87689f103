"""The table of word weights, which `tools/word_table.py` makes. No model runs here.

Its first line names the columns. The others are sorted, and each has a feature, its weights in
tenths, each after its column's letter, and for a word of the dictionary, those nearest in meaning.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from math import exp
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")

PATH = Path(__file__).with_name("table.tsv")

_CELL = re.compile(r"([a-zA-Z])(-?\d+)")

Features: TypeAlias = Mapping[str, float]


class Row(NamedTuple):
    weights: dict[str, float]
    related: list[str] | None
    """None if the feature is not a word of the dictionary."""


def columns() -> list[str]:
    return loaded()[0]


def is_word(stem: str) -> bool:
    return (found := row(stem)) is not None and found.related is not None


def related(stem: str) -> list[str]:
    return (found.related or []) if (found := row(stem)) else []


@lru_cache(maxsize=256)
def row(feature: str) -> Row | None:
    """Found by bisection, since even splitting the lines would be a wait at the first sentence."""
    (names, data), wanted = loaded(), f"{feature}\t".encode(errors="replace")

    def line_at(at: int) -> bytes:
        return data[data.rfind(b"\n", 0, at) + 1 : data.find(b"\n", at)]

    line = line_at(bisect_left(range(len(data) - 1), wanted, data.find(b"\n") + 1, key=line_at))
    if not line.startswith(wanted):
        return None
    _, cells, *related = line.decode().split("\t")
    weights = {names[ascii_letters.index(c)]: int(w) / 10 for c, w in _CELL.findall(cells)}
    return Row(weights, related[0].split() if related else None)


def scores(features: Features, wanted: Iterable[str]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for feature, amount in features.items():
        for column, weight in found.weights.items() if (found := row(feature)) else ():
            totals[column] += weight * amount
    return {column: totals[column] for column in wanted}


def chances(scored: Mapping[T, float]) -> dict[T, float]:
    """The likeliest first."""
    best = max(scored.values())
    odds = {each: exp(scored[each] - best) for each in sorted(scored, key=lambda k: -scored[k])}
    return {each: odd / sum(odds.values()) for each, odd in odds.items()}


@cache
def loaded() -> tuple[list[str], bytes]:
    data = PATH.read_bytes()
    return data[: data.find(b"\n")].decode().split(), data
