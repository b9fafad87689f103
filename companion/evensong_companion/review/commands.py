"""Review from inside a story. These ask nothing, so the question in play is put again at once."""

import re
from collections.abc import Callable

from evensong_companion.console import Console
from evensong_companion.review import listings, showing
from evensong_companion.review.desk import desk_of, filters_of
from evensong_engine.refusal import Refusal
from evensong_journals.index.listing import Filters

# A date or a scene's name runs on to the next option, so that it needs no quotes.
_OPTION = re.compile(
    r"""(?x) (?<!\S) -- (?:
        (mine|mechanics) (?!\S)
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


def _list(console: Console, words: str) -> None:
    desk, typed = desk_of(console), Typed(words)
    filters = typed.filters()._replace(story=desk.story(typed.words).id if typed.words else "")
    lines = listings.session_lines(desk, filters, typed.number("limit"), numbered=True)
    desk.present(lines)
    if lines[0].id == "review.sessions":
        console.tell([console.book.line("review.list.hint", "guide")])


def _show(console: Console, words: str) -> None:
    desk, typed = desk_of(console), Typed(words)
    mechanics = "mechanics" in typed.options
    if _is_number(typed.words) and desk.laid_out:
        showing.open_numbered(desk, int(typed.words), mechanics)
        return
    pages = desk.pages(desk.story(typed.words).id, typed.number("session"))
    if scene := typed.options.get("scene"):
        pages = showing.one_scene(desk.book, pages, scene)
    showing.show(desk, pages, mechanics)


def _search(console: Console, words: str) -> None:
    desk, typed = desk_of(console), Typed(words)
    if not typed.words:
        raise Refusal("review.search.no_words")
    mine = "mine" in typed.options
    hits = listings.find_hits(desk, [typed.words], typed.filters(), mine, typed.number("limit"))
    desk.present(list(listings.hit_lines(desk.book, hits)))
    if hits:
        console.tell([console.book.line("review.search.hint_in_play", "guide")])


def _lessons(console: Console, words: str) -> None:
    desk, typed = desk_of(console), Typed(words)
    about = typed.options.get("about", "").lower()
    if about and about not in listings.LESSON_KINDS:
        raise Refusal("review.lessons.unknown", typed=about[:40])
    filters = typed.filters()._replace(story=desk.story(typed.words).id if typed.words else "")
    desk.present(listings.lesson_lines(desk, filters, typed.number("limit"), about))


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


COMMANDS: dict[str, Callable[[Console, str], None]] = {
    "list": _list,
    "show": _show,
    "search": _search,
    "lessons": _lessons,
}
