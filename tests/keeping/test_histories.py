import json
import subprocess
import sys

import pytest

from tests.source import ROOT
from tests.support import need_unix


@pytest.mark.slow
@pytest.mark.parametrize(("form", "count"), [("plain", 40), ("encrypted", 20), ("converting", 20)])
def test_no_history_loses_a_word_or_changes_anyone_elses_file(form, count):
    """They fork, which is safe only in a process with no other threads."""
    need_unix("fork")
    command = [sys.executable, "-m", "tests.histories", str(count), f"--{form}"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    tally = json.loads(done.stdout)
    assert tally["found"] > 12 * count
    assert tally.keys() >= {"kills", "deletes", "resume.fork", "save.page_behind"}
    assert tally.keys() >= {"save.played_elsewhere", "save.properties_lost"}
