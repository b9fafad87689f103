"""The key to an encrypted journal, and which files it is used on. All of it is the age format.

A file at rest is one age file. One that is being appended to is in *pieces*: a line of base64 for
each append, each an age file of its own, so that an answer costs the same in a story of any length.
"""

import errno
import os
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

WHOLE = b"age-encryption.org/v1"
PIECES = b2a_base64(WHOLE, newline=False)
"""How a file of each form begins."""
SUFFIX = ".age"
MARKDOWN = (".md", ".markdown")

_SECRET = r"AGE-SECRET-KEY-1[0-9A-Z]{58}"
_LOST_PIECE = b"\n?\n"
"""To whoever reads the file, a piece that will not open is a damaged line."""


class EncryptionError(PermissionError):
    """Like any file that the system will not open, this one is reported and left alone."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(errno.EACCES, state.say(cause), os.fspath(path))


class OtherKey(EncryptionError):
    pass


class Key:
    """Two machines that each encrypt before they sync make two secrets. The first one encrypts."""

    def __init__(self, text: str) -> None:
        """Raises ValueError unless the text holds an age identity, as an identity file does."""
        from pyrage import IdentityError, x25519

        self.secrets: list[str] = list(dict.fromkeys(re.findall(_SECRET, text)))
        try:
            self._identities = list(map(x25519.Identity.from_str, self.secrets))
            self._recipient = self._identities[0].to_public()
        except (IdentityError, IndexError):
            raise ValueError("not an age identity") from None
        self._last = b"", b""
        """A page is read back, twice, between one writing and the next."""
        self._pieces: dict[bytes, bytes] = {}
        """Those that this process made, so that joining them need not decrypt each."""

    @classmethod
    def generate(cls) -> "Key":
        from pyrage import x25519

        return cls(str(x25519.Identity.generate()))

    @property
    def text(self) -> str:
        return "".join(f"{secret}\n" for secret in self.secrets)

    def tags(self, name: str) -> list[str]:
        """For each secret, what stands for a name and tells nothing of it."""
        import hmac

        spelled = name.encode(errors="surrogateescape")
        return [hmac.digest(each.encode(), spelled, "sha256")[:6].hex() for each in self.secrets]

    def encrypt(self, content: bytes) -> bytes:
        from pyrage import encrypt

        return bytes(encrypt(content, [self._recipient]))

    def decrypt(self, raw: bytes, path: Path) -> bytes:
        if not raw.startswith(PIECES):
            return self._open(raw, path)
        first, *rest = raw.split(b"\n")  # After the last line end is only what a crash tore.
        parts = [self._open_piece(first, path)]
        for line in rest[:-1]:
            try:
                parts.append(self._open_piece(line, path))
            except EncryptionError:
                parts.append(_LOST_PIECE.removeprefix(b"\n" * parts[-1].endswith(b"\n")))
        return b"".join(parts)

    def decrypt_large(self, file: BinaryIO) -> memoryview | None:
        """It takes half the memory of `decrypt`, and two thirds of the time. None if it fails."""
        from pyrage import DecryptError, decrypt_io

        try:
            decrypt_io(file, content := BytesIO(), self._identities)
        except (DecryptError, OSError):
            return None
        return content.getbuffer()

    def piece(self, content: bytes) -> bytes:
        line = b2a_base64(self.encrypt(content), newline=False)
        self._pieces[line] = content
        return line + b"\n"

    def remember(self, raw: bytes, content: bytes) -> None:
        self._last = raw, content

    def _open_piece(self, line: bytes, path: Path) -> bytes:
        if line in self._pieces:
            return self._pieces.pop(line)
        try:
            return self._open(a2b_base64(line), path)
        except ValueError:
            raise EncryptionError(path, "encryption.cause.damaged") from None

    def _open(self, raw: bytes, path: Path) -> bytes:
        from pyrage import DecryptError, decrypt

        if raw and raw == self._last[0]:
            return self._last[1]
        try:
            return bytes(decrypt(raw, self._identities))
        except DecryptError as error:
            if "No matching keys" in str(error):
                raise OtherKey(path, "encryption.cause.other_key") from None
            page = path.suffix == SUFFIX
            cause = "encryption.cause.damaged_page" if page else "encryption.cause.damaged"
            raise EncryptionError(path, cause) from None


class State:
    """It is no dataclass, since making one would cost every start a millisecond."""

    on = False
    """Whether what is written is to be encrypted. Reading goes by each file itself."""
    key: Key | None
    unopened: set[Path]
    """Files that have been done without, and must not be written over."""

    def begin(
        self,
        on: bool = False,
        saves: Path | None = None,
        others: Sequence[Path] = (),
        say: Callable[[str], str] = str,
        warn: Callable[[EncryptionError], None] = lambda _: None,
    ) -> None:
        """Like the saves, the `others` keep their names, which hold no word of the player's."""
        self.on, self.key, self.unopened = on, None, set()
        self.saves, self.others, self.say, self.warn = saves, others, say, warn


state = State()
"""A process has one journal. The store looks here, so that nothing above it has to."""
state.begin()


def key_for(path: Path) -> Key:
    if not state.key:
        raise EncryptionError(path, "encryption.cause.no_key")
    return state.key


def is_encrypted(path: Path, start: bytes) -> bool:
    """A page goes by its name, since a note may begin with any words at all."""
    if path.suffix == SUFFIX:
        return True
    return start.startswith((WHOLE, PIECES)) and path.suffix.lower() not in MARKDOWN


def key_to_write(path: Path) -> Key | None:
    """None for a file that stays plain."""
    if must_wait(path):
        raise EncryptionError(path, "encryption.cause.plain_page")
    covered = state.on and (path.parent == state.saves or path in state.others)
    return key_for(path) if covered or path.suffix == SUFFIX else None


def must_wait(path: Path) -> bool:
    """A plain page that has come into an encrypted journal gains no words until it is encrypted."""
    return state.on and path.suffix.lower() in MARKDOWN
