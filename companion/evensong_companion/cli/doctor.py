"""`evensong doctor`: what works on this machine. Each check really tries the thing."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from evensong_companion import system
from evensong_companion.cli.app import App
from evensong_companion.cli.options import command, open_app
from evensong_companion.dictation.listener import trial
from evensong_companion.dictation.model import MODELS, ready_model
from evensong_companion.models.extras import has_extra, install_command
from evensong_companion.speech.catalogue import PIPER_VOICES, is_downloaded, short_name, voice_label
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Phrase
from evensong_engine.refusal import Refusal
from evensong_journals.index import consult
from evensong_journals.index.listing import counts
from evensong_journals.store.scratch import try_writing
from evensong_prompts.lines import Line


@dataclass(frozen=True)
class Finding:
    part: str
    """An id such as "microphone", named by the line `doctor.part.<part>`."""
    state: Literal["ok", "absent", "failed"]
    """An optional part that the player has not asked for is absent, and that is no failure."""
    text: str
    fix: str = ""


@command("doctor", "doctor.help")
def doctor_command() -> None:
    app = open_app(talks=False)
    book, findings = app.book, []
    for finding in _examine(app):
        findings.append(finding)
        if app.mode != "json":
            part = book.say(f"doctor.part.{finding.part}")
            said = book.say(f"doctor.{finding.state}", part=part, text=finding.text)
            app.console.tell([Line(f"doctor.{finding.part}", f"{said} {finding.fix}".strip())])
    failed = sum(finding.state == "failed" for finding in findings)
    app.report(map(asdict, findings), [] if failed else [book.line("doctor.all_well")])
    if failed:
        app.console.finish_speaking()
        raise Refusal("doctor.some_failed", count=failed)


def _examine(app: App) -> Iterator[Finding]:
    yield from _speech(app)
    yield _natural_voices(app)
    yield from dictation_findings(app)
    home = app.home
    if home.journal_folder().away:
        yield Finding("journal", "failed", app.book.say("save.folder_away", folder=home.journals))
    else:
        yield _folder(app, "journal", home.journals)
    yield _folder(app, "saves", home.saves)
    yield _folder(app, "settings", home.config.parent)
    yield _index(app)
    plain = app.config.settings.plain
    said = app.book.say("doctor.plain_on" if plain else "doctor.plain_off")
    yield Finding("screen_reader", "ok" if plain else "absent", said)


def dictation_findings(app: App) -> Iterator[Finding]:
    book, setting = app.book, app.config.settings.listen_model
    lacking: Literal["failed", "absent"] = "failed" if app.config.settings.listen else "absent"
    try:
        folder = ready_model(app.home, setting)
    except Refusal as refusal:
        named_a_folder = has_extra("listen") and setting.lower() not in MODELS
        state = "failed" if named_a_folder else lacking
        dictation = Finding("dictation", state, book.explain(refusal))
    else:
        lacking = "failed"
        dictation = Finding("dictation", "ok", book.say("listening.model_works", model=setting))
        if fault := trial(folder):
            dictation = Finding("dictation", "failed", book.explain(fault))
    if fault := trial(None):
        yield Finding("microphone", lacking, book.explain(fault), fault.fix(book))
    else:
        yield Finding("microphone", "ok", book.say("listening.microphone_works"))
    yield dictation


def require_speaker(app: App, voice: str) -> None:
    with consulting(app.home, voice) as child:
        if not child("open")["backend"]:
            raise Refusal("doctor.cannot_play", fix=_speaker_fix(app))


def _speech(app: App) -> Iterator[Finding]:
    book, settings = app.book, app.config.settings
    phrase = Phrase(book.say("doctor.test_phrase"))
    for voice in dict.fromkeys((settings.voice, "")):
        try:
            with consulting(app.home, voice) as child:
                engine = book.say(f"doctor.engine.{child('describe')['engine']}")
                if not child("record", **phrase.order(settings.rate))["sound"]:
                    raise Refusal("doctor.no_sound_made")
        except Refusal as refusal:
            yield Finding("voice" if voice else "speech", "failed", book.explain(refusal))
        else:
            label = voice_label(app.book, voice)
            yield Finding("speech", "ok", book.say("doctor.speaks", engine=engine, voice=label))
            yield _speaker(app, voice, phrase)
            return
    yield Finding("speaker", "absent", book.say("doctor.nothing_to_play"))


def _speaker(app: App, voice: str, phrase: Phrase) -> Finding:
    book, settings, fix = app.book, app.config.settings, _speaker_fix(app)
    app.console.finish_speaking()
    try:
        with consulting(app.home, voice) as child:
            if not (backend := child("open")["backend"]):
                return Finding("speaker", "failed", book.say("doctor.no_device"), fix)
            child("say", number=1, **phrase.order(settings.rate, settings.volume))
    except Refusal:
        return Finding("speaker", "failed", book.say("doctor.stalled"), fix)
    if not settings.volume:
        return Finding("speaker", "failed", book.say("doctor.muted"), book.say("doctor.fix_muted"))
    return Finding("speaker", "ok", book.say("doctor.played", backend=backend))


def _speaker_fix(app: App) -> str:
    return app.book.say(f"doctor.fix_speaker.{system.NAME}")


def _natural_voices(app: App) -> Finding:
    book, home = app.book, app.home
    if not has_extra("piper"):
        said = book.say("models.needs_piper", command=install_command("piper"))
        return Finding("natural", "absent", said)
    names = [short_name(model) for model in PIPER_VOICES.values() if is_downloaded(home, model)]
    if not names:
        return Finding("natural", "absent", book.say("doctor.no_natural"))
    for name in names:
        try:
            with consulting(home, name) as child:
                child("describe")
        except Refusal as refusal:
            return Finding("natural", "failed", book.explain(refusal))
    return Finding("natural", "ok", book.say("doctor.natural", voices=book.listed(names)))


def _folder(app: App, part: str, folder: Path) -> Finding:
    """A folder that is not there yet is not made: the nearest one above it is tried."""
    say = app.book.say
    try:
        nearest = next((each for each in (folder, *folder.parents) if each.exists()), folder)
        try_writing(nearest)
    except OSError as error:
        said = say("doctor.unwritable", path=folder, cause=error.strerror)
        fix = "doctor.fix_journal" if part == "journal" else "doctor.fix_folder"
        return Finding(part, "failed", said, say(fix))
    if nearest != folder:
        return Finding(part, "ok", say("doctor.will_be_made", path=folder))
    shared = sys.platform != "win32" and folder.stat().st_mode & 0o044
    return Finding(part, "ok", say("doctor.shared" if shared else "doctor.writable", path=folder))


def _index(app: App) -> Finding:
    book, home = app.book, app.home
    try:
        app.unlock()
    except Refusal as refusal:
        return Finding("index", "failed", book.explain(refusal))
    (sessions, notes), amiss = consult(home.journals, home.index, counts)
    if amiss:
        return Finding("index", "failed", " ".join(map(book.explain, amiss[:5])))
    return Finding("index", "ok", book.say("doctor.indexed", sessions=sessions, notes=notes))
