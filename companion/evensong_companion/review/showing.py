"""Reading a story, a session or a scene."""

from collections.abc import Sequence

from evensong_companion.input.intents import Ambiguous, BadAnswer
from evensong_companion.input.matcher import option_named
from evensong_companion.review.journal import Bookmark, Journal
from evensong_companion.review.page_lines import as_it_looks, page_lines
from evensong_engine.refusal import Refusal
from evensong_journals.pages.facts import with_scenes
from evensong_journals.pages.front_matter import read_properties
from evensong_journals.pages.page import Page
from evensong_journals.pages.parser import page_of
from evensong_journals.pages.properties import property_blocks
from evensong_prompts.book import Book
from evensong_prompts.lines import Option

_BREAKS = ("part", "scene")


def show(journal: Journal, pages: Sequence[Page], mechanics: bool) -> None:
    """A title that every page has is given once."""
    titles = [block for page in pages for block in page.blocks if block.kind == "title"]
    repeats = {id(block) for block in titles[1:] if block == titles[0]}
    pages = [
        page._replace(blocks=tuple(b for b in page.blocks if id(b) not in repeats))
        for page in pages
    ]
    lines, aloud = (
        [line for page in each for line in page_lines(page, journal.book, mechanics)]
        for each in (pages, map(as_it_looks, pages))
    )
    journal.present(lines, aloud)


def scene_options(pages: Sequence[Page]) -> list[Option]:
    titles = [block.title for page in pages for block in page.blocks if block.kind == "scene"]
    return [Option(str(number), title) for number, title in enumerate(titles, 1)]


def one_scene(book: Book, pages: Sequence[Page], typed: str) -> list[Page]:
    """The pages, cut down to the scene with this number or name. It may run over two sessions."""
    options = scene_options(pages)
    try:
        wanted = int(option_named(book, typed.strip(), options))
    except Ambiguous:
        raise
    except BadAnswer:
        scenes = "; ".join(f"{option.id}, {option.label}" for option in options)
        key = "review.no_scene" if options else "review.no_scenes"
        raise Refusal(key, typed=typed[:40], scenes=scenes) from None
    placed = with_scenes(block for page in pages for block in page.blocks)
    inside = (number == wanted and block.kind != "title" for number, _, block in placed)
    cut = [
        page._replace(blocks=tuple(block for block in page.blocks if next(inside)))
        for page in pages
    ]
    return [page for page in cut if page.blocks]


def open_bookmark(journal: Journal, bookmark: Bookmark, mechanics: bool) -> None:
    page = page_of(properties := read_properties(bookmark.path), bookmark.path)
    blocks = page.blocks
    if bookmark.position is not None and bookmark.position < 0:
        listed = (each.looks or each for each in property_blocks(properties, page))
        page = page._replace(blocks=(*listed, *blocks))
    elif bookmark.position is not None and bookmark.position < len(blocks):
        at = bookmark.position
        breaks = [position for position, block in enumerate(blocks) if block.kind in _BREAKS]
        start = max((position for position in breaks if position <= at), default=0)
        end = min((position for position in breaks if position > at), default=len(blocks))
        page = page._replace(blocks=blocks[start:end])
        mechanics = mechanics or blocks[at].kind in ("mechanics", "sheet")
    show(journal, [page], mechanics)


def open_numbered(journal: Journal, number: int, mechanics: bool) -> None:
    if not 1 <= number <= len(journal.numbered):
        raise Refusal("review.no_number", number=number, count=len(journal.numbered))
    open_bookmark(journal, journal.numbered[number - 1], mechanics)
