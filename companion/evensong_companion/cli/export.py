"""`evensong export`: a whole story as one file."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.options import command, open_app
from evensong_companion.play.signals import leaving_on_signals
from evensong_companion.progress import progress
from evensong_companion.review.page_lines import as_it_looks, page_lines
from evensong_engine.refusal import Refusal
from evensong_journals.export import FORMATS, export
from evensong_journals.export.manuscript import told_once
from evensong_journals.pages.page import Page
from evensong_journals.pages.rendering import usual_stem
from evensong_journals.store import replacing
from evensong_journals.store.encryption import SUFFIX, state
from evensong_prompts.book import say

SUFFIXES = {name: each.suffixes for name, each in FORMATS.items()} | {"audio": (".wav",)}
USUAL = "html"


@command("export", "export.help")
@click.argument("story", nargs=-1, metavar="[STORY]")
@click.option("--to", type=click.Choice(list(SUFFIXES), False), help=say("export.option.to"))
@click.option("-o", "--output", type=click.Path(readable=False), help=say("export.option.output"))
@click.option("--force", is_flag=True, help=say("export.option.force"))
def export_command(story: tuple[str, ...], to: str | None, output: str | None, force: bool) -> None:
    app = open_app(talks=False)
    to = to or _format_of(output, app)
    if output == "-" and (to == "audio" or app.mode == "json"):
        key = "export.audio_to_output" if to == "audio" else "export.json_to_output"
        raise click.UsageError(app.book.say(key))
    pages = app.journal.pages(app.journal.story(" ".join(story)).id)
    if output == "-":
        _write(app, pages, to, sys.stdout.buffer)
        sys.stdout.flush()
        _say_it_is_plain(app)
        return
    front = next(page.front for page in pages if page.front)
    path = _destination(output, usual_stem(front) if state.on else pages[0].path.stem, to)
    _save(app, pages, to, path, force)
    made = {"story": front.story, "character": front.character, "format": to, "path": str(path)}
    app.report([made], [app.book.line("export.done", character=front.character, path=path)])
    _say_it_is_plain(app)


def _say_it_is_plain(app: App) -> None:
    if state.on:
        app.notice(app.book.line("encryption.export_is_plain", "notice"))


def _format_of(output: str | None, app: App) -> str:
    if output is None or _names_folder(output):
        return USUAL
    if output == "-":
        return "md"
    fits = [
        (len(suffix), name)
        for name, suffixes in SUFFIXES.items()
        for suffix in suffixes
        if output.lower().endswith(suffix)
    ]
    if not fits:
        formats = app.book.listed(SUFFIXES, "or")
        raise click.UsageError(app.book.say("export.which_format", name=output, formats=formats))
    return max(fits)[1]


def _names_folder(output: str) -> bool:
    return output.endswith(("/", "\\")) or Path(output).expanduser().is_dir()


def _destination(output: str | None, stem: str, to: str) -> Path:
    path = Path(output or "").expanduser().absolute()
    if output is None or _names_folder(output):
        # Not the id or the character's name as it stands: anyone may edit those into a path.
        path /= f"{stem[:50]}-story{SUFFIXES[to][0]}"
    if not path.parent.is_dir():
        raise Refusal("export.no_folder", path=path.parent)
    return path


def _save(app: App, pages: Sequence[Page], to: str, path: Path, force: bool) -> None:
    try:
        may_replace = force
        if path.exists():
            _check_replaceable(app, path)
            question = app.book.say("export.replace", path=path)
            may_replace = force or (
                app.console.front.interactive and app.loop.confirm("export.replace", question)
            )
            if not may_replace:
                raise Refusal("export.exists", path=path)
        with leaving_on_signals(), replacing(path) as file:
            _write(app, pages, to, file)
            # A recording takes long enough for something else to take the name.
            if path.exists() and not may_replace:
                raise Refusal("export.exists", path=path)
    except OSError as error:
        raise Refusal("export.failed", path=path, cause=error.strerror or error) from error


def _check_replaceable(app: App, path: Path) -> None:
    from evensong_journals.pages.parser import read_page

    if not path.is_file():
        raise Refusal("export.not_a_file", path=path)
    home, real = app.home, path.resolve()
    try:
        is_page = real.suffix.lower() in SUFFIXES["md"] and read_page(path).front is not None
    except Refusal:
        is_page = real.is_relative_to(home.journals.resolve())
    if is_page or real.suffix == SUFFIX or real.is_relative_to(home.saves.resolve()):
        raise Refusal("export.in_use", path=path)


def _write(app: App, pages: Sequence[Page], to: str, file: BinaryIO) -> None:
    if to == "audio":
        from evensong_companion.speech.recording import record

        told = map(as_it_looks, told_once(pages))
        lines = [line for page in told for line in page_lines(page, app.book)]
        shown = partial(progress, app.console, app.book.say("voice.recording"))
        record(app.config, app.book, lines, file, shown)
    else:
        file.write(export(pages, to, app.book.say).encode(errors="replace"))
