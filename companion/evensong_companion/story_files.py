"""A story's save and its pages, opened together. The caller holds the story's lock."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals.pages.live import LivePages
from evensong_journals.pages.page import Member
from evensong_journals.saves.copies import copies_of, sessions_only_in, sessions_unwritten
from evensong_journals.saves.margins import Margins
from evensong_journals.saves.records import Sitting
from evensong_journals.saves.save import Save
from evensong_journals.store import sweep
from evensong_journals.store.lock import story_lock
from evensong_prompts.book import Book
from evensong_prompts.games import GAMES


def peek_save(home: Home, id: str) -> Save:
    """It changes nothing, and so needs no lock."""
    save = Save.read(home.save_of(id))
    if save.header.game not in GAMES:
        raise Refusal("save.unknown_game", path=save.path, game=save.header.game)
    return save


def read_save(home: Home, id: str) -> Save:
    save = peek_save(home, id)
    sweep(save.path)
    return save


def read_undamaged_save(home: Home, id: str) -> Save:
    """For changes outside play, since only `resume` offers to mend one."""
    if (save := read_save(home, id)).damaged:
        raise Refusal("save.mend_first", path=save.path, story=id)
    return save


def live_pages(home: Home, save: Save) -> LivePages:
    story = save.header.story

    def title(name: str) -> str:
        book = Book()
        return book.say("page.title", name=name, game=book.say(f"common.game.{save.header.game}"))

    def claiming(session: int) -> Iterator[Path]:
        from evensong_journals.index import find_pages

        return find_pages(home.journals, home.index, story, session)

    def cast(sitting: Sitting) -> list[Member]:
        """As it stood when the session closed, or else when its last scene opened."""
        sheets = [line.get("facts", {}) for line in sitting.closing]
        opened = save.turns[save.scene_start(save.end(sitting) or 1)].checkpoint or {}
        usual = opened.get("memory", {}).get("cast", {}).get("members", [])
        members = next((each["cast"] for each in sheets if "cast" in each), usual)
        return [Member(each["name"], each["kind"]) for each in members]

    margins = Margins(home.save_of(story))
    return LivePages(save, home.journal_folder(), title, claiming, margins, cast)


def purge_index(home: Home, pages: LivePages) -> None:
    """Rid the index of what was undone, in this session or in one that crashed."""
    if (pages.save.holds_undone or pages.cut_back) and home.index.exists():
        from evensong_journals.index import forget_stale_words

        own = {pages.path(each) for each in pages.save.sittings.values() if each.file}
        with suppress(OSError):
            forget_stale_words(home.journals, home.index, sorted(own | pages.cut_back))


def close_pages(home: Home, pages: LivePages, only: set[int] | None = None) -> list[Path]:
    """Write all that a save's pages lack, outside play. Returns those that were not whole."""
    save = pages.save
    finished, whole = save.finished, {n for n, each in save.sittings.items() if each.whole}
    pages.catch_up(closing=True, only=only)
    written = [each for n, each in sorted(save.sittings.items()) if each.whole and n not in whole]
    if written:
        purge_index(home, pages)
        save.close(finished)
    return [pages.path(each) for each in written if each.file]


def write_fork(home: Home, fork: Save, other: Save) -> list[Path]:
    """Give a page to all that only this save of the two has, so that it can be read."""
    pages, own = live_pages(home, fork), sessions_only_in(fork, other)
    pages.mark_lost_pages(own)
    return close_pages(home, pages, own | sessions_unwritten(fork, other))


def write_forks(home: Home, save: Save) -> list[Path]:
    """After a sync, this machine's own evening may be in a copy of the save.

    Write these first. Of two pages of one session the first is read, and theirs may be fuller.
    """
    forks = copies_of(save.path, set_aside_too=True)
    return [path for fork in forks for path in write_fork(home, fork, save)]


def catch_up_behind(home: Home) -> list[Path]:
    """Write the pages that earlier sessions could not. It takes each story's lock itself."""
    folder, written = home.journal_folder(), []
    behind = [id for id in folder.behind() if home.save_of(id).exists()]
    # The oldest goes first, since a save that is written to becomes the last played.
    for id in sorted(behind, key=lambda id: home.save_of(id).stat().st_mtime_ns):
        with suppress(Refusal, OSError), story_lock(home.locks, id):
            pages = live_pages(home, read_undamaged_save(home, id))
            pages.mark_open_pages_unsure()
            written += [*write_forks(home, pages.save), *close_pages(home, pages)]
            folder.mark_caught_up(id)
    return written
