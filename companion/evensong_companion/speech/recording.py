"""A story as a sound file. No sound device is needed, and only one phrase is held at a time."""

import wave
from binascii import a2b_base64
from collections.abc import Sequence
from typing import BinaryIO

from evensong_companion.console import Console
from evensong_companion.progress import progress
from evensong_companion.review.typeset import page_lines
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Script
from evensong_companion.speech.speaker import RATE, silence
from evensong_engine.refusal import Refusal
from evensong_journals.pages.page import Page

_LARGEST = 2**32 - 2**24
"""A WAV file counts its bytes in 32 bits. This leaves room for one more phrase."""


def record_story(console: Console, pages: Sequence[Page], file: BinaryIO) -> None:
    """Write a WAV file, in the player's voice and rate and at full volume. `file` must seek."""
    book, settings = console.book, console.settings
    script = Script(book)
    lines = [line for page in pages for line in page_lines(page, book)]
    phrases = [phrase for line in lines for phrase in script.phrases(line)]
    with consulting(console.home, settings.voice) as child:
        child("describe")
        total = sum(len(phrase.text) for phrase in phrases)
        with (
            progress(console, book.say("voice.recording"), total) as advance,
            wave.open(file, "wb") as recording,
        ):
            recording.setparams((1, 2, RATE, 0, "NONE", ""))
            recording.writeframesraw(silence(0.5))
            for phrase in phrases:
                if file.tell() > _LARGEST:
                    raise Refusal("voice.too_long", hours=_LARGEST // (2 * RATE * 3600))
                order = phrase.order(settings.rate)
                sound = a2b_base64(child("record", **order)["sound"])
                recording.writeframesraw(sound + silence(order["pause"]))
                advance(len(phrase.text))
