"""The words being typed in the full REPL, wrapped between words as the rest of the page is."""

from bisect import bisect_right
from functools import lru_cache

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import BufferControl, UIContent

from evensong_companion.fronts.palette import style
from evensong_companion.fronts.typesetting import PROMPT
from evensong_companion.fronts.wrapping import wrapped


class PassageControl(BufferControl):
    def __init__(self, buffer: Buffer, measure: int) -> None:
        super().__init__(buffer)
        self._measure = self._room = measure

    def create_content(self, width: int, height: int, preview_search: bool = False) -> UIContent:
        self.buffer.load_history_if_not_yet_loaded()
        # Past the last word of a row there must be room for a space, and then the cursor.
        self._room = max(min(width - 2, self._measure) - len(PROMPT), 1)
        text, rows = self.buffer.text, _rows(self.buffer.text, self._room)

        def row(number: int) -> StyleAndTextTuples:
            start, end = rows[number]
            lead = " " * len(PROMPT) if number else PROMPT
            return [(style("prompt"), lead), ("", text[start:end].replace("\t", " ") + " ")]

        number, offset = self._cursor()
        return UIContent(row, len(rows), cursor_position=Point(len(PROMPT) + offset, number))

    def move(self, step: int) -> None:
        """Move the cursor up or down by rows as they are shown."""
        rows = _rows(self.buffer.text, self._room)
        number, offset = self._cursor()
        if 0 <= number + step < len(rows):
            start, end = rows[number + step]
            runs_on = self.buffer.text[end : end + 1] not in ("", "\n")
            self.buffer.cursor_position = min(start + offset, end - runs_on)

    def _cursor(self) -> tuple[int, int]:
        rows, position = _rows(self.buffer.text, self._room), self.buffer.cursor_position
        number = bisect_right(rows, position, key=lambda row: row[0]) - 1
        return number, position - rows[number][0]


@lru_cache(maxsize=1)
def _rows(text: str, room: int) -> list[tuple[int, int]]:
    rows = []
    offset = 0
    for line in text.split("\n"):
        rows += [(offset + start, offset + end) for start, end in wrapped(line, room, room)]
        offset += len(line) + 1
    return rows
