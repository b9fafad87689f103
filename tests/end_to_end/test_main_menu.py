import os
from datetime import datetime, timedelta

import pytest

from tests.terminal import Terminal

pytestmark = pytest.mark.slow

HOW = "How would you like to play?"


def test_a_newcomer_is_asked_how_to_play_once_and_meets_a_card_within_five_answers(evensong):
    with Terminal.evensong(evensong, "--no-voice") as terminal:
        terminal.wait_for(HOW)
        assert b"\x1b" not in terminal.output
        for _ in range(4):
            terminal.answer()
        assert "Scene 1 of 2" in terminal.transcript
    with Terminal.evensong(evensong, "--no-voice") as terminal:
        terminal.wait_for("Go on with")
        assert HOW not in terminal.words


def test_choosing_a_screen_reader_makes_plain_text_permanent(evensong):
    with Terminal.evensong(evensong, "--no-voice") as terminal:
        terminal.answer("3")
        terminal.answer("leave")
        assert b"\x1b" not in terminal.output
    with Terminal.evensong(evensong, "play", "night") as terminal:
        terminal.answer()
        assert b"\x1b" not in terminal.output


def test_a_script_is_never_asked_how_to_play(evensong, home):
    assert HOW not in evensong(typed=["leave"]).stdout
    assert not (home / "config.toml").exists()


def test_a_person_who_quits_is_offered_a_moment_of_reflection(evensong):
    with Terminal.evensong(evensong, "play", "night", "--no-voice") as terminal:
        terminal.answer()
        terminal.answer("/quit")
        terminal.answer("I have been the dutiful one")
        assert terminal.wait_for_exit() == 0
    page = evensong.pages()[0].read_text("utf-8")
    assert "> [!reflection] " in page
    assert "> I have been the dutiful one\n" in page


def test_advice_names_the_command_that_the_player_used(evensong):
    done = evensong("resume", status=1, EVENSONG_COMMAND="python3 run.py")
    assert done.stderr.endswith("Start one with: python3 run.py play night\n")


def test_enter_does_not_turn_on_a_voice_that_a_flag_turned_off(evensong, home):
    with Terminal.evensong(evensong, "--no-voice") as terminal:
        terminal.wait_for("Enter for 2, On the")
        terminal.answer()
    assert 'speech = "off"' in (home / "config.toml").read_text("utf-8")


def test_the_door_leads_to_real_dice_and_a_human_gm_without_flags(evensong):
    messages = evensong.messages(typed=["other", "night", "2", "friend", *[""] * 6])
    asked = [each["id"] for each in messages if each["type"] == "ask"]
    assert "night.gm.frame.night" in asked
    assert asked[-1] == "roll"


@pytest.mark.parametrize(("length", "places"), [("short", 14), ("", 18), ("long", 30)])
def test_the_door_leads_to_each_length_of_journey(evensong, length, places):
    sheet = evensong.messages(typed=["other", "end", "", length, ""])[-1]["sheet"]
    assert len([each for each in sheet["settings"] if "Midnight" not in each["name"]]) == places - 1


def test_the_door_says_how_long_a_story_has_waited(evensong, home):
    evensong("play", "night", typed=[""])
    assert "last played" not in evensong(typed=["leave"]).stdout
    then = (datetime.now() - timedelta(days=31)).timestamp()
    for save in (home / "saves").glob("*.jsonl"):
        os.utime(save, (then, then))
    assert "last played 31 days ago" in evensong(typed=["leave"]).stdout


@pytest.mark.parametrize(("typed", "meant"), [("paly", "play"), ("night", "play night")])
def test_a_mistaken_command_names_the_one_that_was_meant(evensong, typed, meant):
    assert f"Did you mean “{meant}”?" in evensong(typed, status=2).stderr
