"""`evensong voices`: listing, hearing and choosing voices."""

import json
from dataclasses import replace
from typing import Any

import click

from evensong_companion.cli.options import command, open_console
from evensong_companion.console import Console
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
    from evensong_companion.speech.commands import voice_label, voice_named

    if use and not name:
        raise click.UsageError(say("voices.use_which"))
    console = open_console(talks=False)
    if not name:
        rows = _rows(console, every)
        if audition:
            _audition(console, [row["name"] for row in rows if row["ready"]], brief=True)
        else:
            _list(console, rows)
    elif (voice := voice_named(console, " ".join(name), ask=not yes)) is not None:
        if use:
            console.change(voice=voice)
            _tell(console, [console.book.line("voices.chosen", voice=voice_label(console, voice))])
        if audition or not use:
            _audition(console, [voice], brief=False)
        if console.mode == "json":
            click.echo(json.dumps([{"name": voice, "in_use": voice == console.settings.voice}]))
    if console.speaking:
        console.voice.wait()


def _rows(console: Console, every: bool) -> list[dict[str, Any]]:
    from evensong_companion.cli.options import warn
    from evensong_companion.models import has_extra
    from evensong_companion.speech.catalogue import (
        PIPER_VOICES,
        downloadable,
        is_downloaded,
        short_name,
    )
    from evensong_companion.speech.process import consulting

    book, chosen = console.book, console.settings.voice
    rows = []
    try:
        with consulting(console.home, "") as child:
            system = child("describe")
    except Refusal as refusal:
        warn(book.explain(refusal))
    else:
        for voice in system["voices"]:
            in_use = voice["name"] == (chosen or system["voice"])
            if every or voice["english"] or in_use:
                named = {"name": voice["name"], "about": voice["about"], "engine": system["engine"]}
                rows.append({**named, "ready": True, "in_use": in_use})
    for model in PIPER_VOICES.values():
        name = short_name(model)
        named = {"name": name, "about": book.say(f"voices.about.{name}"), "engine": "piper"}
        ready = has_extra("piper") and is_downloaded(console.home, model)
        in_use = downloadable(chosen) is model
        rows.append({**named, "ready": ready, "in_use": in_use, "megabytes": model.megabytes})
    return rows


def _list(console: Console, rows: list[dict[str, Any]]) -> None:
    from evensong_companion.models import has_extra, install_command

    if console.mode == "json":
        click.echo(json.dumps(rows))
        return
    book, lines = console.book, []
    for heading in ("system", "natural"):
        group = [row for row in rows if (row["engine"] == "piper") == (heading == "natural")]
        if group:
            said = "\n".join(book.say(f"voices.row.{_state(row)}", **row) for row in group)
            lines += [book.line(f"voices.{heading}", "heading"), Line("voices.list", said)]
    if not has_extra("piper"):
        lines.append(book.line("models.needs_piper", command=install_command("piper")))
    if console.settings.voice and not any(row["in_use"] for row in rows):
        lines.append(book.line("voices.own", voice=console.settings.voice))
    console.tell([*lines, book.line("voices.how")])


def _state(row: dict[str, Any]) -> str:
    return "absent" if not row["ready"] else "in_use" if row["in_use"] else "ready"


def _audition(console: Console, voices: list[str], *, brief: bool) -> None:
    """Each voice in turn, until a key is pressed."""
    from evensong_companion.doctor import require_speaker
    from evensong_companion.speech.commands import voice_label

    book = console.book
    require_speaker(console, voices[0] if voices else "")
    sample = [
        Line("voices.card", book.say("voices.sample.card"), "verse"),
        Line("voices.power", book.say("voices.sample.power"), "speech", book.say("voices.puck")),
    ]
    for voice in voices:
        lines = [book.line("voices.sample.narrator", voice=voice_label(console, voice))]
        lines += [] if brief else sample
        console.voice.settings = replace(console.settings, voice=voice)
        console.voice.say(lines)
        if console.mode != "json":
            console.front.tell(lines)
        if not console.voice.wait():
            break
    console.voice.settings = console.settings


def _tell(console: Console, lines: list[Line]) -> None:
    if console.mode != "json":
        console.tell(lines)
