"""Removing several files together."""

import errno
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from evensong_journals import store


def files_under(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if not path.is_dir()]


def obstacles(paths: Iterable[Path]) -> dict[Path, str]:
    """Why each file that could not be removed could not. Nothing is changed."""
    found = {}
    for path in paths:
        # Windows will not remove a read-only file. Elsewhere only its folder matters.
        needed = [path.parent, path] if sys.platform == "win32" else [path.parent]
        try:
            if not all(map(store.may_write, needed)):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            path.rename(path)  # Windows refuses this too while another program has it open.
        except FileNotFoundError:
            continue
        except OSError as error:
            found[path] = str(error.strerror)
    return found


def remove_all(paths: Iterable[Path]) -> dict[Path, str]:
    """Returns those that remain, and why."""
    left = {}
    for path in paths:
        try:
            store.remove(path)
        except OSError as error:
            left[path] = str(error.strerror)
    return left
