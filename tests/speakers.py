"""Synthetic voices to stand in for a player at the microphone."""

import io
import shutil
import subprocess
import tempfile
import wave
from functools import cache
from pathlib import Path

from evensong_companion.dictation.model import MODELS, prepare
from evensong_companion.models.extras import has_extra
from tests.sound import installed
from tests.support import need

TUNED_ON = ("espeak:en-us", "flite:slt", "flite:kal16", "piper:en_US-ljspeech-medium")
HELD_OUT = (
    "espeak:en-gb-x-rp+f3",
    "flite:rms",
    "flite:awb",
    "piper:en_US-john-medium",
    "piper:en_GB-cori-high",
)
"""For the benchmark's figures only. Tune nothing on these, and use them in no test."""


def whisper(name="base"):
    need(has_extra("listen"), "the listen extra")
    return installed(MODELS[name], prepare)


def recording(text, speaker="flite:slt"):
    """The bytes of a WAV file of these words."""
    engine, voice = speaker.split(":")
    if engine == "piper":
        held = io.BytesIO()
        with wave.open(held, "wb") as file:
            _piper(voice).synthesize_wav(text, file)
        return held.getvalue()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "said.wav")
        command = {
            "espeak": ["espeak-ng", "-v", voice, "-s", "150", "-w", path, text],
            "flite": ["flite", "-voice", voice, "-t", text, "-o", path],
        }[engine]
        need(shutil.which(command[0]), command[0])
        subprocess.run(command, check=True, capture_output=True)
        return path.read_bytes()


def samples(text, speaker="flite:slt"):
    """These words as a microphone in a quiet room would give them, with quiet on each side."""
    import numpy
    from faster_whisper import decode_audio

    sound = numpy.pad(decode_audio(io.BytesIO(recording(text, speaker))), (8_000, 40_000))
    hiss = numpy.random.default_rng(0).normal(0, 0.001, len(sound))
    return (0.5 * sound + hiss).astype(numpy.float32)


@cache
def utterance(text, speaker="flite:slt"):
    """Samples at 16 kHz, from the first sound to the last, as loud as the companion's voice."""
    import numpy
    from faster_whisper import decode_audio

    sound = decode_audio(io.BytesIO(recording(text, speaker)))
    first, *_, last = numpy.flatnonzero(abs(sound) > 0.02 * abs(sound).max())
    sound = sound[first : last + 800]
    return numpy.clip(sound * (0.1 / sound.std()), -1, 1)


@cache
def _piper(name):
    from piper import PiperVoice

    from evensong_companion.speech.catalogue import PIPER_VOICES

    need(has_extra("piper"), "the piper extra")
    return PiperVoice.load(installed(PIPER_VOICES[name]) / f"{name}.onnx")
