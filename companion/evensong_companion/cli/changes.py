"""`note`, `tag`, `edit`, `delete` and `reindex`."""

import click

from evensong_companion.cli.options import command
from evensong_companion.cli.review import open_for_review, print_array, story_argument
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
    from evensong_companion.review.changes import note

    journal, page = _open(story, session)
    _report(journal, note(journal, page, " ".join(text)), story=page.story, session=page.session)


@command("tag", "review.help.tag")
@click.argument("story")
@click.argument("tags", nargs=-1)
@session_option
@click.option("--remove", is_flag=True, help=say("review.option.remove"))
def tag_command(story: str, tags: tuple[str, ...], session: int | None, remove: bool) -> None:
    from evensong_companion.review.changes import tag

    journal, page = _open(story, session)
    _report(journal, tag(journal, page, tags, remove), story=page.story, session=page.session)


@command("edit", "review.help.edit")
@story_argument
@session_option
def edit_command(story: tuple[str, ...], session: int | None) -> None:
    from evensong_companion.review.changes import edit

    journal, page = _open(" ".join(story), session)
    _report(journal, edit(journal, page), story=page.story, session=page.session)


@command("delete", "review.help.delete")
@click.argument("story", nargs=-1, required=True, metavar="STORY")
@click.option("-y", "--yes", is_flag=True, help=say("review.option.yes"))
def delete_command(story: tuple[str, ...], yes: bool) -> None:
    from evensong_companion.review.changes import delete

    app = open_for_review()
    journal = app.journal
    if not (typed := " ".join(story).strip()):
        raise Refusal("review.tending.name_one")
    found = journal.story(typed, saved_too=True)
    deleted = delete(journal, found, None if yes else app.loop.confirm)
    key = "review.tending.deleted" if deleted else "review.tending.kept"
    _report(
        journal, journal.book.line(key, character=found.character), story=found.id, deleted=deleted
    )


@command("reindex", "review.help.reindex")
def reindex_command() -> None:
    journal = open_for_review().journal
    index.clear(journal.home.index)
    sessions, notes = journal.consult(listing.counts)
    counts = {"sessions": sessions, "notes": notes}
    _report(
        journal, journal.book.line("review.index.done", **counts, folder=journal.folder), **counts
    )


def _open(story: str, session: int | None) -> tuple[Journal, SessionRow]:
    journal = open_for_review().journal
    return journal, journal.session(journal.story(story).id, session)


def _report(journal: Journal, line: Line, **facts: object) -> None:
    if journal.console.mode == "json":
        print_array([facts | {"text": line.text}])
    else:
        journal.console.tell([line])
