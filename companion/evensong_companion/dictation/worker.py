"""The listening process. It takes these orders, and ends when its input does.

    {"do": "load", "model"}                                   always first
    {"do": "listen", "turn", "pause", "expected", "before"}   open the microphone
    {"do": "finish"}                                          close it, and hear out what was said
    {"do": "stop"}                                            close it, and drop what was said

With a `before` that is not null, phrases are prose that follows on from it.
"""

import os
import threading
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from miniaudio import MiniaudioError

from evensong_companion.dictation.microphone import RATE, open_microphone
from evensong_companion.models.child import Parent

LONGEST_COMMAND = 3.5
LONGEST_ANSWER = 12
LOST_AFTER = 5
"""Seconds with no samples at all, not even silence, that mean the microphone has gone."""


class Worker:
    def __init__(self) -> None:
        self._parent = Parent()
        self._work: SimpleQueue[dict[str, Any] | bytes] = SimpleQueue()
        self._wanted: int | None = None

    def run(self) -> None:
        microphone = None
        if model := next(self._parent.orders)["model"]:
            threading.Thread(target=self._transcribe, args=(Path(model),), daemon=True).start()
        for order in self._parent.orders:
            if order["do"] != "finish":
                self._wanted = order.get("turn")
            if microphone:
                microphone = microphone.close()
            self._work.put(order)
            if order["do"] == "listen":
                try:
                    microphone = open_microphone(self._work.put)
                    self._parent.reply("open", turn=order["turn"])
                except MiniaudioError:
                    self._parent.reply("fault", turn=order["turn"], fault="no_microphone")

    def _transcribe(self, folder: Path) -> None:
        try:
            self._hear(folder)
        except Exception:
            self._parent.reply("fault", fault="bad_model")

    def _hear(self, folder: Path) -> None:
        import numpy

        from evensong_companion.dictation.phrases import Phrases
        from evensong_companion.dictation.transcriber import Transcriber

        transcriber, phrases = Transcriber(folder), Phrases(0)
        self._parent.reply("ready")
        order: dict[str, Any] = {}
        while True:
            try:
                work = self._work.get(timeout=LOST_AFTER if order else None)
            except Empty:
                self._parent.reply("fault", turn=order["turn"], fault="microphone_lost")
                work = {"do": "stop"}
            if order and order["turn"] == self._wanted:
                fed = numpy.frombuffer(work, numpy.float32) if isinstance(work, bytes) else None
                for sound in phrases.flush() if fed is None else phrases.feed(fed):
                    self._report(transcriber, sound, order)
            if isinstance(work, dict):
                if order and work["do"] == "finish":
                    self._parent.reply("finished", turn=order["turn"])
                order = work if work["do"] == "listen" else {}
                phrases = Phrases(order.get("pause", 0))

    def _report(self, transcriber: Any, sound: Any, order: dict[str, Any]) -> None:
        prose, seconds = order["before"] is not None, len(sound) / RATE
        guesses, text = [], ""
        if seconds < (LONGEST_COMMAND if prose else LONGEST_ANSWER):
            guesses = transcriber.guesses(sound, order["expected"], careful=not prose)
        if prose:
            text = transcriber.prose(sound, order["before"])
            order["before"] += f" {text}"
        elif not guesses:
            text = transcriber.prose(sound)
        transcriber.forget()
        self._parent.reply("heard", turn=order["turn"], text=text, guesses=guesses)


if __name__ == "__main__":
    try:
        Worker().run()
    finally:
        # An orderly exit would wait for Whisper to finish a phrase that nobody wants.
        os._exit(0)
