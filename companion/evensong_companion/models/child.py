"""A child process that exchanges JSON lines with the game. Speech and dictation each run in one.

So a model that is slow to load, hangs, prints or dies cannot spoil play. The child's own output
goes nowhere, since a log would come to hold the player's words.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeAlias

Message: TypeAlias = dict[str, Any]
"""An order says what to "do". A reply says what it "is", and the last is always "gone"."""

VARIABLES = {
    # ONNX Runtime reports to its makers over the network unless it is told not to.
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    # Threads that spin while they wait for one another crawl on a busy machine.
    "OMP_WAIT_POLICY": "PASSIVE",
    "OPENBLAS_NUM_THREADS": "1",
}


class Child:
    """The game's end. `hear` is called, from another thread, with each reply."""

    def __init__(self, module: str, hear: Callable[[Message], None]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | VARIABLES,
            # A group of its own: Ctrl-C is for the game, which then ends this.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        threading.Thread(target=self._read, args=(hear,), daemon=True).start()

    def send(self, order: Message) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # If it has died, the reading thread says so.
            self._process.stdin.write(json.dumps(order).encode() + b"\n")
            self._process.stdin.flush()

    def end(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            elif self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()

    def _read(self, hear: Callable[[Message], None]) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            for reply in replies:
                # Something that runs as Python starts may have printed a line of its own.
                with suppress(ValueError):
                    if isinstance(message := json.loads(reply), dict) and "is" in message:
                        hear(message)
        hear({"is": "gone"})


class Parent:
    """The child's end."""

    def __init__(self) -> None:
        if sys.platform == "linux":
            import ctypes

            # PR_SET_PDEATHSIG, SIGKILL. A child that has hung would not notice its input ending.
            ctypes.CDLL(None).prctl(1, 9)
        # Libraries print, and may read: neither must touch the pipes. On Windows, NumPy and others
        # look at standard input as they load, and would wait for ever if a thread were reading it.
        self.orders: Iterator[Message] = map(json.loads, os.fdopen(os.dup(0), "rb"))
        self._output = os.fdopen(os.dup(1), "wb")
        self._replying = threading.Lock()
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)

    def reply(self, kind: str, **facts: Any) -> None:
        with self._replying:
            self._output.write(json.dumps({"is": kind, **facts}).encode() + b"\n")
            self._output.flush()
