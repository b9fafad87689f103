"""Keeping two processes off one story, or one page."""

import errno
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from locket import LockError, lock_file  # It loads in 1 ms, where filelock takes 30.

from evensong_engine.refusal import Refusal
from evensong_journals.store import ensure

_PATIENCE = 10
"""Seconds to wait for another process to finish with the pages."""


def story_lock(folder: Path, story: str) -> AbstractContextManager[None]:
    """Held for as long as a story is open."""
    return held(folder / f"{story}.lock", 0, Refusal("save.in_use", story=story))


def pages_lock(folder: Path) -> AbstractContextManager[None]:
    """Held from reading a page to writing it, so that `note` cannot write over an answer."""
    busy = OSError(errno.EBUSY, os.strerror(errno.EBUSY), os.fspath(folder))
    return held(folder / "pages.lock", _PATIENCE, busy)


@contextmanager
def held(path: Path, patience: float, otherwise: Exception) -> Iterator[None]:
    """The system lets go of a lock when its process dies, so a stale file blocks no one."""
    ensure(path)
    with ExitStack() as holding:
        try:
            holding.enter_context(lock_file(path, timeout=patience, retry_period=0.002))
        except LockError:
            raise otherwise from None
        yield
