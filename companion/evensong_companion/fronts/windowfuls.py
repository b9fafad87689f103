"""Plain text a windowful at a time. A screen reader never speaks what has scrolled away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evensong_companion.fronts.screen import window

Paragraph = Sequence[str]
"""Rows that are best heard together."""


@dataclass
class Windowfuls:
    used: int = 0
    """The rows shown since the player last pressed Enter."""

    def cut(self, paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph | None]:
        """The same rows, with None wherever the window is full."""
        for rows in paragraphs:
            while rows:
                # One row is for the prompt, and one is spare.
                height = max(window().lines - 2, 2)
                room = max(height - self.used, 0)
                count = len(rows) if len(rows) <= room else 0
                if len(rows) > height and room >= height / 2:
                    count = _best_cut(rows[:room])
                if count:
                    self.used += count
                    yield rows[:count]
                    rows = rows[count:]
                else:
                    self.used = 0
                    yield None


def _best_cut(rows: Paragraph) -> int:
    """A paragraph taller than the window is cut where a sentence ends, if one ends a row."""
    counts = range(len(rows), len(rows) // 2, -1)
    return next((count for count in counts if rows[count - 1].endswith(tuple(".?!”"))), len(rows))
