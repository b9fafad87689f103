"""Bytes as they are on the disk, whether or not they are encrypted."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from evensong_journals.store.syncing import sync_file, sync_folder

Version: TypeAlias = tuple[int, int, int]
"""It differs once a file has been changed or replaced."""


def read_raw(path: Path, most: int = -1) -> bytes:
    with path.open("rb") as file:
        return file.read(most)


def version(path: Path) -> Version:
    return _version(path.stat())


def write_raw(path: Path, raw: bytes, *, sync: bool = True) -> None:
    with replacing(path, sync=sync) as file:
        file.write(raw)


@contextmanager
def replacing(path: Path, *, sync: bool = True) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only once it is whole and on disk.

    It is not encrypted. Without `sync`, a power cut may bring back the file that was there before.
    """
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(partial, "wb", opener=private) as file:
            yield file
            file.flush()
            sync_file(file.fileno())
        _replace(partial, path)
    except OSError as error:
        if error.filename in (None, os.fspath(partial)):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            partial.unlink()
    if sync:
        sync_folder(path.parent)


def append_raw(path: Path, raw: bytes, *, sync: bool, after: int | None) -> Version:
    """Add all of it or none. With `after`, any bytes past so many go first."""
    with open(path, "ab" if after is None else "r+b", buffering=0, opener=private) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            if after not in (None, size):
                size = file.seek(file.truncate(after))
            rest = memoryview(raw)
            while rest:
                rest = rest[file.write(rest) :]
            if sync:
                sync_file(file.fileno())
        except OSError as error:
            error.filename = os.fspath(path)
            with suppress(OSError):
                file.truncate(size)
            raise
        return _version(os.fstat(file.fileno()))


def move(path: Path, to: Path) -> None:
    _replace(path, to)
    sync_folder(to.parent)


def private(path: str, flags: int) -> int:
    """An `opener` for open()."""
    return os.open(path, flags, 0o600)


def _version(found: os.stat_result) -> Version:
    return found.st_ino, found.st_size, found.st_mtime_ns


def _replace(partial: Path, path: Path) -> None:
    # Windows refuses while another program, such as a sync tool, has the file open.
    for _ in range(10 if sys.platform == "win32" else 0):
        try:
            partial.replace(path)
        except PermissionError:
            time.sleep(0.1)
        else:
            return
    partial.replace(path)
