"""What is still plain when an encrypted journal is opened: a crash's doing, or a sync's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

from evensong_companion.encryption.other_files import other_files
from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.pages.page import PAGE_NAME
from evensong_journals.store import database, scratch
from evensong_journals.store.converting import is_plain


def clear(home: Home) -> Iterator[Refusal]:
    """Remove every temporary file, and keep any words in it. It yields what the player is told."""
    with suppress(OSError):
        if is_plain(home.index):
            database.discard(home.index)
    for folder in scratch.abandoned(Path(gettempdir()), scratch.VOICE_PREFIX):
        scratch.remove_folder(folder)
    if store.names_in(home.editing):
        yield from _from_editors(home)


def _from_editors(home: Home) -> Iterator[Refusal]:
    from evensong_companion.review import page_copies
    from evensong_journals.store.lock import story_lock

    yield from page_copies.put_back_abandoned(home)
    for story in set(store.names_in(home.editing)) - {page_copies.FOLDER}:
        with suppress(Refusal, OSError), story_lock(home.locks, story):
            yield from _into_draft(home, story)


def plain_files(home: Home, *, pages_too: bool) -> Iterator[Refusal]:
    """This is a quick look, by name. The index knows of every page, wherever it is."""
    plain = []
    for name in store.names_in(home.journals) if pages_too else ():
        with suppress(OSError):
            path = home.journals / name if re.match(rf"{PAGE_NAME}.*\.md$", name) else None
            if path and b"evensong:" in store.read_start(path, 400):
                plain.append(path)
    for path in other_files(home):
        with suppress(OSError):
            plain += [path] * is_plain(path)
    if plain:
        yield Refusal("encryption.still_plain", count=len(plain), path=plain[0])


def _into_draft(home: Home, story: str) -> Iterator[Refusal]:
    from evensong_companion.input.draft import Draft

    if scratch.any_in_use(home.editing / story):
        return  # An editor is open at another window's menu.
    draft, save = Draft(home.editing), home.save_of(story)
    draft.open_beside(save)
    # What remains could not be read, or could not be saved.
    kinds = (scratch.files_left(draft.editing, private=each) for each in (False, True))
    stuck = [path for paths in kinds for path in paths if not _is_blank(path)]
    yield from (Refusal("encryption.left_in_editor", path=path) for path in stuck)
    if not stuck:
        scratch.remove_folder(draft.editing)
    if draft.ordinary.words and not save.exists():
        yield Refusal("encryption.kept_from_editor", path=draft.ordinary.path)


def _is_blank(path: Path) -> bool:
    return not store.read_raw(path).strip()
