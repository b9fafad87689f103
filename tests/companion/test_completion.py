import os
import shlex
import shutil
import subprocess

import pytest

from tests.support import COMMAND, need


@pytest.mark.parametrize(
    ("typed", "offered"), [("evensong les", "lessons"), ("evensong play ni", "night")]
)
def test_bash_completes_with_the_script(evensong, tmp_path, typed, offered):
    need(shutil.which("bash"), "bash")
    program = tmp_path / "evensong"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    program.chmod(0o700)
    script = f"""
        eval "$(evensong completion bash)"
        COMP_WORDS=({typed}) COMP_CWORD={typed.count(" ")}
        _evensong_completion evensong
        echo "${{COMPREPLY[@]}}"
    """
    environment = evensong.environment(PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert subprocess.check_output(["bash", "-c", script], env=environment).split() == [
        offered.encode()
    ]


@pytest.mark.parametrize(("shell", "hook"), [("zsh", "compdef"), ("fish", "complete --no-files")])
def test_each_shell_gets_its_own_script(evensong, shell, hook):
    assert hook in evensong("completion", shell).stdout
