"""`note`, `tag`, `edit`, `delete`, `private` and `reindex`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.options import command, open_app
from evensong_companion.cli.review import story_argument
from evensong_companion.review import changes, deleting, private
from evensong_companion.review.journal import Journal
from evensong_engine.refusal import Refusal
from evensong_journals import index
from evensong_journals.index import listing
from evensong_journals.index.listing import SessionRow
from evensong_prompts.book import say
from evensong_prompts.lines import Line

session_option = click.option("--session", type=int, metavar="N", help=say("review.option.latest"))


@command("note", "review.help.note")
@click.argument("story")
@click.argument("text", nargs=-1, required=True)
@session_option
def note_command(story: str, text: tuple[str, ...], session: int | None) -> None:
    _change(open_app(talks=False), story, session, partial(changes.note, typed=" ".join(text)))


@command("tag", "review.help.tag")
@click.argument("story")
@click.argument("tags", nargs=-1)
@session_option
@click.option("--remove", is_flag=True, help=say("review.option.remove"))
def tag_command(story: str, tags: tuple[str, ...], session: int | None, remove: bool) -> None:
    _change(open_app(talks=False), story, session, partial(changes.tag, typed=tags, remove=remove))


@command("edit", "review.help.edit")
@story_argument
@session_option
def edit_command(story: tuple[str, ...], session: int | None) -> None:
    app = open_app(talks=False)
    _change(app, " ".join(story), session, partial(changes.edit, loop=app.loop))


@command("delete", "review.help.delete")
@click.argument("story", nargs=-1, required=True, metavar="STORY")
@click.option("-y", "--yes", is_flag=True, help=say("review.option.yes"))
def delete_command(story: tuple[str, ...], yes: bool) -> None:
    app = open_app(talks=False)
    if not (typed := " ".join(story).strip()):
        raise Refusal("review.tending.name_one")
    found = deleting.story_to_delete(app.journal, typed)
    deleted = deleting.delete(app.journal, found, None if yes else app.loop.confirm)
    key = "review.tending.deleted" if deleted else "review.tending.kept"
    _report(app, app.book.line(key, character=found.character), story=found.id, deleted=deleted)


@command("private", "review.help.private")
@story_argument
@click.option("--forget", metavar="N", help=say("review.option.forget"))
def private_command(story: tuple[str, ...], forget: str | None) -> None:
    app = open_app(talks=False)
    journal = app.journal
    found = journal.story(" ".join(story), saved_too=True)
    notes = private.notes_of(journal, found)
    if forget is None and app.console.front.interactive:
        with suppress(EOFError, KeyboardInterrupt):
            private.tend(journal, found, app.loop)
    elif forget is None or not notes:
        app.report((note._asdict() for note in notes), private.note_lines(journal, found, notes))
    else:
        choices = {str(number): [note] for number, note in enumerate(notes, 1)} | {"all": notes}
        if not (chosen := choices.get(forget.lower())):
            raise Refusal("review.private.no_number", number=forget[:40], count=len(notes))
        lines = private.forget(journal, found, chosen)
        app.report(({"story": found.id, "text": line.text} for line in lines), lines)


@command("reindex", "review.help.reindex")
def reindex_command() -> None:
    app = open_app(talks=False)
    app.unlock()
    index.clear(app.home.index)
    sessions, notes = app.journal.consult(listing.counts)
    counts = {"sessions": sessions, "notes": notes}
    _report(app, app.book.line("review.index.done", **counts, folder=app.home.journals), **counts)


def _change(
    app: App, story: str, session: int | None, change: Callable[[Journal, SessionRow], Line]
) -> None:
    page = app.journal.session(app.journal.story(story).id, session)
    _report(app, change(app.journal, page), story=page.story, session=page.session)


def _report(app: App, line: Line, **facts: object) -> None:
    app.report([facts | {"text": line.text}], [line])
