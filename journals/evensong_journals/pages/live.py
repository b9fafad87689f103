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
from evensong_journals import store
from evensong_journals.pages.rendering import Renderer, rendered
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
        self.renderer = Renderer(save, title)
        self.cut_back: set[Path] = set()
        self._find = find
        self._last_seen: dict[int, bytes] = {}
        """What each page held when we last read or wrote it."""
        self._folder_seen = folder.is_dir()

    @property
    def current(self) -> Sitting:
        return self.save.sittings[max(self.save.sittings)]

    @property
    def full(self) -> bool:
        """Whether to go on in a new page, well before this one is too large to be read."""
        return len(self._last_seen.get(self.current.session, b"")) > store.LARGEST_FILE // 2

    def catch_up(self, *, closing: bool = False) -> None:
        """Write whatever the pages lack. Raises OSError if they cannot be written."""
        for session in sorted(self.save.sittings):
            if not self.save.sittings[session].whole:
                self._write(session, closing or session != self.current.session)
        if self.current.session > session:
            self.catch_up(closing=closing)

    def mark_lost_pages(self) -> None:
        """Have `catch_up` write again each page that is nowhere in the folder."""
        for sitting in list(self.save.sittings.values()):
            there = (self.folder / sitting.file).is_file() and not self._name_is_reused(sitting)
            if sitting.file and not there and not self._find(sitting.session):
                self._start_afresh(sitting)

    def edited_to(self, keep: int) -> int:
        """How many turns are fixed in pages that the player edited, looking from turn `keep`."""
        for sitting in self._sittings_from(keep):
            self._read(sitting.session)
        edits = (each.theirs["turns"] for each in self.save.sittings.values() if each.theirs)
        return max(edits, default=0)

    def cut(self, keep: int) -> None:
        """Take all but the first `keep` turns out of the pages. Ask `edited_to` first."""
        for session in sorted((each.session for each in self._sittings_from(keep)), reverse=True):
            found = self._read(session)
            sitting = self.save.sittings[session]
            if sitting.theirs and not sitting.theirs["size"]:
                continue
            sitting = replace(sitting, whole=False, reached=min(sitting.reached, keep))
            self.save.record_sitting(sitting)
            # The save drops these last, since after a crash it needs them to know the page.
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
                    store.truncate(path, len(wanted))
                else:
                    store.remove(path)
                    sitting = replace(sitting, file="")
                self._last_seen[session] = wanted
            self.save.record_sitting(sitting)

    def _sittings_from(self, turn: int) -> list[Sitting]:
        sittings = list(self.save.sittings.values())
        return [s for s in sittings if self.renderer.end(s) > turn or s.first >= turn]

    def _write(self, session: int, last_time: bool) -> None:
        found = self._read(session)
        sitting = self.save.sittings[session]
        if sitting.whole:
            return
        end = self.renderer.end(sitting)
        wanted = self._wanted(sitting, found, end)
        if len(wanted) > len(found):
            if not sitting.file:
                sitting = self._create(sitting)
            path = self.folder / sitting.file
            try:
                store.append(path, wanted[len(found) :], sync=last_time)
            except OSError:
                if path.stat().st_size != len(found):  # The half that was left is not an edit.
                    self._last_seen.pop(session, None)
                raise
            self._last_seen[session] = wanted
            self.save.record_page(session, end)
        if last_time:
            self.save.record_sitting(replace(sitting, reached=end, whole=True, hash=_hash(wanted)))

    def _create(self, sitting: Sitting) -> Sitting:
        """The name is saved first, so that no crash leaves a page that the save does not know."""
        self._require_folder()
        store.make_folder(self.folder)
        self._folder_seen = True
        while True:
            named = replace(sitting, file=self.renderer.free_name(self.folder, sitting))
            self.save.record_sitting(named)
            # Another story may take the same name in the same instant.
            with suppress(FileExistsError):
                store.create_empty(self.folder / named.file)
                return named

    def _wanted(self, sitting: Sitting, found: bytes, end: int) -> bytes:
        """What the page should hold, up to turn `end`."""
        if sitting.theirs:
            theirs = found[: sitting.theirs["size"]]
            ours = self.renderer.turns(sitting.theirs["turns"], end) + rendered(sitting.closing)
            if ours and not theirs.endswith(b"\n"):
                ours = b"\n" + ours
            return theirs + (ours.replace(b"\n", b"\r\n") if b"\r\n" in theirs else ours)
        if not (character := self.renderer.character(sitting, end)):
            return b""
        body = self.renderer.turns(sitting.first, end) + rendered(sitting.closing)
        return self.renderer.head(sitting, character) + body

    def _read(self, session: int) -> bytes:
        """What a page holds now, having noted any move or edit."""
        sitting = self.save.sittings[session]
        if not sitting.file:
            return b""
        try:
            found = store.read_bytes(self.folder / sitting.file)
        except (FileNotFoundError, UnicodeEncodeError):  # Or named in another locale.
            return self._find_moved(sitting)
        if session in self._last_seen:
            ours = found == self._last_seen[session]
        elif sitting.whole:
            if (ours := _hash(found) == sitting.hash) and not sitting.theirs:
                self.renderer.reuse(sitting, found)
        else:
            theirs = sitting.theirs
            ours = self._wanted(sitting, found, self.renderer.end(sitting)).startswith(found)
            ours &= not theirs or _hash(found[: theirs["size"]]) == theirs["hash"]
        if not ours and self._name_is_reused(sitting):
            return self._find_moved(sitting)
        if not ours:
            self._record_edit(sitting, found)
        self._last_seen[session] = found
        return found

    def _find_moved(self, sitting: Sitting) -> bytes:
        self._folder_seen = True
        self._require_folder()
        if moved := self._find(sitting.session):
            file = moved.relative_to(self.folder).as_posix()
            self.save.record_sitting(replace(sitting, file=file))
            return self._read(sitting.session)
        if sitting.whole:
            self._record_edit(sitting, b"")
        else:
            self._start_afresh(sitting)
        return b""

    def _start_afresh(self, sitting: Sitting) -> None:
        self.save.record_sitting(replace(sitting, file="", whole=False, reached=0, theirs=None))
        self._last_seen.pop(sitting.session, None)

    def _name_is_reused(self, sitting: Sitting) -> bool:
        """A name that a moved or deleted page left free may have been taken since."""
        from evensong_journals.pages.front_matter import session_in

        own = self.save.header.story, sitting.session
        return session_in(self.folder / sitting.file) not in (None, own)

    def _record_edit(self, sitting: Sitting, found: bytes) -> None:
        """Keep the page as the player left it, and settle where later turns will go."""
        end = self.renderer.end(sitting)
        reached = end if sitting.whole else self._reached(sitting, found)
        if not sitting.whole and self._can_add_to(found):
            theirs = {"size": len(found), "hash": _hash(found), "turns": reached}
            self.save.record_sitting(replace(sitting, theirs=theirs))
            return
        # The page is closed, or no longer one that we can add to. Anything more goes in the next.
        if not sitting.whole and sitting.session == self.current.session:
            fresh = Sitting(sitting.session + 1, sitting.began, reached, closing=sitting.closing)
            self.save.record_sitting(fresh)
        elif reached < end:
            following = self.save.sittings.get(sitting.session + 1)
            if following and not following.file:
                self.save.record_sitting(replace(following, first=reached, whole=False))
        theirs = {"size": 0, "hash": "", "turns": reached}
        self.save.record_sitting(replace(sitting, theirs=theirs, whole=True))

    def _reached(self, sitting: Sitting, found: bytes) -> int:
        """How many turns an edited page was given. A crash may have come before the record."""
        with suppress(Refusal):
            found = store.decode(found, self.folder / sitting.file).encode()
        fixed = sitting.theirs["turns"] if sitting.theirs else 0
        reached = max(sitting.first, sitting.reached, fixed)
        for number in range(reached, end := self.renderer.end(sitting)):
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
