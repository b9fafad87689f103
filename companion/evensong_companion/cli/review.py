"""`list`, `show`, `search`, `lessons` and `regrets`."""

import os
from typing import Any

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.options import F, command, command_flags, open_app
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
    app, journal, filters = _open(story, **typed)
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
def show_command(
    story: tuple[str, ...], session: int | None, scene: str | None, mechanics: bool, aloud: bool
) -> None:
    from evensong_companion.review import showing

    app = open_app(talks=False)
    journal = app.journal
    app.console.speaking |= aloud
    pages = journal.pages(journal.story(" ".join(story)).id, session)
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


class Words(click.Command):
    """A command whose words may start with a hyphen, as in "-ish"."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        def is_option(word: str) -> bool:
            return word in ("-h", "--") or (word.startswith("--") and word[2:3].isalpha())

        spaced = [f" {word}" if word[:1] == "-" and not is_option(word) else word for word in args]
        return super().parse_args(ctx, spaced)


@click.command("search", cls=Words, help=say("review.help.search"))
@command_flags
@click.argument("words", nargs=-1, required=True)
@click.option("--mine", is_flag=True, help=say("review.option.mine"))
@click.option("--open", "number", type=int, metavar="N", help=say("review.option.open"))
@mechanics_option
@filter_options
def search_command(
    words: tuple[str, ...],
    mine: bool,
    number: int | None,
    mechanics: bool,
    limit: int | None,
    **typed: Any,
) -> None:
    app, journal, filters = _open((), **typed)
    # The shell has taken the quotes off a phrase. If it is nowhere, its words may still be.
    phrased = [
        f'"{each}"' if " " in each.strip() and not set('"#*') & set(each) else each
        for each in words
    ]
    hits = listings.find_hits(journal, [" ".join(phrased), " ".join(words)], filters, mine, limit)
    if app.mode == "json":
        app.report(
            {
                "story": hit.story,
                "session": hit.session,
                "game": hit.game,
                "character": hit.story and hit.title,
                "date": hit.date,
                "path": os.fspath(journal.folder / hit.name),
                "scene": hit.scene or None,
                "heading": hit.heading,
                "snippet": hit.snippet,
                "marked": hit.marked,
            }
            for hit in hits
        )
    elif hits and number is not None:
        from evensong_companion.review.showing import open_numbered

        open_numbered(journal, number, mechanics)
    else:
        journal.present(list(listings.hit_lines(journal.book, hits)))
        if hits and journal.console.front.interactive:
            journal.console.say("review.search.hint", "guide")


@command("lessons", "review.help.lessons")
@story_argument
@click.option(
    "--about", type=click.Choice(listings.LESSON_KINDS, False), help=say("review.option.about")
)
@filter_options
def lessons_command(
    story: tuple[str, ...], about: str | None, limit: int | None, **typed: Any
) -> None:
    app, journal, filters = _open(story, **typed)
    if app.mode == "json":
        count, about = rows_wanted(limit), about or ""
        click.echo(journal.consult(lambda db: listing.lessons_json(db, filters, count, about)))
    else:
        journal.present(listings.lesson_lines(journal, filters, limit, about or ""))


@command("regrets", "review.help.regrets")
@story_argument
@filter_options
def regrets_command(story: tuple[str, ...], limit: int | None, **typed: Any) -> None:
    app, journal, filters = _open(story, **typed)
    if app.mode == "json":
        count = rows_wanted(limit)
        click.echo(journal.consult(lambda db: listing.regrets_json(db, filters, count)))
    else:
        journal.present(listings.regret_lines(journal, filters, limit))


def _open(
    story: tuple[str, ...], game: str | None, since: str | None, until: str | None, tag: list[str]
) -> tuple[App, Journal, Filters]:
    try:
        filters = filters_of(game, since, until, tag)
    except Refusal as refusal:
        raise click.UsageError(say(refusal.key, **refusal.facts)) from None
    app = open_app(talks=False, reads_out=True)
    id = app.journal.story(" ".join(story)).id if story else ""
    return app, app.journal, filters._replace(story=id)
