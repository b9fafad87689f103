"""A save: an append-only file of turns, each on disk before the next question is put."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals.files import make_folder, private, replacing
from evensong_journals.saves.records import (
    FORMAT,
    Header,
    Sitting,
    Summary,
    Turn,
    plain,
    sealed,
    unsealed,
)

_BOM = b"\xef\xbb\xbf"
_VERSION = re.compile(rb'"evensong": ?(\d{1,9})')


class Save:
    """Whoever changes one must hold its story's lock."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self.header = header
        self.turns: list[Turn] = []
        self.sittings: dict[int, Sitting] = {}
        self.finished = False
        self.damaged: list[int] = []
        """The numbers of the lines that could not be read."""
        self.holds_undone = False
        self._size = 0

    @classmethod
    def read(cls, path: Path) -> "Save":
        content = path.read_bytes()
        *lines, torn = content.split(b"\n")
        save = cls(path, _header(path, lines[0] if lines else torn))
        save._size = len(content) - len(torn)
        for number, line in enumerate(lines[1:], 2):
            try:
                if line.strip():
                    save._apply(unsealed(line) or {}, number)
            except (KeyError, TypeError, ValueError):
                save.damaged.append(number)
        if not any(turn.checkpoint for turn in save.turns):
            raise Refusal("save.unreadable", path=path)
        return save

    def begin(self, turn: Turn, sitting: Sitting) -> None:
        self.turns, self.sittings = [turn], {sitting.session: sitting}
        make_folder(self.path.parent)
        self.rewrite()

    def add(self, turn: Turn) -> None:
        self._append({"type": "turns", "keep": len(self.turns), "add": [plain(turn)]})

    def retell(self, keep: int, turns: Sequence[Turn] = ()) -> None:
        """Keep only so many turns, and put these after them."""
        self._append({"type": "turns", "keep": keep, "add": [plain(turn) for turn in turns]})

    def note(self, sitting: Sitting) -> None:
        if sitting != self.sittings.get(sitting.session):
            self._append({"type": "sitting", **plain(sitting)})

    def close(self, finished: bool) -> None:
        """End a session. Whatever was undone leaves the file."""
        self.finished = finished
        if self.holds_undone:
            self.rewrite()
        self._append({"type": "close", **plain(self.summary())})

    def summary(self) -> Summary:
        return Summary(self.turns[-1].character, len(self.turns) > 1, self.finished)

    def rewrite(self) -> None:
        records: list[Facts] = [{"evensong": FORMAT, **plain(self.header)}]
        records += (
            {"type": "turns", "keep": number, "add": [plain(turn)]}
            for number, turn in enumerate(self.turns)
        )
        records += ({"type": "sitting", **plain(each)} for each in self.sittings.values())
        content = b"".join(map(sealed, records))
        with replacing(self.path) as file:
            file.write(content)
        self._size, self.holds_undone, self.damaged = len(content), False, []

    def _append(self, record: dict[str, Any]) -> None:
        line = sealed(record)
        if not self.path.exists():
            make_folder(self.path.parent)
            self.rewrite()
        with open(self.path, "r+b", buffering=0, opener=private) as file:
            try:
                if file.seek(0, os.SEEK_END) != self._size:  # A torn line, left by a crash.
                    file.truncate(self._size)
                    file.seek(self._size)
                rest = memoryview(line)
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                with suppress(OSError):
                    file.truncate(self._size)
                raise
        self._size += len(line)
        self._apply(record)

    def _apply(self, record: dict[str, Any], line: int = 0) -> None:
        kind = record.pop("type")
        if kind == "turns":
            keep, added = record["keep"], [Turn(**turn) for turn in record["add"]]
            if (missing := keep - len(self.turns)) > 0:
                self.damaged = self.damaged or [line]
                self.turns += [Turn("lost")] * missing
            self.holds_undone |= missing < 0
            self.turns[keep:] = added
            self.finished = False
            for session, sitting in self.sittings.items():
                if sitting.first > len(self.turns):
                    self.sittings[session] = replace(sitting, first=len(self.turns))
        elif kind == "sitting":
            self.sittings[record["session"]] = Sitting(**record)
        elif kind == "close":
            self.finished = Summary(**record).finished
        else:
            raise ValueError(kind)


def glance(path: Path) -> tuple[Header, Summary]:
    """What a list of stories needs. Only a save that was never closed is read through."""
    with path.open("rb") as file:
        header = _header(path, file.readline())
        file.seek(max(0, file.seek(0, os.SEEK_END) - 2048))
        last = unsealed(file.read().rstrip().rpartition(b"\n")[2]) or {}
    if last.pop("type", None) == "close":
        return header, Summary(**last)
    return header, Save.read(path).summary()


def _header(path: Path, line: bytes) -> Header:
    if (version := _VERSION.search(line[:200])) and int(version[1]) > FORMAT:
        raise Refusal("save.newer", path=path, format=int(version[1]))
    record = unsealed(line.removeprefix(_BOM)) or {}
    try:
        del record["evensong"]
        return Header(**record)
    except (KeyError, TypeError):
        raise Refusal("save.unreadable", path=path) from None
