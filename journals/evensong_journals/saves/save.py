"""A save: an append-only file of turns, each on disk before the next question is put."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals.files import make_folder, private, replacing, set_aside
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
        self.displaced: list[Path] = []
        """Where each file is now that another program put in this one's place."""
        self._other = b""
        self._size = self._crc = 0
        self._stamp: tuple[int, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Save":
        stamp, content = _stamp(path.stat()), path.read_bytes()
        *lines, torn = content.split(b"\n")
        save = cls(path, _header(path, lines[0] if lines else torn))
        save._size, save._stamp = len(content) - len(torn), stamp
        save._crc = crc32(memoryview(content)[: save._size])
        for number, line in enumerate(lines[1:], 2):
            try:
                if line.strip():
                    save._apply(unsealed(line) or {}, number)
            except (KeyError, TypeError, ValueError):
                save.damaged.append(number)
        if not any(turn.checkpoint for turn in save.turns):
            raise Refusal("save.unreadable", path=path)
        if not save.sittings or any(s.first > len(save.turns) for s in save.sittings.values()):
            save.sittings.setdefault(1, Sitting(1, save.header.started, 0))
            save.damaged.append(len(lines))
        return save

    def begin(self, turn: Turn, sitting: Sitting) -> None:
        self.turns, self.sittings = [turn], {sitting.session: sitting}
        self.rewrite()

    def learn(self, added: Mapping[str, Facts]) -> None:
        """Take in what packs have added since the story began, so that it outlives them too."""
        known = self.header.packs
        packs = {**known, **{name: {**new, **known.get(name, {})} for name, new in added.items()}}
        if packs != known:
            self.header, undone = replace(self.header, packs=packs), self.holds_undone
            self.rewrite()
            self.holds_undone = undone

    def add(self, turn: Turn) -> None:
        self._append({"type": "turns", "keep": len(self.turns), "add": [plain(turn)]})

    def retell(self, keep: int, turns: Sequence[Turn] = ()) -> None:
        """Keep only so many turns, and put these after them."""
        self._append({"type": "turns", "keep": keep, "add": [plain(turn) for turn in turns]})

    def note(self, sitting: Sitting) -> None:
        if sitting != self.sittings.get(sitting.session):
            self._append({"type": "sitting", **plain(sitting)})

    def reach(self, session: int, turns: int) -> None:
        """Record how far a page has been written. No word rests on it, so nothing waits for it."""
        self._append({"type": "page", "session": session, "reached": turns}, sync=False)

    def close(self, finished: bool) -> None:
        """End a session. Whatever was undone leaves the file."""
        self.finished = finished
        if self.holds_undone:
            self.rewrite()
        self._append({"type": "close", **plain(self.summary())})

    def summary(self) -> Summary:
        return Summary(self.turns[-1].character, len(self.turns) > 1, self.finished)

    def rewrite(self, turns: Sequence[Turn] = ()) -> None:
        """Write the file afresh, all at once: with these turns, or else the standing ones."""
        turns = turns or self.turns
        records: list[Facts] = [{"evensong": FORMAT, **plain(self.header)}]
        records += (
            {"type": "turns", "keep": number, "add": [plain(turn)]}
            for number, turn in enumerate(turns)
        )
        records += ({"type": "sitting", **plain(each)} for each in self.sittings.values())
        content = b"".join(map(sealed, records))
        self._claim()
        with replacing(self.path) as file:
            file.write(content)
        self.turns, self.holds_undone, self.damaged = list(turns), False, []
        self._size, self._crc, self._stamp = len(content), crc32(content), _stamp(self.path.stat())

    def _claim(self) -> bool:
        """Whether the file is still ours. If another has taken its place, that is set aside."""
        try:
            if _stamp(self.path.stat()) == self._stamp:
                return True
            found = self.path.read_bytes()
        except FileNotFoundError:
            make_folder(self.path.parent)
            return False
        if crc32(found[: self._size]) == self._crc and b"\n" not in found[self._size :]:
            return True
        if found != self._other:
            self.displaced.append(set_aside(found, self.path, ".other-{}"))
            self._other = found
        return False

    def _append(self, record: dict[str, Any], *, sync: bool = True) -> None:
        line = sealed(record)
        if not self._claim():
            self.rewrite()
        with open(self.path, "r+b", buffering=0, opener=private) as file:
            try:
                if file.seek(0, os.SEEK_END) != self._size:  # A torn line, left by a crash.
                    file.truncate(self._size)
                    file.seek(self._size)
                rest = memoryview(line)
                while rest:
                    rest = rest[file.write(rest) :]
                if sync:
                    os.fsync(file.fileno())
            except OSError as error:
                error.filename = os.fspath(self.path)
                with suppress(OSError):
                    file.truncate(self._size)
                raise
            self._stamp = _stamp(os.fstat(file.fileno()))
        self._size, self._crc = self._size + len(line), crc32(line, self._crc)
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
            # Until someone has a name there is no page, so the latest sitting has every turn.
            most = len(self.turns) if any(turn.character for turn in self.turns) else 0
            for session, sitting in self.sittings.items():
                if sitting.first > most:
                    self.sittings[session] = replace(sitting, first=most)
        elif kind == "page":
            session = record["session"]
            self.sittings[session] = replace(self.sittings[session], reached=record["reached"])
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


def _stamp(found: os.stat_result) -> tuple[int, ...]:
    return found.st_ino, found.st_size, found.st_mtime_ns


def _header(path: Path, line: bytes) -> Header:
    if (version := _VERSION.search(line[:200])) and int(version[1]) > FORMAT:
        raise Refusal("save.newer", path=path, format=int(version[1]))
    record = unsealed(line.removeprefix(_BOM)) or {}
    try:
        del record["evensong"]
        return Header(**record)
    except (KeyError, TypeError):
        raise Refusal("save.unreadable", path=path) from None
