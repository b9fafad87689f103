"""run.py, in a copy of the checkout, with stand-ins for the programs that would install things."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import need
from tests.terminal import Terminal

ROOT = Path(__file__).parents[2]


class Machine:
    """It has uv, sudo and apt-get, which only note how they were called, and no eSpeak NG."""

    def __init__(self, folder):
        need(sys.platform == "linux", "Linux")
        self.checkout, self.programs, self.log = folder / "copy", folder / "bin", folder / "log"
        for name in ("run.py", "pyproject.toml", "prompts/evensong_prompts/pack/lines/setup.toml"):
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.checkout / name)
        self.programs.mkdir()
        self.log.touch()
        self.has("uv")
        self.has("apt-get")
        self.has("sudo", '[ "$1" = -n ] || exec "$@"')
        self.command = [sys.executable, self.checkout / "run.py"]
        self.environment = {**os.environ, "PATH": str(self.programs)}

    def has(self, program, then="echo chatter"):
        path = self.programs / program
        path.write_text(f'#!/bin/sh\necho {program} "$@" >> "{self.log}"\n{then}\n')
        path.chmod(0o700)

    def run(self, *arguments):
        command = [*self.command, *arguments]
        return subprocess.run(
            command, input="", capture_output=True, text=True, env=self.environment
        )

    def calls(self, start):
        return [line for line in self.log.read_text().splitlines() if line.startswith(start)]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_it_installs_only_when_something_has_changed_and_remembers_the_extras(machine):
    machine.run("install", "piper")
    machine.run("install", "piper")
    machine.run("install", "listen")
    with (machine.checkout / "pyproject.toml").open("a") as project:
        project.write("# changed\n")
    machine.run("--version")
    extras = [call.rpartition("[")[2] for call in machine.calls("uv")]
    assert extras == ["piper]", "listen,piper]", "listen,piper]"]


def test_setting_up_prints_nothing_where_json_is_expected(machine):
    done = machine.run("install", "piper")
    assert (done.returncode, done.stdout) == (0, "")
    assert "chatter" in done.stderr


def test_play_gets_its_arguments_and_the_command_that_its_messages_should_name(machine):
    machine.run("install", "piper")
    [packages] = machine.checkout.glob(".venv/lib/*/site-packages")
    program = "import os, sys; print(os.environ['EVENSONG_COMMAND'], sys.argv[1:])"
    (packages / "evensong_companion.py").write_text(program)
    shown = machine.run("search", "two words").stdout
    assert shown == f"python3 {machine.checkout}/run.py ['search', 'two words']\n"


def test_a_set_up_that_failed_is_tried_again(machine):
    machine.has("uv", "exit 1")
    assert [machine.run().returncode for _ in range(2)] == [1, 1]
    assert len(machine.calls("uv")) == 2


def test_an_unknown_extra_is_wrong_usage(machine):
    done = machine.run("install", "pipr")
    assert done.returncode == 2
    assert "piper, for natural voices" in done.stderr


@pytest.mark.parametrize(("answer", "installs"), [("", 1), ("n", 0)])
def test_at_a_terminal_it_asks_before_installing_espeak(machine, answer, installs):
    with Terminal([*machine.command, "install", "piper"], machine.environment) as terminal:
        terminal.wait_for("or n for no:")
        assert not machine.calls("apt-get")
        terminal.press(answer + "\r")
        assert terminal.wait_for_exit() == 0
    assert len(machine.calls("apt-get install -y espeak-ng")) == installs


def test_where_espeak_cannot_be_installed_it_goes_on_and_names_the_command_once(machine):
    machine.has("apt-get", "exit 100")
    first, second = machine.run("install", "piper"), machine.run("install", "piper")
    assert first.returncode == 0
    assert first.stderr.splitlines()[-2].endswith("apt-get install -y espeak-ng")
    assert "eSpeak" not in second.stderr


def test_in_play_the_advice_on_espeak_is_left_to_the_voice(machine):
    machine.has("apt-get", "exit 100")
    done = machine.run("--version")
    assert machine.calls("apt-get install -y espeak-ng")
    assert "To hear it" not in done.stderr


def upgrade_python(machine, *, new_version):
    """The environment's link now leads to another file, as it does after an upgrade."""
    link = machine.checkout / ".venv/bin/python"
    link.unlink()
    machine.has("python", f'exec {sys.executable} "$@"')
    link.symlink_to(machine.programs / "python")
    if new_version:
        made = machine.checkout / ".venv/pyvenv.cfg"
        made.write_text(re.sub(r"version = .*", "version = 3.9.2", made.read_text()))


@pytest.mark.parametrize("gone", [False, True])
def test_a_new_python_gets_a_new_environment_with_the_same_extras(machine, gone):
    machine.run("install", "piper", "listen")
    upgrade_python(machine, new_version=True)
    if gone:
        (machine.programs / "python").unlink()
    machine.has("uv", "exit 1")
    assert "Python has changed" in machine.run("--version").stderr
    machine.has("uv")
    machine.run("--version")
    machine.run("--version")
    assert [call.rpartition("[")[2] for call in machine.calls("uv")] == ["listen,piper]"] * 3
    assert (machine.checkout / ".venv/bin/python").samefile(sys.executable)


def test_a_patched_python_is_tried_once_and_needs_no_internet(machine):
    machine.run("install", "piper")
    upgrade_python(machine, new_version=False)
    machine.run("install", "piper")
    machine.run("install", "piper")
    assert (len(machine.calls("uv")), len(machine.calls("python -c"))) == (1, 1)
