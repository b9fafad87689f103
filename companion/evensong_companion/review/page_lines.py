"""A page as lines to show or speak."""

from collections.abc import Iterable, Iterator

from evensong_journals.pages.dates import in_words
from evensong_journals.pages.page import Block, Page
from evensong_prompts.book import Book, built_in_lines
from evensong_prompts.lines import Line, Style

_STYLES: dict[str, Style] = {
    "card": "verse",
    "narration": "story",
    "speech": "speech",
    "oracle": "speech",
}


def page_lines(page: Page, book: Book, mechanics: bool = False) -> list[Line]:
    """Each line's id is `page.` and the kind of its block."""
    lines = list(block_lines(page.blocks, book, mechanics))
    if front := page.front:
        date = in_words(front.date, book.say)
        said = book.say("review.dateline", session=front.session, date=date)
        under_title = any(block.kind == "title" for block in page.blocks[:1])
        lines.insert(under_title, Line("page.dateline", said))
    return lines


def as_it_looks(page: Page) -> Page:
    blocks = (block.looks or block for block in page.blocks)
    return page._replace(blocks=tuple(block for block in blocks if block.text or block.title))


def block_lines(blocks: Iterable[Block], book: Book, mechanics: bool) -> Iterator[Line]:
    for block in blocks:
        id, title, text = f"page.{block.kind}", block.title, block.text
        match block.kind:
            case "title" | "part" | "scene":
                yield Line(id, title, "heading")
            case "mechanics" | "sheet":
                if mechanics:
                    yield Line(id, title, "result")
                    yield Line(id, text)
            case "property":
                yield Line(id, f"{title}: {text}")
            case "lesson":
                title = book.say("review.lesson", title=title[:1].lower() + title[1:]).strip()
                yield Line(id, text or book.say("review.unwritten"), "player", title)
            case "margin":
                title = book.say("review.margin", date=in_words(title, book.say))
                yield Line(id, text, "player", title)
            case "oracle" | "reflection" if title.endswith("?"):
                yield Line(id, title, "story")
                yield Line(id, text, "story" if block.kind == "oracle" else "player")
            case _:
                yield Line(id, text, _STYLES.get(block.kind, "player"), title)


def game_name(book: Book, game: str) -> str:
    key = f"review.game.{game}"
    return book.say(key) if key in built_in_lines("review") else game
