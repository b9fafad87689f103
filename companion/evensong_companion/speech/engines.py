"""What turns words into sound: the system's own voices through pyttsx3, or a Piper model."""

import json
import os
import re
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from evensong_companion.speech import sapi
from evensong_companion.speech.speaker import RATE, decoded
from evensong_engine.refusal import Refusal


class Engine(Protocol):
    name: str
    voice: str
    """What the setting `voice` should hold to have this voice again."""

    def sound(self, text: str, rate: int, volume: float) -> tuple[bytes, int]:
        """Samples and their sample rate. `rate` is in words a minute, and `volume` at most 1."""

    def voices(self) -> list[dict[str, Any]]:
        """The engine's voices, each with `name`, `about` and `english`."""


class SystemEngine:
    """pyttsx3 saves each phrase to a file, since a sound that it plays cannot be stopped."""

    def __init__(self, voice: str, folder: str) -> None:
        try:
            import pyttsx3

            if sys.platform == "win32":
                sapi.pass_over_broken_voices()
            self._engine = pyttsx3.init()
        except Exception as error:
            raise Refusal("voice.no_engine") from error
        self.name: str = self._engine.driver_name
        self._finished = threading.Event()
        self._error: Exception | None = None
        self._engine.connect("finished-utterance", lambda **_: self._finished.set())
        self._engine.connect("error", self._failed)
        # From here on each call takes effect at once. runAndWait() is never used: it returns
        # early on eSpeak, and loses every second phrase on Windows.
        self._engine.proxy.setBusy(False)
        if sys.platform == "linux" and not folder:
            # A file in memory, so that the player's words never reach a disk as sound.
            self._file = Path(f"/proc/self/fd/{os.memfd_create('phrase')}")
        else:
            self._file = Path(folder, "0.aiff" if self.name == "nsss" else "0.wav")
        self._on_disk = bool(folder)
        self.voice = self._choose(voice) if voice else self._choose_english()

    def voices(self) -> list[dict[str, Any]]:
        found = []
        for voice in self._engine.getProperty("voices"):
            languages = [str(language) for language in voice.languages]
            about = str(voice.name) if self.name == "espeak" else ", ".join(languages)
            name = voice.id.rpartition("/")[2] if self.name == "espeak" else voice.name
            english = any(language.lower().startswith("en") for language in languages)
            found.append({"id": voice.id, "name": str(name), "about": about, "english": english})
        return found

    def sound(self, text: str, rate: int, volume: float) -> tuple[bytes, int]:
        self._finished.clear()
        self._engine.proxy.setBusy(False)
        self._engine.setProperty("rate", rate)
        self._engine.setProperty("volume", volume)
        try:
            self._engine.save_to_file(text, str(self._file))
            self._complete(text)
            if self._error:
                raise self._error
            return decoded(self._file.read_bytes()), RATE
        finally:
            if self._on_disk:
                with suppress(OSError):  # A voice that failed may still have it open.
                    self._file.unlink()
                self._file = self._file.with_stem(str(int(self._file.stem) + 1))

    def _complete(self, text: str) -> None:
        if self.name == "sapi5":
            import pythoncom

            # The file is already written. This only keeps SAPI's events from piling up.
            pythoncom.PumpWaitingMessages()
        elif self.name == "nsss":
            from Foundation import NSDate, NSRunLoop

            while not self._finished.wait(0.001):
                NSRunLoop.currentRunLoop().runUntilDate_(NSDate.dateWithTimeIntervalSinceNow_(0.01))
        elif not self._error:
            # All that the driver's own loop does, less its sleeps of 10 ms.
            self._engine.proxy._driver._start_synthesis(text)
            self._finished.wait()

    def _failed(self, exception: Exception, **_: object) -> None:
        self._error = exception
        self._finished.set()

    def _choose(self, wanted: str) -> str:
        name, variant = wanted, ""
        if self.name == "espeak" and (parts := re.fullmatch(r"(.*)(\+\w{1,20})", wanted, re.ASCII)):
            name, variant = parts[1] or "en", parts[2]
        voice = _matching(name, self.voices())
        self._engine.setProperty("voice", voice["id"] + variant)
        if self._error:
            raise Refusal("voice.unknown", voice=wanted)
        return str(voice["name"]) + variant

    def _choose_english(self) -> str:
        """The system's own choice stands, unless it does not speak English."""
        if self.name == "espeak":
            return "en"
        usual = self._engine.getProperty("voice")

        def rank(voice: dict[str, Any]) -> tuple[bool, ...]:
            # macOS 15 names no choice, and lists its novelty voices first.
            ordinary = voice["id"].startswith("com.apple.voice.")
            return voice["id"] != usual, not ordinary, voice["name"] != "Samantha"

        for voice in sorted((voice for voice in self.voices() if voice["english"]), key=rank):
            # One that was half uninstalled is still listed, and fails only when it is used.
            with suppress(Exception):
                self._engine.setProperty("voice", voice["id"])
                self.sound("a", 200, 1)
                return str(voice["name"])
            self._error = None
        if usual:
            self._engine.setProperty("voice", usual)
        return ""


def _matching(name: str, voices: list[dict[str, Any]]) -> dict[str, Any]:
    """The voice with this name, or else the only one with these words in its name."""
    wanted = name.casefold()
    labels = [[str(voice[key]).casefold() for key in ("name", "about", "id")] for voice in voices]
    pairs = list(zip(voices, labels, strict=True))
    if exact := [voice for voice, names in pairs if wanted in names]:
        return exact[0]
    partly = [voice for voice, names in pairs if wanted in " ".join(names[:2])]
    partly = [voice for voice in partly if voice["english"]] or partly
    if len(partly) > 1:
        raise Refusal("voice.ambiguous", voice=name, voices=", ".join(v["name"] for v in partly))
    if not partly:
        raise Refusal("voice.unknown", voice=name)
    return partly[0]


class PiperEngine:
    name = "piper"
    _USUAL_RATE = 165
    """About how many words a minute a Piper voice speaks when left alone."""

    def __init__(self, model: str) -> None:
        self.voice = model
        try:
            import onnxruntime
            from piper import PiperConfig, PiperVoice
            from piper.phonemize_espeak import ESPEAK_DATA_DIR

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            # Idle threads would otherwise spin, taking the processor from the prompt.
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._piper = PiperVoice(
                espeak_data_dir=Path(ESPEAK_DATA_DIR.name),
                config=PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())),
                session=onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]),
            )
            # Its eSpeak cannot open a long path, nor on Windows one such as Zoë, so it was given a
            # relative one. This process has no other use for a working folder.
            os.chdir(ESPEAK_DATA_DIR.parent)
            # Some languages fetch a pronouncing model of their own when first used.
            if self._piper.config.phoneme_type.value not in ("espeak", "text"):
                raise ValueError(self._piper.config.phoneme_type)
            # The first phrase is slow, and shows whether the model works at all.
            self.sound("a", self._USUAL_RATE, 1)
        except Exception as error:
            raise Refusal("voice.bad_model", path=model) from error

    def voices(self) -> list[dict[str, Any]]:
        return []

    def sound(self, text: str, rate: int, volume: float) -> tuple[bytes, int]:
        from piper import SynthesisConfig

        config = self._piper.config
        length = config.length_scale * self._USUAL_RATE / rate
        manner = SynthesisConfig(length_scale=length, volume=volume * 0.9)
        chunks = self._piper.synthesize(text, manner)
        return b"".join(chunk.audio_int16_bytes for chunk in chunks), config.sample_rate
