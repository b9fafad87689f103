"""Editing an encrypted page, through a plain copy in a private folder."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store import scratch
from evensong_journals.store.page_names import copy_beside

FOLDER = "pages"

_COPY, _ORIGIN = "page.md", ".origin"


def edit_copy(
    home: Home, page: Path, edit: Callable[[Path], None], warn: Callable[[Refusal], None]
) -> None:
    """As with a plain page, whatever the editor saved stands, even if it then failed."""
    content, folder = store.read_bytes(page), scratch.new_folder(home.editing / FOLDER)
    try:
        with scratch.in_use(folder):
            origin = [page.relative_to(home.journals).as_posix(), store.checksum(content)]
            store.write_raw(folder / _ORIGIN, json.dumps(origin).encode())
            store.write_raw(folder / _COPY, content)
            edit(folder / _COPY)
    finally:
        if news := _put_back(home, folder):
            warn(news)


def put_back_abandoned(home: Home) -> Iterator[Refusal]:
    for folder in scratch.abandoned(home.editing / FOLDER):
        try:
            if news := _put_back(home, folder, after_crash=True):
                yield news
        except Refusal as refusal:
            yield refusal


def _put_back(home: Home, folder: Path, *, after_crash: bool = False) -> Refusal | None:
    """The copy is removed only once any change in it is safe."""
    copy, news = folder / _COPY, None
    try:
        edited = store.read_raw(copy) if copy.exists() else b""
        if edited and (folder / _ORIGIN).exists():
            name, before = json.loads(store.read_raw(folder / _ORIGIN))
            if store.checksum(edited) != before:
                page = home.journals / name
                if (path := _write(home, page, edited, before)) != page:
                    news = Refusal("encryption.edited_twice", path=path, page=page)
                elif after_crash:
                    news = Refusal("encryption.edit_kept", path=page)
    except OSError as error:
        raise Refusal("encryption.edit_waits", path=copy, cause=error.strerror) from None
    scratch.discard(copy)
    return news


def _write(home: Home, page: Path, edited: bytes, before: str) -> Path:
    """A page that has changed meanwhile stands, and the edit goes beside it."""
    (folder := home.journal_folder()).require()
    with folder.locked():
        now = store.read_bytes(page) if page.exists() else None
        if now not in (None, edited) and store.checksum(now or b"") != before:
            page = copy_beside(page)
        store.make_folder(page.parent)
        store.write(page, edited)
    return page
