"""`evensong dictation`: whether it is ready, and getting or choosing its model."""

from dataclasses import asdict
from pathlib import Path

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.doctor import dictation_findings
from evensong_companion.cli.downloading import download
from evensong_companion.cli.options import command, open_app
from evensong_companion.dictation import model as whisper
from evensong_companion.dictation.listener import trial
from evensong_companion.models.extras import require_extra
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say
from evensong_prompts.lines import Line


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
    app = open_app(talks=False)
    if download:
        _download(app, download, ask=not yes)
    elif folder:
        _adopt(app, folder.expanduser().absolute())
    else:
        _report(app)


def _report(app: App) -> None:
    findings = list(dictation_findings(app))
    lines = [Line(each.part, f"{each.text} {each.fix}".strip()) for each in findings]
    if all(each.state == "ok" for each in findings):
        lines.append(app.book.line("dictation.how"))
    app.report(map(asdict, findings), lines)


def _download(app: App, name: str, *, ask: bool) -> None:
    require_extra("listen")
    folder = whisper.folder_of(app.home, name)
    works = whisper.holds(folder, whisper.CONVERTED) and not trial(folder)
    if works or download(app.loop, whisper.MODELS[name], folder, prepare=whisper.prepare, ask=ask):
        _use(app, name)


def _adopt(app: App, folder: Path) -> None:
    require_extra("listen")
    if not whisper.holds(folder, whisper.CONVERTED):
        if not whisper.holds(folder, whisper.PUBLISHED):
            wanted = map(app.book.listed, (whisper.PUBLISHED, whisper.CONVERTED))
            facts = dict(zip(("published", "converted"), wanted, strict=True))
            raise Refusal("dictation.not_a_model", path=folder, **facts)
        app.console.say("dictation.converting")
        folder = whisper.converted_copy(app.home, folder)
    if trial(folder):
        raise Refusal("dictation.unusable", path=folder)
    _use(app, str(folder))


def _use(app: App, model: str) -> None:
    app.config.change(listen_model=model)
    app.console.say("dictation.chosen", model=model)
    app.console.say("dictation.how")
