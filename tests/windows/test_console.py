"""Windows Python under Wine, at a console that is a pseudo-terminal here. `.ci/wine` runs these."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.terminal import Terminal

PYTHON = os.environ.get("EVENSONG_WINE_PYTHON")

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not PYTHON, reason="run by .ci/wine")]

LINES = "The door was shut.\n\nShe knocked, voilà.\n\n/quit was no command here."
MODES = ["--plain", "--no-voice"]


@pytest.fixture
def playing(home):
    """A Night at its first open question."""
    with ExitStack() as terminals:

        def start(mode, rows=60):
            driver = [PYTHON, Path(__file__).with_name("with_a_window.py")]
            command = ["wine", *driver, "play", "night", "--seed", 3, "--brief", mode]
            environment = os.environ | {"EVENSONG_HOME": f"Z:{home}", "NO_COLOR": "1"}
            terminal = terminals.enter_context(Terminal(command, environment, 120, rows))
            terminal.wait_for("Enter for 1")
            terminal.press("\r")
            terminal.wait_for("on the way out?")
            return terminal

        yield start


def kept(home, pattern):
    return "".join(path.read_text("utf-8") for path in home.rglob(pattern))


def send(terminal, home, last_words):
    """Wine's console garbles escape sequences, so the full REPL is followed by its files."""
    terminal.press("\r")
    terminal.wait_until(lambda: last_words in kept(home, "*.md"))


def leave(terminal, key="\x04"):
    terminal.press(key)
    assert terminal.wait_for_exit() == 0
    assert "saved" in terminal.words


@pytest.mark.parametrize("mode", MODES)
def test_a_paste_is_one_answer(playing, home, mode):
    terminal = playing(mode)
    terminal.press(LINES.replace("\n", "\r"))
    terminal.wait_for("here.")
    send(terminal, home, "no command here")
    assert "\n".join(f"> {line}".strip() for line in LINES.split("\n")) in kept(home, "*.md")


@pytest.mark.parametrize("mode", MODES)
def test_a_character_that_comes_in_two_halves_is_kept_whole(playing, home, mode):
    terminal = playing(mode)
    terminal.press("By the 🌙 and à 🌙.")
    send(terminal, home, "By the")
    assert "By the 🌙 and à 🌙." in kept(home, "*.md")


@pytest.mark.parametrize("key", ["\x03", "\x04"], ids=["Ctrl-C", "Ctrl-D"])
def test_leaving_plain_mode_keeps_the_unsent_words_as_they_were_edited(playing, home, key):
    terminal = playing("--plain")
    terminal.press("half thoughts\x7f\x1b[H\x1b[3~H\x1b[C\x1b[C\x1b[C\x1b[C\x1b[D a\x1b[F.")
    terminal.wait_for("Half a thought.")
    leave(terminal, key)
    assert kept(home, "*.draft") == "draft\nHalf a thought."


def test_any_key_hushes_and_ctrl_t_asks_for_dictation(playing, home):
    terminal = playing("--plain")
    (home / "hushed").unlink()
    terminal.press("so far")
    terminal.wait_until((home / "hushed").exists)
    terminal.press("\x14")
    terminal.wait_for("Dictation needs the listen extra")
    terminal.wait_for("> so far", 2)


def test_plain_mode_stops_at_a_windowful(playing):
    terminal = playing("--plain", rows=10)
    assert "Enter for more" in terminal.words


@pytest.mark.parametrize("mode", MODES)
def test_closing_the_window_keeps_the_draft(playing, home, mode):
    terminal = playing(mode)
    terminal.press("half a thought")
    terminal.wait_for("half a thought")
    (home / "close").touch()
    terminal.wait_for_exit()
    assert kept(home, "*.draft") == "draft\nhalf a thought"
