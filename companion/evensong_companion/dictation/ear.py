"""In the listening process: from the microphone's sound to news of each phrase."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy

from evensong_companion.dictation.chimes import chime
from evensong_companion.dictation.phrases import RATE, Phrases, Sound
from evensong_companion.dictation.transcriber import Transcriber
from evensong_companion.models.child import Message

if TYPE_CHECKING:  # Taking turns needs no canceller, which may not be installed.
    from evensong_companion.dictation.echo import Echo
    from evensong_companion.dictation.over_voice import PhrasesOverVoice

LONGEST_COMMAND = 3.5
LONGEST_ANSWER = 12


class Ear:
    def __init__(
        self, model: Path, reply: Callable[..., None], wanted: Callable[[], int | None]
    ) -> None:
        """`wanted` gives the latest turn, so that no time is spent on one that is over."""
        self._transcriber, self._reply, self._wanted = Transcriber(model), reply, wanted
        self.turn: Message = {}
        self._phrases = Phrases(0)
        self._echo: Echo | None = None
        self._over: PhrasesOverVoice | None = None

    def follow(self, order: Message) -> None:
        self._take(self._phrases.flush())
        if self.turn and order["do"] == "finish":
            self._reply("finished", turn=self.turn["turn"])
        if order.get("afresh"):
            self._echo = None
        self.turn = order if order["do"] == "listen" else {}
        self._over = None
        if order.get("over_voice"):
            from evensong_companion.dictation import echo, over_voice

            self._echo = self._echo or echo.Echo()
            self._over = over_voice.PhrasesOverVoice(order["pause"])
        self._phrases = self._over or Phrases(order.get("pause", 0))

    def played(self, at: float, samples: bytes, rate: int) -> None:
        if self._echo:
            sound = (numpy.frombuffer(samples, numpy.int16) / 32768).astype(numpy.float32)
            self._echo.played(at, sound, rate)

    def hear(self, at: float, samples: bytes) -> None:
        sound = numpy.frombuffer(samples, numpy.float32)
        for piece in self._echo.heard(at, sound) if self._echo else [sound]:
            if self._is_wanted():
                before = self._phrases.under_way
                self._take(self._phrases.feed(piece))
                if self._phrases.under_way and not before:
                    self._reply("speech", turn=self.turn["turn"])

    def _is_wanted(self) -> bool:
        return bool(self.turn) and self.turn["turn"] == self._wanted()

    def _take(self, phrases: Iterable[Sound]) -> None:
        for phrase in phrases if self._is_wanted() else ():
            sound: Sound | None = phrase
            with_echo, may_be_echo = None, False
            if self._over and self._echo:
                sound, with_echo, may_be_echo = self._over.overheard(phrase, self._echo.level)
            words: Message = {}
            if sound is not None:
                chime("taken", self.turn["chimes"])
                words = self._words(sound, with_echo)
            self._reply("heard", turn=self.turn["turn"], may_be_echo=may_be_echo, **words)

    def _words(self, sound: Sound, with_echo: Sound | None) -> Message:
        turn, transcriber = self.turn, self._transcriber
        prose, seconds = turn["before"] is not None, len(sound) / RATE
        guesses, text, expected = [], "", turn["expected"]
        if seconds < (LONGEST_COMMAND if prose else LONGEST_ANSWER):
            guesses = transcriber.guesses(sound, expected, not prose and with_echo is None)
        if prose:
            text = transcriber.prose(sound, turn["before"], turn["names"])
            turn["before"] += f" {text}"
        elif not guesses:
            text = transcriber.prose(sound, names=turn["names"])
        if guesses and with_echo is not None:
            guesses = _together(guesses, transcriber.guesses(with_echo, expected, False))
        transcriber.forget()
        return {"text": text, "guesses": guesses}


def _together(*hearings: list[tuple[str, float]]) -> list[tuple[str, float]]:
    """Each hearing weighs the same, so a meaning is sure only if both of them have it.

    The canceller mangles the player's first syllable, and without it the companion's is there too.
    """
    totals = [sum(chance for _, chance in guesses) or 1 for guesses in hearings]
    each = sum(totals) / len(totals) ** 2
    weighed = (
        (text, chance * each / total)
        for guesses, total in zip(hearings, totals, strict=True)
        for text, chance in guesses
    )
    return sorted(weighed, key=lambda guess: -guess[1])
