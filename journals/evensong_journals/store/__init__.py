"""Every read, write and lock of a player's file goes through this package.

Files are made so that only their owner can read them, and are never left half-written. In an
encrypted journal they are encrypted here, on the way out, and decrypted on the way in.
"""

import errno
import os
import re
import stat
from contextlib import suppress
from itertools import count
from pathlib import Path
from zlib import crc32

from evensong_engine.refusal import Refusal
from evensong_journals.store import encryption
from evensong_journals.store.disk import Version as Version
from evensong_journals.store.disk import append_raw
from evensong_journals.store.disk import move as move
from evensong_journals.store.disk import read_raw as read_raw
from evensong_journals.store.disk import replacing as replacing
from evensong_journals.store.disk import version as version
from evensong_journals.store.disk import write_raw as write_raw
from evensong_journals.store.encryption import EncryptionError, is_encrypted, key_for, key_to_write

LARGEST_FILE = 10 * 1024 * 1024
_LARGEST_ENCRYPTED = LARGEST_FILE + 8192


_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "shift_jis"]


class Unreadable(Refusal):
    """The system would not open the file. It may next time, though the file has not changed."""

    def __init__(self, path: Path, error: OSError) -> None:
        key = "encryption.unreadable" if isinstance(error, EncryptionError) else "file.unreadable"
        super().__init__(key, path=os.fspath(path), cause=error.strerror)
        self.error = error


# Reading.


def read_bytes(path: Path) -> bytes:
    raw = read_raw(path)
    return key_for(path).decrypt(raw, path) if is_encrypted(path, raw) else raw


def read_if_it_opens(path: Path) -> bytes:
    """For a file that can be done without. One that will not decrypt is told of once, and kept."""
    try:
        return read_bytes(path)
    except EncryptionError as error:
        if path not in encryption.state.unopened:
            encryption.state.unopened.add(path)
            encryption.state.warn(error)
        return b""


def read_text(path: Path) -> str:
    """A file that a person may have saved, with "\\n" for every line end."""
    found = path.stat()
    if not stat.S_ISREG(found.st_mode):
        raise Refusal("file.not_text", path=os.fspath(path))
    if found.st_size > _LARGEST_ENCRYPTED or len(raw := read_bytes(path)) > LARGEST_FILE:
        raise Refusal("file.too_large", path=os.fspath(path), limit=LARGEST_FILE >> 20)
    return decode(raw, path)


def decode(raw: bytes, path: Path) -> str:
    # Plain UTF-8 is not put to chardet, whose 130 ms of loading every start would pay for the
    # settings. charset-normalizer loads sooner, but misreads “£5 €3” and refuses drawn tables.
    text = raw.decode("utf-8-sig", "replace")
    if "\ufffd" in text or "\0" in text:
        from chardet import detect

        found = detect(raw, max_bytes=LARGEST_FILE, include_encodings=_ENCODINGS)
        try:
            text = raw.decode(found["encoding"] or "")
        except (LookupError, UnicodeError):
            raise Refusal("file.not_text", path=os.fspath(path)) from None
    return re.sub(r"\r\r\n|\r\n?", "\n", text)


def read_start(path: Path, most: int) -> bytes:
    if path.suffix != encryption.SUFFIX:
        return read_raw(path, most)
    return read_bytes(path)[:most] if path.stat().st_size <= 10 * LARGEST_FILE else b""


def is_utf8(raw: bytes) -> bool:
    """If not, `decode` has to guess."""
    return b"\0" not in raw and raw.decode(errors="replace").encode() == raw


def first_and_last_lines(path: Path, longest_last: int) -> tuple[bytes, bytes]:
    with path.open("rb") as file:
        if is_encrypted(path, first := file.readline()):
            content = read_bytes(path)
            return content.partition(b"\n")[0], content.rstrip().rpartition(b"\n")[2]
        file.seek(max(0, file.seek(0, os.SEEK_END) - longest_last))
        return first, file.read().rstrip().rpartition(b"\n")[2]


def checksum(content: bytes) -> str:
    return f"{len(content)}-{crc32(content):08x}"


def may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def require_writable(path: Path) -> None:
    key_to_write(path)
    if not may_write(path):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))


def names_in(folder: Path) -> list[str]:
    """A folder that is missing or cannot be read holds nothing."""
    try:
        return os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []


