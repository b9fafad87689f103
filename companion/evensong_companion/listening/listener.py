"""The game's end of the listening process."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Literal

PATIENCE = 120
"""Seconds to wait for the process, where nothing else would end the wait."""

VARIABLES = {
    # ONNX Runtime, which runs the voice detector, reports home unless it is told not to.
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    # Threads that spin while they wait for one another crawl on a busy machine.
    "OMP_WAIT_POLICY": "PASSIVE",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class News:
    kind: Literal["ready", "open", "heard", "finished", "fault"]
    turn: int | None = None
    text: str = ""
    """The words of a phrase of prose, or the line of wording for a fault."""
    guesses: Sequence[tuple[str, float]] = ()


STOPPED = News("fault", text="listening.stopped")


class Listener:
    def __init__(self, model: Path | None) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", *([model] if model else [])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | VARIABLES,
            # Ctrl-C is for the game, which then closes this.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._news: SimpleQueue[News] = SimpleQueue()
        self._turn = 0
        threading.Thread(target=self._gather, daemon=True).start()

    def listen(self, pause: float, expected: Sequence[str] = (), before: str | None = None) -> None:
        self._turn += 1
        self._order("listen", turn=self._turn, pause=pause, expected=expected, before=before)

    def finish(self) -> None:
        self._order("finish")

    def stop(self) -> None:
        self._turn += 1
        self._order("stop")

    def news(self, seconds: float) -> News | None:
        """The next news that is not about an earlier turn, if any comes in time."""
        with suppress(Empty):
            while (news := self._news.get(timeout=seconds)).turn not in (None, self._turn):
                pass
            return news
        return None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _order(self, do: str, **more: object) -> None:
        assert self._process.stdin
        # A process that has died is reported by `_gather`.
        with suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps({"do": do, **more}).encode() + b"\n")
            self._process.stdin.flush()

    def _gather(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines, suppress(ValueError):
            for line in lines:
                self._news.put(News(**json.loads(line)))
        self._news.put(STOPPED)


def trial(model: Path | None) -> str:
    """Load the model, or with none, open the microphone. Returns the fault, if there is one."""
    with closing(Listener(model)) as listener:
        if not model:
            listener.listen(1)
        return (listener.news(PATIENCE) or STOPPED).text
