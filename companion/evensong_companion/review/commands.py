"""The /commands that look back through the journal."""

import re

from evensong_companion.play.loop import Call
from evensong_companion.review import cast, listings, showing
from evensong_companion.review.hits import Search, show_hits
from evensong_companion.review.journal import Journal, filters_of
from evensong_companion.review.menu import Menu
from evensong_engine.refusal import Refusal
from evensong_journals.index.listing import Filters

# A date or a scene's name runs on to the next option, so that it needs no quotes.
_OPTION = re.compile(
    r"""(?x) (?<!\S) -- (?:
        (mine|mechanics|near|no-near) (?!\S)
      | (game|tag|limit|session|about) [ =]+ (\S+)
      | (since|until|scene) [ =]+ ("[^"]*" | (?:(?!\s--).)+)
    )"""
)


class Typed:
    """The words after a /command, with the same options as on the command line."""

    def __init__(self, typed: str) -> None:
        found = [
            (flag or short or long, (word or words).strip().strip('"'))
            for flag, short, word, long, words in _OPTION.findall(typed)
        ]
        self.words = _OPTION.sub("", typed).strip()
        self.options = dict(found)
        self._tags = [value for name, value in found if name == "tag"]

    def filters(self) -> Filters:
        game, since, until = map(self.options.get, ("game", "since", "until"))
        return filters_of(game, since, until, self._tags)

    def number(self, name: str) -> int | None:
        if (value := self.options.get(name)) is None:
            return None
        if not _is_number(value):
            raise Refusal("review.not_a_number", option=name, typed=value[:40])
        return int(value)


class ReviewCommands:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def do_journal(self, call: Call) -> None:
        Menu(self._journal, call.loop).run()

    def do_list(self, call: Call) -> None:
        typed = Typed(call.words)
        listings.show_sessions(self._journal, self._filters(typed), typed.number("limit"), True)

    def do_show(self, call: Call) -> None:
        journal, typed = self._journal, Typed(call.words)
        mechanics = "mechanics" in typed.options
        if _is_number(typed.words) and journal.numbered:
            showing.open_numbered(journal, int(typed.words), mechanics)
            return
        pages = journal.pages(journal.story(typed.words).id, typed.number("session"))
        if scene := typed.options.get("scene"):
            pages = showing.one_scene(journal.book, pages, scene)
        showing.show(journal, pages, mechanics)

    def do_search(self, call: Call) -> None:
        journal, typed = self._journal, Typed(call.words)
        if not typed.words:
            raise Refusal("review.search.no_words")
        mine, limit = "mine" in typed.options, typed.number("limit")
        near = False if "no-near" in typed.options else "near" in typed.options or None
        if show_hits(journal, Search([typed.words], typed.filters(), mine, limit, near)):
            journal.console.say("review.search.hint_in_play", "guide")

    def do_cast(self, call: Call) -> None:
        """/cast with a name. Alone, or with a change to make, it is the game's own command."""
        journal, typed = self._journal, Typed(call.words)
        if cast.show_passages(journal, typed.words, typed.filters(), typed.number("limit")):
            journal.console.say("review.search.hint_in_play", "guide")
        elif story := call.loop.story:
            journal.console.tell([call.line(f"{story.teller.game}.cast.changes")])

    def do_lessons(self, call: Call) -> None:
        journal, typed = self._journal, Typed(call.words)
        about = typed.options.get("about", "").lower()
        if about and about not in listings.LESSON_KINDS:
            raise Refusal("review.lessons.unknown", typed=about[:40])
        filters, limit = self._filters(typed), typed.number("limit")
        journal.present(listings.lesson_lines(journal, filters, limit, about))

    def _filters(self, typed: Typed) -> Filters:
        filters = typed.filters()
        return filters._replace(story=self._journal.story(typed.words).id if typed.words else "")


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10
