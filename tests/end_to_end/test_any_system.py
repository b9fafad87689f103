"""What comes free on Linux, and has to be seen to on Windows. These run on both."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import wave

import pytest

from evensong_companion.models.extras import has_extra
from evensong_companion.speech.catalogue import SUGGESTED
from tests.sound import installed
from tests.support import COMMAND, need

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("game", ["night", "end"])
def test_the_installed_command_plays_a_whole_game_in_any_folder_and_any_script(tmp_path, game):
    command = shutil.which("evensong", path=sysconfig.get_path("scripts"))
    environment = os.environ | {"EVENSONG_HOME": str(tmp_path / "Zoë 夜")}

    def run(*arguments, typed=""):
        how = {"input": typed, "capture_output": True, "encoding": "utf-8", "env": environment}
        return subprocess.run([command, *arguments], check=True, **how).stdout

    run("play", game, "--seed", "3", typed="\n" * 12 + "/note привет 灯籠 🌙\n")
    assert "The story is finished" in run("resume", typed="\n" * 3000)
    assert "привет 灯籠 🌙" in run("search", "灯籠")


def test_arguments_are_the_players_words_and_never_variables_or_file_names(
    evensong, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lanterns.pdf").touch()
    evensong("play", "night", typed=["", "A lantern swings."])
    evensong("note", "last", "It cost $$5, 100%% sure, %PATH%", "*", "~")
    shown = " ".join(evensong("show", "last").stdout.split())
    assert "It cost $$5, 100%% sure, %PATH% * ~" in shown
    assert len(evensong.json("search", "lant*")) == 1


@pytest.mark.parametrize("arguments", [[], ["play", "night"]], ids=str)
def test_the_null_device_is_no_terminal(evensong, arguments):
    evensong("config", "speech", "off")
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        done = subprocess.run(
            [*COMMAND, *arguments], stdin=nowhere, stdout=nowhere, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    "arguments", [["play", "night"], ["--json", "play", "night"], ["--help"]], ids=str
)
def test_a_reader_that_has_gone_is_no_cause_for_a_message(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *arguments], input=b"", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_natural_voice_speaks_however_long_and_foreign_its_path(evensong, tmp_path):
    need(has_extra("piper"), "the piper extra")
    import piper

    far = tmp_path / ("Zoë " * 5).strip()
    far /= "x" * max(170 - len(str(far)), 1)
    others = shutil.ignore_patterns("[a-df-z]*_dict", "train", "*.onnx")
    shutil.copytree(piper.__path__[0], far / "piper", ignore=others)
    saying = (
        "import sys, wave, piper; from evensong_companion.speech.engines import PiperEngine\n"
        "assert 'Zo' in piper.__file__\n"
        "with wave.open(sys.argv[2], 'wb') as file:\n"
        "    sound, rate = PiperEngine(sys.argv[1]).sound('The lantern is lit.', 160, 1)\n"
        "    file.setparams((1, 2, rate, 0, 'NONE', '')); file.writeframes(sound)"
    )
    model, said = installed(SUGGESTED) / f"{SUGGESTED.name}.onnx", tmp_path / "said.wav"
    environment = evensong.environment(PYTHONPATH=str(far))
    subprocess.run([sys.executable, "-c", saying, model, said], check=True, env=environment)
    with wave.open(str(said)) as file:
        assert 0.7 < file.getnframes() / file.getframerate() < 3


def test_a_child_can_load_numpy_while_it_waits_for_an_order():
    """On Windows, whatever looks at standard input waits for any thread that is reading it."""
    need(has_extra("piper"), "NumPy, which the piper extra brings")
    child = (
        "import os, sys, threading; from evensong_companion.models.child import Parent\n"
        "parent = Parent()\n"
        "threading.Thread(target=list, args=[parent.orders], daemon=True).start()\n"
        "assert 'numpy' not in sys.modules; import numpy\n"
        "os.fstat(0); os.lseek(0, 0, os.SEEK_CUR); parent.reply('ready'); os._exit(0)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", child], **pipes) as process:
        assert process.wait(60) == 0
        assert json.load(process.stdout) == {"is": "ready"}
