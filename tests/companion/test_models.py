"""Downloads, against a server of the tests' own, and the command that adds an extra."""

import hashlib
import os
import shutil
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from evensong_companion.models import extras
from evensong_companion.models.downloads import Model, ModelFile, install
from evensong_companion.models.extras import has_extra, install_command
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book
from tests.support import need

WEIGHTS = bytes(range(256)) * 2000
MODEL = Model(
    "tiny",
    "someone/tiny",
    "c0ffee",
    tuple(
        ModelFile(f"in/{name}", len(content), hashlib.sha256(content).hexdigest())
        for name, content in (("config", b"{}"), ("weights", WEIGHTS))
    ),
)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = b"{}" if self.path.endswith("config") else self.server.weights
        if body is None or self.path.split("/")[4] not in self.server.revisions:
            self.send_error(404)
            return
        wanted = self.headers["Range"] if self.server.takes_ranges else None
        body = body[int(wanted.strip("bytes=-")) :] if wanted else body
        self.server.sent += len(body)
        self.send_response(206 if wanted else 200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.weights, server.asked = WEIGHTS, []
        server.revisions, server.takes_ranges, server.sent = ["c0ffee"], True, 0
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def left_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.suffix != ".lock")


def test_a_download_is_whole_private_and_counted(hub, home):
    amounts = []
    install(MODEL, home / "tiny", advance=amounts.append)
    assert (home / "tiny/weights").read_bytes() == WEIGHTS
    assert sum(amounts) == 512_002
    assert hub.asked[1] == "/someone/tiny/resolve/c0ffee/in/weights"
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
def test_a_broken_download_installs_nothing_and_the_next_one_works(hub, home, served, key):
    hub.weights = served
    with pytest.raises(Refusal, match=key):
        install(MODEL, home / "tiny")
    assert not (home / "tiny").exists()
    hub.weights = WEIGHTS
    install(MODEL, home / "tiny")
    assert (home / "tiny/weights").read_bytes() == WEIGHTS


@pytest.mark.parametrize(("takes_ranges", "sent"), [(True, 212_000), (False, 512_000)])
def test_a_download_that_broke_off_carries_on(hub, home, takes_ranges, sent):
    hub.weights, hub.takes_ranges = WEIGHTS[:300_000], takes_ranges
    with pytest.raises(Refusal, match="cut_short"):
        install(MODEL, home / "tiny")
    hub.weights, hub.sent, amounts = WEIGHTS, 0, []
    install(MODEL, home / "tiny", advance=amounts.append)
    assert (home / "tiny/weights").read_bytes() == WEIGHTS
    assert (hub.sent, sum(amounts), left_in(home)) == (sent, 512_002, ["tiny"])


def test_ctrl_c_while_a_model_is_converted_costs_no_second_download(hub, home):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install(MODEL, home / "tiny", prepare=interrupt)
    assert not (home / "tiny").exists()
    install(MODEL, home / "tiny")
    assert (len(hub.asked), left_in(home)) == (2, ["tiny"])


def test_two_windows_do_not_write_one_download(hub, home):
    def meanwhile(_):
        with pytest.raises(Refusal, match="under_way"):
            install(MODEL, home / "tiny")

    install(MODEL, home / "tiny", advance=meanwhile)
    assert (home / "tiny/weights").read_bytes() == WEIGHTS


def test_a_mirror_that_has_only_the_latest_commit_will_do(hub, home):
    hub.revisions = ["main"]
    install(MODEL, home / "tiny")
    assert [path.split("/")[4] for path in hub.asked] == ["c0ffee", "main"] * 2


def test_a_certificate_that_is_not_trusted_is_named_as_the_cause(tmp_path, home, monkeypatch):
    need(shutil.which("openssl"), "openssl")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    (settings := tmp_path / "openssl.cnf").write_text("[req]\ndistinguished_name = req\n")
    making = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    files = ["-config", settings, "-keyout", key, "-out", certificate]
    subprocess.run([*making, *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        monkeypatch.setenv("HF_ENDPOINT", f"https://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        (serving := threading.Thread(target=server.handle_request)).start()
        with pytest.raises(Refusal) as refused:
            install(MODEL, home / "tiny")
        serving.join()
    said = Book().explain(refused.value)
    assert "could not be trusted: self" in said
    assert "SSL_CERT_FILE" in said
    assert "connection" not in said


def test_an_abandoned_download_is_cleared_and_a_recent_one_is_not(hub, home):
    for name in (".download-old", ".download-live"):
        (home / name).mkdir(parents=True)
    os.utime(home / ".download-old", (0, 0))
    install(MODEL, home / "tiny")
    assert left_in(home) == [".download-live", "tiny"]


def test_the_size_is_shown_and_nothing_is_fetched_without_a_yes(hub, evensong, home):
    need(has_extra("piper"), "the piper extra")
    assert "64 megabytes" in evensong("voices", "--use", "john", typed=[""]).stdout
    assert hub.asked == []
    done = evensong("voices", "--use", "john", typed=["yes"], status=1)
    assert "Nothing was installed" in done.stderr
    assert left_in(home / "models") == []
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
