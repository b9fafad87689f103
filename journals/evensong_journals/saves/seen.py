"""Which framings have been dealt, and which the player never wants again, across all stories."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from evensong_journals.files import private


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
            for line in path.read_bytes().splitlines():
                with suppress(ValueError, TypeError, RecursionError):
                    self._take(*json.loads(line))

    def note(self, framing: str) -> None:
        if framing not in self._noted:
            # Play is worth more than this record: without it a scene may only come round sooner.
            with suppress(OSError):
                self._write("seen", framing)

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
        with open(self._path, "ab", opener=private) as file:
            # The line end comes first, so that a line torn by a full disk spoils no other.
            file.write(b"\n" + json.dumps([what, framing, self._story]).encode())
        self._take(what, framing, self._story)
