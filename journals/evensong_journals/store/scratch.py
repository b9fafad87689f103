"""Files that last only a moment."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evensong_journals.store import write


@contextmanager
def file_to_edit(text: str) -> Iterator[Path]:
    # A folder of its own keeps the editor's swap and backup files private, and takes them away.
    with tempfile.TemporaryDirectory(prefix="evensong-", ignore_cleanup_errors=True) as folder:
        write(path := Path(folder, "passage.md"), text.encode(errors="replace"))
        yield path


def try_writing(folder: Path) -> None:
    """Raises OSError if no file can be written in the folder."""
    with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
        trial.write(b"trial")
