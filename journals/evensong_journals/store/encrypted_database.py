"""The index of an encrypted journal. It is worked on in memory, and written whole if it changed."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evensong_journals import store
from evensong_journals.store.encryption import Key, key_for

_loaded: dict[tuple[Path, Key, store.Version], sqlite3.Connection] = {}
"""One command may consult the index several times."""


@contextmanager
def opened(index: Path) -> Iterator[sqlite3.Connection]:
    key, version = key_for(index), store.version(index)
    connection = _loaded.pop((index, key, version), None) or _load(index, key)
    while _loaded:
        _loaded.popitem()[1].close()
    changes = connection.total_changes
    try:
        yield connection
        connection.rollback()
    except BaseException:
        connection.close()
        raise
    # If another process has written it meanwhile, this copy may hold words that it has purged.
    if connection.total_changes != changes and store.version(index) == version:
        store.sweep(index)
        store.write_raw(index, key.encrypt(connection.serialize()), sync=False)
        version = store.version(index)
    _loaded[index, key, version] = connection


def in_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    # A large sort or a vacuum would otherwise go through a file in the temporary folder.
    connection.execute("pragma temp_store = memory")
    return connection


def _load(index: Path, key: Key) -> sqlite3.Connection:
    """One that is plain, or will not open, is begun again."""
    connection = in_memory()
    with index.open("rb") as file:
        if content := key.decrypt_large(file):
            connection.deserialize(content)
    connection.execute("pragma secure_delete = on")
    return connection
