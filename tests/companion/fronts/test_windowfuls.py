"""Plain mode at a terminal stops at each windowful, so that a screen reader misses nothing."""

import pytest

from tests.terminal import Terminal

pytestmark = pytest.mark.slow

END = ("play", "end", "--plain", "--seed", "3")


def at_a_stop(evensong, *arguments, rows=10):
    terminal = Terminal.evensong(evensong, *arguments, rows=rows)
    terminal.presses_on = False
    terminal.wait_until(lambda: terminal.stopped)
    return terminal


def windowfuls(terminal):
    """The rows between one Enter and the next, up to the question."""
    terminal.presses_on = True
    terminal.press("\r")
    terminal.wait_for_prompt()
    return [part.split("\n") for part in terminal.transcript.split("Enter for more.\n")]


@pytest.mark.parametrize("rows", [5, 10, 16])
def test_nothing_scrolls_away_unread_and_nothing_is_left_out(evensong, rows):
    with at_a_stop(evensong, *END, rows=rows) as terminal:
        parts = windowfuls(terminal)
    assert all(len(part) <= rows for part in parts)
    piped = evensong(*END, "--pace", "story").stdout
    shown = " ".join(row for part in parts for row in part).split()
    assert shown[-2:] == ["Hesper.", ">"] and shown[:-1] == piped.split()[: len(shown) - 1]


def test_a_stop_comes_between_paragraphs(evensong):
    with at_a_stop(evensong, *END, rows=16) as terminal:
        _, *later = windowfuls(terminal)
    assert later and all(part[0] == "" for part in later)


def test_what_is_typed_at_a_stop_waits_in_the_line_of_the_question(evensong):
    with at_a_stop(evensong, *END) as terminal:
        terminal.presses_on = True
        terminal.press("Orr\r")
        terminal.wait_for("> Orr")
        terminal.press("in\r")
        terminal.wait_for_prompt()
    assert evensong.json("list")[0]["character"] == "Orrin"


@pytest.mark.parametrize("keys", ["/quit\r", "\x03", "\x04"])
def test_leaving_at_a_stop_does_not_wait_for_the_rest(evensong, keys):
    with at_a_stop(evensong, *END) as terminal:
        terminal.press(keys)
        assert terminal.wait_for_exit() == 0
    assert "Orrin" not in terminal.words


def test_words_typed_at_a_stop_outlast_a_closed_window(evensong):
    evensong("play", "night", typed=[""])
    with at_a_stop(evensong, "resume", "--plain") as terminal:
        terminal.press("The hearth is")
        terminal.wait_for("The hearth is")
        terminal.hang_up()
    assert "The hearth is" in evensong("resume").stdout


def test_q_ends_a_long_page(evensong):
    evensong("play", "night", typed=[""] * 60)
    with at_a_stop(evensong, "show", "--plain") as terminal:
        terminal.press("q\r")
        assert terminal.wait_for_exit() == 0
    assert len(terminal.transcript.splitlines()) <= 10


def test_a_pipe_never_stops_and_a_setting_turns_it_off(evensong):
    assert "Enter for more" not in evensong(*END, LINES="5").stdout
    evensong("config", "paging", "off")
    with Terminal.evensong(evensong, *END, rows=10) as terminal:
        terminal.wait_for_prompt()
    assert "Enter for more" not in terminal.words
