"""Questions to put to the index: sessions, stories, lessons and Regrets."""

import os
from sqlite3 import Connection
from typing import NamedTuple

from evensong_journals.index.query import tag_key

OLDEST_FIRST = "date, time, story, session"
NEWEST_FIRST = "date desc, time desc, story desc, session desc"


class Filters(NamedTuple):
    """Dates are ISO dates, and include their own day."""

    game: str = ""
    since: str = ""
    until: str = ""
    tags: tuple[str, ...] = ()
    story: str = ""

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
        for tag in map(tag_key, self.tags):
            # As in Obsidian, "home" also finds "home/garden".
            conditions.append("id in (select file from tags where tag = ? or tag between ? and ?)")
            values += [tag, f"{tag}/", f"{tag}/\U0010ffff"]
        return " and ".join(conditions), values


class Session(NamedTuple):
    story: str
    session: int
    game: str
    character: str
    date: str
    name: str
    """The page's path within the journal folder."""
    tags: str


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


def sessions(db: Connection, filters: Filters, limit: int = -1) -> list[Session]:
    """Newest first."""
    where, values = filters.sql()
    rows = db.execute(
        "select story, session, game, title, date, name, tags from files"
        f" where story is not null and {where} order by {NEWEST_FIRST} limit ?",
        [*values, limit],
    )
    return [Session._make((*row[:5], os.fsdecode(row[5]), row[6])) for row in rows]


def stories(db: Connection) -> list[tuple[str, str, str]]:
    """Each story's id, character and game, the last played first."""
    where, _ = Filters().sql()
    rows = db.execute(
        f"select story, title, game from files where story is not null and {where}"
        f" order by {NEWEST_FIRST}"
    )
    latest: dict[str, tuple[str, str, str]] = {}
    for row in rows:
        latest.setdefault(row[0], row)
    return list(latest.values())


def files_of(db: Connection, story: str) -> list[str]:
    """Every file that holds a part of the story, conflict copies too."""
    rows = db.execute("select name from files where story = ? order by name", [story])
    return [os.fsdecode(name) for (name,) in rows]


def lessons(db: Connection, filters: Filters, limit: int = -1, about: str = "") -> list[Lesson]:
    """The latest of them, oldest first. A lesson left unwritten is not one."""
    where, values = filters.sql()
    rows = db.execute(
        "select story, session, title, date, about, text from files cross join lessons on file = id"
        f" where {where} and ? in (about, '') order by {NEWEST_FIRST}, position desc limit ?",
        [*values, about, limit],
    )
    return list(map(Lesson._make, rows))[::-1]


def regrets(db: Connection, filters: Filters, limit: int = -1) -> list[Faced]:
    """The latest of them, oldest first."""
    where, values = filters.sql()
    rows = db.execute(
        "select story, session, title, date, regret, kind, scene, won, regrets.grief, answer"
        f" from files cross join regrets on file = id where {where}"
        f" order by {NEWEST_FIRST}, position desc limit ?",
        [*values, limit],
    )
    return list(map(Faced._make, rows))[::-1]


def grief_along(db: Connection, stories: list[str]) -> dict[str, list[int]]:
    """Each story's Grief, every time that a page tallies it."""
    along: dict[str, list[int]] = {story: [] for story in stories}
    for story, tallied in db.execute(
        "select story, grief from files where grief != '' and copy_of is null order by +session"
    ):
        if story in along:
            along[story] += map(int, tallied.split())
    return along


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
