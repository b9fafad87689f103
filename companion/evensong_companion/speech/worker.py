"""The speech process.

The first order names the voice. Engines run on the main thread, as macOS requires; a second thread
reads the orders, so that a hush never waits for an engine.
"""

import os
import shutil
import sys
import threading
import time
from array import array
from binascii import b2a_base64
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, Queue, SimpleQueue
from typing import Any, NoReturn

from evensong_companion.models.child import Parent
from evensong_companion.speech.engines import Engine, PiperEngine, SystemEngine
from evensong_companion.speech.speaker import RATE, Speaker, decoded, shaped
from evensong_engine.refusal import Refusal

_MOST_PLAYED = 500
"""Pieces of sound that may wait to be reported, as they do while the game is suspended."""


class Worker:
    def __init__(self) -> None:
        self._parent = Parent()
        self._opening = next(self._parent.orders)
        self._orders: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._speaker = Speaker()
        self._replied = 0.0
        self._played: Queue[tuple[float, bytes]] = Queue(_MOST_PLAYED)

    def run(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._report_played, daemon=True).start()
        voice, model, folder = (self._opening[key] for key in ("voice", "model", "folder"))
        try:
            engine = PiperEngine(model) if model else SystemEngine(voice, folder)
        except Refusal as refusal:
            self._reply("failed", key=refusal.key, facts=refusal.facts)
            return
        self._reply("ready")
        # A device that has gone cannot be closed safely. The next process looks for another.
        while not self._speaker.stalled:
            try:
                order = self._orders.get(timeout=self._speaker.next_check)
            except Empty:
                self._speaker.close_if_idle()
            else:
                self._follow(order, engine)
            if number := self._speaker.finished():
                self._reply("done", number=number)
            elif self._speaker.playing and time.monotonic() > self._replied + 0.5:
                self._reply("alive")

    def leave(self) -> NoReturn:
        if folder := self._opening["folder"]:
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)

    def _follow(self, order: dict[str, Any], engine: Engine) -> None:
        if order["do"] == "say" and order["number"] > self._speaker.hushed:
            if self._speaker.open():
                self._speaker.play(order["number"], _sound(order, engine), order["pause"])
            else:
                self._reply("mute", number=order["number"])
        elif order["do"] == "hush":
            self._speaker.play(order["number"], b"", 0)
        elif order["do"] == "record":
            self._reply("sound", sound=b2a_base64(_sound(order, engine)).decode())
        elif order["do"] == "describe":
            self._reply("engine", engine=engine.name, voice=engine.voice, voices=engine.voices())
        elif order["do"] == "open":
            self._reply("device", backend=self._speaker.open())

    def _read(self) -> None:
        try:
            for order in self._parent.orders:
                if order["do"] == "hush":
                    self._speaker.hush(order["number"])
                elif order["do"] == "tap":
                    self._speaker.tap = self._tap if order["on"] else None
                self._orders.put(order)
        finally:
            self.leave()

    def _tap(self, at: float, sound: bytes) -> None:
        with suppress(Full):
            self._played.put_nowait((at, sound))

    def _report_played(self) -> None:
        while True:
            at, sound = self._played.get()
            self._parent.reply("played", at=at, rate=RATE, sound=b2a_base64(sound).decode())

    def _reply(self, kind: str, **facts: Any) -> None:
        self._parent.reply(kind, **facts)
        self._replied = time.monotonic()


def _sound(order: dict[str, Any], engine: Engine) -> bytes:
    if recording := order.get("recording"):
        samples = memoryview(decoded(Path(recording).read_bytes())).cast("h")
        return array("h", (round(each * order["volume"]) for each in samples)).tobytes()
    # Pitch is changed by playing faster or slower, which works for every engine. The rate that
    # the engine is asked for makes up for it.
    rate = round(order["rate"] / order["pitch"])
    sound, sample_rate = engine.sound(order["text"], rate, order["volume"])
    return shaped(sound, round(sample_rate * order["pitch"]), order["volume"])


def main() -> None:
    # The sound device calls back into Python every few milliseconds, and must not wait long.
    sys.setswitchinterval(0.001)
    worker = Worker()
    try:
        worker.run()
    finally:
        worker.leave()


if __name__ == "__main__":
    main()
