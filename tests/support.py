"""What tests of every kind share."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

COMMAND = [sys.executable, "-m", "evensong_companion"]
WINDOWS = sys.platform == "win32"


def need(present, what):
    """Skip for want of something that a new machine lacks. CI installs it all, so there, fail.

    It does so on Linux. What Windows lacks has been tested there by then.
    """
    if not present:
        (pytest.fail if os.environ.get("CI") and not WINDOWS else pytest.skip)(f"needs {what}")


def need_unix(what):
    need(not WINDOWS, what)


def bound_by_permissions():
    """A command to run another through. Root may write anywhere, until it gives that up."""
    need_unix("permission bits")
    if os.geteuid() != 0:
        return []
    need(shutil.which("setpriv"), "setpriv")
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]


def seeded(arguments):
    """No test is left to chance. With this seed and every default, she reaches the Power."""
    words = [str(each) for each in arguments]
    plays = next((word for word in words if not word.startswith("-")), "") == "play"
    return [*words, "--seed", "3"] if plays and "--seed" not in words else words


class Evensong:
    """The real command, in a process of its own, with its own home."""

    def __init__(self, home):
        self.home = home

    def environment(self, **more):
        return {**os.environ, "EVENSONG_HOME": os.fspath(self.home), **more}

    def __call__(self, *arguments, typed=(), status=0, under=(), timeout=120, **variables):
        done = subprocess.run(
            [*under, *COMMAND, *seeded(arguments)],
            input="".join(f"{line}\n" for line in typed),
            capture_output=True,
            encoding="utf-8",
            env=self.environment(**variables),
            timeout=timeout,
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

    @contextmanager
    def driven(self, *arguments, under=()):
        """A game that waits at its first question. `under` is a command to run it through."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*under, *COMMAND, "--json", *seeded(arguments)]
        with subprocess.Popen(command, env=self.environment(), **pipes) as process:
            yield Driven(process)

    def pages(self):
        return sorted((self.home / "journals").rglob("*.md"))


class Driven:
    def __init__(self, process):
        self.process = process
        self._read()

    def send(self, line):
        """The messages that follow, by id."""
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        return self._read()

    def _read(self):
        messages = {}
        for message in map(json.loads, self.process.stdout):
            messages[message.get("id")] = message
            if message["type"] in ("ask", "end"):
                self.asked = message
                return messages
        raise AssertionError(self.process.stderr.read().decode())
