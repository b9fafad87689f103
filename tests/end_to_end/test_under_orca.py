"""What a player hears from a real screen reader, in a window of 80 by 24."""

import re
import shlex
import tempfile
from pathlib import Path

import pytest

from evensong_prompts.book import say
from tests.orca import SHELL_PROMPT, Orca
from tests.support import COMMAND, Evensong

pytestmark = pytest.mark.slow

MORE = "Enter for more"


def flat(text):
    return " ".join(text.split())


def assert_said_once_and_in_order(printed, heard):
    """`printed` is from a pipe, where a paragraph is one line. Nothing may come between two."""
    heard = flat(heard.replace(f"{MORE}, or q and Enter to stop.", "").replace(f"{MORE}.", ""))
    paragraphs = [flat(line) for line in printed.splitlines() if line.strip()]
    assert paragraphs
    for paragraph in paragraphs:
        assert heard.startswith(paragraph), f"{paragraph!r} was due, and Orca said {heard[:200]!r}"
        heard = heard.removeprefix(paragraph).lstrip()
    assert heard in ("", ">", SHELL_PROMPT)


def listen(orca, line, last):
    """Everything that is said, with Enter pressed at each stop, and how many stops there were."""
    windowfuls = [orca.enter(line, MORE, last)]
    while MORE in windowfuls[-1]:
        windowfuls.append(orca.enter("", MORE, last))
    return " ".join(windowfuls), len(windowfuls) - 1


# One test, since only one Orca can run at a time.
def test_orca_speaks_every_paragraph_once_and_in_order(evensong, tmp_path):
    piped = Evensong(tmp_path / "piped")
    evensong("play", "night", typed=["", "The lantern gutters.", *[""] * 6])
    story = evensong.json("list")[0]["story"]

    def command(*arguments):
        return shlex.join([*COMMAND, "--plain", *arguments])

    # Not pytest's folder: the path of a socket may be only about 100 bytes long.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Orca(Path(folder), evensong.environment()) as orca,
    ):
        for arguments, stops in ((("search", "lantern"), 0), (("show", story), 2)):
            heard, stopped = listen(orca, command(*arguments), SHELL_PROMPT)
            hint = "" if stops else say("review.search.hint")
            assert_said_once_and_in_order(evensong(*arguments).stdout + hint, heard)
            assert stopped >= stops

        for game, answers in (
            (["night"], ["99", "1"]),
            (["end", "--pace", "story"], ["99", *"111"]),
        ):
            arguments = ("play", *game, "--seed", "3")
            printed = re.split(r"(?m)^> .*$", piped(*arguments, typed=[*answers, "/quit"]).stdout)
            turns = [listen(orca, line, ">") for line in (command(*arguments), *answers)]
            for due, (heard, _) in zip(printed, turns, strict=False):
                assert_said_once_and_in_order(due, heard)
            assert "/x" in turns[0][0]
            orca.enter("/quit", ">")
            assert "saved" in orca.enter("", SHELL_PROMPT)
        assert "the wizard dies" in turns[0][0]
        assert any(stopped for _, stopped in turns)

        evensong("config", "paging", "off")
        with pytest.raises(AssertionError, match="was due"):
            heard = orca.enter(command("show", story), SHELL_PROMPT)
            assert_said_once_and_in_order(evensong("show", story).stdout, heard)
