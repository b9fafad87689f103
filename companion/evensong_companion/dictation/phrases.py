"""Cutting a stream of sound into spoken phrases, and leaving out silence and noise."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from evensong_companion.dictation.microphone import RATE as RATE

Sound: TypeAlias = NDArray[numpy.float32]

FRAME, OVERLAP = 512, 64
"""The samples that the Silero voice detector takes at a time, and those it wants from before."""
SECOND = RATE / FRAME
MARGIN = round(0.4 * SECOND)
"""Frames kept on each side of the voice, since soft consonants are not heard as voice."""
FEWEST_VOICED = 3


def loudness(sound: Sound) -> float:
    return float(numpy.sqrt(numpy.square(sound).mean()))


class Phrases:
    def __init__(self, pause: float, rows: tuple[int, ...] = ()) -> None:
        """`pause` is the seconds of quiet that end a phrase. Only the first row is heard."""
        self._pause = pause * SECOND
        self._detector = get_vad_model().session
        self._state = [numpy.zeros((1, 1, 128), numpy.float32)] * 2
        self._waiting: Sound = numpy.zeros((*rows, OVERLAP), numpy.float32)
        self._frames: list[Sound] = []
        self._voiced = self._quiet = 0

    @property
    def under_way(self) -> bool:
        """Whether there is voice enough for a phrase, which will be yielded when it ends."""
        return self._voiced >= FEWEST_VOICED

    def feed(self, sound: Sound) -> Iterator[Sound]:
        """Take more sound, and yield each phrase that it completes."""
        self._waiting = numpy.concatenate([self._waiting, sound], -1)
        while self._waiting.shape[-1] >= OVERLAP + FRAME:
            frame, self._waiting = self._waiting[..., : OVERLAP + FRAME], self._waiting[..., FRAME:]
            heard = numpy.atleast_2d(frame)[:1]
            chance, *self._state = self._detector.run(
                None, {"input": heard, "h": self._state[0], "c": self._state[1]}
            )
            self._frames.append(frame[..., OVERLAP:])
            if voiced := self._voiced_by(chance.item(), frame):
                self._voiced, self._quiet = self._voiced + voiced, 0
            else:
                self._quiet += 1
            if not self._voiced:
                del self._frames[:-MARGIN]
            elif self._is_over():
                yield from self.flush()

    def flush(self) -> Iterator[Sound]:
        """End the phrase under way, if there is one."""
        frames = self._frames[: len(self._frames) - max(self._quiet - MARGIN, 0)]
        voiced, self._frames, self._voiced = self._voiced, [], 0
        if voiced >= FEWEST_VOICED:
            yield numpy.concatenate(frames, -1)

    def _voiced_by(self, chance: float, frame: Sound) -> int:
        """How many frames of voice this one counts for."""
        return chance > (0.35 if self._voiced else 0.5)

    def _is_over(self) -> bool:
        # Whisper takes thirty seconds at most, so a long phrase is cut at the first breath.
        length = len(self._frames) / SECOND
        return length > 28 or self._quiet >= (self._pause if length < 18 else 0.15 * SECOND)
