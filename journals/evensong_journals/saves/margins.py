"""A copy of a story's margin notes and tags, so that none is lost with a page.

It is a file of its own beside the save, because `note` works while the story is open in another
window, and on a machine that has no save.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from evensong_journals import store
from evensong_journals.saves.copies import files_of
from evensong_journals.saves.records import sealed, unsealed

FORMAT = 1
_SUFFIX = ".margins"

Kind: TypeAlias = Literal["note", "tag", "untag"]


class Mark(NamedTuple):
    at: str
    """The local date and time at which it was made."""
    session: int
    time: str
    """The page's `time`, which tells apart two sessions of one number."""
    kind: Kind
    text: str


class Margins:
    """Whoever changes one must hold the lock on the pages."""

    def __init__(self, save: Path) -> None:
        self.save, self._path = save, save.with_suffix(_SUFFIX)

    def add(self, marks: Iterable[Mark]) -> None:
        store.make_folder(self._path.parent)
        # The line end comes first, so that a line torn by a crash spoils no other.
        store.append(self._path, b"\n" + _lines(marks), sync=True)
        store.join_pieces(self._path)

    def standing(self) -> list[Mark]:
        """Every note, and every tag that has not been taken off, oldest first."""
        latest: dict[object, Mark] = {}
        for mark in sorted(self._read()):
            same = (mark.at[:10], mark.text) if mark.kind == "note" else mark.text.casefold()
            latest[mark.session, mark.time, same] = mark
        return [mark for mark in latest.values() if mark.kind != "untag"]

    def forget(self, unwanted: Callable[[Mark], bool]) -> None:
        marks = self._read()
        if any(map(unwanted, marks)):
            store.sweep(self._path)
            store.write(self._path, _lines(mark for mark in marks if not unwanted(mark)))
            for copy in set(self._files()) - {self._path}:
                store.remove(copy)

    def _files(self) -> list[Path]:
        """A sync tool may have made copies."""
        return [path for path in files_of(self.save) if path.suffix == _SUFFIX]

    def _read(self) -> list[Mark]:
        marks = []
        for path in self._files():
            for line in store.read_if_it_opens(path).splitlines():
                with suppress(KeyError):
                    record = unsealed(line) or {}
                    marks.append(Mark(*(record[name] for name in Mark._fields)))
        return marks


def _lines(marks: Iterable[Mark]) -> bytes:
    return b"".join(sealed({"evensong": FORMAT, **mark._asdict()}) for mark in marks)
