"""A save: an append-only file of turns, each on disk before the next question is put."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals import store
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


class Unplayable(Refusal):
    """The file is too damaged to be a save."""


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
        self._displaced_content = b""
        self._size = self._crc = 0
        """Of the whole lines in the file, as we last read or wrote it."""
        self._version: store.Version | None = None

    @classmethod
    def read(cls, path: Path) -> "Save":
        version, content = store.version(path), store.read_bytes(path)
        *lines, torn = content.split(b"\n")
        save = cls(path, _header(path, lines[0] if lines else torn))
        save._size, save._version = len(content) - len(torn), version
        save._crc = crc32(memoryview(content)[: save._size])
        for number, line in enumerate(lines[1:], 2):
            try:
                if line.strip():
                    save._apply(unsealed(line) or {}, number)
            except (KeyError, TypeError, ValueError):
                save.damaged.append(number)
        if not any(turn.checkpoint for turn in save.turns):
            raise Unplayable("save.unreadable", path=path)
        if not save.sittings or any(s.first > len(save.turns) for s in save.sittings.values()):
            save.sittings.setdefault(1, Sitting(1, save.header.started, 0))
            save.damaged.append(len(lines))
        return save

    def end(self, sitting: Sitting) -> int:
        """The number of the first turn after a sitting."""
        later = (each.first for each in self.sittings.values() if each.session > sitting.session)
        return min(later, default=len(self.turns))

    def scene_start(self, turns: int | None = None) -> int:
        """The turn in which the scene opened, as things stood after so many turns."""
        number = (len(self.turns) if turns is None else turns) - 1
        while not self.turns[number].checkpoint:
            number -= 1
        return number

    def last_played(self) -> Sitting:
        """The last sitting in which any turn was taken."""
        played = (each for each in self.sittings.values() if each.first < len(self.turns))
        return max(played, key=lambda each: each.session, default=self.sittings[min(self.sittings)])

    def begin(self, turn: Turn, sitting: Sitting) -> None:
        self.turns, self.sittings = [turn], {sitting.session: sitting}
        self.rewrite()

    def add_packs(self, added: Mapping[str, Facts]) -> None:
        """Take in what packs have added since the story began, so that it outlives them too."""
        known = self.header.packs
        packs = {**known, **{name: {**new, **known.get(name, {})} for name, new in added.items()}}
        if packs != known:
            self.header, undone = replace(self.header, packs=packs), self.holds_undone
            self.rewrite()
            self.holds_undone = undone

    def add(self, turn: Turn) -> None:
        self._append({"type": "turns", "keep": len(self.turns), "add": [plain(turn)]})

    def replace_turns(self, keep: int, turns: Sequence[Turn] = ()) -> None:
        """Keep only so many turns, and put these after them."""
        self._append({"type": "turns", "keep": keep, "add": [plain(turn) for turn in turns]})

    def record_sitting(self, sitting: Sitting) -> None:
        if sitting != self.sittings.get(sitting.session):
            self._append({"type": "sitting", **plain(sitting)})

    def record_page(self, session: int, turns: int) -> None:
        """How far a page has been written. Losing this loses no words, so it is not synced."""
        self._append({"type": "page", "session": session, "reached": turns}, sync=False)

    def close(self, finished: bool) -> None:
        """End a session. Whatever was undone leaves the file."""
        self.finished = finished
        if self.holds_undone:
            self.rewrite()
        self._append({"type": "close", **plain(self.summary())})
        store.join_pieces(self.path)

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
        self._check_not_replaced()
        store.write(self.path, content)
        self.turns, self.holds_undone, self.damaged = list(turns), False, []
        self._size, self._crc = len(content), crc32(content)
        self._version = store.version(self.path)

    def _check_not_replaced(self) -> bool:
        """False if the file is gone or is another, as after a sync. Another is set aside."""
        try:
            if store.version(self.path) == self._version:
                return True
            found = store.read_bytes(self.path)
        except FileNotFoundError:
            store.make_folder(self.path.parent)
            return False
        if crc32(found[: self._size]) == self._crc and b"\n" not in found[self._size :]:
            return True
        if found != self._displaced_content:
            self.displaced.append(store.set_aside(found, self.path, ".other-{}"))
            self._displaced_content = found
        return False

    def _append(self, record: dict[str, Any], *, sync: bool = True) -> None:
        line = sealed(record)
        if not self._check_not_replaced():
            self.rewrite()
        # Anything past the last whole line was torn by a crash.
        self._version = store.append(self.path, line, sync=sync, after=self._size)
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


def read_summary(path: Path) -> tuple[Header, Summary]:
    """What a list of stories needs. Only a save that was never closed is read through."""
    first_line, last_line = store.first_and_last_lines(path, 2048)
    header, last = _header(path, first_line), unsealed(last_line) or {}
    if last.pop("type", None) == "close":
        return header, Summary(**last)
    return header, Save.read(path).summary()


def read_header(path: Path) -> Header:
    return _header(path, store.first_and_last_lines(path, 0)[0])


def _header(path: Path, line: bytes) -> Header:
    if (version := _VERSION.search(line[:200])) and int(version[1]) > FORMAT:
        raise Refusal("save.newer", path=path, format=int(version[1]))
    record = unsealed(line.removeprefix(_BOM)) or {}
    try:
        del record["evensong"]
        return Header(**record)
    except (KeyError, TypeError):
        raise Unplayable("save.unreadable", path=path) from None
