"""Keeping two processes off one story."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from locket import LockError, lock_file  # It loads in 1 ms, where filelock takes 30.

from evensong_engine.refusal import Refusal
from evensong_journals.store import ensure


@contextmanager
def story_lock(folder: Path, story: str) -> Iterator[None]:
    """The system lets go of the lock when its process dies, so a stale file blocks no one."""
    path = folder / f"{story}.lock"
    ensure(path)
    with ExitStack() as held:
        try:
            held.enter_context(lock_file(path, timeout=0))
        except LockError:
            raise Refusal("save.in_use", story=story) from None
        yield
