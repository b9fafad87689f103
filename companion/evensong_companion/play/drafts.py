"""Words that were typed and never became an answer."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from evensong_journals.files import replacing


class Draft:
    """It is kept beside the save from one session to the next."""

    def __init__(self, save: Path) -> None:
        self._path = save.with_suffix(".draft")
        self.words = ""
        self.private = False
        with suppress(FileNotFoundError):
            kind, _, self.words = self._path.read_text("utf-8", "replace").partition("\n")
            self.private = kind == "private"

    def keep(self, words: str, private: bool) -> None:
        """The words are held in memory even if this raises OSError."""
        self.words, self.private = words, private
        with replacing(self._path) as file:
            file.write(f"{'private' if private else 'draft'}\n{words}".encode())

    def clear(self) -> None:
        if self.words:
            self.words = ""
            with suppress(OSError):
                self._path.unlink()

    def set_aside(self, words: str) -> Path:
        """Give a text too long for an answer a file of its own."""
        names = (self._path.with_suffix(f".long-{number}.txt") for number in count(1))
        path = next(name for name in names if not name.exists())
        with replacing(path) as file:
            file.write(words.encode())
        return path
