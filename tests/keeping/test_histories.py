import json
import subprocess
import sys

import pytest

from tests.source import ROOT

pytestmark = pytest.mark.slow


def histories(count, first):
    """They fork, which is safe only in a process with no other threads."""
    command = [sys.executable, "-m", "tests.histories", str(count), str(first)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_no_history_loses_a_word_or_changes_anyone_elses_file():
    tally = histories(30, 0)
    assert tally["found"] > 500
    assert tally.keys() >= {"kills", "deletes", "resume.fork", "save.page_behind"}
    assert tally.keys() >= {"save.played_elsewhere", "save.properties_lost"}


HARD = {
    "a kill in the middle of /x": 5,
    "the same, with a margin note on the page": 351,
    "a fork whose drive was away": 84,
    "a fork in the middle of a session whose drive was away": 194,
}


@pytest.mark.parametrize("case", HARD)
def test_a_hard_history(case):
    assert histories(1, HARD[case])["found"]
