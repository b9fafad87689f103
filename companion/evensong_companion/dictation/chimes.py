"""Two soft sounds: rising notes when the microphone opens, and a low one when a phrase is taken."""

import math
import threading
import time
from array import array
from collections.abc import Generator
from contextlib import suppress

import miniaudio

from evensong_companion.dictation.microphone import REAL_BACKENDS

RATE = 22_050
NOTES = {"open": (659, 880), "taken": (392,)}
_NOTE = 0.09
_LOUDEST = 0.12
_LINGER = 0.4
"""Seconds for the sound to pass through the device, before that is closed."""


def samples(name: str, volume: float) -> "array[float]":
    times = [at / RATE for at in range(round(_NOTE * RATE))]
    swell = [volume * _LOUDEST * math.sin(math.pi * at / _NOTE) ** 2 for at in times]
    waves = (
        level * math.sin(2 * math.pi * pitch * at)
        for pitch in NOTES[name]
        for at, level in zip(times, swell, strict=True)
    )
    return array("f", waves)


def chime(name: str, volume: float) -> None:
    """It does not wait. With no speaker there is no chime, and nothing is said of it."""
    if volume:
        threading.Thread(target=_play, args=(name, volume), daemon=True).start()


def _play(name: str, volume: float) -> None:
    sound = samples(name, volume)

    def feed() -> Generator["array[float]", int, None]:
        piece, done = array("f"), 0
        while True:
            count = yield piece
            piece, done = sound[done : done + count], done + count

    next(feeding := feed())
    with (
        suppress(miniaudio.MiniaudioError),
        miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32,
            nchannels=1,
            sample_rate=RATE,
            buffersize_msec=30,
            backends=REAL_BACKENDS,
            app_name="Evensong",
        ) as device,
    ):
        device.start(feeding)
        time.sleep(len(sound) / RATE + _LINGER)
