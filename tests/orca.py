"""A desktop of its own, with a real terminal window in it and the Orca screen reader listening.

    with Orca(folder, environment) as orca:
        heard = orca.enter("evensong --plain list", until="$")

Orca speaks through a real Speech Dispatcher into nothing. A hook in its own settings folder writes
down each thing that it asks to be said, and each time that it cuts itself off.
"""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress

from tests.sound import no_devices, until
from tests.support import need
from tests.terminal import PATIENCE

PROGRAMS = ("orca", "speech-dispatcher", "Xvfb", "xdotool", "xfce4-terminal", "openbox", "pgrep")
SHELL_PROMPT = "Shell ready:"
SETTLED = 0.7
"""Seconds without a word after which Orca has no more to say."""

_HOOK = """
import json, os
from orca.speechdispatcherfactory import SpeechServer

def noting(method):
    def noted(server, text=None, *more, **named):
        with open(os.environ["ORCA_SAID"], "a") as said:
            print(json.dumps(text if text is None else str(text)), file=said)
        return method(server, *([] if text is None else [text]), *more, **named)
    return noted

SpeechServer._speak = noting(SpeechServer._speak)
SpeechServer._cancel = noting(SpeechServer._cancel)
"""


class Orca:
    def __init__(self, folder, environment):
        need(all(map(shutil.which, (*PROGRAMS, "dbus-daemon"))), "Orca and a virtual desktop")
        others = subprocess.run(
            ["pgrep", "-u", str(os.getuid()), "-x", "orca"], capture_output=True
        )
        need(not others.stdout, "no other Orca to be running")
        self._folder, self._said = folder, folder / "said.jsonl"
        own = ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
        self._environment = {
            **{name: environment[name] for name in ("PATH", "EVENSONG_HOME")},
            **dict.fromkeys(own, str(folder)),
            **no_devices(folder),
            "LANG": "C.UTF-8",
            "GSETTINGS_BACKEND": "memory",
            "ORCA_SAID": str(self._said),
        }
        self._running = ExitStack()

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self._running.close()
            raise
        return self

    def __exit__(self, *_):
        self._running.close()

    def enter(self, line, *ends):
        """Type a line and press Enter. Returns what is then said and not cut off.

        It waits until one of `ends` has been said, and Orca has fallen silent.
        """
        if line:
            self._run("xdotool", "type", "--delay", "25", "--", line)
            self._settle()
        first = len(self._log())
        self._run("xdotool", "key", "Return")
        self._until(lambda: any(end in self._heard(first) for end in ends), first, ends)
        self._settle()
        return self._heard(first).removeprefix("return ")  # Orca names the key.

    def _start(self):
        files = {
            "orca/orca-customizations.py": _HOOK,
            "speech-dispatcher/speechd.conf": 'AudioOutputMethod "libao"\n',
            ".libao": "default_driver=null\n",
            "said.jsonl": "",
        }
        for name, text in files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_text(text)
        screen = self._spawn("Xvfb", "-displayfd", "1", "-nolisten", "tcp", reads=True)
        self._environment["DISPLAY"] = f":{screen}"
        bus = self._spawn("dbus-daemon", "--session", "--print-address", reads=True)
        self._environment["DBUS_SESSION_BUS_ADDRESS"] = bus
        self._spawn("openbox")
        self._spawn("speech-dispatcher", "--run-single", "--timeout", "0")
        until((self._folder / "speech-dispatcher/speechd.sock").exists, "Speech Dispatcher")
        self._spawn("orca")
        self._until(lambda: "Screen reader on" in self._heard(0, cut_off=True), 0, "Orca")
        shell = ("env", f"PS1={SHELL_PROMPT} ", "bash", "--norc")
        self._spawn("xfce4-terminal", "--disable-server", "--geometry", "80x24", "-x", *shell)
        self._until(lambda: "Terminal" in self._heard(0, cut_off=True), 0, "the window")
        self._settle()
        self.enter("", SHELL_PROMPT)

    def _log(self):
        return [json.loads(row) for row in self._said.read_text().split("\n")[:-1]]

    def _heard(self, first, cut_off=False):
        said = []
        for text in self._log()[first:]:
            said = [*said, text] if text is not None else said if cut_off else []
        return " ".join(" ".join(said).split())

    def _until(self, condition, first, what):
        try:
            until(condition, what, PATIENCE)
        except AssertionError as error:
            raise AssertionError(f"{error}, and heard {self._log()[first:]}") from None

    def _settle(self):
        size = -1
        while size != (size := self._said.stat().st_size):
            time.sleep(SETTLED)

    def _run(self, *command):
        subprocess.run(command, env=self._environment, check=True, timeout=PATIENCE)

    def _spawn(self, *command, reads=False):
        """With `reads`, the first line that it prints."""
        process = subprocess.Popen(
            command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if reads else subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            text=True,
        )
        self._running.enter_context(process)
        self._running.callback(_end, process)
        return process.stdout.readline().strip() if reads else None


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(2)
        os.killpg(process.pid, signal.SIGKILL)
