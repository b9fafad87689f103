"""The key as it is kept: under the passphrase, beside a notice that says how to use it.

The journal folder and the saves each have both, since either may travel without the other.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store.encryption import SUFFIX, Key, is_encrypted

KEY = "evensong-key.age"
NOTICE = "evensong-encrypted.txt"

_OLD = "evensong-old-key-"
_FINGERPRINT = "fingerprint"
_LARGEST = 1 << 16
_MOST_TRIED = 50


class WrongPassphrase(Refusal):
    """Typing it again may help."""


class KeyFiles:
    def __init__(self, *folders: Path) -> None:
        self.folders = folders

    @property
    def on(self) -> bool:
        """Every start asks this. With the notice alone, the key is missing."""
        paths = (folder / name for folder in self.folders for name in (KEY, NOTICE))
        return any(map(os.path.lexists, paths))

    def current(self) -> list[Path]:
        """A sync tool may have made copies."""
        return self._like(KEY)

    def old(self) -> list[Path]:
        return self._like(_OLD + SUFFIX)

    def open(self, passphrase: str, paths: Sequence[Path]) -> tuple[Key, list[Path]]:
        """The key, and those of these files that gave it. Each that differs takes a second."""
        from pyrage import DecryptError
        from pyrage.passphrase import decrypt

        texts: dict[bytes, str] = {}
        opened, damage = [], []
        for path in paths:
            try:
                if (raw := store.read_raw(path, _LARGEST)) not in texts:
                    texts[raw] = ""
                    texts[raw] = Key(decrypt(raw, passphrase).decode()).text
                opened += [path] * bool(texts[raw])
            except (DecryptError, ValueError, OSError) as error:
                if str(error) != "Decryption failed":
                    cause = getattr(error, "strerror", error)
                    damage.append(Refusal("encryption.key_damaged", path=path, cause=cause))
        if opened:
            return Key("".join(texts.values())), opened
        if len(damage) >= len(texts):
            raise damage[0]
        raise WrongPassphrase("encryption.wrong")

    def fit(self, key: Key) -> bool:
        """Whether a key that did not come from these files is this journal's."""
        notices = b"".join(map(_contents, self._like(NOTICE)))
        if any(tag.encode() in notices for tag in key.tags(_FINGERPRINT)):
            return True
        for path, raw in islice(self._encrypted_files(), _MOST_TRIED):
            with suppress(OSError):
                key.decrypt(raw, path)
                return True
        return False

    def write(self, key: Key, passphrase: str, opened: Sequence[Path] = ()) -> None:
        """Put the key under a passphrase. No key file goes unless it is known to have `opened`."""
        from pyrage.passphrase import encrypt

        raw, others = encrypt(key.text.encode(), passphrase), self.current()
        for path in set(others) - set(opened):
            _put(self._old_name(path), store.read_raw(path))
        for folder in self.folders:
            _put(store.make_folder(folder) / KEY, raw)
        for path in others:
            if path.name != KEY:
                store.remove(path)

    def write_notices(self, key: Key, notice: str) -> None:
        """They come after the key, since with none beside them nothing could be played."""
        raw = f"{notice}\n{key.tags(_FINGERPRINT)[0]}\n".encode()
        for folder in self.folders:
            if _contents(folder / NOTICE) != raw:
                _put(folder / NOTICE, raw)

    def spread(self, folder: Path) -> None:
        """Give the key to a folder that lacks it, unless `decrypt` has retired it there."""
        source = next((each for each in self.folders if (each / KEY).exists()), folder)
        with suppress(OSError):
            if not (folder / KEY).exists() and not self._old_name(source / KEY, folder).exists():
                for name in (KEY, NOTICE):
                    _put(store.make_folder(folder) / name, store.read_raw(source / name))

    def retire(self) -> None:
        """The key is kept, for any encrypted file that another machine has yet to send."""
        for folder in self.folders:
            store.sweep(folder / NOTICE)
        for path in self._like(NOTICE):
            store.remove(path)
        for path in self.current():
            store.move(path, self._old_name(path))

    def _like(self, name: str) -> list[Path]:
        return [path for folder in self.folders for path in store.named_like(folder, name)]

    def _old_name(self, path: Path, folder: Path | None = None) -> Path:
        tag = store.checksum(store.read_raw(path)).rpartition("-")[2]
        return (folder or path.parent) / f"{_OLD}{tag}{SUFFIX}"

    def _encrypted_files(self) -> Iterator[tuple[Path, bytes]]:
        for path in (each / name for each in self.folders for name in store.names_in(each)):
            if is_encrypted(path, _contents(path, 32)):
                yield path, _contents(path, store.LARGEST_FILE)


def _contents(path: Path, most: int = _LARGEST) -> bytes:
    with suppress(OSError):
        return store.read_raw(path, most) if path.is_file() else b""
    return b""


def _put(path: Path, raw: bytes) -> None:
    store.sweep(path)
    store.write_raw(path, raw)
    if store.read_raw(path) != raw:
        raise Refusal("encryption.not_read_back", path=path)
