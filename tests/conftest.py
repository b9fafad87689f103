import os

import pytest
from hypothesis import settings

from evensong_journals.store import encryption
from tests.support import Evensong

# ONNX Runtime, which Piper and Whisper use, otherwise reports to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test ever sees a player's real files."""
    folder = tmp_path / "home"
    monkeypatch.setenv("EVENSONG_HOME", os.fspath(folder))
    monkeypatch.setenv("EVENSONG_PASSPHRASE_FILE", "")
    encryption.state.begin()
    return folder


@pytest.fixture
def evensong(home):
    return Evensong(home)
