"""The journal as review sees it: its stories, sessions and pages, found through the index."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from evensong_companion.console import Console
from evensong_companion.home import Home
from evensong_companion.progress import progress
from evensong_companion.text import cleaned
from evensong_engine.refusal import Refusal
from evensong_journals.index import consult, listing
from evensong_journals.index.listing import Filters, SessionRow
from evensong_journals.pages.dates import days_meant
from evensong_journals.pages.page import Page
from evensong_prompts.lines import Line

if TYPE_CHECKING:
    from evensong_companion.stories import Story

T = TypeVar("T")

MANY_FILES = 500
"""Reading this many takes long enough that the player should see it going on."""


class Bookmark(NamedTuple):
    """A page, or the scene around one of its blocks."""

    path: Path
    position: int | None = None


class Journal:
    def __init__(
        self, home: Home, console: Console, warn: Callable[[Line], None], exclude: str
    ) -> None:
        """`exclude` is the setting of that name."""
        self.home, self.folder = home, home.journals
        self.console, self.book = console, console.book
        self.numbered: list[Bookmark] = []
        """What the numbers in the latest listing stand for."""
        self.warn = warn
        self._warned: set[str] = set()
        self._exclude = exclude

    @cached_property
    def excluded(self) -> Callable[[str], bool] | None:
        from evensong_journals.index.excluded import exclusion

        return exclusion(self.folder, self._exclude, self._warn_once)

    def consult(self, question: Callable[[Connection], T]) -> T:
        answer, amiss = consult(self.folder, self.home.index, question, self._progress)
        if self.home.journal_folder().away:
            amiss.append(Refusal("save.folder_away", folder=self.folder))
        for refusal in amiss:
            if not self._is_excluded_note(Path(refusal.facts.get("path", ""))):
                self._warn_once(refusal)
        return answer

    def story(self, typed: str, *, saved_too: bool = False) -> "Story":
        from evensong_companion.stories import Story, saved_stories, which_story

        stories = [Story(*story) for story in self.consult(listing.stories)]
        paged = {story.id for story in stories}
        if typed in paged:
            return next(story for story in stories if story.id == typed)
        stories += [story for story in saved_stories(self.home) if story.id not in paged]
        if saved_too:
            unread = set(self.consult(listing.unreadable_stories)) - {each.id for each in stories}
            stories += [Story(id, id, "") for id in sorted(unread)]
        if not stories:
            raise Refusal("review.empty", folder=self.folder)
        story = which_story(typed or "last", stories, self.book)
        if story.id not in paged and not saved_too:
            raise Refusal("review.no_pages", character=story.character, story=story.id)
        return story

    def sessions(self, story: str) -> list[SessionRow]:
        """In the order they were played."""
        found = self.consult(lambda db: listing.sessions(db, Filters(story=story)))
        if not found:
            raise Refusal("review.no_pages", character=story, story=story)
        found.reverse()  # Of two sessions with one number, the earlier comes first.
        return sorted(found, key=lambda each: each.session)

    def session(self, story: str, number: int | None) -> SessionRow:
        """With no number, the latest."""
        sessions = self.sessions(story)
        for each in reversed(sessions):
            if number in (None, each.session):
                return each
        numbers = self.book.listed(dict.fromkeys(each.session for each in sessions), "or")
        raise Refusal("review.no_session", character=each.character, number=number, numbers=numbers)

    def pages(self, story: str, session: int | None = None) -> list[Page]:
        from evensong_journals.pages.parser import read_page

        # Two machines may each have played a session of one number.
        wanted = [each for each in self.sessions(story) if session in (None, each.session)]
        wanted = wanted or [self.session(story, session)]
        return [read_page(self.folder / each.name) for each in wanted]

    def copies(self, story: str, session: int | None) -> list[Page]:
        """The conflict copies, which `pages` leaves out."""
        from evensong_journals.pages.parser import read_page

        if not (names := self.consult(lambda db: listing.copies_of(db, story, session))):
            raise Refusal("review.no_copies")
        return [read_page(self.folder / name) for name in names]

    def present(self, lines: Sequence[Line], aloud: Sequence[Line] | None = None) -> None:
        """A voice reads straight on, so what is spoken is not held back in pages.

        `aloud` is the same lines as the page looks, for the voice and for screen readers.
        """
        if aloud is not None and self.console.mode == "plain" and self.console.front.interactive:
            lines = aloud
        if self.console.speaking:
            from evensong_journals.pages.looks import as_it_looks

            if aloud is None:
                aloud = [replace(line, text=as_it_looks(line.text)) for line in lines]
            self.console.tell(lines, aloud)
        else:
            self.console.front.browse(lines)

    def _is_excluded_note(self, path: Path) -> bool:
        """What is amiss with a page matters wherever it is."""
        from evensong_journals.pages.front_matter import story_claimed

        inside = path.is_relative_to(self.folder) and path.relative_to(self.folder).as_posix()
        return bool(inside and self.excluded and self.excluded(inside) and not story_claimed(path))

    def _warn_once(self, refusal: Refusal) -> None:
        if (text := cleaned(self.book.explain(refusal))) not in self._warned:
            self._warned.add(text)
            self.warn(Line(refusal.key, text, "notice"))

    def _progress(self, total: int) -> AbstractContextManager[Callable[[int], None]]:
        if total < MANY_FILES:
            return nullcontext(lambda done: None)
        label = self.book.say("review.index.reading", count=f"{total:,}")
        return progress(self.console, label, total)


def filters_of(
    game: str | None, since: str | None, until: str | None, tags: Iterable[str]
) -> Filters:
    """From what a person typed. "Since March" is from its first day, and "until" to its last."""
    first = days_meant(since, date.today())[0].isoformat() if since else ""
    last = days_meant(until, date.today())[1].isoformat() if until else ""
    if first and last and first > last:
        raise Refusal("review.date.backwards", first=first, last=last)
    return Filters((game or "").lower(), first, last, tuple(tags))
