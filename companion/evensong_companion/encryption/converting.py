"""Encrypting or decrypting the whole journal, a file at a time, so that it can stop anywhere."""

import errno
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path, PurePosixPath

from evensong_companion.encryption.other_files import other_files
from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.index import Progress
from evensong_journals.index.copies import original_name, precedence
from evensong_journals.pages.front_matter import front_in
from evensong_journals.pages.page import PAGE_NAME
from evensong_journals.pages.rendering import usual_stem
from evensong_journals.saves.copies import STORY_ID
from evensong_journals.saves.save import Save
from evensong_journals.store import page_names, scratch
from evensong_journals.store.converting import convert, is_plain, remove_emptied, sweep_folder
from evensong_journals.store.encryption import SUFFIX
from evensong_journals.store.lock import story_lock
from evensong_journals.store.survey import survey
from evensong_prompts.book import say

_FULL = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))
_MOST_IN_A_DAY = 100


def require_all_closed(home: Home) -> None:
    """A window that is playing would go on writing as it began."""
    for name in store.names_in(home.locks):
        if STORY_ID.fullmatch(story := name.removesuffix(".lock")):
            with story_lock(home.locks, story):
                pass
    for within in (home.editing / name for name in store.names_in(home.editing)):
        if scratch.any_in_use(within):
            raise Refusal("encryption.editor_open")


class Conversion:
    def __init__(self, home: Home, progress: Progress) -> None:
        self._home, self._journals, self._progress = home, home.journals, progress
        self.done = 0
        self.left: dict[Path, str] = {}
        """The files that could not be converted, and why."""

    def encrypt(self) -> None:
        """Raises OSError if the disk fills."""
        # It brings the Markdown parser, which `--help` and the menu can do without.
        from evensong_companion.encryption.plain_pages import plain_pages

        stems = _stems(self._journals, plain_pages(self._home, self._saves(), self._fail))
        known = page_names.earlier_names(self._journals)
        self._sweep([*known.values(), *stems])
        if names := {stem: name for name, stem in stems.items() if known.get(stem) != name}:
            page_names.record_names(self._journals, names)
        pages = {self._journals / name: stem for name, stem in stems.items()}
        real = {path.resolve() for path in pages if not path.is_symlink()}
        # A link goes before the page that it leads to.
        order = sorted(pages, key=lambda path: not path.is_symlink())
        self._convert(order, lambda path: self._encrypt_page(path, pages[path], real), True)
        remove_emptied(self._journals, [*known.values(), *stems])

    def decrypt(self) -> None:
        names = {
            stem: sitting.file
            for save in self._saves()
            for sitting in save.sittings.values()
            if sitting.file and not sitting.file.endswith(SUFFIX)
            for stem in page_names.stems_for(sitting.file)
        } | page_names.earlier_names(self._journals)
        self._sweep(names.values())
        pages = [self._journals / n for n in self._surveyed() if n.endswith(SUFFIX)]
        for path in pages:
            stem, _ = page_names.split(path.name) or (path.stem, "")
            if stem not in names and (name := _name_behind(stem, path)):
                names[stem] = name
        # A page with a name to go back to has it before any other can take it.
        pages.sort(key=lambda p: (p.name.removesuffix(page_names.ENDING) not in names, len(p.name)))
        self._convert(pages, lambda path: self._decrypt_page(path, names), False)
        if not self.left:
            page_names.remove_lists(self._journals)

    def _convert(self, pages: Sequence[Path], page: Callable[[Path], bool], encrypt: bool) -> None:
        """Pages go first, so that a save that can be played always has its pages to hand."""
        others, folder = other_files(self._home), self._home.journal_folder()
        with self._progress(len(pages) + len(others)) as advance:
            for number, path in enumerate([*pages, *others]):
                try:
                    with folder.locked():
                        is_page = number < len(pages)
                        self.done += page(path) if is_page else self._other(path, encrypt)
                except (OSError, Refusal) as error:
                    self._fail(path, error)
                advance(1)

    def _other(self, path: Path, encrypt: bool) -> bool:
        story = STORY_ID.search(path.name)
        with story_lock(self._home.locks, story[0] if story else "others"):
            if wanted := is_plain(path) == encrypt:
                convert(path, path, encrypt=encrypt)
        return wanted

    def _encrypt_page(self, path: Path, stem: str, real: set[Path]) -> bool:
        names = (f"{stem}{ending}{page_names.ENDING}" for ending in _endings())
        self._move(path, (self._journals / name for name in names), encrypt=True)
        if path.is_symlink() and (words := path.resolve()) not in real:
            store.remove(words)
        store.remove(path)
        return True

    def _decrypt_page(self, path: Path, names: dict[str, str]) -> bool:
        try:
            store.read_bytes(path)
        except OSError as error:
            if page_names.is_anothers(path.name, error):
                return False
            raise
        plain = _plain_path(path, names, self._journals)
        store.make_folder(plain.parent)
        self._move(path, (plain.with_stem(plain.stem + each) for each in _endings()), encrypt=False)
        store.remove(path)
        return True

    def _move(self, path: Path, names: Iterator[Path], *, encrypt: bool) -> None:
        """To the first name that is free, unless an earlier run has already put it under one."""
        content = store.read_bytes(path)
        for to in names:
            if not os.path.lexists(to):
                return convert(path, to, encrypt=encrypt)
            with suppress(OSError):
                if store.read_bytes(to) == content:
                    return None
        return None

    def _surveyed(self) -> list[str]:
        found = survey(self._journals)
        for problem in found.problems:
            self._fail(Path(problem.facts["path"]), problem)
        return sorted(found.stamps)

    def _saves(self) -> Iterator[Save]:
        for path in other_files(self._home):
            with suppress(Refusal, OSError):
                yield Save.read(path)

    def _sweep(self, pages: Iterable[str]) -> None:
        """`pages` are plain names: a half-written file of another name may be another program's."""
        home, paths = self._home, [self._journals / name for name in pages]
        names = {path.name for path in paths}

        def ours(name: str) -> bool:
            return name in names or name.endswith(SUFFIX) or bool(re.match(PAGE_NAME, name))

        with home.journal_folder().locked():
            for folder in {self._journals, *(path.parent for path in paths)}:
                sweep_folder(folder, ours)
            sweep_folder(home.saves, bool)
            store.sweep(home.seen)

    def _fail(self, path: Path, error: OSError | Refusal) -> None:
        if isinstance(error, OSError) and error.errno in _FULL:
            raise error
        self.left[path] = _cause(error)


