"""`packs`: listing and checking the packs."""

from evensong_companion.cli.options import command, open_app
from evensong_companion.packs import read_packs
from evensong_companion.text import warn
from evensong_prompts.book import Book, Pack
from evensong_prompts.checking import shapes


@command("packs", "cli.packs")
def packs_command() -> None:
    app = open_app(talks=False, packs=False)
    book, files = app.book, read_packs(app.home)
    built_in = {collection: Book().entries(collection) for collection in shapes()}
    rows: list[object] = [{"path": None, "entries": _counts(built_in), "problem": None}]
    lines = [book.line("packs.built_in", holds=_holds(book, built_in))]
    for path, pack, problem in files:
        rows.append({"path": str(path), "entries": _counts(pack), "problem": problem or None})
        if not problem:
            lines.append(book.line("packs.sound", file=path.name, holds=_holds(book, pack)))
    app.report(rows, [*lines, book.line("packs.where", folder=app.home.packs)])
    problems = [file.problem for file in files if file.problem]
    if problems:
        warn("\n".join(problems))
        raise SystemExit(1)


def _counts(pack: Pack) -> dict[str, int]:
    return {collection: len(entries) for collection, entries in pack.items()}


def _holds(book: Book, pack: Pack) -> str:
    counts = (book.say("packs.count", count=n, collection=c) for c, n in _counts(pack).items())
    return book.listed(counts) or book.say("packs.nothing")
