"""Starting the speech process, exchanging JSON lines with it, and ending it.

Its own output goes nowhere: a log would come to hold the player's words.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias

from evensong_companion.home import Home
from evensong_companion.speech.catalogue import piper_model
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say

Message: TypeAlias = dict[str, Any]

_INSTALLERS = {
    "apt-get": "sudo apt-get install espeak-ng",
    "dnf": "sudo dnf install espeak-ng",
    "pacman": "sudo pacman -S espeak-ng",
    "zypper": "sudo zypper install espeak-ng",
    "apk": "sudo apk add espeak-ng",
    "xbps-install": "sudo xbps-install espeak-ng",
}


class SpeechProcess:
    """One voice in one process. `hear` is called, from another thread, with each message."""

    def __init__(self, home: Home, voice: str, hear: Callable[[Message], None]) -> None:
        model = piper_model(home, voice)
        self.voice = voice
        self.patience = 20.0 if model else 4.0
        """Seconds of silence after which it is taken to have hung. Starting may take longer."""
        self.opening_length = 24 if model else 100
        """How many characters it can turn into sound before a listener notices the wait."""
        self._folder = ""
        try:
            if not model and not hasattr(os, "memfd_create"):
                self._folder = tempfile.mkdtemp(prefix="evensong-voice-")
            # A group of its own: Ctrl-C is for the player's terminal, not for the voice.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._remove_folder()
            raise Refusal("voice.cannot_start", cause=error.strerror or error) from error
        threading.Thread(target=self._read, args=(hear,), daemon=True).start()
        self.send({"voice": voice, "model": str(model or ""), "folder": self._folder})

    def send(self, message: Message) -> None:
        assert self._child.stdin
        # If it has died, the reading thread says so.
        with suppress(OSError):
            self._child.stdin.write(json.dumps(message).encode() + b"\n")
            self._child.stdin.flush()

    def end(self) -> None:
        assert self._child.stdin
        with suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            elif self._child.returncode is None:
                os.killpg(self._child.pid, signal.SIGKILL)
        with suppress(OSError):
            self._child.stdin.close()
        self._child.wait()
        self._remove_folder()

    def _remove_folder(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self, hear: Callable[[Message], None]) -> None:
        assert self._child.stdout
        with self._child.stdout as replies:
            for reply in replies:
                # Something that runs as Python starts may have printed a line of its own.
                with suppress(ValueError):
                    if isinstance(message := json.loads(reply), dict) and "is" in message:
                        hear(message)
        hear({"is": "gone"})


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


def platform_name() -> str:
    return {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")


def engine_fix() -> str:
    if platform_name() != "linux":
        return say(f"voice.fix_engine.{platform_name()}")
    for program, command in _INSTALLERS.items():
        if shutil.which(program):
            return say("voice.fix_engine.command", command=command)
    return say("voice.fix_engine.linux")
