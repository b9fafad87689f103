"""Simulated rooms, in which the real echo canceller and voice detector listen for a player."""

from typing import NamedTuple

import numpy

RATE = 16_000
PIECE = RATE // 50


class Room(NamedTuple):
    decibels: float | None
    """The companion's voice at the microphone, against the player's. None for headphones."""
    reverberation: float = 0
    delay: float = 0.1
    overdrive: float = 0
    drift: float = 0
    hiss: float = 0.001

    def echo(self, played):
        random = numpy.random.default_rng(1)
        heard = random.normal(0, self.hiss, len(played))
        if self.decibels is not None:
            times = numpy.arange(round(self.reverberation * RATE)) / RATE
            tail = random.normal(0, 1, len(times)) * 1000 ** (-times / (self.reverberation or 1))
            tail *= 0.6 / (numpy.linalg.norm(tail) or 1)
            path = numpy.concatenate([numpy.zeros(round(self.delay * RATE)), [1], [0] * 40, tail])
            sent = (
                numpy.tanh(played * self.overdrive) / self.overdrive if self.overdrive else played
            )
            places = numpy.arange(len(sent))
            sent = numpy.interp(places * (1 + self.drift), places, sent)
            size = 1 << (len(sent) + len(path)).bit_length()
            both = numpy.fft.rfft(sent, size) * numpy.fft.rfft(path / numpy.linalg.norm(path), size)
            heard += 10 ** (self.decibels / 20) * numpy.fft.irfft(both)[: len(sent)]
        return heard.astype(numpy.float32)


ROOMS = {
    "Headphones": Room(None),
    "A speaker across the room": Room(-10, 0.4, drift=5e-5),
    "The same, with a fan": Room(-10, 0.4, drift=5e-5, hiss=0.008),
    "A speaker as loud as the player": Room(0, 0.3),
    "A louder one, overdriven and late": Room(6, 0.5, 0.25, overdrive=4),
}


def onsets(played, heard):
    """The seconds at which someone is taken to begin speaking."""
    from evensong_companion.dictation.echo import Echo
    from evensong_companion.dictation.over_voice import PhrasesOverVoice

    echo, phrases, found = Echo(), PhrasesOverVoice(0.8), []
    for start in range(0, len(heard) - PIECE, PIECE):
        at = (start + PIECE) / RATE
        echo.played(at, played[start : start + PIECE], RATE)
        for rows in echo.heard(at, heard[start : start + PIECE]):
            before = phrases.under_way
            list(phrases.feed(rows))
            found += [at] if phrases.under_way and not before else []
    return found
