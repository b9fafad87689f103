"""A question that has been heard before, cut down until it is short enough to hear again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from evensong_prompts.lines import Option, Question

SECONDS = {"story": 20, "table": 30}
"""The most that it may take at each pace, at the usual rate."""


class Briefly(NamedTuple):
    question: Question
    seconds: float


def shortenings(question: Question) -> Iterator[tuple[Option, ...]]:
    """Its options, with less and less said of them. Each keeps its place and so its number."""
    options = question.options

    def cut(*, notes: bool, suggested: bool) -> tuple[Option, ...]:
        return tuple(
            each
            if suggested and each.id == question.default
            else Option(each.id, each.label, each.note if notes else "")
            for each in options
        )

    yield options
    if any(each.detail for each in options):
        yield tuple(replace(each, note="") if each.detail else each for each in options)
    yield cut(notes=True, suggested=True)
    yield cut(notes=False, suggested=True)
    yield cut(notes=False, suggested=False)
