"""What a session's page holds now, and whether that is still only what play wrote."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.pages.marks import Overlay, lifted
from evensong_journals.pages.recognising import is_page_of
from evensong_journals.pages.rendering import Renderer, rendered
from evensong_journals.saves.records import Sitting
from evensong_journals.saves.save import Save
from evensong_journals.store import checksum
from evensong_journals.store.folder import FolderAway, JournalFolder
from evensong_journals.store.page_names import name_to_save


class PageMissing(FileNotFoundError):
    """A closed page is nowhere in the folder. It may only be slow to sync."""

    def __init__(self, path: Path) -> None:
        super().__init__(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))


class Found(NamedTuple):
    bare: bytes = b""
    overlay: Overlay = Overlay()
    edited: bool = False
    """It is closed, and not as it was left. That is never saved, since it may be put right."""


class PageReader:
    """It follows a page that has moved, and notes in the save any edit to an open one."""

    def __init__(
        self,
        save: Save,
        folder: JournalFolder,
        renderer: Renderer,
        claiming: Callable[[int], Iterable[Path]],
    ) -> None:
        """`claiming` gives the files anywhere in the folder that may be a session's page."""
        self._save, self._folder, self._renderer, self._claiming = save, folder, renderer, claiming
        self.last_seen: dict[int, bytes] = {}
        """What each bare page held when we last read or wrote it."""
        self.begun_afresh: set[int] = set()

    def read(self, session: int) -> Found:
        sitting = self._save.sittings[session]
        if not sitting.file:
            return Found()
        self._folder.require()
        path = self._folder.page(sitting.file)
        try:
            found, overlay = lifted(store.read_bytes(path), self._save.header.game)
        except (FileNotFoundError, UnicodeEncodeError):  # Or named in another locale.
            return self._read_moved(sitting)
        if not self._is_as_written(sitting, found):
            if not is_page_of(path, self._save, sitting):
                return self._read_moved(sitting)
            if sitting.whole:
                return Found(found, overlay, edited=True)
            self._record_edit(sitting, found)
        self.last_seen[session] = found
        return Found(found, overlay)

    def every_page_of(self, sitting: Sitting) -> Iterator[Path]:
        """The page where it was left, and then any that has been moved or copied."""
        path = self._folder.page(sitting.file)
        here = [path] if path.is_file() else []
        for each in chain(here, self._claiming(sitting.session)):
            if is_page_of(each, self._save, sitting):
                yield each

    def follow(self, sitting: Sitting) -> bool:
        """Note in the save where a page now is. False if it is nowhere."""
        if path := next(self.every_page_of(sitting), None):
            file = name_to_save(self._folder.path, path, sitting.file)
            self._save.record_sitting(replace(sitting, file=file))
        return bool(path)

    def start_afresh(self, sitting: Sitting) -> None:
        self._save.record_sitting(replace(sitting, file="", whole=False, reached=0, theirs=None))
        self.last_seen.pop(sitting.session, None)
        self.begun_afresh.add(sitting.session)

    def close_off(self, sitting: Sitting, reached: int) -> None:
        """Add no more to an open page. The turns after `reached` go in the next."""
        save = self._save
        later = [save.sittings[each] for each in sorted(save.sittings) if each > sitting.session]
        if not later:
            fresh = Sitting(sitting.session + 1, sitting.began, reached, closing=sitting.closing)
            save.record_sitting(fresh)
        elif reached < save.end(sitting) and not later[0].file:
            save.record_sitting(replace(later[0], first=reached, whole=False))
        theirs = {"size": 0, "hash": "", "turns": reached}
        save.record_sitting(replace(sitting, theirs=theirs, whole=True))

    def _is_as_written(self, sitting: Sitting, found: bytes) -> bool:
        if sitting.session in self.last_seen:
            return found == self.last_seen[sitting.session]
        theirs = sitting.theirs
        if sitting.whole:
            if (same := checksum(found) == sitting.hash) and not theirs:
                self._renderer.reuse(sitting, found)
            return same
        if theirs and checksum(found[: theirs["size"]]) != theirs["hash"]:
            return False
        return self._renderer.page(sitting, found, self._save.end(sitting)).startswith(found)

    def _read_moved(self, sitting: Sitting) -> Found:
        if not self._folder.path.is_dir():
            raise FolderAway(self._folder.path)
        if self.follow(sitting):
            return self.read(sitting.session)
        if sitting.whole:
            raise PageMissing(self._folder.page(sitting.file))
        self.start_afresh(sitting)
        return Found()

    def _record_edit(self, sitting: Sitting, found: bytes) -> None:
        """Keep the page as the player left it, and settle where later turns will go."""
        reached = self._reached(sitting, found)
        if store.is_utf8(found) and self._save.header.story.encode() in found:
            theirs = {"size": len(found), "hash": checksum(found), "turns": reached}
            self._save.record_sitting(replace(sitting, theirs=theirs))
        else:
            self.close_off(sitting, reached)

    def _reached(self, sitting: Sitting, found: bytes) -> int:
        """How many turns an edited page was given. A crash may have come before the record."""
        with suppress(Refusal):
            found = store.decode(found, self._folder.page(sitting.file)).encode()
        fixed = sitting.theirs["turns"] if sitting.theirs else 0
        reached = max(sitting.first, sitting.reached, fixed)
        for number in range(reached, end := self._save.end(sitting)):
            if (text := rendered(self._save.turns[number].lines)) not in found:
                break
            reached = number + 1 if text else reached
        return min(reached, end)
