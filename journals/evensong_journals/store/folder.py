"""The journal folder, which may be on a drive that comes and goes."""

import errno
import json
import os
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from evensong_journals import store
from evensong_journals.store.encryption import state
from evensong_journals.store.key_files import KeyFiles
from evensong_journals.store.page_names import page_path


class FolderAway(FileNotFoundError):
    def __init__(self, folder: Path) -> None:
        super().__init__(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(folder))


class _Sighting(NamedTuple):
    path: str
    inode: int | None = None
    """None if the folder had yet to be made."""
    mount: str = ""


class JournalFolder:
    """What it remembers is in the cache, since it is true of this machine alone."""

    def __init__(self, path: Path, cache: Path, saves: Path, *, chosen: bool) -> None:
        """Only a folder that the player has `chosen` is expected to be on a drive of its own."""
        self.path = path
        self._cache, self._saves, self._chosen = cache, saves, chosen
        self._record, self._owed = cache / "journal-folder.json", cache / "behind"
        self._was_here = path.is_dir()

    def page(self, name: str) -> Path:
        return page_path(self.path, name)

    def locked(self) -> AbstractContextManager[None]:
        from evensong_journals.store.lock import pages_lock

        return pages_lock(self._cache / "locks")

    @property
    def away(self) -> bool:
        """Whether it has gone, leaving nothing or a bare mount point. Make no other there."""
        here = self.path.is_dir()
        if not self._chosen or (self._was_here and not here):
            return self._was_here and not here
        last = self._last_sighting()
        if not last:  # With no record to go by, any story played before had its pages somewhere.
            return not here and bool(store.names_in(self._saves))
        if last.path != os.fspath(self.path) or last.inode is None:
            return False
        if not here or not os.path.ismount(last.mount):
            return True
        return self.path.stat().st_ino != last.inode and not store.names_in(self.path)

    def require(self) -> None:
        if self.away:
            raise FolderAway(self.path)

    def make(self) -> None:
        """Make it if it is missing, whether or not it may come back."""
        store.make_folder(self.path)
        self._was_here = True
        if state.on:
            KeyFiles(self._saves).spread(self.path)
        self.remember()

    def remember(self) -> None:
        """Take things as they are now for how they should be."""
        now = _Sighting(os.fspath(self.path))
        store.sweep(self._record)
        with suppress(OSError):
            if self.path.is_dir():
                real = self.path.resolve()
                mount = next(filter(os.path.ismount, (real, *real.parents)), real.anchor)
                now = now._replace(inode=real.stat().st_ino, mount=os.fspath(mount))
            if now != self._last_sighting():
                store.make_folder(self._cache)
                store.write(self._record, json.dumps(now).encode())

    # Stories whose pages could not be written, for the next run to catch up.

    def behind(self) -> list[str]:
        return store.names_in(self._owed)

    def mark_behind(self, story: str) -> None:
        with suppress(OSError):
            store.ensure(self._owed / story)

    def mark_caught_up(self, story: str) -> None:
        with suppress(OSError):
            store.remove(self._owed / story)

    def _last_sighting(self) -> _Sighting | None:
        with suppress(OSError, ValueError, TypeError):
            return _Sighting(*json.loads(store.read_bytes(self._record)))
        return None
