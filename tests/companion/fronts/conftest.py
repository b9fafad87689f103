import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.terminal import Terminal

STAGE = [sys.executable, Path(__file__).with_name("stage.py")]


class Stage(Terminal):
    """A terminal with stage.py on it."""

    def __init__(self, mode, report, columns=80, rows=24, **variables):
        self.mode, self.report = mode, report
        report.touch()
        environment = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": "", **variables}
        super().__init__([*STAGE, mode, report], environment, columns, rows)

    def recorded(self, kind, count=1):
        """What the front gave the program, once there is this much of it."""

        def found():
            whole = self.report.read_text().split("\n")[:-1]
            return [entry[-1] for entry in map(json.loads, whole) if entry[0] == kind]

        self.wait_until(lambda: len(found()) >= count, f"{count} of {kind}")
        return found()

    def escape_has_settled(self):
        """The full REPL waits a moment, in case Escape begins a longer key such as Alt-Enter."""
        return self.mode == "plain" or self.report.read_text().endswith('["settled"]\n')

    def type(self, keys, shown=None):
        self.press(keys)
        self.wait_for(shown or keys)

    def tell(self, *lines):
        """The rows with which the front shows these lines."""
        script = self.report.with_name("lines.json")
        script.write_text(json.dumps(lines))
        self.answer("/tell")
        shown = self.transcript.rpartition("> /tell\n")[2].rpartition("Tell it.")[0]
        return shown.strip("\n").split("\n")


@pytest.fixture
def stage(tmp_path):
    with ExitStack() as stages:

        def start(mode, *, ready=True, **more):
            started = stages.enter_context(Stage(mode, tmp_path / "report", **more))
            assert not ready or started.wait_for_prompt(), started.transcript
            return started

        yield start


@pytest.fixture(params=["plain", "full"])
def either(request, stage):
    return stage(request.param)
