"""Play a little of The Night on a real pseudo-terminal, and draw the screen as docs/play.svg.

python -m tests.picture
"""

import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

from tests.support import Evensong
from tests.terminal import Terminal

DARK, LIGHT = ("#1c1b22", "#e4e0d8"), ("#fdfcf8", "#26242b")
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 21, 24
DESCRIPTION = (
    "Evensong in a terminal: a card of Shakespeare, the scene that grows from it, "
    "and a player who asks a question, tells what the heroine does and agrees to a guess."
)
SAID = (
    "is there another way out?",
    "She sings it the lullaby she sings for Susan, and tries not to cry.",
    "sounds right",
    "um, two I guess",
)


def drawn(screen, theme=DARK, first_row=0):
    ground, ink = theme
    last_row = max(y for y in range(screen.lines) if screen.row(y))
    width = screen.columns * CELL_WIDTH + 2 * MARGIN
    height = (last_row + 1 - first_row) * CELL_HEIGHT + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-size="15" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f"<title>{DESCRIPTION}</title>",
        f'<rect width="100%" height="100%" rx="10" fill="{ground}"/>',
    ]
    for y in range(first_row, last_row + 1):
        top, x = MARGIN + (y - first_row) * CELL_HEIGHT, 0
        cells = [screen.buffer[y][column] for column in range(screen.columns)]
        for look, run in groupby(cells, lambda cell: cell._replace(data="")):
            text = "".join(cell.data for cell in run)
            left = MARGIN + (x + len(text) - len(text.lstrip())) * CELL_WIDTH
            parts += _run(text.strip(), look, left, top, theme)
            x += len(text)
        if y == screen.cursor.y and not screen.cursor.hidden:
            parts.append(_box(MARGIN + screen.cursor.x * CELL_WIDTH, top, 2, ink))
    return "\n".join([*parts, "</svg>\n"])


def _run(text, look, left, top, theme):
    if not text:
        return
    ground, ink = theme
    colour, width = ink if look.fg == "default" else f"#{look.fg}", len(text) * CELL_WIDTH
    if look.reverse:
        yield _box(left, top, width, colour)
    manner = ' font-weight="bold"' * look.bold + ' font-style="italic"' * look.italics
    yield (
        f'<text x="{left}" y="{top + 15}" textLength="{width}" xml:space="preserve" '
        f'fill="{ground if look.reverse else colour}"{manner}>{escape(text)}</text>'
    )


def _box(left, top, width, colour):
    return f'<rect x="{left}" y="{top}" width="{width}" height="{CELL_HEIGHT}" fill="{colour}"/>'


def a_known_player(home):
    evensong = Evensong(Path(home))
    evensong("config", "speech", "off")
    return evensong


def main():
    arguments = ("play", "night", "--seed", "3", "--no-voice", "--brief")
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal.evensong(a_known_player(home), *arguments, columns=90, rows=90) as terminal,
    ):
        while "Scene 1" not in terminal.words:
            terminal.answer()
        for line in SAID:
            terminal.answer(line)
        terminal.wait_until(
            lambda: "Phlegmatic 1" in terminal.words and not terminal.screen.cursor.hidden
        )
        heading = next(y for y, row in enumerate(terminal.rows) if row.startswith("Scene 1"))
        picture = drawn(terminal.screen, first_row=heading)
    (Path(__file__).parents[1] / "docs/play.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
