"""An evening with everything in it, and then a look through every file that is left."""

import os
import shutil
import sys

import pytest

from evensong_companion.system import shell
from tests.encrypted import RECOVERY_FILE, VARIABLE, give_key, readable
from tests.support import Evensong, need
from tests.terminal import Terminal

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's folders, and strace"),
]

WORDS = ["Zephyrine", "marzipan", "quillwort", "brother Tam", "samphire", "tamarind", "bergamot"]
KILL = "os.kill(os.getppid(), 9)"


def editor(code):
    program = f"import os, pathlib, sys; path = pathlib.Path(sys.argv[1]); {code}"
    return shell.joined(sys.executable, "-c", program)


@pytest.fixture
def player(tmp_path, monkeypatch):
    """With the usual folders, in a home and a temporary folder that hold nothing else."""
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    for name in ("HOME", "TMPDIR"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, os.fspath(tmp_path / name))
    monkeypatch.setenv(VARIABLE, os.fspath(RECOVERY_FILE))
    return Evensong("")


def test_no_word_is_left_after_play_crashes_searches_and_edits(player, tmp_path):
    player("play", "night", typed=["2", "", "Zephyrine", *[""] * 12, "/note She tastes marzipan."])
    assert "Zephyrine" in player("search", "marzipan").stdout
    assert {word for _, word in readable(WORDS, tmp_path)} == {"Zephyrine", "marzipan"}
    (tmp_path / "HOME/Documents/Evensong/Shopping.md").write_bytes(b"Lamp oil.")
    (left := tmp_path / "TMPDIR/evensong-voice-crashed").mkdir()
    (left / "0.wav").write_bytes(b"marzipan, as sound")
    give_key(tmp_path / "HOME/.local/share/evensong")
    player("encrypt")

    with player.driven("play", "end", "--voice") as game:
        for line in (
            "",
            "/private",
            "1",
            "My brother Tam.",
            "/note quillwort",
            "quillwort " * 20_000,
        ):
            game.send(line)
        game.process.kill()
    assert readable(WORDS, tmp_path) == []
    player("note", "Zephyrine", "Samphire, on the wall.")
    player("reindex")
    add = "path.write_bytes(path.read_bytes() + b'\\n{}\\n')"
    player("edit", "Zephyrine", VISUAL=editor(f"{add.format('tamarind')}; {KILL}"), status=-9)
    assert readable(["tamarind"], tmp_path)
    killing = editor(f"{add.format('bergamot')}; {KILL}")
    with Terminal.evensong(player, "--plain", "resume", "Zephyrine", VISUAL=killing) as terminal:
        assert not terminal.answer("/edit")
    assert "An edit that was cut short is now in" in terminal.words
    assert readable(["bergamot"], tmp_path)

    for word in ("marzipan", "quillwort", "samphire", "tamarind", "lamp"):
        assert word in player("search", word).stdout.lower()
    assert readable(WORDS, tmp_path) == []
    assert "bergamot" in player("resume", "Zephyrine").stdout
    assert "brother Tam" in player("private", "end").stdout


def test_no_word_is_written_to_any_file_even_for_a_moment(player, tmp_path):
    """The system's own trace sees the voice's process, and SQLite."""
    need(shutil.which("strace"), "strace")

    def written(*words, typed=()):
        trace, calls = tmp_path / "trace", "trace=write,pwrite64,writev"
        strace = ["strace", "-f", "--seccomp-bpf", "-y", "-s", "99999", "-e", calls, "-o", trace]
        player(*words, typed=typed, under=strace)
        to_disk = (line for line in trace.read_text().splitlines() if f"<{tmp_path}" in line)
        return [line[:200] for line in to_disk if "arzipan" in line or "WAVEfmt" in line]

    typed = ["", "Marzipan", "/search marzipan", "/undo", "Marzipan again"]
    assert written("play", "night", "--voice", typed=typed)
    give_key(tmp_path / "HOME/.local/share/evensong")
    assert written("encrypt") == written("play", "night", "--voice", typed=typed) == []
