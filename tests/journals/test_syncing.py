"""On macOS, over a mock of its fcntl, every write asks the drive itself to keep it."""

import errno
import os
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from evensong_journals import store
from evensong_journals.store import syncing


@pytest.fixture
def macos(monkeypatch):
    calls = Mock()
    monkeypatch.setattr(syncing, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=calls.fcntl, F_FULLFSYNC=51))
    monkeypatch.setattr(os, "fsync", calls.fsync)
    return calls


@pytest.mark.parametrize(
    "keep", [store.write, lambda *what: store.append(*what, sync=True)], ids=["write", "append"]
)
def test_a_write_is_fully_synced(macos, tmp_path, keep):
    keep(tmp_path / "save", b"words")
    assert {call.args[1] for call in macos.fcntl.call_args_list} == {51}
    assert not macos.fsync.called


def test_a_drive_that_cannot_do_that_gets_an_ordinary_sync(macos, tmp_path):
    macos.fcntl.side_effect = OSError(errno.EINVAL, "Invalid argument")
    store.append(tmp_path / "save", b"words", sync=True)
    assert (macos.fsync.call_count, (tmp_path / "save").read_bytes()) == (1, b"words")
