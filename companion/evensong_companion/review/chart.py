"""The two things that review draws. Each is also said in words."""

from collections.abc import Sequence
from itertools import pairwise

from evensong_companion.fronts.wrapping import columns
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

_WIDTH, _HEIGHT = 32, 3
_BARS = " ▁▂▃▄▅▆▇█"


def table(rows: Sequence[Sequence[str]]) -> str:
    """tabulate and rich each take over 50 ms to load, which would slow `list` by a quarter."""
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (width - columns(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )


def grief_line(book: Book, grief: Sequence[int], drawing: bool) -> Line:
    first, last, high, low = grief[0], grief[-1], max(grief), min(grief)
    shape = "peaks" if high > max(first, last) else "steady" if high == low else "moves"
    words = book.say(f"review.grief.{shape}", first=first, last=last, high=high)
    drawn = "\n".join([book.say("review.grief.title"), *_bars(grief)]) if drawing and high else ""
    return Line("review.grief", words, "story", drawn=drawn, facts={"grief": list(grief)})


def _bars(grief: Sequence[int]) -> list[str]:
    """A long road is squeezed to fit, and keeps its peaks."""
    count, high = len(grief), max(grief)
    width = _WIDTH if count > _WIDTH else count * min(_WIDTH // count, 3)
    starts = [column * count // width for column in range(width + 1)]
    heights = [
        round(8 * _HEIGHT * max(grief[start : max(end, start + 1)]) / high)
        for start, end in pairwise(starts)
    ]
    rows = [
        f"{high if row == _HEIGHT - 1 else '':>3} │"
        + "".join(_BARS[min(max(height - 8 * row, 0), 8)] for height in heights)
        for row in reversed(range(_HEIGHT))
    ]
    return [*(row.rstrip() for row in rows), "  0 └" + "─" * width]
