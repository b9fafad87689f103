"""Opening the packs in the player's folder."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from evensong_companion.home import Home
from evensong_companion.toml_files import read_toml
from evensong_engine.refusal import Refusal
from evensong_journals.store import Unreadable, names_in
from evensong_prompts.book import Book, Pack, say


class PackFile(NamedTuple):
    path: Path
    pack: Pack
    problem: str = ""


def read_packs(home: Home) -> list[PackFile]:
    """In the order of their names, so that a later one can build on an earlier."""
    files: list[PackFile] = []
    for path in (home.packs / name for name in sorted(names_in(home.packs), key=str.lower)):
        if path.suffix.lower() == ".toml" and not path.name.startswith("."):
            files.append(_read(path, Book([file.pack for file in files])))
    return files


def open_packs(home: Home, warn: Callable[[str], None]) -> list[Pack]:
    files = read_packs(home)
    for file in files:
        if file.problem:
            warn(say("packs.left_out", problem=file.problem))
    return [file.pack for file in files if not file.problem]


def _read(path: Path, beneath: Book) -> PackFile:
    from evensong_prompts.checking import BadEntry, checked

    try:
        return PackFile(path, checked(read_toml(path), beneath))
    except BadEntry as bad:
        problem = say("packs.bad_entry", path=path, entry=bad.entry, cause=Book().explain(bad.why))
    except Refusal as refusal:
        problem = Book().explain(refusal)
    except OSError as error:
        problem = Book().explain(Unreadable(path, error))
    return PackFile(path, {}, problem)
