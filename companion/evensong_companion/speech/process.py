"""The game's end of the speech process."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

from evensong_companion import system
from evensong_companion.home import Home
from evensong_companion.models.child import Child, Message
from evensong_companion.speech.catalogue import piper_model
from evensong_engine.refusal import Refusal
from evensong_journals.store.scratch import VOICE_PREFIX, in_use
from evensong_prompts.book import say

_INSTALLERS = {
    "apt-get": "sudo apt-get install espeak-ng",
    "dnf": "sudo dnf install espeak-ng",
    "pacman": "sudo pacman -S espeak-ng",
    "zypper": "sudo zypper install espeak-ng",
    "apk": "sudo apk add espeak-ng",
    "xbps-install": "sudo xbps-install espeak-ng",
}


class SpeechProcess(Child):
    """One voice in one process."""

    def __init__(self, home: Home, voice: str, hear: Callable[[Message], None]) -> None:
        model = piper_model(home, voice)
        self.voice = voice
        self.patience = 20.0 if model else 4.0
        """Seconds of silence after which it is taken to have hung. Starting may take longer."""
        self.opening_length = 24 if model else 100
        """How many characters it can turn into sound before a listener notices the wait."""
        self._cleanup = ExitStack()
        folder = ""
        try:
            if not model and not hasattr(os, "memfd_create"):
                made = TemporaryDirectory(prefix=VOICE_PREFIX, ignore_cleanup_errors=True)
                folder = self._cleanup.enter_context(made)
                self._cleanup.enter_context(in_use(Path(folder)))
            super().__init__(f"{__package__}.worker", hear)
        except OSError as error:
            self._cleanup.close()
            raise Refusal("voice.cannot_start", cause=error.strerror or error) from error
        self.send({"voice": voice, "model": str(model or ""), "folder": folder})

    def end(self) -> None:
        super().end()
        self._cleanup.close()


@contextmanager
def consulting(home: Home, voice: str) -> Iterator[Callable[..., Message]]:
    """A speech process to put questions to, one at a time. Any fault is a Refusal."""
    replies: SimpleQueue[Message] = SimpleQueue()
    process = SpeechProcess(home, voice, replies.put)

    def ask(do: str, **detail: Any) -> Message:
        process.send({"do": do, **detail})
        while True:
            try:
                reply = replies.get(timeout=process.patience * 4)
            except Empty:
                reply = {"is": "gone"}
            if reply["is"] == "gone":
                raise Refusal("voice.stopped")
            if reply["is"] == "failed":
                raise failure(reply)
            if reply["is"] not in ("ready", "alive"):
                return reply

    try:
        yield ask
    finally:
        process.end()


def failure(message: Message) -> Refusal:
    return Refusal(message["key"], fix=engine_fix(), **message["facts"])


def engine_fix() -> str:
    if system.NAME != "linux":
        return say(f"voice.fix_engine.{system.NAME}")
    for program, command in _INSTALLERS.items():
        if shutil.which(program):
            return say("voice.fix_engine.command", command=command)
    return say("voice.fix_engine.linux")
