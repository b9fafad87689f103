"""Files that last only a moment."""

import os
from contextlib import suppress
from pathlib import Path

from evensong_journals.store import create_empty, make_folder, names_in, write


def file_to_edit(folder: Path, text: str, *, private: bool) -> Path:
    # A folder of its own keeps the editor's swap and backup files private, and takes them away.
    path = make_folder(folder / os.urandom(4).hex()) / _name(private)
    write(path, text.encode(errors="replace"))
    return path


def files_left(folder: Path, *, private: bool) -> list[Path]:
    paths = (folder / name / _name(private) for name in sorted(names_in(folder)))
    return [path for path in paths if path.is_file()]


def discard(edited: Path) -> None:
    import shutil

    shutil.rmtree(edited.parent, ignore_errors=True)
    with suppress(OSError):
        edited.parent.parent.rmdir()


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