def named_like(folder: Path, name: str) -> list[Path]:
    """The files with this name, or with more before its last dot, as a sync tool's copies have."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    found = (each for each in names_in(folder) if each.startswith(stem) and each.endswith(suffix))
    return [folder / each for each in sorted(found, key=lambda each: (len(each), each))]


# Writing.


def write(path: Path, content: bytes) -> None:
    raw = _to_write(path, content)
    _keep_unopened(path)
    write_raw(path, raw)


def exchange(path: Path, old: bytes, new: bytes) -> None:
    """Write a file that another program may be saving. If it no longer holds `old`, it stands."""
    with replacing(path) as file:
        file.write(_to_write(path, new))
        if read_bytes(path) != old:
            raise Refusal("review.tending.changed", path=path)


def append(path: Path, content: bytes, *, sync: bool, after: int | None = None) -> Version:
    """Add all of `content` or none of it. With `after`, any bytes past so many go first."""
    key = key_to_write(path)
    _keep_unopened(path)
    if not key:
        with suppress(FileNotFoundError):
            if is_encrypted(path, read_raw(path, 32)):
                raise EncryptionError(path, "encryption.cause.no_key")
        return append_raw(path, content, sync=sync, after=after)
    if path.suffix == encryption.SUFFIX:  # A page stays one age file, which any tool can open.
        require_writable(path)
        write_raw(path, _to_write(path, read_bytes(path) + content), sync=sync)
    elif end := _end_of_pieces(path):
        return append_raw(path, key.piece(content), sync=sync, after=end)
    else:
        earlier = read_if_it_opens(path)[:after] if path.exists() else b""
        _keep_unopened(path)
        write_raw(path, key.piece(earlier + content))
    return version(path)


def join_pieces(path: Path) -> None:
    """Make an encrypted file that has been appended to one age file again, if there is room."""
    with suppress(OSError):
        if encryption.state.on and _end_of_pieces(path):
            before = version(path)
            with suppress(Refusal), replacing(path) as file:
                file.write(_to_write(path, read_bytes(path)))
                if version(path) != before:
                    raise Refusal("review.tending.changed", path=path)


def create_empty(path: Path) -> None:
    """Raises FileExistsError if the name is taken."""
    if path.suffix == encryption.SUFFIX and not os.path.lexists(path):
        write(path, b"")  # To age, a file of no bytes is a damaged one.
    else:
        path.touch(0o600, exist_ok=False)


def ensure(path: Path) -> None:
    """Make the file privately, before a library can make it for all to read."""
    # Closing a file lets go of any SQLite locks on it, so one that is there is not opened.
    if not path.exists():
        make_folder(path.parent)
        path.touch(0o600)


def set_aside(content: bytes, beside: Path, ending: str) -> Path:
    """Write a new file, with the first number that is free in place of the {} in `ending`."""
    make_folder(beside.parent)
    write(path := free_name(beside, ending), content)
    return path


def keep_original(raw: bytes, beside: Path) -> Path | None:
    """Call this before rewriting a file, since its encoding may have been guessed wrongly."""
    return None if is_utf8(raw) else set_aside(raw, beside, ".original-{}")


def free_name(beside: Path, ending: str) -> Path:
    names = (beside.with_suffix(ending.format(number)) for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def truncate(path: Path, size: int) -> None:
    if key_to_write(path):
        write(path, read_bytes(path)[:size])
    else:
        os.truncate(path, size)


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)


def sweep(path: Path) -> None:
    """Remove what a crash left half-written, of this file and those set aside beside it."""
    with suppress(OSError):
        for left in half_written(path):
            left.unlink()


def half_written(path: Path) -> list[Path]:
    folder = path.resolve().parent
    ours = re.compile(rf"\.{re.escape(path.stem)}\..*\.\d+\.tmp")
    return [folder / name for name in names_in(folder) if ours.fullmatch(name)]


def make_folder(folder: Path) -> Path:
    """Unlike Path.mkdir, this keeps any parents that it makes private too."""
    if not folder.is_dir():
        if folder.parent != folder:  # A drive that is not there is its own parent.
            make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _to_write(path: Path, content: bytes) -> bytes:
    if not (key := key_to_write(path)):
        return content
    key.remember(raw := key.encrypt(content), content)
    return raw


def _keep_unopened(path: Path) -> None:
    if path in encryption.state.unopened:
        with suppress(FileNotFoundError):
            move(path, free_name(path, f"{path.suffix}.damaged-{{}}"))
        encryption.state.unopened.remove(path)


def _end_of_pieces(path: Path) -> int | None:
    """Where the last whole piece ends. None unless the file is in pieces."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        if file.read(len(encryption.PIECES)) == encryption.PIECES:
            end = file.seek(-1, os.SEEK_END) + 1
            return end if file.read() == b"\n" else read_raw(path).rfind(b"\n") + 1 or None
    return None
