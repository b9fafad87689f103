"""Questions to put to the index: sessions, stories, lessons and Regrets."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple, TypeAlias

from evensong_journals.index.folding import words
from evensong_journals.index.query import tag_key

Statement: TypeAlias = tuple[str, Sequence[object]]

OLDEST_FIRST = "date, time, story, session"
NEWEST_FIRST = "date desc, time desc, story desc, session desc"


class Filters(NamedTuple):
    """Dates are ISO dates, and include their own day."""

    game: str = ""
    since: str = ""
    until: str = ""
    tags: tuple[str, ...] = ()
    story: str = ""
    not_tags: tuple[str, ...] = ()
    excluded: Callable[[str], bool] | None = None
    """Whether a search is to pass over the file of this name. A listing never does."""

    def sql(self) -> tuple[str, list[str]]:
        """A condition on `files`. Conflict copies and unreadable files never meet it."""
        tests = {
            "game = ?": self.game,
            "date >= ?": self.since,
            "date <= ?": self.until,
            "story = ?": self.story,
        }
        conditions = ["problem is null", "copy_of is null", *filter(tests.get, tests)]
        values = list(filter(None, tests.values()))
        # As in Obsidian, "home" also finds "home/garden".
        tagged = "(select file from tags where tag = ? or tag between ? and ?)"
        for test, tags in (("in", self.tags), ("not in", self.not_tags)):
            for tag in map(tag_key, tags):
                conditions.append(f"id {test} {tagged}")
                values += [tag, f"{tag}/", f"{tag}/\U0010ffff"]
        return " and ".join(conditions), values


class SessionRow(NamedTuple):
    story: str
    session: int
    game: str
    character: str
    date: str
    name: str
    """The page's path within the journal folder."""
    tags: str

    @property
    def own_tags(self) -> list[str]:
        """Those that the player gave it."""
        return [tag for tag in self.tags.split() if tag not in ("evensong", self.game)]


class Lesson(NamedTuple):
    story: str
    session: int
    character: str
    date: str
    about: str
    text: str


class Faced(NamedTuple):
    """One time that a Regret was faced."""

    story: str
    session: int
    character: str
    date: str
    regret: str
    kind: str | None
    scene: str | None
    won: int | None
    grief: int | None
    answer: str
    question: str


def sessions(db: Connection, filters: Filters, limit: int = -1) -> list[SessionRow]:
    """Newest first."""
    rows = db.execute(*_sessions(filters, limit))
    return [SessionRow._make((*row[:5], os.fsdecode(row[5]), row[6])) for row in rows]


def sessions_json(db: Connection, filters: Filters, limit: int, journals: Path) -> str:
    sql, values = _sessions(filters, limit)
    folder = os.fsencode(journals / "_")[:-1]
    return _json(
        db,
        sql,
        [folder, os.sep, *values],
        SessionRow._fields[:5],
        path="? || replace(name, '/', ?)",
    )


def stories(db: Connection) -> list[tuple[str, str, str]]:
    """Each story's id, character and game, the last played first."""
    where, _ = Filters().sql()
    rows = db.execute(
        f"select story, title, game from files where session is not null and {where}"
        f" order by {NEWEST_FIRST}"
    )
    latest: dict[str, tuple[str, str, str]] = {}
    for row in rows:
        latest.setdefault(row[0], row)
    return list(latest.values())


def unreadable_stories(db: Connection) -> list[str]:
    """The id of each story that has a page which cannot be read."""
    rows = db.execute("select distinct story from files where problem is not null")
    return [story for (story,) in rows if story]


def copies_of(db: Connection, story: str, session: int | None) -> list[str]:
    rows = db.execute(
        "select name from files where story = ? and copy_of is not null"
        " and session = coalesce(?, session) order by session, name",
        [story, session],
    )
    return [os.fsdecode(name) for (name,) in rows]


def files_of(db: Connection, story: str) -> list[str]:
    """Every file that holds a part of the story: conflict copies and unreadable pages too."""
    rows = db.execute("select name from files where story = ? order by name", [story])
    return [os.fsdecode(name) for (name,) in rows]


def lessons(db: Connection, filters: Filters, limit: int = -1, about: str = "") -> list[Lesson]:
    """The latest of them, oldest first. A lesson left unwritten is not one."""
    return list(
        map(Lesson._make, db.execute(*_held("lessons", Lesson._fields, filters, limit, about)))
    )


def lessons_json(db: Connection, filters: Filters, limit: int, about: str) -> str:
    return _json(db, *_held("lessons", Lesson._fields, filters, limit, about), Lesson._fields)


def regrets(db: Connection, filters: Filters, limit: int = -1, about: str = "") -> list[Faced]:
    """The latest of them, oldest first. With `about`, those of a Regret that has these words."""
    return list(map(Faced._make, db.execute(*_regrets(db, filters, limit, about))))


def regrets_json(db: Connection, filters: Filters, limit: int, about: str) -> str:
    won = "json(case won when 1 then 'true' when 0 then 'false' end)"
    return _json(db, *_regrets(db, filters, limit, about), Faced._fields, won=won)


def grief_along(db: Connection, story: str) -> list[int]:
    """A story's Grief, every time that a page tallies it."""
    where, values = Filters(story=story).sql()
    pages = db.execute(f"select griefs from files where {where} order by session, time", values)
    return [int(grief) for (page,) in pages for grief in page.split()]


def pages_with_lessons(db: Connection, day_of_month: int) -> list[tuple[str, str]]:
    """Each one's name and date."""
    rows = db.execute(
        "select name, date from files where date like ? and copy_of is null"
        " and exists (select 1 from lessons where file = id)",
        [f"%-{day_of_month:02}"],
    )
    return [(os.fsdecode(name), str(date)) for name, date in rows]


def counts(db: Connection) -> tuple[int, int]:
    """How many sessions there are, and how many plain notes."""
    where, _ = Filters().sql()
    sessions, files = db.execute(
        f"select count(story), count() from files where {where}"
    ).fetchone()
    return sessions, files - sessions


def _sessions(filters: Filters, limit: int) -> Statement:
    where, values = filters.sql()
    return (
        "select story, session, game, title as character, date, name, tags from files"
        f" where session is not null and {where} order by {NEWEST_FIRST} limit ?",
        [*values, limit],
    )


def _regrets(db: Connection, filters: Filters, limit: int, about: str) -> Statement:
    db.create_function("fits", 2, lambda regret, some: set(some.split()) <= set(words(regret)))
    some = about and (" ".join(words(about)) or "?")
    return _held("regrets", Faced._fields, filters, limit, some, "fits(regret, ?)")


def _held(
    table: str,
    columns: Sequence[str],
    filters: Filters,
    limit: int,
    about: str,
    test: str = "about = ?",
) -> Statement:
    where, values = filters.sql()
    if about:
        where, values = f"{where} and {test}", [*values, about]
    rows = f"select *, title as character from files cross join {table} on file = id where {where}"
    if limit >= 0:
        rows += f" order by {NEWEST_FIRST}, position desc limit {limit}"
    return f"select {', '.join(columns)} from ({rows}) order by {OLDEST_FIRST}, position", values


def _json(
    db: Connection, sql: str, values: Sequence[object], columns: Sequence[str], **others: str
) -> str:
    """The rows as an array of objects. SQLite writes it in a third of the time Python takes."""
    pairs = ", ".join(
        f"'{key}', {value}" for key, value in ({c: c for c in columns} | others).items()
    )
    whole = f"select cast(json_group_array(json_object({pairs})) as blob) from ({sql})"
    return str(db.execute(whole, values).fetchone()[0].decode(errors="replace"))
