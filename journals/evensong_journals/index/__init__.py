"""A disposable index of the journal folder, built from the Markdown alone.

While no file has changed, consulting it needs nothing but `sqlite3`.
"""

import json
import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import TypeAlias, TypeVar

from evensong_engine.refusal import Refusal
from evensong_journals.index.copies import precedence
from evensong_journals.index.stored import AMISS, VERSION, name_key, stamp_key, survey_key
from evensong_journals.pages.page import PAGE_NAME
from evensong_journals.store import database, encryption
from evensong_journals.store.survey import Survey, survey

T = TypeVar("T")
Progress: TypeAlias = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Given the number of files to be read, it yields a function to call as each few are done."""


def consult(
    journals: Path,
    index: Path,
    question: Callable[[sqlite3.Connection], T],
    progress: Progress = lambda total: nullcontext(lambda done: None),
) -> tuple[T, list[Refusal]]:
    """Bring the index up to date and put a question to it. With the answer comes what is amiss."""

    def answer(connection: sqlite3.Connection) -> tuple[T, list[Refusal]]:
        found = survey(journals)
        connection.execute("begin")
        if not _is_current(connection, found):
            connection.execute("rollback")
            _refresh(connection, journals, found, progress)
        # One transaction holds both, so that no other process can come between them.
        answered = question(connection), found.problems + _amiss(connection, journals)
        answered[1].extend(_in_the_other_form(connection, journals, found))
        connection.execute("commit")
        return answered

    try:
        return database.use(index, answer)
    except OSError as error:
        with database.opened(None) as connection:
            answered, amiss = answer(connection)
        unkept = Refusal("review.index.unkept", path=os.fspath(index), cause=error.strerror)
        return answered, [unkept, *amiss]


def peek(index: Path, question: Callable[[sqlite3.Connection], list[T]]) -> list[T]:
    """Ask the index as it stands, and get nothing if it is missing, damaged or busy."""
    with suppress(*database.DAMAGE, OSError), database.opened(index, 0) as connection:
        return question(connection)
    return []


def clear(index: Path) -> None:
    """Empty the index, in a way that is safe while other processes have it open."""

    def empty(connection: sqlite3.Connection) -> None:
        connection.execute("begin immediate")
        tables = "select name from sqlite_master where type = 'table' and name not glob 'words_*'"
        for (table,) in connection.execute(tables).fetchall():
            connection.execute(f'drop table "{table}"')
        connection.execute("pragma user_version = 0")
        connection.execute("commit")
        connection.execute("vacuum")

    if encryption.state.on:
        database.discard(index)
    elif index.exists():
        database.use(index, empty)


def find_pages(journals: Path, index: Path, story: str, session: int) -> Iterator[Path]:
    """The files that claim a session, and then any that may be pages without their properties.

    The index is not changed, and only saves opening files.
    """
    from evensong_journals.pages.front_matter import front_in, story_claimed

    others = (
        "select name, stamp from files where warning is null and (story, session) is not (?, ?)"
    )
    known = dict(peek(index, lambda db: db.execute(others, (story, session)).fetchall()))
    stamps = survey(journals).stamps
    unclaimed = []
    for name in sorted(stamps, key=precedence):
        if known.get(name_key(name)) != stamp_key(stamps[name]):
            front = front_in(path := journals / name)
            if front and (front.story, front.session) == (story, session):
                yield path
            elif not front and re.match(PAGE_NAME, path.name) and not story_claimed(path):
                unclaimed.append(path)
    yield from unclaimed


def forget_stale_words(journals: Path, index: Path, pages: Sequence[Path]) -> None:
    """Leave in the index file no word that these pages have lost, nor any of a page that is gone.

    It reads no page, and rewrites the file only if such words may be in it.
    """

    def forget(connection: sqlite3.Connection) -> None:
        connection.execute("begin immediate")
        if not _is_built(connection):
            return
        stamps = {name_key(name): stamp for name, stamp in survey(journals).stamps.items()}
        named = {
            name_key(page.relative_to(journals).as_posix())
            for page in pages
            if page.is_relative_to(journals)
        }
        stale = [
            id
            for id, name, stamp in connection.execute("select id, name, stamp from files")
            if name not in stamps or (name in named and stamp != stamp_key(stamps[name]))
        ]
        if stale or connection.execute("select 1 from state where key = 'traces'").fetchone():
            from evensong_journals.index.building import Builder

            builder = Builder(connection)
            builder.remove(stale)
            builder.merge_words()
            connection.execute("commit")
            connection.execute("vacuum")
            connection.execute("delete from state where key = 'traces'")

    if index.exists():
        try:
            database.use(index, forget)
        except OSError:  # With no room to rewrite it, it can still be thrown away.
            database.discard(index)


def _is_built(connection: sqlite3.Connection) -> bool:
    version = connection.execute("pragma user_version").fetchone()[0]
    if version != VERSION and connection.execute("select 1 from sqlite_master").fetchone():
        raise sqlite3.DatabaseError(f"index version {version}")
    return bool(version == VERSION)


def _is_current(connection: sqlite3.Connection, found: Survey) -> bool:
    same = "select 1 from state where key = 'survey' and value = ?"
    return _is_built(connection) and bool(
        connection.execute(same, [survey_key(found.stamps)]).fetchone()
    )


def _refresh(
    connection: sqlite3.Connection, journals: Path, found: Survey, progress: Progress
) -> None:
    from evensong_journals.index.building import Builder

    builder = Builder(connection)
    # The lock is taken whole, so that the work is never lost for want of it at the end.
    connection.execute("begin exclusive")
    if not _is_built(connection):
        builder.create()
    outdated, unread = builder.changes(found)
    builder.remove(outdated)
    with progress(len(unread)) as advance:
        builder.add(journals, found, unread, advance)
    builder.finish(found)


def _amiss(connection: sqlite3.Connection, journals: Path) -> list[Refusal]:
    amiss = []
    columns = "id, name, problem, copy_of, warning, story, session, title"
    for id, name, problem, original, warning, story, session, character in connection.execute(
        f"select {columns} from files where {AMISS} order by name"
    ):
        path = os.fspath(journals / os.fsdecode(name))
        if problem:
            key, facts = json.loads(problem)
            amiss.append(Refusal(key, path=path, **facts))
        elif original:
            facts = {"path": path, "original": os.fsdecode(original)}
            if _adds_nothing(connection, id, story, original):
                continue
            if not (story and encryption.state.on):
                amiss.append(Refusal("review.index.copy", **facts))
            elif path.endswith(encryption.SUFFIX):  # A plain one is pointed out as that.
                about = {"story": story, "session": session, "character": character}
                amiss.append(Refusal("encryption.copy", **facts, **about))
        else:
            amiss.append(Refusal(warning, path=path, story=story))
    return amiss


def _in_the_other_form(
    connection: sqlite3.Connection, journals: Path, found: Survey
) -> Iterator[Refusal]:
    """Encrypted pages in a plain journal, and plain pages in an encrypted one."""
    if found.locked:
        path = journals / min(found.locked)
        yield Refusal("encryption.pages_locked", count=len(found.locked), path=path)
    if encryption.state.on and not all(name.endswith(encryption.SUFFIX) for name in found.stamps):
        pages = "select name from files where coalesce(story, warning) is not null order by name"
        names = (os.fsdecode(name) for (name,) in connection.execute(pages))
        if plain := [name for name in names if not name.endswith(encryption.SUFFIX)]:
            yield Refusal("encryption.still_plain", count=len(plain), path=journals / plain[0])


def _adds_nothing(
    connection: sqlite3.Connection, copy: int, story: str | None, original: bytes
) -> bool:
    """Two machines may each link a page to its next. Encrypted, even the same link is a clash."""
    both = connection.execute(
        "select links, names, blocks from files join texts on file = id"
        " where story = ? and (id = ? or name = ?)",
        [story, copy, original],
    ).fetchall()
    if len(both) != 2 or both[0][1:] != both[1][1:]:
        return False
    return both[0][0] != both[1][0] or os.fsdecode(original).endswith(encryption.SUFFIX)
