import os

import pytest

from tests.encrypted import RECOVERY_FILE, VARIABLE, give_key, one_key_only


@pytest.fixture
def with_key(home, monkeypatch):
    """Commands are given the recovery key, which opens at once."""
    monkeypatch.setenv(VARIABLE, os.fspath(RECOVERY_FILE))


@pytest.fixture
def encrypted(home, with_key):
    give_key(home)


@pytest.fixture
def one_key(monkeypatch):
    one_key_only(monkeypatch.setattr)
