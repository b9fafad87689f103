"""Starting a story, or opening one from its save."""

import os

from evensong_companion.cli.app import App
from evensong_companion.cli.other_machines import settle_saves, warn_if_played_elsewhere
from evensong_companion.play.dealer import Dealer
from evensong_companion.play.session import play
from evensong_companion.play.story import OpenStory, now
from evensong_companion.story_files import close_pages, live_pages, purge_index, read_save
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts, Move
from evensong_journals.pages.live import LivePages
from evensong_journals.saves.mending import mend
from evensong_journals.saves.records import Header
from evensong_journals.saves.save import Save
from evensong_journals.saves.seen import Seen
from evensong_journals.store.lock import story_lock
from evensong_prompts.games import DICE, OWN_OPTIONS

USUAL_OPTIONS = {
    "dice": DICE[0],
    **{name: values[0] for own in OWN_OPTIONS.values() for name, values in own.items()},
    "pronouns": None,
}


def usual_pace(app: App) -> str:
    """A program gets the questions that it always has, whatever the setting."""
    return app.config.settings.pace if app.console.front.interactive else "table"


def start(app: App, game: str, chosen: Facts) -> None:
    home, settings = app.home, app.config.settings
    options = {
        "seed": int.from_bytes(os.urandom(4), "big"),
        **USUAL_OPTIONS,
        "lucrece": settings.lucrece,
        "apostles": settings.apostles,
        "pace": usual_pace(app),
        "cast": True,
        **{name: value for name, value in chosen.items() if value is not None},
    }
    started = now()
    # The random part keeps stories apart when two machines share one journal folder.
    id = f"{started[:10]}-{game}-{os.urandom(3).hex()}"
    header = Header(id, game, started, options, app.book.added(game))
    app.catch_up()
    with story_lock(home.locks, id):
        story = _opened(app, Save(home.save_of(id), header))
        play(app.loop, story, story.begin())


def resume(app: App, id: str, *, choose_again: bool = False, pace: str = "") -> None:
    home = app.home
    app.catch_up()
    with story_lock(home.locks, id):
        if not settle_saves(app, id, choose_again):
            return
        save = read_save(home, id)
        if save.finished and not save.damaged:
            close_pages(home, live_pages(home, save))
            raise Refusal("save.finished", story=id, name=save.summary().character)
        if pace and "pace" not in OWN_OPTIONS.get(save.header.game, {}):
            raise Refusal("save.one_pace", name=save.summary().character or id)
        if save.damaged and not _mended(app, save):
            raise Refusal("save.left_damaged", path=save.path)
        last_elsewhere = warn_if_played_elsewhere(app, save)
        save.add_packs(app.book.added(save.header.game))
        story = _opened(app, save)
        _offer_properties(app, story.pages)
        opening = story.resume(after=last_elsewhere)
        if pace and story.question and pace != story.teller.memory["pace"]:
            opening += story.answer(Move("pace", pace))
        play(app.loop, story, opening)


def _offer_properties(app: App, pages: LivePages) -> None:
    """A program is only told, so that it meets no question which it does not expect."""
    story = pages.save.header.story
    for path, front in pages.without_properties().items():
        facts = {"path": path, "story": story}
        if not app.console.front.interactive:
            app.console.say("save.properties_lost", "notice", **facts)
        elif app.loop.confirm("resume.properties", app.book.say("save.put_back", **facts), True):
            from evensong_journals.pages.amending import put_back_properties

            with pages.folder.locked():
                original = put_back_properties(path, pages.save.path, front)
            app.console.say("save.properties_back", "notice", path=path)
            if original:
                app.console.say("file.original_kept", "notice", path=path, original=original)


def _opened(app: App, save: Save) -> OpenStory:
    home = app.home
    pages = live_pages(home, save)
    if not pages.folder.away:
        pages.folder.remember()
    dealer = Dealer(save, Seen(home.seen, save.header.story))
    book = app.book.over(save.header.packs)
    return OpenStory(book, pages, dealer, lambda: purge_index(home, pages))


def _mended(app: App, save: Save) -> bool:
    text = app.book.say("save.damaged", path=save.path, line=save.damaged[0])
    if not app.loop.confirm("resume.damaged", text, default=True):
        return False
    app.console.say("save.mended", "notice", path=mend(save))
    return True
