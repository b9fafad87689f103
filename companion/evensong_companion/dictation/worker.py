"""The listening process. It takes these orders, and ends when its input does.

    {"do": "load", "model"}            always first
    {"do": "listen", "turn", …}        open the microphone; the rest is a `Turn`
    {"do": "played", "at", "rate", "sound"}    what the speaker has just been given
    {"do": "chime"}                    it is the player's turn
    {"do": "finish"}                   close the microphone, and hear out what was said
    {"do": "stop", "stay_open"}        drop what was said

It stays open between turns only so that the echo canceller need not learn the room again.
"""

import os
import threading
import time
from binascii import a2b_base64
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from miniaudio import MiniaudioError

from evensong_companion.dictation.chimes import chime
from evensong_companion.dictation.microphone import open_microphone
from evensong_companion.models.child import Message, Parent

LOST_AFTER = 5
"""Seconds with no samples at all, not even silence, that mean the microphone has gone."""


class Worker:
    def __init__(self) -> None:
        self._parent = Parent()
        self._work: SimpleQueue[Message] = SimpleQueue()
        self._wanted: int | None = None
        self._microphone: Any = None
        self._volume = 0.0

    def run(self) -> None:
        if model := next(self._parent.orders)["model"]:
            threading.Thread(target=self._transcribe, args=(Path(model),), daemon=True).start()
        for order in self._parent.orders:
            if order["do"] == "played":
                self._work.put(order)
            elif order["do"] == "chime":
                chime("open", self._volume if self._microphone else 0)
            else:
                self._turn(order)

    def _turn(self, order: Message) -> None:
        if order["do"] != "finish":
            self._wanted = order.get("turn")
        if self._microphone and not (order.get("stay_open") or order.get("over_voice")):
            self._microphone = self._microphone.close()
        self._work.put(order | {"afresh": not self._microphone})
        if order["do"] == "listen":
            self._volume = order["chimes"]
            try:
                self._microphone = self._microphone or open_microphone(self._deliver)
                self._parent.reply("open", turn=order["turn"])
            except MiniaudioError:
                self._parent.reply("fault", turn=order["turn"], fault="no_microphone")

    def _deliver(self, sound: bytes) -> None:
        self._work.put({"do": "hear", "at": time.monotonic(), "sound": sound})

    def _transcribe(self, folder: Path) -> None:
        try:
            self._hear(folder)
        except Exception:
            self._parent.reply("fault", fault="bad_model")

    def _hear(self, folder: Path) -> None:
        from evensong_companion.dictation.ear import Ear

        ear = Ear(folder, self._parent.reply, lambda: self._wanted)
        self._parent.reply("ready")
        heard_at = time.monotonic()
        while True:
            try:
                work = self._work.get(timeout=LOST_AFTER if ear.turn else None)
            except Empty:
                work = {"do": "nothing"}
            if work["do"] == "hear":
                ear.hear(work["at"], work["sound"])
            elif work["do"] == "played":
                ear.played(work["at"], a2b_base64(work["sound"]), work["rate"])
            elif work["do"] != "nothing":
                ear.follow(work)
            if work["do"] in ("hear", "listen"):
                heard_at = time.monotonic()
            elif ear.turn and time.monotonic() >= heard_at + LOST_AFTER:
                self._parent.reply("fault", turn=ear.turn["turn"], fault="microphone_lost")
                ear.follow({"do": "stop"})


if __name__ == "__main__":
    try:
        Worker().run()
    finally:
        # An orderly exit would wait for Whisper to finish a phrase that nobody wants.
        os._exit(0)
