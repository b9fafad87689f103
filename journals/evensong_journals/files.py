"""Writing files that only their owner can read, and that are never left half-written."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO


def make_folder(folder: Path) -> Path:
    """Unlike Path.mkdir, this keeps any parents that it makes private too."""
    if not folder.is_dir():
        if folder.parent != folder:  # A drive that is not there is its own parent.
            make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def private(path: str, flags: int) -> int:
    """An `opener` for open()."""
    return os.open(path, flags, 0o600)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only once it is whole and on disk."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=private) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        if error.filename in (None, os.fspath(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(path.parent)


def set_aside(content: bytes, beside: Path, ending: str) -> Path:
    """Write a new file, with the first number that is free in place of the {} in `ending`."""
    names = (beside.with_suffix(ending.format(number)) for number in count(1))
    path = next(name for name in names if not os.path.lexists(name))
    with replacing(path) as file:
        file.write(content)
    return path


def sweep(path: Path) -> None:
    """Remove what a crash left half-written, of this file and those set aside beside it."""
    with suppress(OSError):
        for left in path.resolve().parent.glob(".*.tmp"):
            if left.name.startswith(f".{path.stem}."):
                left.unlink()


def sync_folder(folder: Path) -> None:
    """Make a new name outlast a power cut. Windows and some network drives cannot."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _replace(draft: Path, path: Path) -> None:
    # Windows refuses while another program, such as a sync tool, has the file open.
    for _ in range(10 if sys.platform == "win32" else 0):
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(0.1)
        else:
            return
    draft.replace(path)
