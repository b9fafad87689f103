"""`evensong dictation`: whether it is ready, and getting or choosing its model."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evensong_companion.cli.options import command, open_console
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say
from evensong_prompts.lines import Line

if TYPE_CHECKING:
    from evensong_companion.console import Console


@command("dictation", "dictation.help")
@click.option(
    "--download",
    type=click.Choice(("tiny", "base", "small"), case_sensitive=False),
    is_flag=False,
    flag_value="base",
    help=say("dictation.flag.download"),
)
@click.option("--folder", type=click.Path(path_type=Path), help=say("dictation.flag.folder"))
@click.option("--yes", is_flag=True, help=say("dictation.flag.yes"))
def dictation_command(download: str | None, folder: Path | None, yes: bool) -> None:
    if download and folder:
        raise click.UsageError(say("dictation.one_or_other"))
    console = open_console(talks=False)
    if download:
        _download(console, download, ask=not yes)
    elif folder:
        _adopt(console, folder.expanduser().absolute())
    else:
        _report(console)


def _report(console: "Console") -> None:
    from evensong_companion.listening.checks import checks

    findings = list(checks(console))
    if console.mode == "json":
        click.echo(json.dumps([asdict(finding) for finding in findings]))
        return
    lines = [Line(each.part, f"{each.text} {each.fix}".strip()) for each in findings]
    if all(each.state == "ok" for each in findings):
        lines.append(console.book.line("dictation.how"))
    console.tell(lines)


def _download(console: "Console", name: str, *, ask: bool) -> None:
    from evensong_companion.listening.listener import trial
    from evensong_companion.listening.model import CONVERTED, MODELS, folder_of, holds, prepare
    from evensong_companion.models import download, require_extra

    require_extra("listen")
    folder = folder_of(console.home, name)
    works = holds(folder, CONVERTED) and not trial(folder)
    if works or download(console, MODELS[name], folder, prepare=prepare, ask=ask):
        _use(console, name)


def _adopt(console: "Console", folder: Path) -> None:
    from evensong_companion.listening.listener import trial
    from evensong_companion.listening.model import CONVERTED, PUBLISHED, converted_copy, holds
    from evensong_companion.models import require_extra

    require_extra("listen")
    if not holds(folder, CONVERTED):
        if not holds(folder, PUBLISHED):
            wanted = map(console.book.listed, (PUBLISHED, CONVERTED))
            facts = dict(zip(("published", "converted"), wanted, strict=True))
            raise Refusal("dictation.not_a_model", path=folder, **facts)
        console.tell([console.book.line("dictation.converting")])
        folder = converted_copy(console.home, folder)
    if trial(folder):
        raise Refusal("dictation.unusable", path=folder)
    _use(console, str(folder))


def _use(console: "Console", model: str) -> None:
    console.change(listen_model=model)
    book = console.book
    console.tell([book.line("dictation.chosen", model=model), book.line("dictation.how")])
