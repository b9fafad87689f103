"""Sessions, search hits, lessons and Regrets, worded."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from evensong_companion.review.chart import grief_line, table
from evensong_companion.review.journal import Bookmark, Journal
from evensong_companion.review.page_lines import game_name
from evensong_journals.index import listing
from evensong_journals.index.listing import Faced, Filters, Lesson, SessionRow
from evensong_journals.index.query import parse
from evensong_journals.index.searching import Hit, search
from evensong_journals.pages.dates import in_words
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

USUAL_HITS = 20
USUAL_ROWS = 50
"""How many of the latest are shown to a person who has not asked for more."""

LESSON_KINDS = ("self", "world", "desire")


def rows_wanted(limit: int | None, usual: int = -1) -> int:
    """The limit as SQLite takes it. To a person, 0 is no limit."""
    return usual if limit is None else min(limit, 10**9) or -1


def find_hits(
    journal: Journal, typed: Sequence[str], filters: Filters, mine: bool, limit: int | None
) -> list[Hit]:
    """The first of these ways to read the query that finds anything."""
    count = rows_wanted(limit, USUAL_HITS)
    queries = list(dict.fromkeys(map(parse, typed)))
    hits = journal.consult(
        lambda db: next(filter(None, (search(db, q, filters, mine, count) for q in queries)), [])
    )
    if hits:
        journal.numbered = [Bookmark(journal.folder / hit.name, hit.position) for hit in hits]
    return hits


def hit_lines(book: Book, hits: Sequence[Hit]) -> Iterator[Line]:
    if not hits:
        yield book.line("review.search.none")
    for number, hit in enumerate(hits, 1):
        facts = {"story": hit.story, "session": hit.session, "scene": hit.scene or None}
        yield Line("review.hit", f"{number}. {hit_label(book, hit)}", "heading", facts=facts)
        yield Line("review.snippet", hit.snippet, marked=hit.marked)


def hit_label(book: Book, hit: Hit) -> str:
    if hit.story:
        date = in_words(hit.date or "", book.say)
        label = book.say("review.search.page", character=hit.title, session=hit.session, date=date)
    else:
        label = book.say("review.search.note", title=hit.title)
    return book.say("review.search.at", page=label, heading=hit.heading) if hit.heading else label


def show_sessions(journal: Journal, filters: Filters, limit: int | None, numbered: bool) -> None:
    book, count = journal.book, rows_wanted(limit, USUAL_ROWS)
    sessions = journal.consult(lambda db: listing.sessions(db, filters, count))
    if not sessions:
        journal.present([_nothing(journal, "sessions", filters)])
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
    journal.present([listed, *_more(book, sessions, limit)])
    if numbered:
        journal.console.say("review.list.hint", "guide")


def lesson_lines(
    journal: Journal, filters: Filters, limit: int | None, about: str = ""
) -> list[Line]:
    book, count = journal.book, rows_wanted(limit, USUAL_ROWS)
    lessons = journal.consult(lambda db: listing.lessons(db, filters, count, about))
    lines = [] if lessons else [_nothing(journal, "lessons", filters, narrowed=bool(about))]
    for kind in LESSON_KINDS:
        if learned := [each for each in lessons if each.about == kind]:
            lines.append(book.line(f"review.lessons.{kind}", "heading"))
        for each in learned:
            lines.append(Line("review.lesson", each.text, "player", _who(book, each)))
    return lines + _more(book, lessons, limit)


def regret_lines(journal: Journal, filters: Filters, limit: int | None) -> list[Line]:
    book, count = journal.book, rows_wanted(limit, USUAL_ROWS)
    faced, grief = journal.consult(
        lambda db: (
            found := listing.regrets(db, filters, count),
            {story: listing.grief_along(db, story) for story in {each.story for each in found}},
        )
    )
    stories: dict[str, dict[str, list[Faced]]] = {}
    for each in faced:
        stories.setdefault(each.story, {}).setdefault(each.regret, []).append(each)
    lines = [] if faced else [_nothing(journal, "regrets", filters)]
    for story, regrets in stories.items():
        lines += _road(book, regrets, grief[story], drawing=journal.console.mode == "full")
    return lines + _more(book, faced, limit)


def _road(
    book: Book, regrets: Mapping[str, Sequence[Faced]], grief: Sequence[int], drawing: bool
) -> Iterator[Line]:
    first = next(iter(regrets.values()))[0]
    yield Line("review.who", _who(book, first), "heading")
    if grief:
        yield grief_line(book, grief, drawing)
    for regret, times in regrets.items():
        yield book.line(f"review.regrets.kind.{times[0].kind or 'other'}", regret=regret)
        for each in times:
            outcome = {None: "unknown", 0: "lost", 1: "won"}[each.won]
            key = f"review.regrets.{each.scene or 'other'}.{outcome}"
            said = [book.say(key)]
            if each.grief is not None:
                said.append(book.say("review.regrets.grief", grief=each.grief))
            if each.date != first.date:
                said.append(f"{in_words(each.date, book.say)}.")
            yield Line(key, "  " + " ".join(said))
            if each.question:
                yield Line("review.question", each.question, "story")
            if each.answer:
                yield Line("review.answer", each.answer, "player")


def _who(book: Book, row: Lesson | Faced) -> str:
    return book.say("review.who", character=row.character, date=in_words(row.date, book.say))


def _notes(book: Book, session: SessionRow, namesake: bool) -> list[str]:
    tags = session.own_tags
    notes = [book.say("review.list.tags", tags=book.listed(tags))] if tags else []
    return notes + ([book.say("review.list.id", story=session.story)] if namesake else [])


def _nothing(journal: Journal, what: str, filters: Filters, narrowed: bool = False) -> Line:
    if narrowed or any(filters):
        return journal.book.line("review.none.fitting")
    return journal.book.line(f"review.none.{what}", folder=journal.folder)


def _more(book: Book, rows: Sequence[object], limit: int | None) -> list[Line]:
    cut_short = limit is None and len(rows) == USUAL_ROWS
    return [book.line("review.more", "notice", count=USUAL_ROWS)] if cut_short else []
