"""`evensong export`: a whole story as one file."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import click

from evensong_companion.cli.options import command, open_console
from evensong_companion.console import Console
from evensong_companion.play.signals import leaving_on_signals
from evensong_engine.refusal import Refusal
from evensong_journals.export import FORMATS, export
from evensong_journals.export.manuscript import told_once
from evensong_journals.pages.page import Page
from evensong_journals.pages.parser import read_page
from evensong_journals.store import replacing
from evensong_prompts.book import say

SUFFIXES = {name: each.suffixes for name, each in FORMATS.items()} | {"audio": (".wav",)}
USUAL = "html"


@command("export", "export.help")
@click.argument("story", nargs=-1, metavar="[STORY]")
@click.option("--to", type=click.Choice(list(SUFFIXES), False), help=say("export.option.to"))
@click.option("-o", "--output", type=click.Path(readable=False), help=say("export.option.output"))
@click.option("--force", is_flag=True, help=say("export.option.force"))
def export_command(story: tuple[str, ...], to: str | None, output: str | None, force: bool) -> None:
    from evensong_companion.review import story_pages

    console = open_console(talks=False)
    to = to or _format_of(output, console)
    if output == "-" and (to == "audio" or console.mode == "json"):
        key = "export.audio_to_output" if to == "audio" else "export.json_to_output"
        raise click.UsageError(console.book.say(key))
    pages = story_pages(console, " ".join(story) or "last")
    if output == "-":
        _write(console, pages, to, sys.stdout.buffer)
        sys.stdout.flush()
        return
    front = next(page.front for page in pages if page.front)
    path = _destination(output, pages[0].path, to)
    _save(console, pages, to, path, force)
    if console.mode == "json":
        made = {"story": front.story, "character": front.character, "format": to, "path": str(path)}
        click.echo(json.dumps([made]))
    else:
        console.tell([console.book.line("export.done", character=front.character, path=path)])


def _format_of(output: str | None, console: Console) -> str:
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
        formats = console.book.listed(SUFFIXES, "or")
        raise click.UsageError(
            console.book.say("export.which_format", name=output, formats=formats)
        )
    return max(fits)[1]


def _names_folder(output: str) -> bool:
    return output.endswith(("/", "\\")) or Path(output).expanduser().is_dir()


def _destination(output: str | None, first_page: Path, to: str) -> Path:
    path = Path(output or "").expanduser().absolute()
    if output is None or _names_folder(output):
        # Not the id or the character's name: anyone may edit those into a path.
        path /= f"{first_page.stem[:50]}-story{SUFFIXES[to][0]}"
    if not path.parent.is_dir():
        raise Refusal("export.no_folder", path=path.parent)
    return path


def _save(console: Console, pages: Sequence[Page], to: str, path: Path, force: bool) -> None:
    try:
        may_replace = force
        if path.exists():
            _check_replaceable(console, path)
            question = console.book.say("export.replace", path=path)
            may_replace = force or (
                console.front.interactive and console.confirm("export.replace", question)
            )
            if not may_replace:
                raise Refusal("export.exists", path=path)
        with leaving_on_signals(), replacing(path) as file:
            _write(console, pages, to, file)
            # A recording takes long enough for something else to take the name.
            if path.exists() and not may_replace:
                raise Refusal("export.exists", path=path)
    except OSError as error:
        raise Refusal("export.failed", path=path, cause=error.strerror or error) from error


def _check_replaceable(console: Console, path: Path) -> None:
    if not path.is_file():
        raise Refusal("export.not_a_file", path=path)
    home, real = console.home, path.resolve()
    try:
        is_page = real.suffix.lower() in SUFFIXES["md"] and read_page(path).front is not None
    except Refusal:
        is_page = real.is_relative_to(home.journals.resolve())
    if is_page or real.is_relative_to(home.saves.resolve()):
        raise Refusal("export.in_use", path=path)


def _write(console: Console, pages: Sequence[Page], to: str, file: BinaryIO) -> None:
    if to == "audio":
        from evensong_companion.speech.recording import record_story

        record_story(console, told_once(pages), file)
    else:
        file.write(export(pages, to, console.book.say).encode(errors="replace"))
