"""A player who only speaks, into a virtual microphone, and who waits until it is open."""

import json
import os
import subprocess
import threading
import time
import wave
from contextlib import suppress

from tests.sound import until
from tests.speakers import utterance, whisper
from tests.support import COMMAND

PATIENCE = 180
VOICES = ("flite:kal16", "flite:slt")


def configure(home, **settings):
    home.mkdir(exist_ok=True)
    settings = {"listen_model": str(whisper()), "rate": 400} | settings
    rows = (f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    (home / "config.toml").write_text("".join(rows), encoding="utf-8")


class Microphone:
    def __init__(self, sound):
        self._sound = sound
        self._answered = set()

    def openings(self):
        """The recordings now under way that have not been spoken to."""
        return self._recordings() - self._answered

    def is_open(self):
        """Whether the recording last spoken to goes on, as it does until a passage is done."""
        return bool(self._recordings() & self._answered)

    def _recordings(self):
        listed = subprocess.run(
            ["pactl", "list", "short", "source-outputs"],
            env={"PATH": os.environ["PATH"], **self._sound.environment},
            capture_output=True,
            text=True,
        )
        # Evensong is the only program here that records at 16 kHz.
        rows = [row for row in listed.stdout.splitlines() if "16000Hz" in row]
        return {row.split()[0] for row in rows}

    def wait(self, otherwise=lambda: False):
        """Wait for the microphone to be opened anew. False if `otherwise` came first."""
        until(lambda: self.openings() or otherwise(), "the microphone to open", PATIENCE)
        return not otherwise()

    def spoken_to(self):
        self._answered |= self.openings()

    def say(self, *phrases, voice=VOICES[0], thinking=1.6):
        """Speak as loudly as the companion does, with a silence between phrases."""
        self.spoken_to()
        path = self._sound.folder / "said.wav"
        with wave.open(str(path), "wb") as said:
            said.setparams((1, 2, 16000, 0, "NONE", ""))
            for number, phrase in enumerate(phrases):
                said.writeframes(bytes(2 * round(16000 * (thinking if number else 0.1))))
                said.writeframes((utterance(phrase, voice) * 32767).astype("int16").tobytes())
        self._sound.speak(path)


class HandsFree:
    """The real command under --json --listen. Its standard input stays open and empty."""

    def __init__(self, evensong, sound, *arguments):
        from tests.ears import Ears

        self.microphone = Microphone(sound)
        self.messages = []
        self.ears, self.spoke_at = Ears(sound), 0.0
        self.process = subprocess.Popen(
            [*COMMAND, "--json", "--listen", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=evensong.environment(**sound.environment),
            encoding="utf-8",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self.process.stdin.close()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
            self._reader.join()
            self.process.stdout.close()

    @property
    def asks(self):
        return [each for each in self.messages if each["type"] == "ask"]

    def said(self, id):
        return [each for each in self.messages if each["type"] == "say" and each["id"] == id]

    def listening(self):
        """Wait until it opens the microphone anew, as it does when taking turns."""
        return self.microphone.wait(lambda: self.over)

    def chimed(self):
        """Whether it has chimed for the player's turn since the player last spoke."""
        return bool(self.ears.times("open", self.spoke_at))

    def my_turn(self):
        """Wait for the chime. False if the game ends instead."""
        until(lambda: self.chimed() or self.over, "the chime", PATIENCE)
        return not self.over

    @property
    def over(self):
        return not self._reader.is_alive()

    def say(self, *phrases, voice=VOICES[0]):
        self.microphone.say(*phrases, voice=voice)
        self.spoke_at = time.monotonic()

    def send(self, line):
        self.process.stdin.write(f"{line}\n")
        self.process.stdin.flush()

    def _read(self):
        for line in self.process.stdout:
            self.messages.append(json.loads(line))
