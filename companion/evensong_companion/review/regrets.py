"""Each Regret, with its answers one after another, whichever wizard gave them."""

from collections.abc import Iterator, Sequence

from evensong_companion.review.chart import grief_line
from evensong_companion.review.journal import Journal
from evensong_companion.review.listings import USUAL_ROWS, more, nothing, rows_wanted, who
from evensong_companion.stories import SeveralStories, Story, which_story
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals.index import listing
from evensong_journals.index.folding import words
from evensong_journals.index.listing import Faced, Filters
from evensong_journals.pages.dates import in_words
from evensong_journals.pages.facts import regrets_on_sheet
from evensong_prompts.book import Book
from evensong_prompts.games import REGRETS_GAME
from evensong_prompts.lines import Line


def regret_lines(
    journal: Journal, filters: Filters, limit: int | None, about: str = ""
) -> list[Line]:
    """A story's own Regrets are under its name, and those that wizards have shared come last."""
    book, count = journal.book, rows_wanted(limit, USUAL_ROWS)
    faced, grief = journal.consult(
        lambda db: (
            found := listing.regrets(db, filters, count, about),
            {story: listing.grief_along(db, story) for story in {each.story for each in found}},
        )
    )
    if not faced:
        return [nothing(journal, "regrets", filters, narrowed=bool(about))]
    if about:
        return [*_answers(book, faced), *more(book, faced, limit)]
    regrets: dict[str, list[Faced]] = {}
    firsts: dict[str, Faced] = {}
    for each in faced:
        regrets.setdefault(_likeness(each), []).append(each)
        firsts.setdefault(each.story, each)
    lines = []
    for story, first in firsts.items():
        lines.append(Line("review.who", who(book, first), "heading"))
        if grief[story]:
            lines.append(grief_line(book, grief[story], journal.console.mode == "full"))
        for times in regrets.values():
            if all(each.story == story for each in times):
                lines += _answers(book, times, first)
    if shared := [times for times in regrets.values() if len({t.story for t in times}) > 1]:
        lines.append(book.line("review.regrets.shared", "heading"))
        lines += (line for times in shared for line in _answers(book, times))
    return lines + more(book, faced, limit)


def earlier_wizards(journal: Journal) -> list[Story]:
    """The last played first."""
    return [Story(*row) for row in journal.consult(listing.stories) if row[2] == REGRETS_GAME]


def wizard_named(journal: Journal, typed: str) -> Story:
    if not (wizards := earlier_wizards(journal)):
        raise Refusal("review.regrets.no_wizard")
    try:
        return which_story(typed, wizards, journal.book)
    except SeveralStories:
        raise
    except Refusal:
        character = journal.story(typed).character
        raise Refusal("review.regrets.not_a_wizard", character=character) from None


def legacy(journal: Journal, story: Story) -> Facts:
    """What a new wizard can start from. It is read from the pages, which hold no private note."""
    pages = journal.pages(story.id)
    if not (regrets := regrets_on_sheet(block for page in pages for block in page.blocks)):
        raise Refusal("review.regrets.no_sheet", character=story.character)
    cast: dict[str, list[str]] = {}
    for member in next((page.cast for page in reversed(pages) if page.cast), ()):
        cast.setdefault(member.kind, []).append(member.name)
    lists = {f"{kind}s": texts for kind, texts in regrets.items()}
    return {"name": story.character, "regrets": lists, "cast": cast}


def _answers(book: Book, times: Sequence[Faced], under: Faced | None = None) -> Iterator[Line]:
    """Each says whose and when it is, unless the heading that it is `under` has."""
    last = ""
    for each in times:
        if last != (last := _likeness(each)):
            kind = each.kind or "other"
            yield book.line(f"review.regrets.kind.{kind}", "heading", regret=each.regret)
        outcome = {None: "unknown", 0: "lost", 1: "won"}[each.won]
        key = f"review.regrets.{each.scene or 'other'}.{outcome}"
        said = [book.say(key)] if under else [f"{who(book, each)}.", book.say(key)]
        if each.grief is not None:
            said.append(book.say("review.regrets.grief", grief=each.grief))
        if under and each.date != under.date:
            said.append(f"{in_words(each.date, book.say)}.")
        yield Line(key, "  " + " ".join(said))
        if each.question:
            yield Line("review.question", each.question, "story")
        if each.answer:
            yield Line("review.answer", each.answer, "player")


def _likeness(faced: Faced) -> str:
    return " ".join(words(faced.regret)) or faced.regret
