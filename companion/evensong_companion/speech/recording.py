"""A story as a sound file. No sound device is needed, and only one phrase is held at a time."""

import wave
from binascii import a2b_base64
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import BinaryIO

from evensong_companion.config import Config
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Script
from evensong_companion.speech.speaker import RATE, silence
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

_LARGEST = 2**32 - 2**24
"""A WAV file counts its bytes in 32 bits. This leaves room for one more phrase."""


def record(
    config: Config,
    book: Book,
    lines: Iterable[Line],
    file: BinaryIO,
    progress: Callable[[int], AbstractContextManager[Callable[[int], None]]],
) -> None:
    """Write a WAV file, in the player's voice and rate and at full volume. `file` must seek."""
    script, settings = Script(book), config.settings
    phrases = [phrase for line in lines for phrase in script.phrases(line)]
    with consulting(config.home, settings.voice) as child:
        child("describe")
        total = sum(len(phrase.text) for phrase in phrases)
        with progress(total) as advance, wave.open(file, "wb") as recording:
            recording.setparams((1, 2, RATE, 0, "NONE", ""))
            recording.writeframesraw(silence(0.5))
            for phrase in phrases:
                if file.tell() > _LARGEST:
                    raise Refusal("voice.too_long", hours=_LARGEST // (2 * RATE * 3600))
                order = phrase.order(settings.rate)
                sound = a2b_base64(child("record", **order)["sound"])
                recording.writeframesraw(sound + silence(order["pause"]))
                advance(len(phrase.text))
