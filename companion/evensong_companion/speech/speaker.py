"""Sound in the speech process: decoding it, shaping it, and playing it with miniaudio."""

import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

# miniaudio would import NumPy if it could, which would double the time to the first word.
_WITHOUT_NUMPY = "numpy" not in sys.modules
sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
import miniaudio  # noqa: E402

if _WITHOUT_NUMPY:
    del sys.modules["numpy"]

RATE = 22050
"""Samples a second. All sound here is one channel of 16 bits."""

_SIGNED16 = miniaudio.SampleFormat.SIGNED16
_QUICK = 10, 4
"""The milliseconds in each of the device's periods, and how many. They are heard after a hush."""
_STEADY = 70, 2
"""For an echo canceller, which loses its place if the device runs dry. PulseAudio holds one."""
_TAIL = 0.08
"""Seconds allowed for the last sample to pass through the sound server."""
_STALL = 3
_IDLE = 60
"""Seconds of silence after which the device is let go, so that the machine can sleep."""


class Speaker:
    def __init__(self) -> None:
        self.hushed = 0
        """Nothing with a lower number than this is to be played."""
        self._device: Any = None
        self._periods = _QUICK
        self._lock = threading.Lock()
        self._queue: deque[memoryview | int] = deque()
        """Sounds to play, each followed by its number."""
        self._leaving: deque[tuple[float, int]] = deque()
        self._fed = self._used = 0.0
        self.tap: Callable[[float, bytes], None] | None = None
        """It is given all that the device takes, silence too, and the time at which that ends."""

    def open(self) -> str:
        """The name of the sound system, or "" if there is no device."""
        self._used = time.monotonic()
        periods = _STEADY if self.tap else _QUICK
        if self._device and periods != self._periods and not self.playing:
            self._close()
        if self._device is None:
            self._periods = periods
            # Left to choose, miniaudio falls back on a device that plays nothing.
            real = [each for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]
            with suppress(miniaudio.MiniaudioError):
                device = miniaudio.PlaybackDevice(
                    nchannels=1,
                    sample_rate=RATE,
                    buffersize_msec=periods[0],
                    callback_periods=periods[1],
                    backends=real,
                    app_name="Evensong",
                )
                feed = self._feed()
                next(feed)
                device.start(feed)
                self._device, self._fed = device, time.monotonic()
        return str(self._device.backend) if self._device else ""

    def play(self, number: int, sound: bytes, pause: float) -> None:
        with self._lock:
            if self._device is None:
                self._leaving.append((0, number))
            elif number >= self.hushed:
                self._queue += (memoryview(sound), number, memoryview(silence(pause)))

    def hush(self, number: int) -> None:
        with self._lock:
            self.hushed = number
            self._queue.clear()

    def finished(self) -> int:
        """The latest sound to have left the speaker since this was last asked, or 0."""
        number = 0
        while self._leaving and self._leaving[0][0] <= time.monotonic():
            number = self._leaving.popleft()[1]
        return number

    @property
    def playing(self) -> bool:
        with self._lock:
            return bool(self._queue or self._leaving)

    @property
    def stalled(self) -> bool:
        return self._device is not None and time.monotonic() > self._fed + _STALL

    @property
    def next_check(self) -> float | None:
        """Seconds until there may be something to report."""
        return 0.02 if self.playing else 0.5 if self._device else None

    def close_if_idle(self) -> None:
        in_use = self.playing or self.tap
        if self._device and not in_use and time.monotonic() > self._used + _IDLE:
            self._close()

    def _close(self) -> None:
        device, self._device = self._device, None
        device.close()

    def _feed(self) -> Generator[bytes, int, None]:
        sound = b""
        while True:
            size = 2 * (yield sound)
            sound = b""
            self._fed = time.monotonic()
            with self._lock:
                while self._queue and len(sound) < size:
                    piece = self._queue.popleft()
                    if isinstance(piece, int):
                        held = math.prod(self._periods) / 1000
                        self._leaving.append((self._fed + held + _TAIL, piece))
                        continue
                    room = size - len(sound)
                    sound += piece[:room]
                    if len(piece) > room:
                        self._queue.appendleft(piece[room:])
            if tap := self.tap:
                tap(self._fed + size / 2 / RATE, sound.ljust(size, b"\0"))


def silence(seconds: float) -> bytes:
    return bytes(2 * round(seconds * RATE))


def decoded(file: bytes) -> bytes:
    """The samples of a WAV, AIFF or Ogg Vorbis file."""
    if file[8:12] == b"AIFC":
        # Apple's name for plain big-endian samples, which miniaudio knows only as NONE.
        file = file.replace(b"twos", b"NONE", 1)
    try:
        return bytes(miniaudio.decode(file, _SIGNED16, 1, RATE).samples)
    except miniaudio.DecodeError:
        # A voice that can say nothing of a text, as in a script it lacks, leaves an empty file.
        return b""


def shaped(sound: bytes, sample_rate: int, volume: float) -> bytes:
    """At our own sample rate, and without the silence that engines leave at either end."""
    samples = memoryview(sound).cast("h")
    step = sample_rate // 200
    starts = range(0, len(samples), step)

    def audible(start: int) -> bool:
        return max(samples[start : start + step]) > 150 * volume

    first = next(filter(audible, starts), None)
    if first is None:
        return b""
    last = next(filter(audible, reversed(starts)))
    sound = bytes(samples[max(first - step, 0) : last + 6 * step])
    if sample_rate == RATE:
        return sound
    return bytes(miniaudio.convert_frames(_SIGNED16, 1, sample_rate, sound, _SIGNED16, 1, RATE))
