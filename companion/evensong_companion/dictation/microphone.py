"""The microphone. Its sound is held in memory and nowhere else."""

from array import array
from collections.abc import Callable, Generator
from typing import Any

import miniaudio

RATE = 16_000
REAL_BACKENDS = [each for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]
"""Left to itself, miniaudio falls back on a device that records silence."""


def open_microphone(deliver: Callable[[bytes], None]) -> Any:
    """Start handing 32-bit float samples to `deliver`, from another thread, until `close()`."""

    def receiver() -> Generator[None, "array[float]", None]:
        while True:
            deliver(bytes((yield)))  # Older releases of miniaudio give a bytearray.

    device = miniaudio.CaptureDevice(
        miniaudio.SampleFormat.FLOAT32,
        nchannels=1,
        sample_rate=RATE,
        buffersize_msec=20,
        # Two seconds in all, so that no word is dropped while the model loads.
        callback_periods=100,
        backends=REAL_BACKENDS,
        app_name="Evensong",
    )
    receiving = receiver()
    next(receiving)
    device.start(receiving)
    return device
