"""Writing to the index. Whoever calls this holds the write lock."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from sqlite_utils import Database

from evensong_journals.index.copies import original_name, precedence
from evensong_journals.index.entries import Entries, Row, searchable
from evensong_journals.index.folding import LONGEST_WORD, split_folded
from evensong_journals.index.stored import AMISS, VERSION, name_key, stamp_key, survey_key, unpacked
from evensong_journals.pages.facts import PLAYED, answered_facings
from evensong_journals.store.survey import Survey

TABLES: dict[str, dict[str, type]] = {
    "files": {"id": int, "name": bytes, "stamp": str, "problem": str, "copy_of": bytes}
    | {"warning": str, "story": str, "session": int, "game": str, "title": str}
    | {
        "date": str,
        "time": str,
        "tags": str,
        "griefs": str,
        "regrets_read": int,
        "signs": str,
        "links": str,
    },
    "texts": {"file": int, "names": str, "blocks": str},
    "tags": {"file": int, "tag": str},
    "lessons": {"file": int, "position": int, "about": str, "text": str},
    "regrets": {"file": int, "position": int, "regret": str, "kind": str, "scene": str}
    | {"won": int, "grief": int, "answer": str, "question": str},
    "members": {"file": int, "position": int, "name": str, "kind": str},
    "state": {"key": str, "value": bytes},
}
_KEYS: dict[str, str | tuple[str, ...]] = {
    "files": "id",
    "texts": "file",
    "tags": ("file", "tag"),
    "lessons": ("file", "position"),
    "regrets": ("file", "position"),
    "members": ("file", "position"),
    "state": "key",
}
_BATCH_BYTES = 2_000_000


class Builder:
    def __init__(self, connection: sqlite3.Connection) -> None:
        # Another program's plugins have no business with a private journal.
        self._db = Database(connection, execute_plugins=False)

    def create(self) -> None:
        for name, columns in TABLES.items():
            self._db.table(name).create(columns, pk=_KEYS[name])
        self._db.table("files").create_index(["date", "time", "story", "session"])
        self._db.table("files").create_index(["story", "session"])
        self._db.table("tags").create_index(["tag"])
        self._db.execute(f"create index amiss on files (name) where {AMISS}")
        # Listing the words through FTS5 would read all of it.
        self._db.execute("create table vocabulary (word text primary key) without rowid")
        self._db.execute(
            "create virtual table words using fts5(own, told, names, content='', tokenize=ascii)"
        )
        # Merging less often, and in larger pieces, more than halves the cost of a first build.
        for setting in (("hashsize", 16 << 20), ("automerge", 16), ("crisismerge", 64)):
            self._db.execute("insert into words (words, rank) values (?, ?)", setting)
        self._db.execute(f"pragma user_version = {VERSION}")

    def changes(self, found: Survey) -> tuple[list[int], list[str]]:
        """The rows that are out of date, and the files that must be read."""
        unread = {name_key(name): name for name in found.stamps}
        outdated = []
        for id, name, stamp in self._db.execute("select id, name, stamp from files"):
            if name in unread and stamp == stamp_key(found.stamps[unread[name]]):
                del unread[name]
            else:
                outdated.append(id)
        return outdated, sorted(unread.values())

    def remove(self, ids: Iterable[int]) -> None:
        for id in ids:
            [(story,)] = self._rows("select story from files where id = ?", id)
            self._forget_regrets(story)
            for names, blocks in self._rows("select names, blocks from texts where file = ?", id):
                # A table that keeps no text must be told the words that it is to forget.
                self._db.conn.executemany(
                    "insert into words (words, rowid, own, told, names)"
                    " values ('delete', :rowid, :own, :told, :names)",
                    searchable(id, names, blocks),
                )
            for table in ("texts", "tags", "lessons", "members"):
                self._db.execute(f"delete from {table} where file = ?", [id])
            self._db.execute("delete from files where id = ?", [id])
            self._db.execute("replace into state values ('traces', 1), ('survey', null)")

    def add(
        self, journals: Path, found: Survey, names: Sequence[str], advance: Callable[[int], None]
    ) -> None:
        [(last,)] = self._rows("select coalesce(max(id), 0) from files")
        batch = Entries(journals, found)
        for id, name in enumerate(names, last + 1):
            batch.add(id, name)
            if batch.size > _BATCH_BYTES or name is names[-1]:
                self._add_words(batch.tables.pop("words", []))
                for table, rows in batch.tables.items():
                    self._db.table(table).insert_all(rows, batch_size=1000)
                advance(len(batch.tables["files"]))
                batch = Entries(journals, found)

    def finish(self, found: Survey) -> None:
        self._mark_copies()
        self._read_regrets()
        unsure = self._rows("select 1 from files where stamp = '' limit 1")
        survey = None if unsure else survey_key(found.stamps)
        self._db.table("state").upsert({"key": "survey", "value": survey}, pk="key")

    def merge_words(self) -> None:
        """Until this is done, the words of a removed page are only marked as gone."""
        self._db.execute("insert into words (words) values ('optimize')")
        self._db.execute("create virtual table temp.terms using fts5vocab(main, words, row)")
        self._db.execute("delete from vocabulary where word not in (select term from terms)")
        self._db.execute("drop table temp.terms")

    def _add_words(self, scenes: Sequence[Row]) -> None:
        insert = self._db.conn.executemany
        insert(
            "insert into words (rowid, own, told, names) values (:rowid, :own, :told, :names)",
            scenes,
        )
        met: set[str] = set()
        for scene in scenes:
            met.update(split_folded(f"{scene['own']} {scene['told']} {scene['names']}"))
        wanted = sorted(word for word in met if 2 < len(word) <= LONGEST_WORD and word.isalpha())
        insert("insert or ignore into vocabulary values (?)", zip(wanted))

    def _read_regrets(self) -> None:
        """They come from all of a story's pages together, since a scene may run on to the next."""
        unread = "story is not null and regrets_read is null"
        stories = [row[0] for row in self._rows(f"select distinct story from files where {unread}")]
        for story in stories:
            self._forget_regrets(story)
        rows = (row for story in stories for row in self._regrets(story))
        self._db.table("regrets").insert_all(rows, batch_size=1000)
        self._db.execute(f"update files set regrets_read = 1 where {unread}")

    def _regrets(self, story: str) -> Iterator[Row]:
        pages = self._rows(
            "select id, blocks from files join texts on file = id"
            " where story = ? and copy_of is null and game is not 'night'"
            " order by session, date, time",
            story,
        )
        found = answered_facings(unpacked(blocks) for _, blocks in pages)
        for position, (page, faced) in enumerate(found):
            yield {"file": pages[page][0], "position": position} | faced._asdict()

    def _forget_regrets(self, story: str | None) -> None:
        pages = "select id from files where story = ? and regrets_read"
        self._db.execute(f"delete from regrets where file in ({pages})", [story])
        self._db.execute(f"update files set regrets_read = null where id in ({pages})", [story])

    def _mark_copies(self) -> None:
        """A plain note is a copy only by a sync tool's mark, and only beside its original."""
        claims: dict[object, list[tuple[str, int]]] = defaultdict(list)
        readable = "select id, name, story, session from files where problem is null"
        for id, key, story, session in self._rows(readable):
            name = os.fsdecode(key)
            claims[(story, session) if story else original_name(name)].append((name, id))
        self._db.execute("update files set copy_of = null where copy_of is not null")
        for claim, rivals in claims.items():
            if len(rivals) == 1 or (isinstance(claim, str) and claim not in dict(rivals)):
                continue
            originals: list[tuple[str, int]] = []
            for name, id in sorted(rivals, key=lambda rival: precedence(rival[0])):
                if same := [first for first, its in originals if self._one_evening(its, id)]:
                    self._db.table("files").update(id, {"copy_of": name_key(same[0])})
                else:
                    originals.append((name, id))

    def _one_evening(self, one: int, other: int) -> bool:
        """Two machines that go on from one save each write a page for the same later session."""
        (session, time, words), (_, other_time, other_words) = map(self._evening, (one, other))
        at_other_times = time and other_time and time != other_time
        in_other_words = words and other_words and words.isdisjoint(other_words)
        return not (at_other_times or (session > 1 and in_other_words))

    def _evening(self, id: int) -> tuple[int, str, set[str]]:
        [(session, date, time, blocks)] = self._rows(
            "select session, date, time, blocks from files join texts on file = id where id = ?", id
        )
        words = {block.text for block in unpacked(blocks) if block.kind in PLAYED}
        return session or 0, time and f"{date} {time}", words

    def _rows(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        return self._db.execute(sql, parameters).fetchall()
