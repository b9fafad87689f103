"""The listening process: orders in and news out, one JSON object a line.

It is a process of its own so that loading Whisper delays no prompt, and so that nothing it prints
or does can reach the game. It ends when its input does.

    {"do": "listen", "turn", "pause", "expected", "before"}   open the microphone
    {"do": "finish"}                                          close it, and hear out what was said
    {"do": "stop"}                                            close it, and drop what was said

With a `before` that is not null, phrases are prose that follows on from it.
"""

import json
import os
import sys
import threading
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from evensong_companion.listening.microphone import RATE, open_microphone
from evensong_engine.refusal import Refusal

LONGEST_COMMAND = 3.5
LONGEST_ANSWER = 12
LOST_AFTER = 5
"""Seconds with no samples at all, not even silence, that mean the microphone has gone."""


class Worker:
    def __init__(self) -> None:
        self._news = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        self._telling = threading.Lock()
        self._work: SimpleQueue[dict[str, Any] | bytes] = SimpleQueue()
        self._wanted: int | None = None

    def obey(self) -> None:
        microphone = None
        for line in sys.stdin:
            order = json.loads(line)
            if order["do"] != "finish":
                self._wanted = order.get("turn")
            if microphone:
                microphone = microphone.close()
            self._work.put(order)
            if order["do"] == "listen":
                try:
                    microphone = open_microphone(self._work.put)
                    self._tell("open", order["turn"])
                except Refusal as refusal:
                    self._tell("fault", order["turn"], text=refusal.key)

    def transcribe(self, folder: Path) -> None:
        try:
            self._hear(folder)
        except Exception:
            self._tell("fault", None, text="listening.bad_model")

    def _hear(self, folder: Path) -> None:
        import numpy

        from evensong_companion.listening.phrases import Phrases
        from evensong_companion.listening.transcriber import Transcriber

        transcriber, phrases = Transcriber(folder), Phrases(0)
        self._tell("ready", None)
        order: dict[str, Any] = {}
        while True:
            try:
                work = self._work.get(timeout=LOST_AFTER if order else None)
            except Empty:
                self._tell("fault", order["turn"], text="listening.microphone_lost")
                work = {"do": "stop"}
            if order and order["turn"] == self._wanted:
                fed = numpy.frombuffer(work, numpy.float32) if isinstance(work, bytes) else None
                for sound in phrases.flush() if fed is None else phrases.feed(fed):
                    self._report(transcriber, sound, order)
            if isinstance(work, dict):
                if order and work["do"] == "finish":
                    self._tell("finished", order["turn"])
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
        transcriber.forget()
        self._tell("heard", order["turn"], text=text, guesses=guesses)

    def _tell(self, kind: str, turn: int | None, **more: object) -> None:
        with self._telling:
            print(json.dumps({"kind": kind, "turn": turn, **more}), file=self._news, flush=True)


if __name__ == "__main__":
    worker = Worker()
    try:
        for named in sys.argv[1:]:
            threading.Thread(target=worker.transcribe, args=(Path(named),), daemon=True).start()
        worker.obey()
    finally:
        # An orderly exit would wait for Whisper to finish a phrase that nobody wants.
        os._exit(0)
