"""`search` and `cast`."""

import os
import re
from collections.abc import Sequence
from typing import Any

import click

from evensong_companion.cli.options import command, command_flags
from evensong_companion.cli.review import filter_options, mechanics_option, open_journal
from evensong_companion.review.hits import Search, hit_lines, pages_found, show_hits
from evensong_companion.review.journal import Journal
from evensong_journals.index.scenes import Hit, Source
from evensong_prompts.book import say


class Words(click.Command):
    """A command whose words may start with a hyphen, as in "-spoiler"."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        def is_option(word: str) -> bool:
            return word in ("-h", "--") or (word.startswith("--") and word[2:3].isalpha())

        spaced = [f" {word}" if word[:1] == "-" and not is_option(word) else word for word in args]
        return super().parse_args(ctx, spaced)


@click.command("search", cls=Words, help=say("review.help.search"))
@command_flags
@click.argument("words", nargs=-1, required=True)
@click.option("--mine", is_flag=True, help=say("review.option.mine"))
@click.option("--near/--no-near", default=None, help=say("review.option.near"))
@click.option("--open", "number", type=int, metavar="N", help=say("review.option.open"))
@mechanics_option
@filter_options
def search_command(
    words: tuple[str, ...],
    mine: bool,
    near: bool | None,
    number: int | None,
    mechanics: bool,
    limit: int | None,
    **typed: Any,
) -> None:
    app, journal, filters = open_journal((), **typed)
    asked = Search(_readings(words), filters, mine, limit, near)
    if app.mode == "json":
        app.report(_row(journal, hits) for hits in pages_found(journal, asked))
    elif number is None:
        if show_hits(journal, asked) and journal.console.front.interactive:
            journal.console.say("review.search.hint", "guide")
    else:
        from evensong_companion.review.showing import open_numbered

        lines = hit_lines(journal, asked)
        open_numbered(journal, number, mechanics) if journal.numbered else journal.present(lines)


@command("cast", "review.help.cast")
@click.argument("name", nargs=-1, metavar="[NAME]")
@filter_options
def cast_command(name: tuple[str, ...], limit: int | None, **typed: Any) -> None:
    from evensong_companion.review import cast

    app, journal, filters = open_journal((), **typed)
    member = " ".join(name).strip()
    if app.mode == "json" and member:
        app.report(
            _page(journal, each.source)
            | {"scene": each.scene or None, "heading": each.heading}
            | {"kind": each.block.kind, "text": each.block.text}
            for each in cast.about(journal, member, filters)[-(limit or 0) :]
        )
    elif app.mode == "json":
        app.report(each._asdict() for each in cast.everyone(journal, filters))
    elif member:
        cast.show_passages(journal, member, filters, limit)
    elif cast.show_cast(journal, filters) and journal.console.front.interactive:
        journal.console.say("review.cast.hint", "guide")


def _readings(words: Sequence[str]) -> list[str]:
    """The shell has taken the quotes off a phrase. If it is nowhere, its words may still be."""
    phrased, loose = [], []
    for word in map(str.strip, words):
        minus = word.startswith("-")
        is_phrase = (
            " " in word and not re.search(r'["#*]| -[^\W\d]', word) and (words[1:] or not minus)
        )
        phrased.append(f'{"-" * minus}"{word.removeprefix("-")}"' if is_phrase else word)
        loose.append(phrased[-1] if minus else word)
    return [" ".join(phrased), " ".join(loose)]


def _row(journal: Journal, hits: Sequence[Hit]) -> dict[str, object]:
    snippets = [hit.snippet() for hit in hits]
    scenes = [
        {"scene": hit.scene or None, "heading": hit.heading, "snippet": text}
        | ({"near": True} if hit.near else {})
        for hit, (text, _) in zip(hits, snippets, strict=True)
    ]
    return {**_page(journal, hits[0].source), **scenes[0], "marked": snippets[0][1], "hits": scenes}


def _page(journal: Journal, source: Source) -> dict[str, object]:
    return {
        "story": source.story,
        "session": source.session,
        "game": source.game,
        "character": source.story and source.title,
        "date": source.date,
        "path": os.fspath(journal.folder / source.name),
    }
