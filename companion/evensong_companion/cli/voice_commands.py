"""/voice, /slower, /faster, /volume and /dictate, and choosing a voice."""

from evensong_companion.cli.downloading import download
from evensong_companion.config import RANGES, Config, understood
from evensong_companion.console import Console
from evensong_companion.models.extras import require_extra
from evensong_companion.play.loop import Call, Loop
from evensong_companion.speech.catalogue import downloadable, is_downloaded, short_name, voice_label
from evensong_companion.speech.process import consulting
from evensong_engine.refusal import Refusal

_STEP = 20
"""Words a minute, or points of volume."""


def voice_named(config: Config, loop: Loop, typed: str, *, ask: bool = True) -> str | None:
    """What the setting should hold for this voice, which is really loaded to be sure of it.

    A natural voice is downloaded first if need be. None if the player would rather not.
    """
    home, name = config.home, typed.strip().strip("\"'")
    if name.casefold() == "default":
        return ""
    if model := downloadable(name):
        require_extra("piper")
        folder = home.models / model.name
        if not is_downloaded(home, model) and not download(loop, model, folder, ask=ask):
            return None
    with consulting(home, name) as child:
        found: str = child("describe")["voice"]
    return short_name(model) if model else found


class VoiceCommands:
    def __init__(self, config: Config, console: Console) -> None:
        self._config, self._console = config, console

    def do_voice(self, call: Call) -> None:
        console, word = self._console, call.words.casefold()
        if word == "off":
            console.speaking = False
        elif word:
            if word != "on":
                if (voice := voice_named(self._config, call.loop, call.words)) is None:
                    return
                self._change(voice=voice)
            console.speaking = True
            console.voice.retry()
        settings = self._config.settings
        key = "voice.off" if not console.speaking else "voice.on" if word else "voice.in_use"
        self._confirm(key, voice=voice_label(console.book, settings.voice), rate=settings.rate)

    def do_slower(self, call: Call) -> None:
        self._change_rate(-_STEP)

    def do_faster(self, call: Call) -> None:
        self._change_rate(_STEP)

    def do_volume(self, call: Call) -> None:
        """Turning it down stops short of silence, which a listener could not find a way out of."""
        word, before = call.words.casefold(), self._config.settings.volume
        steps = {
            "": before,
            "up": min(before + _STEP, RANGES["volume"][1]),
            "down": max(before - _STEP, min(before, _STEP)),
        }
        try:
            volume = steps[word] if word in steps else understood("volume", word)
        except Refusal:
            raise Refusal("commands.needs.volume") from None
        if volume != before:
            self._change(volume=volume)
        limits = {"up": "voice.loudest", "down": "voice.softest"} if volume == before else {}
        self._confirm(limits.get(word, "voice.volume"), volume=volume)

    def do_dictate(self, call: Call) -> None:
        """Alone, it never gets here: the reader starts listening."""
        raise Refusal("commands.needs.dictate")

    def _change_rate(self, step: int) -> None:
        (slowest, fastest), before = RANGES["rate"], self._config.settings.rate
        if (rate := min(max(before + step, slowest), fastest)) == before:
            raise Refusal("voice.fastest" if step > 0 else "voice.slowest", rate=rate)
        self._change(rate=rate)
        self._confirm("voice.rate", rate=rate)

    def _change(self, **changes: object) -> None:
        try:
            self._config.change(**changes)
        except OSError as error:
            path = self._config.home.config
            raise Refusal("voice.not_kept", path=path, cause=error.strerror) from error

    def _confirm(self, key: str, **facts: object) -> None:
        """A change to the voice is heard at once, even when only scenes are spoken."""
        self._console.voice.hush()
        self._console.reply(key, "info", **facts)
