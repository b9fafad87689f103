"""Phrases that may begin while the companion is speaking."""

from collections import deque
from typing import NamedTuple

from evensong_companion.dictation.echo import FADING, HEARD, RAW, SINCE, TRUSTED
from evensong_companion.dictation.phrases import (
    FEWEST_VOICED,
    OVERLAP,
    RATE,
    SECOND,
    Phrases,
    Sound,
    loudness,
)

_LEAST_CHANCE = 0.1
"""The canceller mangles a voice that is under the echo, and the detector is then less sure."""
_LEAST_SHARE = 0.1
"""How much of the microphone's sound must survive the canceller. Far less of an echo does."""
_QUIETEST = 0.004
_GONE = 0.35
"""Seconds after the speaker falls silent by which a voice that goes on is not its echo."""


class Overheard(NamedTuple):
    sound: Sound | None
    """None if there turned out to be no voice in it."""
    with_echo: Sound | None = None
    """The same as the microphone gave it, if the companion could be heard in it."""
    may_be_echo: bool = False


class PhrasesOverVoice(Phrases):
    """It is fed the rows that `Echo` gives."""

    def __init__(self, pause: float) -> None:
        super().__init__(pause, rows=(4,))
        self._levels: deque[float] = deque(maxlen=round(5 * SECOND))
        self._signs: deque[bool] = deque(maxlen=4)
        self._clear = self._in_quiet = 0

    def overheard(self, rows: Sound, echo_level: float) -> Overheard:
        """What to make of the phrase that was just yielded."""
        clear, in_quiet = self._clear, self._in_quiet
        self._clear = self._in_quiet = 0
        start = RATE // 6  # The margin before the voice holds only echo.
        overlaps = bool(rows[SINCE, 2 * start :].min(initial=FADING) < _GONE)
        muddied = overlaps and echo_level > loudness(rows[HEARD]) / 8
        return Overheard(
            rows[HEARD] if clear >= FEWEST_VOICED else None,
            rows[RAW, start:] if muddied else None,
            muddied and in_quiet < FEWEST_VOICED,
        )

    def _voiced_by(self, chance: float, frame: Sound) -> int:
        since = frame[SINCE, -1]
        self._levels.append(loudness(frame[RAW, OVERLAP:]))
        if since >= FADING or self.under_way:
            voiced = super()._voiced_by(chance, frame)
            self._signs.clear()
            self._clear += voiced
            self._in_quiet += voiced if since > _GONE else 0
            return voiced
        levels = list(self._levels)
        least = max(_LEAST_SHARE * max(levels[-7:]), 3 * min(levels), _QUIETEST)
        loud = loudness(frame[HEARD, OVERLAP:]) > least
        self._signs.append(loud and chance > _LEAST_CHANCE and bool(frame[TRUSTED, -1]))
        return FEWEST_VOICED if sum(self._signs) >= 2 else 0
