"""`restore`: putting back whatever a story's pages have lost."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.options import command, open_app
from evensong_companion.stories import SeveralStories, saved_stories, which_story
from evensong_companion.story_files import close_pages, live_pages, read_undamaged_save, write_forks
from evensong_companion.text import shortened
from evensong_engine.refusal import Refusal
from evensong_journals.index import consult, listing
from evensong_journals.pages.amending import put_back_properties
from evensong_journals.pages.front_matter import front_of, read_properties
from evensong_journals.pages.live import LivePages
from evensong_journals.pages.marks import put_back
from evensong_journals.pages.page import FrontMatter
from evensong_journals.pages.recognising import passages_lacking
from evensong_journals.saves import copies
from evensong_journals.saves.margins import Margins
from evensong_journals.store.lock import story_lock
from evensong_prompts.book import say
from evensong_prompts.lines import Line


@command("restore", "cli.restore")
@click.argument("story", nargs=-1, required=True)
@click.option("--new-folder", is_flag=True, help=say("cli.option.new_folder"))
def restore_command(story: tuple[str, ...], new_folder: bool) -> None:
    app = open_app(talks=False)
    app.unlock()
    home, book = app.home, app.book
    folder = home.journal_folder()
    if folder.away and not new_folder:
        raise Refusal("save.folder_away", folder=home.journals)
    id = _story_named(app, " ".join(story))
    folder.make()
    done: list[tuple[str, Path]] = []
    lacking: list[Line] = []
    bare: dict[Path, FrontMatter] = {}
    if home.save_of(id).exists() or copies.copies_of(home.save_of(id)):
        with story_lock(home.locks, id):
            pages = _pages(app, id)
            done += (("save.restored", path) for path in _write_pages(app, pages))
            linked = pages.linker.changed - {path for _, path in done}
            done += (("save.links_back", path) for path in sorted(linked))
            bare, lacking = pages.without_properties(), list(_lacking(app, pages))
            folder.mark_caught_up(id)
    done += _amend_pages(app, id, bare)
    if bare and home.save_of(id).exists():  # With its properties back, a page can have its links.
        with story_lock(home.locks, id):
            _pages(app, id).catch_up()

    for line in lacking:
        app.notice(line)
    lines = [book.line(key, path=path) for key, path in done]
    rows = ({"story": id, "path": str(path)} for path in dict.fromkeys(path for _, path in done))
    app.report(rows, lines if lines or lacking else [book.line("save.nothing_to_restore")])


def _story_named(app: App, typed: str) -> str:
    """With no save, properties, notes and tags can still be put back."""
    try:
        return which_story(typed, saved_stories(app.home), app.book).id
    except SeveralStories:
        raise
    except Refusal:
        with suppress(Refusal):
            return app.journal.story(typed).id
        raise


def _pages(app: App, id: str) -> LivePages:
    own = app.home.save_of(id)
    if not own.exists():
        copies.choose(copies.copies_of(own)[0], [], own)
    return live_pages(app.home, read_undamaged_save(app.home, id))


def _write_pages(app: App, pages: LivePages) -> Iterator[Path]:
    pages.mark_lost_pages()
    yield from write_forks(app.home, pages.save)
    yield from close_pages(app.home, pages)


def _lacking(app: App, pages: LivePages) -> Iterator[Line]:
    """The player may have cut them on purpose, so they are pointed out and not put back."""
    for sitting in pages.save.sittings.values():
        path = pages.path(sitting)
        if sitting.file and (words := passages_lacking(path, pages.save, sitting)):
            facts = {"path": path, "count": len(words), "words": shortened(words[0])}
            yield app.book.line("save.passages_lacking", "notice", **facts)


def _amend_pages(app: App, id: str, bare: dict[Path, FrontMatter]) -> Iterator[tuple[str, Path]]:
    home, own = app.home, app.home.save_of(id)
    names, _ = consult(home.journals, home.index, lambda db: listing.files_of(db, id))
    paths = [home.journals / name for name in names]
    with home.journal_folder().locked():
        for path in paths:
            with suppress(Refusal):
                properties = read_properties(path)
                if properties.flattened and (front := front_of(properties, path)):
                    bare[path] = front
        for path, front in bare.items():
            if original := put_back_properties(path, own, front):
                app.notice(app.book.line("file.original_kept", path=path, original=original))
            yield "save.properties_back", path
        for path in put_back(Margins(own).standing(), list(dict.fromkeys([*paths, *bare])), own):
            yield "save.marks_back", path
