"""`list`, `show`, `lessons` and `regrets`."""

import os
from typing import Any

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.options import F, command, open_app
from evensong_companion.review import listings
from evensong_companion.review.journal import Journal, filters_of
from evensong_companion.review.listings import rows_wanted
from evensong_engine.refusal import Refusal
from evensong_journals.index import listing
from evensong_journals.index.listing import Filters
from evensong_prompts.book import say
from evensong_prompts.games import GAMES

story_argument = click.argument("story", nargs=-1, metavar="[STORY]")
mechanics_option = click.option(
    "--mechanics/--no-mechanics", default=False, help=say("review.option.mechanics")
)


def filter_options(function: F) -> F:
    options: dict[str, dict[str, Any]] = {
        "limit": {"type": click.IntRange(0), "metavar": "N"},
        "tag": {"multiple": True, "metavar": "TAG"},
        "until": {"metavar": "DATE"},
        "since": {"metavar": "DATE"},
        "game": {"type": click.Choice(list(GAMES), case_sensitive=False)},
    }
    for name, details in options.items():
        function = click.option(f"--{name}", help=say(f"review.option.{name}"), **details)(function)
    return function


@command("list", "review.help.list")
@story_argument
@filter_options
def list_command(story: tuple[str, ...], limit: int | None, **typed: Any) -> None:
    app, journal, filters = open_journal(story, **typed)
    if app.mode == "json":
        count, folder = rows_wanted(limit), journal.folder
        click.echo(journal.consult(lambda db: listing.sessions_json(db, filters, count, folder)))
    else:
        listings.show_sessions(journal, filters, limit, numbered=False)


@command("show", "review.help.show")
@story_argument
@click.option("--session", type=int, metavar="N", help=say("review.option.session"))
@click.option("--scene", metavar="SCENE", help=say("review.option.scene"))
@mechanics_option
@click.option("--aloud", is_flag=True, help=say("review.option.aloud"))
@click.option("--copies", is_flag=True, help=say("review.option.copies"))
def show_command(
    story: tuple[str, ...],
    session: int | None,
    scene: str | None,
    mechanics: bool,
    aloud: bool,
    copies: bool,
) -> None:
    from evensong_companion.review import showing

    app = open_app(talks=False)
    journal = app.journal
    app.console.speaking |= aloud
    read = journal.copies if copies else journal.pages
    pages = read(journal.story(" ".join(story)).id, session)
    if scene is not None:
        pages = showing.one_scene(journal.book, pages, scene)
    if app.mode != "json":
        showing.show(journal, pages, mechanics)
        return
    app.report(
        {
            **{key: getattr(front, key) for key in ("story", "session", "game", "character")},
            "date": front.date.isoformat(),
            "path": os.fspath(page.path),
            "blocks": [{"kind": b.kind, "title": b.title, "text": b.text} for b in page.blocks],
        }
        for page in pages
        if (front := page.front)
    )


@command("lessons", "review.help.lessons")
@story_argument
@click.option(
    "--about", type=click.Choice(listings.LESSON_KINDS, False), help=say("review.option.about")
)
@filter_options
def lessons_command(
    story: tuple[str, ...], about: str | None, limit: int | None, **typed: Any
) -> None:
    app, journal, filters = open_journal(story, **typed)
    if app.mode == "json":
        count, about = rows_wanted(limit), about or ""
        click.echo(journal.consult(lambda db: listing.lessons_json(db, filters, count, about)))
    else:
        journal.present(listings.lesson_lines(journal, filters, limit, about or ""))


@command("regrets", "review.help.regrets")
@story_argument
@click.option("--about", default="", metavar="WORDS", help=say("review.option.regret"))
@filter_options
def regrets_command(story: tuple[str, ...], about: str, limit: int | None, **typed: Any) -> None:
    from evensong_companion.review.regrets import regret_lines
    from evensong_companion.stories import SeveralStories

    app, journal, filters = open_journal((), **typed)
    try:
        filters = filters._replace(story=journal.story(" ".join(story)).id if story else "")
    except SeveralStories:
        raise
    except Refusal:  # In "regrets Tobias", the name may be a Regret's.
        about = " ".join([about, *story])
        if not journal.consult(lambda db: listing.regrets(db, Filters(), 1, about)):
            raise
    if app.mode == "json":
        count = rows_wanted(limit)
        click.echo(journal.consult(lambda db: listing.regrets_json(db, filters, count, about)))
    else:
        journal.present(lines := regret_lines(journal, filters, limit, about))
        if lines[1:] and journal.console.front.interactive:
            journal.console.say("review.regrets.hint", "guide")


def open_journal(
    story: tuple[str, ...], game: str | None, since: str | None, until: str | None, tag: list[str]
) -> tuple[App, Journal, Filters]:
    try:
        filters = filters_of(game, since, until, tag)
    except Refusal as refusal:
        raise click.UsageError(say(refusal.key, **refusal.facts)) from None
    app = open_app(talks=False, reads_out=True)
    id = app.journal.story(" ".join(story)).id if story else ""
    return app, app.journal, filters._replace(story=id)
