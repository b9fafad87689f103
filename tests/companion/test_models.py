"""Downloads, against a server of the tests' own, and the command that adds an extra."""

import hashlib
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from evensong_companion.models import extras
from evensong_companion.models.downloads import Model, ModelFile, install
from evensong_companion.models.extras import has_extra, install_command
from evensong_engine.refusal import Refusal
from tests.support import need

WEIGHTS = bytes(range(256)) * 2000
MODEL = Model(
    "tiny",
    "someone/tiny",
    tuple(
        ModelFile(f"in/{name}", len(content), hashlib.sha256(content).hexdigest())
        for name, content in (("config", b"{}"), ("weights", WEIGHTS))
    ),
)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = b"{}" if self.path.endswith("config") else self.server.weights
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.weights, server.asked = WEIGHTS, []
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_download_is_whole_private_and_counted(hub, home):
    amounts = []
    install(MODEL, home / "tiny", advance=amounts.append)
    assert (home / "tiny/weights").read_bytes() == WEIGHTS
    assert sum(amounts) == 512_002
    assert hub.asked[1] == "/someone/tiny/resolve/main/in/weights"
    assert sys.platform == "win32" or not any(p.stat().st_mode & 0o077 for p in home.rglob("*"))


@pytest.mark.parametrize(
    ("served", "key"),
    [
        (None, "unreachable"),
        (WEIGHTS[:-1], "cut_short"),
        (WEIGHTS + b"!", "different"),
        (WEIGHTS[::-1], "different"),
    ],
    ids=["missing", "short", "long", "altered"],
)
def test_a_broken_download_leaves_nothing(hub, home, served, key):
    hub.weights = served
    with pytest.raises(Refusal, match=key):
        install(MODEL, home / "tiny")
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("step", ["advance", "prepare"])
def test_ctrl_c_leaves_nothing(hub, home, step):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install(MODEL, home / "tiny", **{step: interrupt})
    assert list(home.iterdir()) == []


def test_what_a_killed_download_left_is_cleared_and_a_live_one_is_not(hub, home):
    for name in (".download-old", ".download-live"):
        (home / name).mkdir(parents=True)
    os.utime(home / ".download-old", (0, 0))
    install(MODEL, home / "tiny")
    assert sorted(path.name for path in home.iterdir()) == [".download-live", "tiny"]


def test_the_size_is_shown_and_nothing_is_fetched_without_a_yes(hub, evensong, home):
    need(has_extra("piper"), "the piper extra")
    assert "64 megabytes" in evensong("voices", "--use", "john", typed=[""]).stdout
    assert hub.asked == []
    done = evensong("voices", "--use", "john", typed=["yes"], status=1)
    assert "Nothing was installed" in done.stderr
    assert list((home / "models").iterdir()) == []
    assert not (home / "config.toml").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the quoting is a POSIX shell's")
def test_the_command_for_an_extra_fits_how_this_copy_was_installed(tmp_path, monkeypatch):
    def command(source, editable=False):
        monkeypatch.setattr(extras, "_source", lambda: (source, editable))
        return install_command("piper")

    monkeypatch.setattr(sys, "prefix", os.fspath(tmp_path / ".venv"))
    monkeypatch.setattr(extras, "has_extra", lambda extra: extra == "listen")
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".venv").mkdir()
    (tmp_path / "run.py").touch()
    assert command(os.fspath(tmp_path), editable=True) == "python3 run.py install piper"
    assert "pip install" in command("/my wheels/e.whl")
    assert command("/my wheels/e.whl").endswith(" '/my wheels/e.whl[piper,listen]'")
    (tmp_path / ".venv/uv-receipt.toml").touch()
    assert command("git+file:///src") == (
        "uv tool install --force 'evensong[piper,listen] @ git+file:///src'"
    )
