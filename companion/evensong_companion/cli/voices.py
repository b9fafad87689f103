"""`evensong voices`: listing, hearing and choosing voices."""

from typing import Any

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.doctor import require_speaker
from evensong_companion.cli.options import command, open_app
from evensong_companion.cli.voice_commands import voice_named
from evensong_companion.models.extras import has_extra, install_command
from evensong_companion.speech import catalogue
from evensong_companion.speech.catalogue import voice_label
from evensong_companion.speech.process import consulting
from evensong_companion.text import warn
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say
from evensong_prompts.lines import Line


@command("voices", "voices.help")
@click.argument("name", nargs=-1, metavar="[NAME]")
@click.option("--try", "audition", is_flag=True, help=say("voices.flag.try"))
@click.option("--use", is_flag=True, help=say("voices.flag.use"))
@click.option("--all", "every", is_flag=True, help=say("voices.flag.all"))
@click.option("--yes", is_flag=True, help=say("voices.flag.yes"))
def voices_command(
    name: tuple[str, ...], audition: bool, use: bool, every: bool, yes: bool
) -> None:
    if use and not name:
        raise click.UsageError(say("voices.use_which"))
    app = open_app(talks=False, reads_out=True)
    if not name:
        rows = _rows(app, every)
        if audition:
            _audition(app, [row["name"] for row in rows if row["ready"]], brief=True)
        else:
            _list(app, rows)
    elif (voice := voice_named(app.config, app.loop, " ".join(name), ask=not yes)) is not None:
        if use:
            app.config.change(voice=voice)
        if use and app.mode != "json":
            app.console.say("voices.chosen", voice=voice_label(app.book, voice))
        if audition or not use:
            _audition(app, [voice], brief=False)
        app.report([{"name": voice, "in_use": voice == app.config.settings.voice}])


def _rows(app: App, every: bool) -> list[dict[str, Any]]:
    book, chosen = app.book, app.config.settings.voice
    rows = []
    try:
        with consulting(app.home, "") as child:
            system = child("describe")
    except Refusal as refusal:
        warn(book.explain(refusal))
    else:
        for voice in system["voices"]:
            in_use = voice["name"] == (chosen or system["voice"])
            if every or voice["english"] or in_use:
                named = {"name": voice["name"], "about": voice["about"], "engine": system["engine"]}
                rows.append({**named, "ready": True, "in_use": in_use})
    for model in catalogue.PIPER_VOICES.values():
        name = catalogue.short_name(model)
        named = {"name": name, "about": book.say(f"voices.about.{name}"), "engine": "piper"}
        ready = has_extra("piper") and catalogue.is_downloaded(app.home, model)
        in_use = catalogue.downloadable(chosen) is model
        rows.append({**named, "ready": ready, "in_use": in_use, "megabytes": model.megabytes})
    return rows


def _list(app: App, rows: list[dict[str, Any]]) -> None:
    book, lines = app.book, []
    for heading in ("system", "natural"):
        group = [row for row in rows if (row["engine"] == "piper") == (heading == "natural")]
        if group:
            said = "\n".join(book.say(f"voices.row.{_state(row)}", **row) for row in group)
            lines += [book.line(f"voices.{heading}", "heading"), Line("voices.list", said)]
    if not has_extra("piper"):
        lines.append(book.line("models.needs_piper", command=install_command("piper")))
    if app.config.settings.voice and not any(row["in_use"] for row in rows):
        lines.append(book.line("voices.own", voice=app.config.settings.voice))
    app.report(rows, [*lines, book.line("voices.how")])


def _state(row: dict[str, Any]) -> str:
    return "absent" if not row["ready"] else "in_use" if row["in_use"] else "ready"


def _audition(app: App, voices: list[str], *, brief: bool) -> None:
    """Each voice in turn, until a key is pressed."""
    book = app.book
    require_speaker(app, voices[0] if voices else "")
    sample = [
        Line("voices.card", book.say("voices.sample.card"), "verse"),
        Line("voices.power", book.say("voices.sample.power"), "speech", book.say("voices.puck")),
    ]
    for voice in voices:
        lines = [book.line("voices.sample.narrator", voice=voice_label(app.book, voice))]
        lines += [] if brief else sample
        app.console.voice.say(lines, app.config.settings._replace(voice=voice))
        if app.mode != "json":
            app.console.front.tell(lines)
        if not app.console.voice.wait():
            break
