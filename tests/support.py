"""What tests of every kind share."""

import json
import os
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "evensong_companion"]


def need(present, what):
    """Skip for want of something that a new machine lacks. CI installs it all, so there, fail."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


class Evensong:
    """The real command, in a process of its own, with its own home."""

    def __init__(self, home):
        self.home = home

    def environment(self, **more):
        return {**os.environ, "EVENSONG_HOME": os.fspath(self.home), **more}

    def __call__(self, *arguments, typed=(), status=0, **variables):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input="".join(f"{line}\n" for line in typed),
            capture_output=True,
            encoding="utf-8",
            env=self.environment(**variables),
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments):
        """The array that a read command prints."""
        return json.loads(self("--json", *arguments).stdout)

    def messages(self, *arguments, typed=()):
        """The objects that `play` or `resume` prints."""
        output = self("--json", *arguments, typed=typed).stdout
        return [json.loads(line) for line in output.splitlines()]

    def pages(self):
        return sorted((self.home / "journals").rglob("*.md"))