def _cause(error: OSError | Refusal) -> str:
    if isinstance(error, OSError):
        return str(error.strerror)
    return str(error.facts.get("cause") or say(error.key, **error.facts).rstrip("."))


def _endings() -> Iterator[str]:
    return ("" if number == 1 else f"-{number}" for number in count(1))


def _stems(journals: Path, names: Sequence[str]) -> dict[str, str]:
    """A copy's name stays the longer, and it goes first, while its original is there to show it."""
    rivals: dict[object, list[str]] = defaultdict(list)
    for name in sorted(names, key=precedence):
        front = front_in(journals / name)
        rivals[(front.story, front.session, front.time) if front else name].append(name)
    copies = {name for same in rivals.values() for name in same[1:]}
    copies |= {name for name in names if original_name(name) != name}
    return {
        name: page_names.stems_for(name)[0] + "-1" * (name in copies)
        for name in sorted(names, key=lambda name: name not in copies)
    }


def _name_behind(stem: str, path: Path) -> str | None:
    """With no save to say what a page is called in links, the usual names are tried in turn."""
    if not page_names.is_named_by_us(path.name) or not (front := front_in(path)):
        return None
    usual = usual_stem(front)
    names = (f"{usual}{ending}.md" for ending in islice(_endings(), _MOST_IN_A_DAY))
    return next((name for name in names if stem in page_names.stems_for(name)), None)


def _plain_path(path: Path, names: dict[str, str], journals: Path) -> Path:
    """The name that it had, or that its save has for it, or else the usual one."""
    stem, mark = page_names.split(path.name) or (path.stem, "")
    if not (name := names.get(stem)):
        front = front_in(path) if page_names.is_named_by_us(path.name) else None
        name = f"{usual_stem(front) if front else stem}.md"
    # As a file's name is spelled in this locale.
    known = PurePosixPath(os.fsdecode(name.encode(errors="surrogateescape")))
    plain = journals / known if path.parent == journals else path.with_name(known.name)
    return plain.with_stem(plain.stem + mark)
