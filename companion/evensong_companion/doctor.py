"""The checks of `evensong doctor`. Each one really tries the thing that it checks."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from evensong_companion.console import Console
from evensong_companion.findings import Finding
from evensong_companion.listening.checks import checks
from evensong_companion.models import has_extra, install_command
from evensong_companion.speech.catalogue import PIPER_VOICES, is_downloaded, short_name
from evensong_companion.speech.commands import voice_label
from evensong_companion.speech.process import consulting, platform_name
from evensong_companion.speech.script import Phrase
from evensong_engine.refusal import Refusal
from evensong_journals.index import consult
from evensong_journals.index.listing import counts


def examine(console: Console) -> Iterator[Finding]:
    yield from _speech(console)
    yield _natural_voices(console)
    yield from checks(console)
    home = console.home
    for part, folder in (("journal", home.journals), ("saves", home.saves)):
        yield _folder(console, part, folder)
    yield _folder(console, "settings", home.config.parent)
    yield _index(console)


def require_speaker(console: Console, voice: str) -> None:
    with consulting(console.home, voice) as child:
        if not child("open")["backend"]:
            raise Refusal("doctor.cannot_play", fix=_speaker_fix(console))


def _speech(console: Console) -> Iterator[Finding]:
    book, settings = console.book, console.settings
    phrase = Phrase(book.say("doctor.test_phrase"))
    for voice in dict.fromkeys((settings.voice, "")):
        try:
            with consulting(console.home, voice) as child:
                engine = book.say(f"doctor.engine.{child('describe')['engine']}")
                if not child("record", **phrase.order(settings.rate))["sound"]:
                    raise Refusal("doctor.no_sound_made")
        except Refusal as refusal:
            yield Finding("voice" if voice else "speech", "failed", book.explain(refusal))
        else:
            label = voice_label(console, voice)
            yield Finding("speech", "ok", book.say("doctor.speaks", engine=engine, voice=label))
            yield _speaker(console, voice, phrase)
            return
    yield Finding("speaker", "absent", book.say("doctor.nothing_to_play"))


def _speaker(console: Console, voice: str, phrase: Phrase) -> Finding:
    book, settings, fix = console.book, console.settings, _speaker_fix(console)
    if console.speaking:
        console.voice.wait()
    try:
        with consulting(console.home, voice) as child:
            if not (backend := child("open")["backend"]):
                return Finding("speaker", "failed", book.say("doctor.no_device"), fix)
            child("say", number=1, **phrase.order(settings.rate, settings.volume))
    except Refusal:
        return Finding("speaker", "failed", book.say("doctor.stalled"), fix)
    if not settings.volume:
        return Finding("speaker", "failed", book.say("doctor.muted"), book.say("doctor.fix_muted"))
    return Finding("speaker", "ok", book.say("doctor.played", backend=backend))


def _speaker_fix(console: Console) -> str:
    return console.book.say(f"doctor.fix_speaker.{platform_name()}")


def _natural_voices(console: Console) -> Finding:
    book, home = console.book, console.home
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


def _folder(console: Console, part: str, folder: Path) -> Finding:
    """A folder that is not there yet is not made: the nearest one above it is tried."""
    say = console.book.say
    try:
        nearest = next((each for each in (folder, *folder.parents) if each.exists()), folder)
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
            trial.write(b"trial")
    except OSError as error:
        said = say("doctor.unwritable", path=folder, cause=error.strerror)
        fix = "doctor.fix_journal" if part == "journal" else "doctor.fix_folder"
        return Finding(part, "failed", said, say(fix))
    if nearest != folder:
        return Finding(part, "ok", say("doctor.will_be_made", path=folder))
    shared = sys.platform != "win32" and folder.stat().st_mode & 0o044
    return Finding(part, "ok", say("doctor.shared" if shared else "doctor.writable", path=folder))


def _index(console: Console) -> Finding:
    book, home = console.book, console.home
    (sessions, notes), amiss = consult(home.journals, home.index, counts)
    if amiss:
        return Finding("index", "failed", " ".join(map(book.explain, amiss[:5])))
    return Finding("index", "ok", book.say("doctor.indexed", sessions=sessions, notes=notes))
