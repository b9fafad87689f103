"""pyttsx3's own drivers for Windows and macOS, over mocks of the systems beneath them."""

import struct
import sys
import wave
from array import array
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import pyttsx3

from evensong_companion.speech import engines
from evensong_companion.speech.speaker import RATE, decoded

SAMPLES = [1000, -2000, 3000] * 100


@pytest.fixture
def engine_on(monkeypatch, tmp_path):
    def start(platform, driver, modules, voice=""):
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        monkeypatch.setattr(engines, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(pyttsx3, "init", lambda: pyttsx3.Engine(driver))
        return engines.SystemEngine(voice, str(tmp_path))

    yield start
    for driver in ("sapi5", "nsss"):
        sys.modules.pop(f"pyttsx3.drivers.{driver}", None)


class ComError(Exception):
    pass


class Token:
    """`broken` is the step at which it raises."""

    def __init__(self, name, language="409", broken=""):
        self.name, self.language, self.broken = name, language, broken

    def fail_at(self, step):
        if self.broken == step:
            raise ComError(step)

    @property
    def Id(self):
        self.fail_at("id")
        return f"Tokens\\{self.name}"

    def GetDescription(self):
        return self.name

    def GetAttribute(self, name):
        self.fail_at("attribute")
        return {"Language": self.language, "Gender": "Female", "Age": "Adult"}[name]


def windows(tokens, usual):
    def speak(text):
        speaker.Voice.fail_at("speaking")
        with wave.open(stream.Open.call_args[0][0], "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(array("h", SAMPLES))

    speaker, stream, com = MagicMock(Voice=usual, Speak=speak), MagicMock(), MagicMock()
    speaker.GetVoices.return_value = tokens
    com.client.CreateObject = lambda name: stream if "Stream" in name else speaker
    named = {"comtypes": com, "comtypes.client": com.client, "comtypes.gen": com.gen}
    return "win32", "sapi5", named | {"pythoncom": MagicMock()}


@pytest.mark.parametrize("is_usual", [False, True])
@pytest.mark.parametrize(
    "odd",
    [Token("Sam", "409;9"), *(Token("Sam", broken=at) for at in ("id", "attribute", "speaking"))],
    ids=lambda token: token.broken or token.language,
)
def test_one_broken_windows_voice_is_passed_over(engine_on, odd, is_usual):
    hedda, zira = Token("Hedda", "407"), Token("Zira")
    engine = engine_on(*windows([odd, hedda, zira], odd if is_usual else hedda))
    assert engine.voice == "Zira"
    assert [voice["name"] for voice in engine.voices()][-2:] == ["Hedda", "Zira"]
    assert engine.sound("Hello.", 160, 1) == (array("h", SAMPLES).tobytes(), RATE)


def test_a_windows_voice_can_be_named_beside_a_broken_one(engine_on):
    tokens = [Token("Sam", "409;9"), Token("David"), Token("Zira")]
    assert engine_on(*windows(tokens, tokens[1]), "zira").voice == "Zira"


def aiff(form):
    """As macOS writes it: big-endian, with the sample rate as an 80-bit float."""
    common = struct.pack(">hIhHQ", 1, len(SAMPLES), 16, 16383 + 14, RATE << 49)
    common += b"twos\0\0" if form == b"AIFC" else b""
    sound = struct.pack(f">II{len(SAMPLES)}h", 0, 0, *SAMPLES)

    def chunk(name, content):
        return name + struct.pack(">I", len(content)) + content

    return chunk(b"FORM", form + chunk(b"COMM", common) + chunk(b"SSND", sound))


@pytest.mark.parametrize("form", [b"AIFF", b"AIFC"])
def test_the_sound_files_of_macos_are_decoded(form):
    assert decoded(aiff(form)) == array("h", SAMPLES).tobytes()


MAC_VOICES = {
    "com.apple.speech.synthesis.voice.Albert": "en_US",
    "com.apple.voice.compact.it-IT.Alice": "it_IT",
    "com.apple.voice.compact.en-GB.Daniel": "en_GB",
    "com.apple.eloquence.en-US.Eddy": "en_US",
    "com.apple.voice.compact.en-US.Samantha": "en_US",
}


def macos(ids, usual):
    class NSObject:
        @classmethod
        def alloc(cls):
            return cls()

    def speak(text, path):
        Path(path).write_bytes(aiff(b"AIFC"))
        speaker.setDelegate_.call_args[0][0].speechSynthesizer_didFinishSpeaking_(speaker, True)

    synthesizer = MagicMock(availableVoices=lambda: ids)
    synthesizer.attributesForVoice_ = lambda id: {
        "VoiceIdentifier": id,
        "VoiceName": id.rpartition(".")[2],
        "VoiceLocaleIdentifier": MAC_VOICES[id],
    }
    speaker = synthesizer.alloc().initWithVoice_()
    speaker.voice, speaker.startSpeakingString_toURL_ = lambda: usual, speak
    modules = {
        "objc": MagicMock(python_method=lambda method: method),
        "AppKit": MagicMock(NSSpeechSynthesizer=synthesizer),
        "Foundation": MagicMock(NSObject=NSObject, NSURL=MagicMock(fileURLWithPath_=str)),
        "PyObjCTools": MagicMock(),
        "PyObjCTools.AppHelper": MagicMock(PyObjCAppHelperRunLoopStopper=object),
    }
    return "darwin", "nsss", modules


@pytest.mark.parametrize(
    ("count", "usual", "chosen"),
    [
        (5, "", "Samantha"),
        (4, "", "Daniel"),
        (5, "com.apple.voice.compact.it-IT.Alice", "Samantha"),
        (5, "com.apple.eloquence.en-US.Eddy", "Eddy"),
    ],
)
def test_on_macos_no_novelty_voice_is_taken_unasked(engine_on, count, usual, chosen):
    engine = engine_on(*macos(list(MAC_VOICES)[:count], usual))
    assert engine.voice == chosen
    assert engine.sound("Hello.", 160, 1) == (array("h", SAMPLES).tobytes(), RATE)
