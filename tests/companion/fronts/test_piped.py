import subprocess
from contextlib import suppress

from evensong_prompts.book import say
from tests.support import COMMAND


def test_a_line_that_never_ends_is_given_up_on_and_the_story_is_kept(evensong):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    command = [*COMMAND, "play", "night"]
    with subprocess.Popen(command, env=evensong.environment(), bufsize=0, **pipes) as process:
        with suppress(OSError):
            process.stdin.write(b"\n")
            for _ in range(40):
                process.stdin.write(b"a" * 1_000_000)
        assert process.wait(60) == 1
        assert process.stderr.read().decode().strip() == say("cli.no_memory")
    assert evensong.messages("resume")[-1]["sheet"]["name"]
