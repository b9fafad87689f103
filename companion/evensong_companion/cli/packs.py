"""`packs`: listing and checking the packs."""

import json

import click

from evensong_companion.cli.options import command, open_app
from evensong_companion.packs import read_packs
from evensong_companion.text import warn
from evensong_prompts.book import Book, Pack
from evensong_prompts.collections import shapes


@command("packs", "cli.packs")
def packs_command() -> None:
    app = open_app(talks=False, packs=False)
    book, files = app.book, read_packs(app.home)
    built_in = {collection: Book().entries(collection) for collection in shapes()}
    if app.mode == "json":
        listing: list[object] = [{"path": None, "entries": _counts(built_in), "problem": None}]
        listing += (
            {"path": str(file.path), "entries": _counts(file.pack), "problem": file.problem or None}
            for file in files
        )
        click.echo(json.dumps(listing))
    else:
        lines = [book.line("packs.built_in", holds=_holds(book, built_in))]
        lines += (
            book.line("packs.sound", file=file.path.name, holds=_holds(book, file.pack))
            for file in files
            if not file.problem
        )
        app.console.tell([*lines, book.line("packs.where", folder=app.home.packs)])
    problems = [file.problem for file in files if file.problem]
    if problems:
        warn("\n".join(problems))
        raise SystemExit(1)


def _counts(pack: Pack) -> dict[str, int]:
    return {collection: len(entries) for collection, entries in pack.items()}


def _holds(book: Book, pack: Pack) -> str:
    counts = (book.say("packs.count", count=n, collection=c) for c, n in _counts(pack).items())
    return book.listed(counts) or book.say("packs.nothing")
