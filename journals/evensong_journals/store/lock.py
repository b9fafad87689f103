"""Keeping two processes off one story."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals.store import make_folder


@contextmanager
def story_lock(folder: Path, story: str) -> Iterator[None]:
    """The system lets go of the lock when its process dies, so a stale file blocks no one."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(make_folder(folder) / f"{story}.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise Refusal("save.in_use", story=story) from None
    with held:
        yield
