"""The real command on a pseudo-terminal."""

import re
import shlex
import sys

import pytest

from evensong_companion.cli import COMMANDS
from evensong_companion.input.commands import COMMANDS as SLASH_COMMANDS
from tests.sound import no_devices
from tests.terminal import Terminal

pytestmark = pytest.mark.slow

NIGHT = ("play", "night", "--seed", "3", "--no-voice")
GAMES = (["night"], ["end", "--length", "short"])
ESCAPE_OR_DRAWING = re.compile("[\x1b\x9b\u2500-\u259f\u2800-\u28ff]|\r(?!\n)")


def to_a_passage(terminal):
    while "Enter to go on. >" not in terminal.words:
        terminal.answer()


def test_a_whole_night_is_played_in_the_full_repl(evensong):
    with Terminal.evensong(evensong, *NIGHT) as terminal:
        to_a_passage(terminal)
        terminal.paste("She stops at the <b>mortar</b>.\n\nIt is still warm.")
        terminal.wait_for("still warm.")
        terminal.press("\r")
        terminal.wait_for("Scene 1")
        terminal.wait_for_prompt()
        assert re.search(r"Act One · Sanguine \d.* Promise kept$", terminal.transcript)
        terminal.press("chol\t")
        terminal.wait_for("> Choleric")
        terminal.press("\r")
        while terminal.wait_for_prompt():
            terminal.answer()
        assert terminal.wait_for_exit() == 0
    assert "The story is finished." in terminal.words
    assert "Act Three" in terminal.words
    found = evensong.json("search", "mortar", "warm")
    assert [hit["path"] for hit in found] == [str(page) for page in evensong.pages()]
    assert "It is still warm." in evensong.pages()[0].read_text()


@pytest.mark.parametrize("front", [(), ("--plain",)])
def test_words_left_in_a_closed_window_come_back_on_resuming(evensong, front):
    with Terminal.evensong(evensong, *NIGHT, *front) as terminal:
        to_a_passage(terminal)
        terminal.answer("/write")
        terminal.press("The mortar.\rAnd then")
        terminal.wait_for("And then")
        terminal.hang_up()
    with Terminal.evensong(evensong, "resume", "--no-voice", *front) as terminal:
        terminal.wait_for("The mortar. And then")


def test_the_editor_has_the_terminal_to_itself_and_its_text_reaches_the_page(evensong):
    program = "import sys; open(sys.argv[1], 'w').write(input('editing: ').upper())"
    editor = shlex.join([sys.executable, "-c", program])
    with Terminal.evensong(evensong, *NIGHT, VISUAL=editor) as terminal:
        to_a_passage(terminal)
        terminal.press("/edit\r")
        terminal.wait_for("editing:")
        terminal.press("the mortar\r")
        terminal.wait_for("Scene 1")
    assert "> THE MORTAR" in evensong.pages()[0].read_text()


@pytest.mark.parametrize("game", GAMES, ids=["night", "end"])
def test_no_command_in_plain_play_writes_an_escape_sequence_or_draws(evensong, tmp_path, game):
    commands = set(SLASH_COMMANDS) - {"quit", "write"}
    commands |= {"sheet", "odds", "matrix", "hand", "regrets", "road", "search the"}
    variables = {"VISUAL": "true", **no_devices(tmp_path)}
    arguments = ("--plain", "play", *game, "--seed", "3")
    with Terminal.evensong(evensong, *arguments, **variables) as terminal:
        for _ in range(8):
            terminal.answer()
        for command in sorted(commands):
            terminal.answer(f"/{command}")
            if command in ("journal", "mine", "pause", "pronouns", "reflect"):
                terminal.answer()
        while terminal.wait_for_prompt():
            terminal.answer()
        assert terminal.wait_for_exit() == 0
    assert "The story is finished." in terminal.words
    assert not ESCAPE_OR_DRAWING.findall(terminal.output.decode())


def test_no_other_command_in_plain_mode_writes_an_escape_sequence_or_draws(evensong, tmp_path):
    for game in reversed(GAMES):
        evensong("play", *game, "--seed", "3", typed=[""] * 3000)
    arguments = {
        "play": ["night"],
        "show": ["last"],
        "search": ["the"],
        "note": ["last", "A later thought."],
        "tag": ["last", "winter"],
        "edit": ["last"],
        "delete": ["last"],
        "restore": ["last"],
        "export": ["last", "-o", tmp_path / "story.md"],
        "completion": ["zsh"],
    }
    variables = {"VISUAL": "true", **no_devices(tmp_path)}
    for command in [[], ["--help"], *([name, *arguments.get(name, [])] for name in COMMANDS)]:
        with Terminal.evensong(evensong, "--plain", *command, **variables) as terminal:
            if terminal.wait_for_prompt():
                terminal.press("\x04")
            assert terminal.wait_for_exit() in (0, 1), terminal.transcript
        assert not ESCAPE_OR_DRAWING.findall(terminal.output.decode()), command
