"""The speech process. Orders come as JSON lines on standard input, and replies go out likewise.

The first line names the voice. Engines run on the main thread, as macOS requires; a second thread
reads the orders, so that a hush never waits for an engine.
"""

import json
import os
import sys
import threading
import time
from binascii import b2a_base64
from queue import Empty, SimpleQueue
from typing import Any, NoReturn

from evensong_companion.speech.engines import Engine, PiperEngine, SystemEngine
from evensong_companion.speech.speaker import Speaker, shaped
from evensong_engine.refusal import Refusal


class Child:
    def __init__(self) -> None:
        # Engines print, and may read: neither must touch the pipes.
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        self._opening = json.loads(self._input.readline())
        self._orders: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._speaker = Speaker()
        self._replied = 0.0

    def run(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()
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
            import shutil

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
            for line in self._input:
                order = json.loads(line)
                if order["do"] == "hush":
                    self._speaker.hush(order["number"])
                self._orders.put(order)
        finally:
            self.leave()

    def _reply(self, kind: str, **facts: Any) -> None:
        self._output.write(json.dumps({"is": kind, **facts}).encode() + b"\n")
        self._output.flush()
        self._replied = time.monotonic()


def _sound(order: dict[str, Any], engine: Engine) -> bytes:
    # Pitch is changed by playing faster or slower, which works for every engine. The rate that
    # the engine is asked for makes up for it.
    rate = round(order["rate"] / order["pitch"])
    sound, sample_rate = engine.sound(order["text"], rate, order["volume"])
    return shaped(sound, round(sample_rate * order["pitch"]), order["volume"])


def main() -> None:
    if sys.platform == "linux":
        import ctypes

        # PR_SET_PDEATHSIG, SIGKILL. The end of input is noticed only by a process that is well.
        ctypes.CDLL(None).prctl(1, 9)
    # The sound device calls back into Python every few milliseconds, and must not wait long.
    sys.setswitchinterval(0.001)
    child = Child()
    try:
        child.run()
    finally:
        child.leave()


if __name__ == "__main__":
    main()
