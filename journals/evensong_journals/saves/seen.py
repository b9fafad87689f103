"""Which framings have been dealt, and which the player never wants again, across all stories."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from evensong_journals.store import append, join_pieces, read_if_it_opens


class Seen:
    """One short line is appended for each, so that stories played side by side lose nothing."""

    def __init__(self, path: Path, story: str) -> None:
        self._path = path
        self._story = story
        self._noted: set[str] = set()
        self.elsewhere: Counter[str] = Counter()
        """How many other stories have had each framing."""
        self.dropped: set[str] = set()
        with suppress(OSError):
            join_pieces(path)
            for line in read_if_it_opens(path).splitlines():
                with suppress(ValueError, TypeError, RecursionError):
                    self._take(*json.loads(line))

    def note(self, framing: str) -> None:
        if framing not in self._noted:
            # Without this record a scene may only come round sooner, so play goes on.
            with suppress(OSError):
                self._write("seen", framing)

    def first_time(self, tip: str) -> bool:
        """True only once, in any story."""
        first = tip not in self._noted and not self.elsewhere[tip]
        self.note(tip)
        return first

    def drop(self, framing: str) -> None:
        self._write("dropped", framing)

    def _take(self, what: str, framing: str, story: str) -> None:
        if what == "dropped":
            self.dropped.add(framing)
        elif story == self._story:
            self._noted.add(framing)
        else:
            self.elsewhere[framing] += 1

    def _write(self, what: str, framing: str) -> None:
        # The line end comes first, so that a line torn by a crash spoils no other.
        append(self._path, b"\n" + json.dumps([what, framing, self._story]).encode(), sync=False)
        self._take(what, framing, self._story)
