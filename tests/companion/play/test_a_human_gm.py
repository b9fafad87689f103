"""/x and /veil always work, whoever framed the scene."""

import pytest

from tests.scripted import holding, page, play, resume, until

FRAMING = "A spider as big as a cart"
SCENES = pytest.mark.parametrize("frames", ["night.gm.frame.night", "night.gm.offer"])


def framed(frames, *steps):
    return play("night", until(frames), FRAMING, *steps, gm="human")


@SCENES
@pytest.mark.parametrize("later", [False, True])
def test_x_drops_the_gms_framing_for_good_and_the_companion_frames(home, frames, later):
    script = framed(frames, "/note Mine stays", *["/x"] * (not later))
    if later:
        script = resume("/x")
    assert script.errors == []
    assert holding(FRAMING, home) == []
    assert "Mine stays" in page()
    assert resume().question == script.question
    assert FRAMING not in repr(resume("/undo").lines)


@SCENES
def test_veil_covers_it_and_undo_lifts_the_veil(frames):
    assert framed(frames, "/veil").errors == []
    assert FRAMING not in page()
    assert FRAMING not in repr(resume().lines)
    resume("/undo")
    assert FRAMING in page()


@SCENES
@pytest.mark.parametrize("command", ["/x", "/veil"])
def test_both_work_while_the_gm_is_still_framing(frames, command):
    script = play("night", until(frames), command, gm="human")
    assert script.errors == []
    assert script.question.id != "night.gm.frame.night"
    assert resume(until()).finished


def test_x_takes_what_the_gm_has_said_since_too(home):
    script = framed("night.gm.frame.night", until("night.gm.outcome"), "It bites her", "/x")
    assert script.errors == []
    assert holding("It bites", home) == []
    assert resume(until()).finished
