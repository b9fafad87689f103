"""Offering a new player dictation and a natural voice, and installing them on the spot."""

from urllib.parse import urlsplit

from evensong_companion.cli.app import App
from evensong_companion.cli.downloading import fetch
from evensong_companion.dictation import model as whisper
from evensong_companion.dictation.listener import trial
from evensong_companion.models import extras
from evensong_companion.models.downloads import Model
from evensong_companion.models.hub import hub
from evensong_companion.speech import catalogue
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Phrase
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line


def dictation(app: App) -> bool:
    """True if a microphone and a model are now known to work."""
    book, setting = app.book, app.config.settings.listen_model
    folder, model = whisper.folder_of(app.home, setting), whisper.MODELS.get(setting.lower())
    if whisper.holds(folder, whisper.CONVERTED):
        model = None
    cause = ""
    try:
        if fault := trial(None):
            cause = f"{book.explain(fault)} {fault.fix(book)}"
        elif _agreed(app, "listen", model, default=True):
            _install(app, "listen")
            if model:
                fetch(app.console, model, folder, whisper.prepare)
            if fault := trial(whisper.ready_model(app.home, setting)):
                raise fault
            return True
    except Refusal as refusal:
        cause = book.explain(refusal)
    later = book.say("door.listen.later")
    app.console.tell([Line("door.listen.later", f"{cause} {later}".strip(), "notice")])
    return False


def natural_voice(app: App) -> str:
    """The voice's name if it is wanted and now works."""
    if app.config.settings.voice:
        return ""
    console, model = app.console, catalogue.SUGGESTED
    name, present = catalogue.short_name(model), catalogue.is_downloaded(app.home, model)
    console.say("door.piper.sample")
    console.voice.say([Phrase(app.book.say("door.piper.words"), recording=str(catalogue.SAMPLE))])
    try:
        if _agreed(app, "piper", None if present else model, default=False):
            _install(app, "piper")
            if not present:
                fetch(console, model, app.home.models / model.name, None)
            with consulting(app.home, name) as child:
                child("describe")
            return name
    except Refusal as refusal:
        console.tell([app.book.refused(refusal)])
    console.say("door.piper.later", voice=name)
    return ""


def _agreed(app: App, extra: str, model: Model | None, *, default: bool) -> bool:
    """Where there is nothing to download, a default of yes needs no asking."""
    say = app.book.say
    parts = [] if extras.has_extra(extra) else [say("door.software", size=extras.MEGABYTES[extra])]
    if model:
        parts.append(say("door.model", size=model.megabytes, host=urlsplit(hub()).hostname))
    if parts:
        app.console.say(f"door.{extra}.size", parts=app.book.listed(parts))
    elif default:
        return True
    return app.loop.confirm(f"door.{extra}", say(f"door.{extra}.ask"), default)


def _install(app: App, extra: str) -> None:
    if not extras.has_extra(extra):
        app.console.say("door.installing")
        extras.add_extra(extra)
