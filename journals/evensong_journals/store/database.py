"""Opening the index file: privately, beside other processes, and whatever state it is in."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import TypeVar

from evensong_journals.store import encrypted_database, encryption, ensure, remove

T = TypeVar("T")

DAMAGE = (sqlite3.DatabaseError, ValueError, TypeError, LookupError, AttributeError, MemoryError)
"""Spoiled bytes that SQLite does not notice come out as values of the wrong shape."""

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_TRIES = 4


def use(index: Path, work: Callable[[sqlite3.Connection], T]) -> T:
    """Do the work, waiting for other processes, and starting a damaged index afresh.

    Raises OSError if no index can be kept at this path.
    """
    failures = 0
    while True:
        ensure(index)
        try:
            before = index.stat()
        except FileNotFoundError:  # Another process has just thrown it away.
            continue
        try:
            with opened(index) as connection:
                return work(connection)
        except DAMAGE as error:
            if is_busy(error):
                continue
            failures += 1
            if failures == _TRIES or (_code(error) in _NO_ROOM and failures > 1):
                raise OSError(0, str(error), os.fspath(index)) from error
            # If it is no longer the same file, another process has begun again already.
            with suppress(FileNotFoundError):
                if os.path.samestat(before, index.stat()):
                    discard(index)


def opened(index: Path | None, patience: float = 1) -> AbstractContextManager[sqlite3.Connection]:
    """The wait for a lock is short, and repeated by `use`, since Ctrl-C cannot break into it."""
    if not index:
        return closing(encrypted_database.in_memory())
    if encryption.state.on:
        return encrypted_database.opened(index)
    # Left to itself, SQLite would make a missing file that anyone could read.
    address = f"{index.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(address, timeout=patience, isolation_level=None, uri=True)
    connection.execute("pragma secure_delete = on")
    return closing(connection)


def is_busy(error: Exception) -> bool:
    return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def discard(index: Path) -> None:
    remove(index.with_name(f"{index.name}-journal"))
    remove(index)


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
