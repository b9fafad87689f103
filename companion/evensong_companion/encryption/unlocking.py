"""Opening the key, with the passphrase, the recovery key or the keyring."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from evensong_companion.encryption import remembering
from evensong_companion.encryption.passphrases import (
    Asker,
    Mistyped,
    named_file,
    read_file,
    recovery_key,
)
from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals.store.encryption import Key
from evensong_journals.store.key_files import KEY, WrongPassphrase

_TRIES = 3


class Opened(NamedTuple):
    key: Key
    files: Sequence[Path] = ()
    """The key files that the passphrase opened. Empty if the key came another way."""


def open_key(
    home: Home,
    asker: Asker,
    warn: Callable[[Refusal], None],
    *,
    old_too: bool = False,
    remembered: bool = True,
) -> Opened:
    """With `old_too`, it also opens any earlier key that the same passphrase fits."""
    files = home.key_files
    current, old = files.current(), files.old()
    missing = Refusal("encryption.key_missing", name=KEY, folder=home.journals, saves=home.saves)

    def open_with(typed: str) -> Opened:
        if key := recovery_key(typed):
            if not files.fit(key):
                raise WrongPassphrase("encryption.other_journal")
            return Opened(key)
        if not current and not old:
            raise missing
        key, opened = files.open(typed, current or old)
        for path in sorted(set(current) - set(opened)):
            warn(Refusal("encryption.key_differs", path=path))
        if old_too and current and old:
            with suppress(Refusal):
                key = Key(key.text + files.open(typed, old)[0].text)
        return Opened(key, opened)

    if named_file():
        return open_with(read_file(named_file()))
    if remembered and (key := remembering.recalled(home)) and files.fit(key):
        return Opened(key)
    if current or old:
        asker.require_terminal()
    elif not asker.can_ask:
        raise missing
    else:
        asker.tell(missing.key, **missing.facts)
    tries = _TRIES
    while typed := asker.ask("encryption.ask" if current or old else "encryption.ask_recovery"):
        try:
            with asker.checking():
                return open_with(typed)
        except KeyboardInterrupt:
            break
        except (WrongPassphrase, Mistyped) as refusal:
            if not (tries := tries - 1):
                raise
            asker.tell(refusal.key)
    raise Refusal("encryption.not_opened")
