"""Noticing that the echo now comes sooner or later, as it does when a sound device hiccups.

The canceller needs a second or two to follow, and until then lets through what seems a player.
"""

import numpy

from evensong_companion.dictation.phrases import RATE, Sound

_HEARD = RATE // 10
_SPAN = 8192
"""Samples of the speaker's sound that are searched, so a delay may be up to 0.4 s."""
_SAME = RATE // 2000
"""Delays within so many samples are one."""
_CLEAR = 18
"""How many standard deviations a match must stand above the rest. Chance ones reach about 15."""
_LEAD = 2.5
"""How many times better than the usual delay a new one must match."""
_TAPER = numpy.hanning(_HEARD)


class EchoDelay:
    def __init__(self) -> None:
        self._heard: Sound = numpy.zeros(_HEARD, numpy.float32)
        self._played: Sound = numpy.zeros(_SPAN, numpy.float32)
        self._usual: int | None = None

    def add(self, heard: Sound, played: Sound) -> None:
        self._heard = numpy.concatenate([self._heard[len(heard) :], heard])
        self._played = numpy.concatenate([self._played[len(played) :], played])

    def has_moved(self) -> bool:
        """By cross-correlation, with each pitch weighed alike so that no room's tone matters."""
        cross = numpy.fft.rfft(self._played) * numpy.fft.rfft(self._heard * _TAPER, _SPAN).conj()
        matches = abs(numpy.fft.irfft(cross / (abs(cross) + 1e-9))[: _SPAN - _HEARD])
        best, usual = int(matches.argmax()), self._usual
        if matches[best] <= _CLEAR * numpy.sqrt(numpy.square(matches).mean()):
            return False
        near = 0 if usual is None else matches[max(usual - _SAME, 0) : usual + _SAME].max()
        if near < matches[best] < _LEAD * near:
            return False
        self._usual = best
        return usual is not None and bool(matches[best] > near)
