"""Starting a story, or opening one from its save."""

import os
from contextlib import suppress
from pathlib import Path

from evensong_companion.cli.app import App
from evensong_companion.home import Home
from evensong_companion.play.dealer import Dealer
from evensong_companion.play.session import play
from evensong_companion.play.story import OpenStory, now
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals.pages.live import LivePages
from evensong_journals.saves.mending import mend
from evensong_journals.saves.records import Header
from evensong_journals.saves.save import Save
from evensong_journals.saves.seen import Seen
from evensong_journals.store import sweep
from evensong_journals.store.lock import story_lock
from evensong_prompts.book import Book
from evensong_prompts.games import DICE, GAMES, OWN_OPTIONS

USUAL_OPTIONS = {
    "dice": DICE[0],
    **{name: values[0] for own in OWN_OPTIONS.values() for name, values in own.items()},
    "pronouns": None,
}


def start(app: App, game: str, chosen: Facts) -> None:
    home, settings = app.home, app.config.settings
    options = {
        "seed": int.from_bytes(os.urandom(4), "big"),
        **USUAL_OPTIONS,
        "lucrece": settings.lucrece,
        "apostles": settings.apostles,
        **{name: value for name, value in chosen.items() if value is not None},
    }
    started = now()
    # The random part keeps stories apart when two machines share one journal folder.
    id = f"{started[:10]}-{game}-{os.urandom(3).hex()}"
    header = Header(id, game, started, options, app.book.added(game))
    with story_lock(home.locks, id):
        story = _opened(app, Save(home.save_of(id), header))
        play(app.loop, story, story.begin())


def resume(app: App, id: str) -> None:
    with story_lock(app.home.locks, id):
        save = read_save(app.home, id)
        if save.finished and not save.damaged:
            live_pages(app.home, save).catch_up(closing=True)
            raise Refusal("save.finished", story=id, name=save.summary().character)
        if save.damaged and not _mended(app, save):
            raise Refusal("save.left_damaged", path=save.path)
        save.add_packs(app.book.added(save.header.game))
        story = _opened(app, save)
        play(app.loop, story, story.resume())


def read_save(home: Home, id: str) -> Save:
    """The caller holds the story's lock."""
    save = Save.read(home.save_of(id))
    if save.header.game not in GAMES:
        raise Refusal("save.unknown_game", path=save.path, game=save.header.game)
    sweep(save.path)
    return save


def live_pages(home: Home, save: Save) -> LivePages:
    def title(name: str) -> str:
        book = Book()
        return book.say("page.title", name=name, game=book.say(f"common.game.{save.header.game}"))

    def find(session: int) -> Path | None:
        from evensong_journals.index import find_page

        return find_page(home.journals, home.index, save.header.story, session)

    return LivePages(save, home.journals, title, find)


def purge_index(home: Home, pages: LivePages) -> None:
    """Rid the index of what was undone, in this session or in one that crashed."""
    if (pages.save.holds_undone or pages.cut_back) and home.index.exists():
        from evensong_journals.index import forget_stale_words

        own = {home.journals / each.file for each in pages.save.sittings.values() if each.file}
        with suppress(OSError):
            forget_stale_words(home.journals, home.index, sorted(own | pages.cut_back))


def _opened(app: App, save: Save) -> OpenStory:
    home = app.home
    pages = live_pages(home, save)
    dealer = Dealer(save, Seen(home.data / "seen.jsonl", save.header.story))
    book = app.book.over(save.header.packs)
    return OpenStory(book, pages, dealer, lambda: purge_index(home, pages))


def _mended(app: App, save: Save) -> bool:
    text = app.book.say("save.damaged", path=save.path, line=save.damaged[0])
    if not app.loop.confirm("resume.damaged", text, default=True):
        return False
    app.console.say("save.mended", "notice", path=mend(save))
    return True
