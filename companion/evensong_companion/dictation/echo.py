"""Taking the companion's own voice out of what the microphone hears.

The speaker and the microphone are in different processes. Each piece of sound comes with the time
at which its device took or gave it, and that is enough to line the two up.
"""

from collections import deque
from collections.abc import Iterator
from statistics import median

import numpy
from pywebrtc_audio import EchoCanceller

from evensong_companion.dictation.echo_delay import EchoDelay
from evensong_companion.dictation.phrases import RATE, Sound, loudness

HEARD, RAW, SINCE, TRUSTED = range(4)
"""The rows of the sound that comes out: without the echo, with it, the seconds since the speaker
last made a sound, and 1 once the canceller can be relied on."""
FADING = 0.6
"""Seconds after the speaker falls silent in which its echo may still be heard."""

_BLOCK = RATE // 100
_LEARNING = 2.0
"""Seconds of the voice that the canceller needs to learn a room."""
_SLIP = 0.05
"""When the devices drift this many seconds apart, they are lined up again. Their clocks jitter
by half as much, and each lining up costs the canceller what it has learnt."""
_DRY = 0.07
"""A speaker that is fed so many seconds late, on a busy machine, may have run dry."""
_PATIENCE = 0.5
"""Seconds for which the microphone's sound waits for the speaker's."""
_KEPT = 8
_SILENCE = 1e-4
_INAUDIBLE = 0.002


class _Clock:
    """When a stream's first sample was. A piece can come late but never early."""

    def __init__(self, rate: int, pieces: int) -> None:
        self.rate, self.count = rate, 0
        self._starts: deque[float] = deque(maxlen=pieces)

    def tick(self, at: float, samples: int) -> None:
        self.count += samples
        self._starts.append(at - self.count / self.rate)

    @property
    def lateness(self) -> float:
        return self._starts[-1] - self.start

    @property
    def start(self) -> float:
        return min(self._starts)


class Echo:
    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._delay, self._blocks = EchoDelay(), 0
        self._microphone = _Clock(RATE, 50)
        self._speaker: _Clock | None = None
        self._played: Sound = numpy.zeros(0, numpy.float32)
        self._waiting: Sound = numpy.zeros(0, numpy.float32)
        self._lead = 0.0
        """How many seconds the speaker's stream had run when the microphone's began."""
        self._since, self._learnt = FADING, 0.0
        self._levels: deque[float] = deque([0.0], maxlen=300)

    @property
    def level(self) -> float:
        """How loud the companion's voice is at the microphone."""
        return median(self._levels)

    def played(self, at: float, sound: Sound, rate: int) -> None:
        self._speaker = self._speaker or _Clock(rate, 10)
        self._speaker.tick(at, len(sound))
        if self._speaker.lateness > _DRY:
            self._learnt = 0.0
        self._played = numpy.concatenate([self._played[-_KEPT * rate :], sound])

    def heard(self, at: float, sound: Sound) -> Iterator[Sound]:
        """Each hundredth of a second that is now ready, in the four rows."""
        self._microphone.tick(at, len(sound))
        self._waiting = numpy.concatenate([self._waiting, sound])
        while len(self._waiting) >= _BLOCK and (played := self._reference()) is not None:
            raw, self._waiting = self._waiting[:_BLOCK], self._waiting[_BLOCK:]
            cleaned = self._canceller.process(raw, played)
            self._since += _BLOCK / RATE
            if loudness(played) > _SILENCE:
                self._since = 0
                self._learnt += _BLOCK / RATE
                self._levels.append(loudness(raw))
            self._follow_delay(raw, played, cleaned)
            rows = numpy.empty((4, _BLOCK), numpy.float32)
            echoes = self._since < FADING and not self._in_headphones()
            rows[HEARD], rows[RAW], rows[SINCE] = cleaned if echoes else raw, raw, self._since
            rows[TRUSTED] = self._learnt > _LEARNING or not echoes
            yield rows

    def _follow_delay(self, raw: Sound, played: Sound, cleaned: Sound) -> None:
        """It is looked at now and then, and closely when the canceller lets much through."""
        self._delay.add(raw, played)
        self._blocks += 1
        every = 2 if loudness(cleaned) > max(loudness(raw) / 10, _INAUDIBLE) else 25
        if self._since < FADING and not self._blocks % every and self._delay.has_moved():
            self._learnt = 0.0

    def _in_headphones(self) -> bool:
        """Then there is no room to learn, and the canceller could only mangle the player."""
        return len(self._levels) == self._levels.maxlen and self.level < _INAUDIBLE

    def _reference(self) -> Sound | None:
        """What the speaker took while the next block was heard. None if that is yet to come."""
        speaker, microphone = self._speaker, self._microphone
        if not speaker:
            return numpy.zeros(_BLOCK, numpy.float32)
        lead = microphone.start - speaker.start
        if abs(lead - self._lead) > _SLIP:
            self._lead, self._learnt = lead, 0.0
        first = microphone.count - len(self._waiting)
        seconds = self._lead + numpy.arange(first, first + _BLOCK) / RATE
        places = seconds * speaker.rate - (speaker.count - len(self._played))
        if places[-1] >= len(self._played) - 1:
            if len(self._waiting) < _PATIENCE * RATE:
                return None
            self._speaker, self._played, self._learnt = None, self._played[:0], 0.0
            return self._reference()
        if places[0] < 0:  # It may have been speaking before we were told of it.
            self._since = self._learnt = 0.0
            return numpy.zeros(_BLOCK, numpy.float32)
        before = places.astype(int)
        between = (places - before).astype(numpy.float32)
        played: Sound = self._played[before] * (1 - between) + self._played[before + 1] * between
        return played
