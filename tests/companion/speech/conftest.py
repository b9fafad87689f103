import os
import sys
from ctypes.util import find_library

import pytest

from evensong_companion.config import Config
from evensong_companion.home import find_home
from evensong_companion.models.extras import has_extra
from evensong_companion.speech import Voice
from evensong_companion.speech.catalogue import PIPER_VOICES
from evensong_prompts.book import Book
from tests.sound import SoundServer, installed, no_devices
from tests.support import need


@pytest.fixture(autouse=True)
def unplugged(tmp_path, monkeypatch):
    """No test reaches the machine's own speaker."""
    for name, value in no_devices(tmp_path).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def espeak():
    need(sys.platform == "linux" and find_library("espeak-ng"), "eSpeak NG on Linux")


@pytest.fixture
def sound(espeak, unplugged, monkeypatch):
    with SoundServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def notices():
    return []


@pytest.fixture
def voice(espeak, home, notices):
    config = Config(find_home(), notices.append)
    config.change(rate=300)
    voice = Voice(config, Book(), notices.append)
    voice.change = config.change
    yield voice
    voice.close()


@pytest.fixture
def piper():
    need(has_extra("piper"), "the piper extra")
    return installed(PIPER_VOICES["en_US-ljspeech-medium"])


@pytest.fixture
def no_engine(tmp_path, monkeypatch):
    """In any new process, pyttsx3 finds no eSpeak library to load."""
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(
        "import ctypes\n"
        "def refuse(name):\n"
        "    raise OSError(name)\n"
        "ctypes.cdll.LoadLibrary = refuse\n"
    )
    monkeypatch.setenv("PYTHONPATH", os.fspath(folder))
