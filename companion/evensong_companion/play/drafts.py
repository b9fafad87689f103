"""Words that were typed and never became an answer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals.store import replacing, set_aside


@contextmanager
def words_kept(words: str) -> Iterator[None]:
    """If the disk refuses these words, the play loop makes a draft of them."""
    try:
        yield
    except Refusal as refusal:
        if not refusal.key.startswith("save."):
            raise
        raise Refusal(refusal.key, **{**refusal.facts, "text": words}) from None


class Draft:
    """It is kept beside the save from one session to the next."""

    def __init__(self, save: Path) -> None:
        self._path = save.with_suffix(".draft")
        self.words = ""
        self.private = False
        self.on_disk = True
        with suppress(OSError):
            kind, _, self.words = self._path.read_text("utf-8", "replace").partition("\n")
            self.private = kind == "private"

    def keep(self, words: str, private: bool) -> None:
        """The words are held in memory even if they cannot be written."""
        self.words, self.private, self.on_disk = words, private, False
        with suppress(OSError):
            with replacing(self._path) as file:
                file.write(f"{'private' if private else 'draft'}\n{words}".encode())
            self.on_disk = True

    def clear(self) -> None:
        if self.words:
            self.words, self.on_disk = "", True
            with suppress(OSError):
                self._path.unlink()

    def set_aside(self, words: str) -> Path:
        """Give a text too long for an answer a file of its own."""
        return set_aside(words.encode(), self._path, ".long-{}.txt")
