"""Dictation with the real microphone code, voice detector and Whisper."""

import os
import signal
from pathlib import Path

import pytest

from evensong_companion.input.sayings import words
from tests.by_voice import HandsFree, Microphone, configure
from tests.sound import SoundServer, no_devices, until
from tests.speakers import whisper
from tests.terminal import Terminal

pytestmark = pytest.mark.slow

NIGHT = ("play", "night", "--seed", "11")


@pytest.fixture
def sound(home):
    configure(home)
    with SoundServer() as server:
        yield server


def listening_process(game):
    for task in Path(f"/proc/{game.process.pid}/task").iterdir():
        for child in (task / "children").read_text().split():
            if b"dictation.worker" in Path(f"/proc/{child}/cmdline").read_bytes():
                return int(child)
    raise AssertionError("there is no listening process")


def running(process):
    status = Path(f"/proc/{process}/stat")
    return status.exists() and status.read_text().rpartition(") ")[2][0] != "Z"


def test_silence_and_noise_are_never_taken_for_a_phrase():
    whisper()
    import numpy

    from evensong_companion.dictation.phrases import RATE, Phrases

    moments = numpy.arange(4 * RATE) / RATE
    hiss = numpy.random.default_rng(1).normal(0, 0.2, len(moments))
    noises = {
        "silence": 0 * hiss,
        "hiss": hiss,
        "rumble": numpy.convolve(hiss, numpy.ones(40) / 8, "same"),
        "mains hum": 0.4 * numpy.sin(2 * numpy.pi * 50 * moments),
        "beeps": 0.4 * numpy.sin(2 * numpy.pi * 880 * moments) * (moments % 0.5 < 0.2),
        "typing": 3 * hiss * numpy.exp(-200 * (moments % 0.17)),
    }
    for name, noise in noises.items():
        phrases = Phrases(pause=0.8)
        assert not [*phrases.feed(noise.astype(numpy.float32)), *phrases.flush()], name


@pytest.mark.parametrize("front", [(), ("--plain",)], ids=["full", "plain"])
def test_one_key_dictates_a_passage_that_waits_for_another(evensong, sound, front):
    microphone = Microphone(sound)
    with Terminal.evensong(evensong, *NIGHT, "--no-voice", *front, **sound.environment) as terminal:
        terminal.answer("1")
        assert not microphone.openings()
        terminal.press("At the gate,\x14")
        terminal.wait_for("Listening.")
        microphone.wait()
        microphone.say("she looks at the river.", "There is a boat on the water.", thinking=4)
        terminal.press("\r")
        terminal.wait_for("Keep it, add more, or start again?")
        terminal.answer("")
        terminal.wait_for("Act One")
        assert not microphone.openings()
        terminal.press("\x04")
        assert terminal.wait_for_exit() == 0
    page = " ".join(words(evensong.pages()[0].read_text(encoding="utf-8")))
    assert "at the gate she looks at the river there is a boat on the water" in page
    assert b"\x1b" not in terminal.output or not front


def test_hands_free_outlasts_its_process_and_then_its_microphone(evensong, sound):
    with HandsFree(evensong, sound, *NIGHT, "--no-voice") as game:
        assert game.listening()
        first = listening_process(game)
        game.microphone.spoken_to()
        os.kill(first, signal.SIGKILL)
        assert game.listening()
        game.say("the first one")
        assert game.listening()
        assert game.asks[-1]["kind"] == "text"

        sound.stop()
        until(lambda: game.said("listening.microphone_lost"), "the notice", 60)
        game.process.stdin.write("Typed instead.\n")
        game.process.stdin.flush()
        until(lambda: len(game.asks) == 3, "the next question")
    assert len([each for each in game.messages if each.get("style") == "notice"]) == 1
    assert "Typed instead." in evensong.pages()[0].read_text(encoding="utf-8")


def test_the_listening_process_is_offline_and_goes_when_the_game_is_killed(evensong, sound):
    with HandsFree(evensong, sound, *NIGHT, "--no-voice") as game:
        assert game.listening()
        child = listening_process(game)
        assert b"ORT_DISABLE_TELEMETRY=1" in Path(f"/proc/{child}/environ").read_bytes()
        game.process.kill()
        until(lambda: not running(child), "the listening process to end")


def test_with_no_microphone_one_line_says_so_and_play_goes_on(evensong, home, tmp_path):
    configure(home)
    arguments = (*NIGHT, "--plain", "--listen", "--no-voice")
    with Terminal.evensong(evensong, *arguments, **no_devices(tmp_path)) as terminal:
        terminal.wait_for("For now, type your answers.")
        terminal.answer("")
        terminal.answer("")
        assert "Act One" in terminal.words
        assert terminal.words.count("No microphone was found.") == 1
