"""Keeping two processes off one story."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals.files import make_folder, private


@contextmanager
def story_lock(folder: Path, story: str) -> Iterator[None]:
    """The system lets go of the lock when its process dies, so a stale file blocks no one.

    The filelock package does the same, but takes longer to import than a story takes to open.
    """
    with open(make_folder(folder) / f"{story}.lock", "ab", opener=private) as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise Refusal("save.in_use", story=story) from None
        yield
