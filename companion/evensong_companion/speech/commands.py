"""/voice, /slower and /faster, and choosing a voice."""

from collections.abc import Callable
from pathlib import Path

from evensong_companion.console import Console
from evensong_companion.models import download, require_extra
from evensong_companion.settings import RANGES
from evensong_companion.speech.catalogue import downloadable, is_downloaded, is_path, short_name
from evensong_companion.speech.process import consulting
from evensong_engine.refusal import Refusal

_STEP = 20
"""Words a minute."""


def voice_named(console: Console, typed: str, *, ask: bool = True) -> str | None:
    """What the setting should hold for this voice, which is really loaded to be sure of it.

    A natural voice is downloaded first if need be. None if the player would rather not.
    """
    name = typed.strip().strip("\"'")
    if name.casefold() == "default":
        return ""
    if model := downloadable(name):
        require_extra("piper")
        folder = console.home.models / model.name
        if not is_downloaded(console.home, model) and not download(console, model, folder, ask=ask):
            return None
    with consulting(console.home, name) as child:
        found: str = child("describe")["voice"]
    return short_name(model) if model else found


def voice_label(console: Console, voice: str) -> str:
    """A setting's value as it is said."""
    name = Path(voice).stem if is_path(voice) else voice
    return console.book.say("voice.named" if voice else "voice.default", voice=name)


def _voice(console: Console, words: str) -> None:
    word = words.strip().casefold()
    if word == "off":
        console.hush()
        console.speaking = False
    elif word:
        if word != "on":
            if (voice := voice_named(console, words)) is None:
                return
            _change(console, voice=voice)
        console.speaking = True
        console.voice.retry()
    settings = console.settings
    key = "voice.off" if not console.speaking else "voice.on" if word else "voice.in_use"
    _confirm(console, key, voice=voice_label(console, settings.voice), rate=settings.rate)


def _pace(step: int) -> Callable[[Console, str], None]:
    def command(console: Console, words: str) -> None:
        slowest, fastest = RANGES["rate"]
        rate = min(max(console.settings.rate + step, slowest), fastest)
        if rate == console.settings.rate:
            raise Refusal("voice.fastest" if step > 0 else "voice.slowest", rate=rate)
        _change(console, rate=rate)
        _confirm(console, "voice.rate", rate=rate)

    return command


def _change(console: Console, **changes: object) -> None:
    try:
        console.change(**changes)
    except OSError as error:
        raise Refusal("voice.not_kept", path=console.home.config, cause=error.strerror) from error


def _confirm(console: Console, key: str, **facts: object) -> None:
    """A change to the voice is heard at once, even when only scenes are spoken."""
    line = console.book.line(key, "info", **facts)
    console.hush()
    if console.speaking:
        console.voice.say([line])
    console.front.tell([line])


VOICE_COMMANDS: dict[str, Callable[[Console, str], None]] = {
    "voice": _voice,
    "slower": _pace(-_STEP),
    "faster": _pace(_STEP),
}
