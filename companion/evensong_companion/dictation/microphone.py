"""The microphone. Its sound is held in memory and nowhere else."""

from array import array
from collections.abc import Callable, Generator
from typing import Any

import miniaudio

RATE = 16_000


def open_microphone(deliver: Callable[[bytes], None]) -> Any:
    """Start handing 32-bit float samples to `deliver`, from another thread, until `close()`."""

    def receiver() -> Generator[None, "array[float]", None]:
        while True:
            deliver((yield).tobytes())

    # Left to itself, miniaudio falls back on a device that records silence.
    real = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]
    device = miniaudio.CaptureDevice(
        miniaudio.SampleFormat.FLOAT32,
        nchannels=1,
        sample_rate=RATE,
        buffersize_msec=50,
        # Two seconds in all, so that no word is dropped while the model loads.
        callback_periods=40,
        backends=real,
        app_name="Evensong",
    )
    receiving = receiver()
    next(receiving)
    device.start(receiving)
    return device
