"""The Humours or Grief over a story: drawn, summed up in words, and tabled.

Each has a labelled row to itself, so nothing is told by colour. Positions across the page are
percentages, which lets the drawing fit any width while its lettering stays the same size.
"""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from math import ceil
from typing import NamedTuple

from evensong_journals.export.manuscript import Say

MOST_LABELS = 12
"""What fits across a phone."""
MOST_ROWS = 8
HEADROOM = 66
"""Pixels above a row's highest point, for its name and its numbers."""


class Moment(NamedTuple):
    """How things stood when a scene ended. Scene 0 is the start."""

    scene: int
    title: str
    tallies: Mapping[str, int]


def tallied(moments: Sequence[Moment]) -> list[str]:
    """The names worth drawing: it takes two points to make a line."""
    counts: dict[str, int] = {}
    for moment in moments:
        for name in moment.tallies:
            counts[name] = counts.get(name, 0) + 1
    return [name for name, count in counts.items() if count > 1][:MOST_ROWS]


def figure(moments: Sequence[Moment], names: Sequence[str], say: Say) -> str:
    words = " ".join(_course(name, moments, say) for name in names)
    return (
        f"<figure>\n{_drawing(moments, names, say)}\n"
        f'<figcaption id="course">{escape(words)}</figcaption>\n</figure>\n'
        f"<details><summary>{escape(say('export.chart.table'))}</summary>\n"
        f"{_table(moments, names, say)}\n</details>"
    )


def _course(name: str, moments: Sequence[Moment], say: Say) -> str:
    values = [moment.tallies[name] for moment in moments if name in moment.tallies]
    first, last, low, high = values[0], values[-1], min(values), max(values)
    dips, peaks = low < min(first, last), high > max(first, last)
    shape = "both" if dips and peaks else "dips" if dips else "peaks" if peaks else "moves"
    key = "export.chart.steady" if low == high else f"export.chart.{shape}"
    return say(key, tally=name, first=first, last=last, low=low, high=high)


def _drawing(moments: Sequence[Moment], names: Sequence[str], say: Say) -> str:
    across = [round(4 + 92 * step / (len(moments) - 1), 2) for step in range(len(moments))]
    peaks = {name: max(moment.tallies.get(name, 0) for moment in moments) for name in names}
    unit = (140 if len(names) == 1 else 66) / max(*peaks.values(), 4)
    every = ceil(len(moments) / MOST_LABELS)
    labelled = {*across[:-every:every], across[-1]}
    marks: list[str] = []
    ground = 0
    for name in names:
        if len(names) > 1:
            marks.append(f'<text class="name" y="{ground + 35}">{escape(name)}</text>')
        ground += HEADROOM + round(unit * peaks[name])
        points = [
            (x, round(ground - unit * moment.tallies[name], 1), moment.tallies[name])
            for x, moment in zip(across, moments, strict=True)
            if name in moment.tallies
        ]
        marks += _row(points, ground, labelled)
    for x, moment in zip(across, moments, strict=True):
        if x in labelled:
            tick = moment.scene or escape(say("export.chart.start"))
            marks.append(f'<text class="tick" x="{x}%" y="{ground + 20}">{tick}</text>')
    axis = escape(say("export.chart.axis"))
    marks.append(f'<text class="tick" x="50%" y="{ground + 40}">{axis}</text>')
    return (
        f'<svg role="img" aria-labelledby="chart" aria-describedby="course" height="{ground + 46}">'
        + "\n".join(marks)
        + "</svg>"
    )


def _row(
    points: Sequence[tuple[float, float, int]], ground: int, labelled: set[float]
) -> Iterator[str]:
    line = " ".join(f"{x},{y}" for x, y, _ in points)
    # A polyline takes no percentages, so it is drawn a hundred wide and stretched.
    yield (
        f'<svg viewBox="0 0 100 {ground}" height="{ground}" preserveAspectRatio="none">'
        f'<polygon points="{points[0][0]},{ground} {line} {points[-1][0]},{ground}"/>'
        f'<polyline points="{line}"/></svg>'
    )
    yield f'<line class="ground" x2="100%" y1="{ground}" y2="{ground}"/>'
    for x, y, value in points:
        if x in labelled:
            yield f'<circle cx="{x}%" cy="{y}" r="3"/><text x="{x}%" y="{y - 8:g}">{value}</text>'


def _table(moments: Sequence[Moment], names: Sequence[str], say: Say) -> str:
    heads = "".join(
        f'<th scope="col">{escape(name)}</th>' for name in (say("export.chart.scene"), *names)
    )
    rows = []
    for scene, title, tallies in moments:
        when = f"{scene}. {title}" if scene else say("export.chart.start")
        cells = "".join(f"<td>{tallies.get(name, '')}</td>" for name in names)
        rows.append(f'<tr><th scope="row">{escape(when)}</th>{cells}</tr>\n')
    return f"<table><thead><tr>{heads}</tr></thead><tbody>\n{''.join(rows)}</tbody></table>"
