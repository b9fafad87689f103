"""The system's keyring. It is given the key, and so never learns the passphrase."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store.encryption import Key

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "Evensong"


def is_asked_for(home: Home) -> bool:
    return _mark(home).exists()


def recalled(home: Home) -> Key | None:
    if is_asked_for(home):
        with suppress(Refusal), _keyring() as keyring:
            return Key(keyring.get_password(_SERVICE, os.fspath(home.saves)) or "")
    return None


def require_keyring() -> None:
    with _keyring():
        pass


def remember(home: Home, key: Key) -> None:
    with _keyring() as keyring:
        keyring.set_password(_SERVICE, os.fspath(home.saves), " ".join(key.secrets))
    store.ensure(_mark(home))


def forget(home: Home) -> None:
    try:
        with _keyring() as keyring:
            if keyring.get_password(_SERVICE, os.fspath(home.saves)):
                keyring.delete_password(_SERVICE, os.fspath(home.saves))
    except Refusal:
        if is_asked_for(home):
            raise
    store.remove(_mark(home))


def _mark(home: Home) -> Path:
    """Without it the keyring is never loaded, nor woken to ask for a password of its own."""
    return home.cache / "keyring"


@contextmanager
def _keyring() -> "Iterator[KeyringBackend]":
    from keyring import get_keyring

    try:
        usual = get_keyring()
        # Below a priority of 1 are the stand-ins, some of which write a plain file.
        real = [each for each in getattr(usual, "backends", [usual]) if each.priority >= 1]
        if not real:
            raise Refusal("encryption.no_keyring")
        yield real[0]
    except Refusal:
        raise
    except Exception as error:  # Each system's keyring fails in its own way.
        raise Refusal("encryption.keyring_failed", cause=str(error).rstrip(".")) from None
