"""Keeping a story's pages in step with its save, without ever writing over the player.

A page of ours is always a first part of what the save calls for: it is cut back before a turn is
undone, and added to after one is saved. So after any crash it can be caught up, and a page that
is anything else has been edited. The player's text then stands, and play goes on after it.
"""

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from evensong_engine.refusal import Refusal
from evensong_journals.decoding import LARGEST_FILE, decode
from evensong_journals.files import make_folder, private
from evensong_journals.saves.drafting import Drafter, rendered
from evensong_journals.saves.records import Sitting
from evensong_journals.saves.save import Save


class LivePages:
    def __init__(
        self,
        save: Save,
        folder: Path,
        title: Callable[[str], str],
        find: Callable[[int], Path | None],
    ) -> None:
        """`find` looks for a session's page when it is no longer where it was written."""
        self.save = save
        self.folder = folder
        self.drafter = Drafter(save, title)
        self.cut_back: set[Path] = set()
        self._find = find
        self._left: dict[int, bytes] = {}
        """What each page held when we last left it."""
        self._folder_seen = folder.is_dir()

    @property
    def current(self) -> Sitting:
        return self.save.sittings[max(self.save.sittings)]

    @property
    def full(self) -> bool:
        """Whether to go on in a new page, well before this one is too large to be read."""
        return len(self._left.get(self.current.session, b"")) > LARGEST_FILE // 2

    def catch_up(self, *, closing: bool = False) -> None:
        """Write whatever the pages lack. Raises OSError if they cannot be written."""
        for session in sorted(self.save.sittings):
            if not self.save.sittings[session].whole:
                self._write(session, closing or session != self.current.session)
        if self.current.session > session:
            self.catch_up(closing=closing)

    def miss_lost(self) -> None:
        """Have `catch_up` write again each page that is nowhere in the folder."""
        for sitting in list(self.save.sittings.values()):
            there = (self.folder / sitting.file).is_file() and not self._is_anothers(sitting)
            if sitting.file and not there and not self._find(sitting.session):
                self._start_afresh(sitting)

    def edited_to(self, keep: int) -> int:
        """How many turns are fixed in pages that the player edited, looking from turn `keep`."""
        for sitting in self._from(keep):
            self._look(sitting.session)
        edits = (each.theirs["turns"] for each in self.save.sittings.values() if each.theirs)
        return max(edits, default=0)

    def cut(self, keep: int) -> None:
        """Take all but the first `keep` turns out of the pages. Ask `edited_to` first."""
        for session in sorted((each.session for each in self._from(keep)), reverse=True):
            found = self._look(session)
            sitting = self.save.sittings[session]
            if sitting.theirs and not sitting.theirs["size"]:
                continue
            sitting = replace(sitting, whole=False, reached=min(sitting.reached, keep))
            self.save.note(sitting)
            # Only once the page has lost its opening and closing may the save forget them.
            opening = sitting.opening if sitting.first <= keep else []
            sitting = replace(sitting, opening=opening, closing=[])
            wanted = self._wanted(sitting, found, max(keep, sitting.first))
            if not found.startswith(wanted) and not wanted.startswith(found):
                # Another version set our part differently, so all of that is written afresh.
                wanted = found[: sitting.theirs["size"] if sitting.theirs else 0]
            if sitting.file and (len(found) > len(wanted) or not wanted):
                path = self.folder / sitting.file
                self.cut_back.add(path)
                if wanted:
                    os.truncate(path, len(wanted))
                else:
                    path.unlink()
                    sitting = replace(sitting, file="")
                self._left[session] = wanted
            self.save.note(sitting)

    def _from(self, turn: int) -> list[Sitting]:
        sittings = list(self.save.sittings.values())
        return [s for s in sittings if self.drafter.end(s) > turn or s.first >= turn]

    def _write(self, session: int, last_time: bool) -> None:
        found = self._look(session)
        sitting = self.save.sittings[session]
        if sitting.whole:
            return
        end = self.drafter.end(sitting)
        wanted = self._wanted(sitting, found, end)
        if len(wanted) > len(found):
            if not sitting.file:
                sitting = self._begin(sitting)
            self._add(sitting, found, wanted, last_time)
            self.save.reach(session, end)
        if last_time:
            self.save.note(replace(sitting, reached=end, whole=True, hash=_hash(wanted)))

    def _add(self, sitting: Sitting, found: bytes, wanted: bytes, sync: bool) -> None:
        """A passage that does not fit on the disk is taken out again, not left in halves."""
        path = self.folder / sitting.file
        with open(path, "ab", buffering=0, opener=private) as file:
            self._left.pop(sitting.session, None)
            try:
                rest = memoryview(wanted)[len(found) :]
                while rest:
                    rest = rest[file.write(rest) :]
                if sync:
                    os.fsync(file.fileno())
            except OSError:
                file.truncate(len(found))
                self._left[sitting.session] = found
                raise
        self._left[sitting.session] = wanted

    def _begin(self, sitting: Sitting) -> Sitting:
        """The save learns the name first, so that no crash leaves a page unaccounted for."""
        self._require_folder()
        make_folder(self.folder)
        self._folder_seen = True
        while True:
            named = replace(sitting, file=self.drafter.free_name(self.folder, sitting))
            self.save.note(named)
            # Another story may take the same name in the same instant.
            with suppress(FileExistsError):
                (self.folder / named.file).touch(0o600, exist_ok=False)
                return named

    def _wanted(self, sitting: Sitting, found: bytes, end: int) -> bytes:
        if sitting.theirs:
            theirs = found[: sitting.theirs["size"]]
            ours = self.drafter.turns(sitting.theirs["turns"], end) + rendered(sitting.closing)
            if ours and not theirs.endswith(b"\n"):
                ours = b"\n" + ours
            return theirs + (ours.replace(b"\n", b"\r\n") if b"\r\n" in theirs else ours)
        if not (character := self.drafter.character(sitting, end)):
            return b""
        body = self.drafter.turns(sitting.first, end) + rendered(sitting.closing)
        return self.drafter.head(sitting, character) + body

    def _look(self, session: int) -> bytes:
        """What a page holds now, having noted any move or edit."""
        sitting = self.save.sittings[session]
        if not sitting.file:
            return b""
        try:
            found = (self.folder / sitting.file).read_bytes()
        except (FileNotFoundError, UnicodeEncodeError):  # Or named in another locale.
            return self._look_elsewhere(sitting)
        if session in self._left:
            ours = found == self._left[session]
        elif sitting.whole:
            if (ours := _hash(found) == sitting.hash) and not sitting.theirs:
                self.drafter.recognise(sitting, found)
        else:
            theirs = sitting.theirs
            ours = self._wanted(sitting, found, self.drafter.end(sitting)).startswith(found)
            ours &= not theirs or _hash(found[: theirs["size"]]) == theirs["hash"]
        if not ours and self._is_anothers(sitting):
            return self._look_elsewhere(sitting)
        if not ours:
            self._give_way(sitting, found)
        self._left[session] = found
        return found

    def _look_elsewhere(self, sitting: Sitting) -> bytes:
        self._folder_seen = True
        self._require_folder()
        if moved := self._find(sitting.session):
            self.save.note(replace(sitting, file=moved.relative_to(self.folder).as_posix()))
            return self._look(sitting.session)
        if sitting.whole:
            self._give_way(sitting, b"")
        else:
            self._start_afresh(sitting)
        return b""

    def _start_afresh(self, sitting: Sitting) -> None:
        self.save.note(replace(sitting, file="", whole=False, reached=0, theirs=None))
        self._left.pop(sitting.session, None)

    def _is_anothers(self, sitting: Sitting) -> bool:
        """A name that a moved or deleted page left free may have been taken since."""
        from evensong_journals.front_matter import front_of
        from evensong_journals.reading import read_properties

        path, own = self.folder / sitting.file, (self.save.header.story, sitting.session)
        try:
            front = front_of(read_properties(path), path)
        except Refusal:
            return False
        return bool(front and (front.story, front.session) != own)

    def _give_way(self, sitting: Sitting, found: bytes) -> None:
        end = self.drafter.end(sitting)
        reached = end if sitting.whole else self._reached(sitting, found)
        if not sitting.whole and self._can_add_to(found):
            theirs = {"size": len(found), "hash": _hash(found), "turns": reached}
            self.save.note(replace(sitting, theirs=theirs))
            return
        # The page is closed, or no longer one that we can add to. Anything more goes in the next.
        if not sitting.whole and sitting.session == self.current.session:
            fresh = Sitting(sitting.session + 1, sitting.began, reached, closing=sitting.closing)
            self.save.note(fresh)
        elif reached < end:
            following = self.save.sittings.get(sitting.session + 1)
            if following and not following.file:
                self.save.note(replace(following, first=reached, whole=False))
        theirs = {"size": 0, "hash": "", "turns": reached}
        self.save.note(replace(sitting, theirs=theirs, whole=True))

    def _reached(self, sitting: Sitting, found: bytes) -> int:
        """How many turns an edited page was given. A crash may have come before the record."""
        with suppress(Refusal):
            found = decode(found, self.folder / sitting.file).encode()
        fixed = sitting.theirs["turns"] if sitting.theirs else 0
        reached = max(sitting.first, sitting.reached, fixed)
        for number in range(reached, end := self.drafter.end(sitting)):
            if (text := rendered(self.save.turns[number].lines)) not in found:
                break
            reached = number + 1 if text else reached
        return min(reached, end)

    def _can_add_to(self, found: bytes) -> bool:
        try:
            return self.save.header.story in found.decode()
        except UnicodeDecodeError:
            return False

    def _require_folder(self) -> None:
        """A folder that has gone may be on a drive that will come back: make no other there."""
        if self._folder_seen and not self.folder.is_dir():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(self.folder))


def _hash(text: bytes) -> str:
    return f"{len(text)}-{crc32(text):08x}"
