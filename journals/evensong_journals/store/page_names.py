"""What a page's file is called. In an encrypted journal the name keeps its date and nothing else.

A save, and a link, always have the plain name. The encrypted one is worked out from it.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from evensong_journals import store
from evensong_journals.store.encryption import SUFFIX, EncryptionError, OtherKey, key_for, state

ENDING = f".md{SUFFIX}"

_ENCRYPTED = r"(?!evensong-)(?P<stem>.+?)(?:\.md(?P<mark>.*))?\.age"
"""A sync tool puts its mark before the last dot, and whoever renames a page may lose its .md."""
_OURS = r"(?:\d{4}-\d\d-\d\d-)?[0-9a-f]{12}(?:-\d+)?"
_LIST = "evensong-names-"
_STILL_PLAIN = "./"


def page_path(folder: Path, name: str) -> Path:
    """Where the page is that a save knows by this name."""
    plain = folder / name
    as_named = not state.on or name.endswith(SUFFIX)
    if as_named or (name.startswith(_STILL_PLAIN) and os.path.lexists(plain)):
        return plain
    return folder / f"{stems_for(name)[0]}{ENDING}"


def name_to_save(folder: Path, path: Path, saved: str) -> str:
    """What a save should call a page that has been found here."""
    if page_path(folder, saved) == path:
        return saved
    name = path.relative_to(folder).as_posix()
    return _STILL_PLAIN + name if state.on and path.suffix != SUFFIX else name


def stems_for(name: str) -> list[str]:
    """What a plain name becomes, under each of the key's secrets."""
    path = PurePosixPath(name)
    day = re.match(r"(?:\d{4}-\d\d-\d\d-)?", path.name, re.ASCII)
    assert day
    return [day[0] + tag for tag in key_for(Path(name)).tags(path.as_posix())]


def split(name: str) -> tuple[str, str] | None:
    """An encrypted page's stem, and any mark of a sync tool's. None for any other file."""
    found = re.fullmatch(_ENCRYPTED, name.rpartition("/")[2])
    return (found["stem"], found["mark"] or "") if found else None


def is_named_by_us(name: str) -> bool:
    parts = split(name)
    return bool(parts and re.fullmatch(_OURS, parts[0]))


def is_anothers(name: str, error: OSError) -> bool:
    """The player may use age for files of their own."""
    return isinstance(error, OtherKey) and not is_named_by_us(name)


def copy_beside(page: Path) -> Path:
    """A free name that is longer, so that the index takes this for the copy."""
    stem, _ = split(page.name) or (page.stem, "")
    names = (page.with_name(f"{stem}-{n}{ENDING}") for n in range(2, 10**6))
    return next(name for name in names if not os.path.lexists(name))


# The names that pages had before they were encrypted, by stem. Each run of `encrypt` writes a list
# of its own, so that two machines never change one file.


def _lists_in(folder: Path) -> list[Path]:
    return store.named_like(folder, _LIST + SUFFIX)


def earlier_names(folder: Path) -> dict[str, str]:
    names: dict[str, str] = {}
    for path in _lists_in(folder):
        with suppress(ValueError):
            names |= json.loads(store.read_if_it_opens(path))
    return names


def record_names(folder: Path, names: Mapping[str, str]) -> None:
    store.write(folder / f"{_LIST}{os.urandom(3).hex()}{SUFFIX}", json.dumps(names).encode())


def forget_names(folder: Path, pages: Iterable[Path]) -> None:
    """These pages have been deleted."""
    stems = {parts[0] for page in pages if (parts := split(page.name))}
    for path in _lists_in(folder) if stems else ():
        with suppress(EncryptionError):
            names = json.loads(store.read_bytes(path))
            if stems & names.keys():
                store.write(path, json.dumps({k: names[k] for k in names.keys() - stems}).encode())


def remove_lists(folder: Path) -> None:
    for path in _lists_in(folder):
        store.remove(path)
