"""Encrypting or decrypting one file. The old form stays until the new has been read back."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store.encryption import is_encrypted, key_for


def is_plain(path: Path) -> bool:
    return not is_encrypted(path, store.read_raw(path, 32))


def convert(path: Path, to: Path, *, encrypt: bool) -> None:
    """With `to` another path, `path` is left for the caller to remove."""
    found, before, key = path.stat(), store.read_raw(path), key_for(path)
    content = before if encrypt else key.decrypt(before, path)
    with store.replacing(to) as file:
        file.write(key.encrypt(content) if encrypt else content)
        file.flush()
        back = store.read_raw(Path(file.name))
        if (key.decrypt(back, to) if encrypt else back) != content:
            raise Refusal("encryption.not_read_back", path=to)
        if store.read_raw(path) != before:
            raise Refusal("review.tending.changed", path=path)
        # Stories are offered in the order in which they were last played.
        with suppress(OSError):
            os.utime(file.name, ns=(found.st_atime_ns, found.st_mtime_ns))


def remove_emptied(journals: Path, pages: Iterable[str]) -> None:
    """Each folder that held only these pages goes, since its name may be a word of the player's."""
    folders = {folder for name in pages for folder in Path(name).parents[:-1]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError, ValueError):
            (journals / folder).rmdir()


def sweep_folder(folder: Path, ours: Callable[[str], object]) -> None:
    """Remove what crashes left half-written, of every file whose name is `ours`."""
    for name in store.names_in(folder):
        if (found := re.fullmatch(r"\.(.+)\.\d+\.tmp", name)) and ours(found[1]):
            store.remove(folder / name)
