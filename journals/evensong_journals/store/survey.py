"""The Markdown files in the journal folder, and how to tell that one has changed."""

import os
import sys
import time
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple, TypeAlias

from evensong_engine.refusal import Refusal
from evensong_journals.store import Unreadable
from evensong_journals.store.encryption import MARKDOWN, SUFFIX, state
from evensong_journals.store.page_names import ENDING, is_named_by_us, split

Stamp: TypeAlias = tuple[int, int, int]
"""When a file's contents last changed, when anything about it did, and its size."""


class Survey(NamedTuple):
    stamps: dict[str, Stamp]
    """By path within the folder, with "/" between its parts."""
    problems: list[Refusal]
    began: int
    locked: list[str]
    """Encrypted pages, in a journal that has no key open. They have no stamps."""

    def settled(self, name: str) -> bool:
        """False if the file could change again, within one tick of its clock, and not show it."""
        changed = self.stamps[name][0]
        tick = 2 * 10**9 if changed % 10**7 == 0 else 2 * 10**7
        return not 0 <= self.began - changed < tick


def survey(journals: Path) -> Survey:
    """Hidden folders are passed over, since that is where editors keep their bins and backups."""
    found = Survey({}, [], time.time_ns(), [])
    waiting, seen = [""], set()
    linked: list[str] = []
    while waiting or linked:
        # Links come last, so that a folder is known by its real name if it has one here.
        prefix = (waiting or linked).pop()
        folder = journals / prefix
        try:
            if (real := os.path.realpath(folder)) not in seen:
                seen.add(real)
                for name, is_link in sorted(_look_in(folder, prefix, found)):
                    (linked if is_link else waiting).append(name)
        except FileNotFoundError:
            continue
        except OSError as error:
            found.problems.append(Unreadable(folder, error))
    return found


def _look_in(folder: Path, prefix: str, found: Survey) -> list[tuple[str, bool]]:
    """Stamp the files of one folder, and return the folders in it."""
    folders = []
    stamps, usual = found.stamps, (".md", ENDING) if state.key else ".md"
    # Given an open folder, the system need not walk the whole path again for each file.
    handle: int | None = None
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with os.scandir(folder if handle is None else handle) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    continue
                try:
                    if entry.is_dir():
                        folders.append((f"{prefix}{name}/", entry.is_symlink()))
                    elif name.endswith(usual) or _is_wanted(prefix + name, found):
                        stat = entry.stat()
                        if S_ISREG(stat.st_mode):
                            stamps[prefix + name] = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
                except OSError as error:
                    if os.path.lexists(folder / name):
                        found.problems.append(Unreadable(folder / name, error))
    finally:
        if handle is not None:
            os.close(handle)
    return folders


def _is_wanted(name: str, found: Survey) -> bool:
    if not name.endswith(SUFFIX):
        return name.lower().endswith(MARKDOWN)
    if not state.key and is_named_by_us(name):
        found.locked.append(name)
    return bool(state.key and split(name))
