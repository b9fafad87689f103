"""What a listener at the virtual speaker can tell: when a chime sounds, and when the voice does."""

import time

import numpy

from tests.sound import LOUD, RATE

FRAME = RATE // 50
PITCHES = {880: "open", 659: "", 392: "taken"}


class Ears:
    def __init__(self, sound):
        self._sound, self._read, self._left = sound, 0, numpy.zeros(0)
        self._run = ("", 0)
        self._heard = {"open": [], "taken": [], "voice": [], "": []}

    def times(self, what, since=0.0):
        """Of each "open" or "taken" chime, or each fiftieth of a second of "voice"."""
        for at, sound in self._sound.pieces(self._read):
            self._read += 1
            self._left = numpy.concatenate([self._left, numpy.frombuffer(sound, numpy.int16)])
            while len(self._left) >= FRAME:
                self._note(at - (len(self._left) - FRAME) / RATE, self._left[:FRAME])
                self._left = self._left[FRAME:]
        return [at for at in self._heard[what] if at >= since]

    def speaking(self):
        return len(self.times("voice", time.monotonic() - 0.15)) > 3

    def _note(self, at, frame):
        if abs(frame).max() < LOUD:
            self._run = ("", 0)
            return
        power = abs(numpy.fft.rfft(frame * numpy.hanning(FRAME))) ** 2
        pitches = numpy.fft.rfftfreq(FRAME, 1 / RATE)
        pure = (p for p in PITCHES if power[abs(pitches - p) < 110].sum() > 0.995 * power.sum())
        pitch = next(pure, None)
        what = PITCHES[pitch] if pitch else "voice"
        self._run = what, self._run[1] + 1 if self._run[0] == what else 1
        if what == "voice" or self._run[1] == 2:
            self._heard[what].append(at)
