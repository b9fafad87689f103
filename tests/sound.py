"""A speaker and a microphone for a machine that has neither: a private PulseAudio server.

    with SoundServer() as sound:
        evensong("voices", "--try", **sound.environment)
        assert sound.loud_seconds() > 1

Everything sent to the speaker is recorded from the start. Times are `time.monotonic()`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import wave
from array import array
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.support import need

RATE = 22050
LOUD = 300
"""A sample above this, of 32,767, is sound and not silence."""

_SINK = f"module-null-sink rate={RATE} channels=1 norewinds=1 sink_name="
_RECORD = ("parec", "--raw", "--format=s16le", f"--rate={RATE}", "--channels=1")
# Kills the server when its pipe closes, so that it goes even if the test run is killed.
_TETHER = 'exec 3<&0; (read _ <&3; kill -9 $$) & exec "$@"'


def model_folder():
    """Where tests keep the models that they download."""
    from platformdirs import user_cache_path

    named = os.environ.get("EVENSONG_TEST_MODELS")
    return Path(named) if named else user_cache_path("evensong-tests", appauthor=False)


def may_download():
    return bool(os.environ.get("CI") or os.environ.get("EVENSONG_TEST_MODELS"))


def installed(model, prepare=None):
    """The folder of a `models.Model`, downloaded if that is allowed. Otherwise the test skips."""
    from evensong_companion.models.downloads import install
    from evensong_journals.store.lock import held

    folder = model_folder() / model.name
    if not folder.is_dir() and may_download():
        with held(model_folder() / f"{model.name}.wanted", 1200, TimeoutError(model.name)):
            if not folder.is_dir():  # Another test may have wanted it too.
                install(model, folder, prepare=prepare)
    need(folder.is_dir(), f"the model {model.name}: set EVENSONG_TEST_MODELS to download it")
    return folder


def no_devices(folder):
    """Variables under which a program on Linux finds no speaker and no microphone."""
    return {
        "PULSE_SERVER": f"unix:{folder}/no-such-socket",
        "ALSA_CONFIG_PATH": os.devnull,
        "JACK_DEFAULT_SERVER": f"evensong-tests-{os.getpid()}",
        "JACK_NO_START_SERVER": "1",
    }


class SoundServer:
    def __init__(self):
        programs = ("pulseaudio", "pactl", "parec", "paplay")
        need(sys.platform == "linux" and all(map(shutil.which, programs)), "PulseAudio")
        # Not pytest's folder: the path of a socket may be only about 100 bytes long.
        self.folder = Path(tempfile.mkdtemp(prefix="sound-"))
        self.environment = {
            **no_devices(self.folder),
            "PULSE_SERVER": f"unix:{self.folder}/socket",
            "PULSE_COOKIE": f"{self.folder}/cookie",
        }
        self._running = ExitStack()
        self._chunks = []
        self._spoken = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        """Plug the devices in, for the first time or again."""
        modules = (
            f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/socket",
            _SINK + "speaker",
            _SINK + "micfeed",
            "module-remap-source master=micfeed.monitor source_name=microphone",
        )
        self._spawn(
            *("sh", "-c", _TETHER, "sh", "pulseaudio", "-n", "--daemonize=no"),
            *("--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no", "--high-priority=no"),
            *(f"--load={module}" for module in modules),
            stdin=subprocess.PIPE,
        )
        until(lambda: self._run("pactl", "set-default-source", "microphone") == 0, "PulseAudio")
        assert self._run("pactl", "set-default-sink", "speaker") == 0
        # A null sink works in long blocks unless some listener asks for short ones.
        self._spawn(*_RECORD, "--latency-msec=20", "-d", "microphone")
        self._keep_recording("speaker", self._chunks)

    def stop(self):
        """Pull the devices out."""
        self._running.close()

    def speak(self, file):
        """Play a sound file into the microphone, and return when it is over."""
        sink = "mouth" if self._spoken is not None else "micfeed"
        assert self._run("paplay", "--latency-msec=50", "-d", sink, file, timeout=600) == 0

    def echo(self, decibels=0):
        """From now on the microphone also hears the speaker, as it would in a room."""
        self._loop("speaker")
        for line in self._output("pactl", "list", "short", "sink-inputs").splitlines():
            if decibels and "loopback" in line:
                self._output("pactl", "set-sink-input-volume", line.split()[0], f"{decibels}dB")

    def watch_the_player(self):
        """Record what is spoken, on the way to the microphone, for `began_speaking`."""
        self._spoken = []
        self._output("pactl", "load-module", *f"{_SINK}mouth".split())
        self._loop("mouth")
        self._keep_recording("mouth", self._spoken)

    def began_speaking(self, since):
        return next(at for at, _, loud in self._spoken[:] if loud and at >= since)

    def _loop(self, sink):
        loop = ("module-loopback", f"source={sink}.monitor", "sink=micfeed", "latency_msec=30")
        # Left to itself it bends the pitch every ten seconds to keep in step, as no room does.
        self._output("pactl", "load-module", *loop, "adjust_time=0")

    def _keep_recording(self, sink, chunks):
        ear = self._spawn(
            *_RECORD, "--latency-msec=5", "-d", f"{sink}.monitor", stdout=subprocess.PIPE
        )
        before = len(chunks)
        threading.Thread(target=self._record, args=(os.dup(ear.stdout.fileno()), chunks)).start()
        until(lambda: len(chunks) > before, "the recording to begin")

    def heard(self, since=0.0):
        """The samples that have left the speaker."""
        return array("h", b"".join(sound for at, sound, _ in self._chunks[:] if at >= since))

    def pieces(self, first):
        """The recording from this piece on, each with the time that it arrived."""
        return [(at, sound) for at, sound, _ in self._chunks[first:]]

    def save(self, file, since=0.0):
        with wave.open(os.fspath(file), "wb") as recording:
            recording.setparams((1, 2, RATE, 0, "NONE", ""))
            recording.writeframes(self.heard(since).tobytes())

    def loud_times(self, since=0.0):
        """When each piece of the recording that is not silence arrived."""
        return [at for at, _, loud in self._chunks[:] if loud and at >= since]

    def loud_seconds(self, since=0.0):
        loud = (len(sound) for at, sound, loud in self._chunks[:] if loud and at >= since)
        return sum(loud) / 2 / RATE

    def wait_for_sound(self, since=0.0, timeout=30):
        """When the first sound after `since` was heard."""
        return until(lambda: self.loud_times(since), "a sound", timeout)[0]

    def wait_for_quiet(self, seconds=1.0, timeout=120):
        """Wait for this much silence in a row, and return when the last sound was heard."""
        began = time.monotonic()
        until(lambda: not self.loud_times(time.monotonic() - seconds), "silence", timeout)
        return max(self.loud_times(), default=began)

    def _record(self, handle, chunks):
        with os.fdopen(handle, "rb", buffering=0) as pipe:
            while sound := pipe.read(65536):
                at = time.monotonic()
                sound += pipe.read(len(sound) % 2)
                samples = array("h", sound[: len(sound) // 2 * 2])
                chunks.append((at, sound, max(map(abs, samples), default=0) > LOUD))

    def _variables(self):
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self.folder))
        return {"PATH": os.environ["PATH"], **private, **self.environment}

    def _spawn(self, *command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL):
        process = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, env=self._variables()
        )
        self._running.enter_context(process)
        self._running.callback(process.kill)
        return process

    def _output(self, *command):
        return subprocess.check_output(command, env=self._variables(), text=True, timeout=30)

    def _run(self, *command, timeout=30):
        done = subprocess.run(command, env=self._variables(), capture_output=True, timeout=timeout)
        return done.returncode


def until(condition, what, timeout=30):
    """Wait for something to be true, and return it."""
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


def speech_processes(parent):
    """The ids of the speech processes that this process has started. Linux only."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            its_own = (folder / "stat").read_text().rpartition(")")[2].split()[1] == str(parent)
            if its_own and b"speech.worker" in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
    return found


def is_running(process):
    with suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False
