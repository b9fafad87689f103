"""Files that last only a moment."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from evensong_journals.store import create_empty, make_folder, names_in, write_raw

VOICE_PREFIX = "evensong-voice-"
"""Of the temporary folder through which the voices of Windows and macOS pass each phrase."""


def file_to_edit(folder: Path, text: str, *, private: bool) -> Path:
    path = new_folder(folder) / _name(private)
    write_raw(path, text.encode(errors="replace"))
    return path


def new_folder(within: Path) -> Path:
    """A folder of its own keeps an editor's swap and backup files private, and takes them away."""
    return make_folder(within / os.urandom(4).hex())


def in_use(folder: Path) -> AbstractContextManager[None]:
    """While this is held, no other process takes the folder for something that a crash left."""
    from evensong_journals.store.lock import held

    return held(folder / ".lock", 0, BlockingIOError())


def abandoned(within: Path, start: str = "") -> Iterator[Path]:
    """The folders here, with names that start so, which no process is using."""
    for folder in (within / name for name in sorted(names_in(within)) if name.startswith(start)):
        try:
            with in_use(folder):
                pass
        except OSError:
            continue
        yield folder


def any_in_use(within: Path) -> bool:
    return len(list(abandoned(within))) < len(names_in(within))


def files_left(folder: Path, *, private: bool) -> list[Path]:
    paths = (folder / name / _name(private) for name in sorted(names_in(folder)))
    return [path for path in paths if path.is_file()]


def discard(edited: Path) -> None:
    remove_folder(edited.parent)
    with suppress(OSError):
        edited.parent.parent.rmdir()


def remove_folder(folder: Path) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


def _name(private: bool) -> str:
    return "private.md" if private else "passage.md"


def try_writing(folder: Path) -> None:
    """Raises OSError if no file can be written in the folder."""
    # Before Python 3.13, tempfile meets a refusal from Windows by trying two billion more names.
    trial = folder / f".evensong-trial-{os.urandom(4).hex()}"
    create_empty(trial)
    try:
        trial.write_bytes(b"trial")
    finally:
        trial.unlink()
