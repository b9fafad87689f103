"""Sessions and lessons, worded, and what every listing shares."""

from collections import Counter
from collections.abc import Sequence

from evensong_companion.review.chart import table
from evensong_companion.review.journal import Bookmark, Journal
from evensong_companion.review.page_lines import game_name
from evensong_journals.index import listing
from evensong_journals.index.listing import Faced, Filters, Lesson, SessionRow
from evensong_journals.pages.dates import in_words
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

USUAL_ROWS = 50
"""How many of the latest are shown to a person who has not asked for more."""

LESSON_KINDS = ("self", "world", "desire")


def rows_wanted(limit: int | None, usual: int = -1) -> int:
    """The limit as SQLite takes it. To a person, 0 is no limit."""
    return usual if limit is None else min(limit, 10**9) or -1


def show_sessions(journal: Journal, filters: Filters, limit: int | None, numbered: bool) -> None:
    book, count = journal.book, rows_wanted(limit, USUAL_ROWS)
    sessions = journal.consult(lambda db: listing.sessions(db, filters, count))
    if not sessions:
        journal.present([nothing(journal, "sessions", filters)])
        return
    journal.numbered = [Bookmark(journal.folder / each.name) for each in sessions]
    stories = Counter(name for name, _ in {(each.character, each.story) for each in sessions})
    said, cells = [], []
    for number, each in enumerate(sessions, 1):
        label = [f"{number}."] * numbered
        game, date = game_name(book, each.game), in_words(each.date, book.say)
        notes = _notes(book, each, namesake=stories[each.character] > 1)
        facts = {"character": each.character, "session": each.session, "game": game, "date": date}
        said.append(" ".join([*label, book.say("review.list.row", **facts), *notes]))
        session = book.say("review.list.session", session=each.session)
        cells.append([*label, date, each.character, session, game, " ".join(notes)])
    drawn = table(cells) if journal.console.mode == "full" else ""
    listed = Line("review.sessions", "\n".join(said), drawn=drawn)
    journal.present([listed, *more(book, sessions, limit)])
    if numbered:
        journal.console.say("review.list.hint", "guide")


def lesson_lines(
    journal: Journal, filters: Filters, limit: int | None, about: str = ""
) -> list[Line]:
    book, count = journal.book, rows_wanted(limit, USUAL_ROWS)
    lessons = journal.consult(lambda db: listing.lessons(db, filters, count, about))
    lines = [] if lessons else [nothing(journal, "lessons", filters, narrowed=bool(about))]
    for kind in LESSON_KINDS:
        if learned := [each for each in lessons if each.about == kind]:
            lines.append(book.line(f"review.lessons.{kind}", "heading"))
        for each in learned:
            lines.append(Line("review.lesson", each.text, "player", who(book, each)))
    return lines + more(book, lessons, limit)


def who(book: Book, row: Lesson | Faced) -> str:
    return book.say("review.who", character=row.character, date=in_words(row.date, book.say))


def _notes(book: Book, session: SessionRow, namesake: bool) -> list[str]:
    tags = session.own_tags
    notes = [book.say("review.list.tags", tags=book.listed(tags))] if tags else []
    return notes + ([book.say("review.list.id", story=session.story)] if namesake else [])


def nothing(journal: Journal, what: str, filters: Filters, narrowed: bool = False) -> Line:
    if narrowed or any(filters):
        return journal.book.line("review.none.fitting")
    return journal.book.line(f"review.none.{what}", folder=journal.folder)


def more(book: Book, rows: Sequence[object], limit: int | None) -> list[Line]:
    cut_short = limit is None and len(rows) == USUAL_ROWS
    return [book.line("review.more", "notice", count=USUAL_ROWS)] if cut_short else []
