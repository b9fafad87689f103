"""Speech as a player meets it: in play, and in `voices`, `doctor` and `export`."""

import json
import os
import re
import signal
import time
import tomllib
import wave
from array import array
from binascii import a2b_base64
from statistics import correlation

import pytest

from evensong_companion.home import find_home
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Script
from evensong_prompts.book import Book
from evensong_prompts.lines import Line
from tests.sound import LOUD, is_running, speech_processes, until
from tests.terminal import Terminal

pytestmark = pytest.mark.slow


def settings(home):
    return tomllib.loads((home / "config.toml").read_text("utf-8"))


def findings(evensong, status):
    return {f["part"]: f for f in json.loads(evensong("doctor", "--json", status=status).stdout)}


def holds(recording, verse):
    """Whether the verse's pattern of loud and soft is somewhere in the recording."""
    # On a busy machine the device runs dry now and then, and those gaps are zeros.
    without_gaps = (list(filter(None, samples)) for samples in (recording, verse))
    heard, wanted = (
        [max(samples[at : at + 330]) for at in range(0, len(samples), 330)]
        for samples in without_gaps
    )
    stretches = (heard[at : at + len(wanted)] for at in range(len(heard) - len(wanted)))
    return any(max(each) > LOUD and correlation(each, wanted) > 0.8 for each in stretches)


def test_a_real_card_is_heard_in_real_play_and_a_key_hushes_it(evensong, sound):
    story = ("play", "night", "--seed", 1)
    messages = evensong.messages(*story, typed=[""] * 8)
    ids = [message.get("id") for message in messages]
    card = messages[ids.index("night.card")]
    answers = sum(each["type"] == "ask" for each in messages[: ids.index("night.card")])
    for save in (evensong.home / "saves").iterdir():
        save.unlink()
    evensong("config", "spoken", "scenes")
    evensong("config", "speech", "auto")
    with consulting(find_home(), "") as child:
        phrases = Script(Book()).phrases(Line("", card["text"], "verse"))
        verses = [a2b_base64(child("record", **each.order(160))["sound"]) for each in phrases]
    verses = [array("h", verse) for verse in verses if len(verse) > 60_000]
    with Terminal.evensong(evensong, *story) as terminal:
        for _ in range(answers):
            terminal.answer()
        terminal.wait_for(card["text"].splitlines()[0])
        terminal.wait_until(
            lambda: any(holds(sound.heard(), verse) for verse in verses), "the card to be read"
        )
        assert not any(holds(sound.heard(), verse[::-1]) for verse in verses)
        pressed = time.monotonic()
        terminal.press("a")
        # No pause in the script is this long, and the scene has half a minute still to run.
        sound.wait_for_quiet(1.5)
        assert sound.loud_seconds(pressed + 1.5) == 0
        assert terminal.process.isalive()


def test_the_speech_process_dies_with_a_killed_program_even_if_hung(evensong, sound):
    with Terminal.evensong(evensong, "play", "night", "--voice") as terminal:
        terminal.wait_until(sound.loud_times, "a sound")
        (child,) = speech_processes(terminal.process.pid)
        os.kill(child, signal.SIGSTOP)
        terminal.process.kill(signal.SIGKILL)
        until(lambda: not is_running(child), "the speech process to die")


@pytest.mark.parametrize("key", ["x", "\x03"])
def test_a_key_or_ctrl_c_cuts_the_last_words_short(evensong, sound, key):
    with Terminal.evensong(evensong, "voices", "--try") as terminal:
        terminal.wait_until(sound.loud_times, "a sound")
        terminal.press(key)
        assert terminal.wait_for_exit() == 0
        assert terminal.words.count("This is") == 1


def test_with_no_device_a_whole_story_plays_after_one_line(evensong, espeak):
    output = evensong("play", "night", "--voice", typed=[""] * 200).stdout
    assert output.count("No sound device") == 1
    assert evensong.pages()


def test_the_rate_and_voice_chosen_in_play_are_kept(evensong, espeak, home):
    typed = ["/slower", "/slower", "/faster", "/voice nobody", "/voice scotland", "/voice off"]
    output = " ".join(evensong("play", "night", typed=typed).stdout.split())
    assert "no voice called nobody" in output
    assert (settings(home)["rate"], settings(home)["voice"]) == (140, "en-gb-scotland")


def test_voices_are_listed_heard_and_chosen(evensong, sound, home):
    evensong("config", "rate", 400)
    evensong("voices", "america, new")
    assert sound.loud_seconds() > 1
    assert "voice" not in settings(home)
    evensong("voices", "--use", "en-us")
    assert [row["name"] for row in evensong.json("voices") if row["in_use"]] == ["en-us"]
    assert "en-gb-scotland" in evensong("voices", "english", status=1).stderr


def test_a_damaged_natural_voice_is_refused_by_name(evensong, piper, tmp_path, home):
    (tmp_path / "mine.onnx").write_bytes(b"not a model")
    assert ".json" in evensong("voices", "--use", tmp_path, status=1).stderr
    (tmp_path / "mine.onnx.json").write_bytes(next(piper.glob("*.json")).read_bytes())
    assert "mine.onnx is damaged" in evensong("voices", "--use", tmp_path, status=1).stderr
    assert not (home / "config.toml").exists()


def test_doctor_really_plays_a_sound(evensong, sound):
    evensong("config", "rate", 400)
    found = findings(evensong, 0)
    assert sound.loud_seconds() > 0.5
    parts = ("speech", "speaker", "microphone", "journal", "saves", "index")
    assert {found[part]["state"] for part in parts} == {"ok"}


def test_doctor_gives_the_fix_for_each_fault(evensong, espeak, home):
    evensong("config", "voice", "nobody")
    (home / "saves").write_text("a file where the folder should be")
    found = findings(evensong, 1)
    assert {part for part in found if found[part]["state"] == "failed"} == {
        "voice",
        "speaker",
        "saves",
    }
    assert "pulseaudio" in found["speaker"]["fix"]


def test_doctor_names_the_package_of_a_missing_engine(evensong, espeak, no_engine):
    assert "espeak-ng" in findings(evensong, 1)["speech"]["text"]


def test_a_story_is_recorded_with_no_sound_device(evensong, espeak, tmp_path):
    evensong("play", "night", "--seed", 1, typed=[""] * 12)
    words = len(evensong("show", "last").stdout.split())
    done = evensong("export", "last", "--to", "audio", "-o", tmp_path / "story.wav")
    assert "Recording: 100 per cent." in done.stderr
    with wave.open(os.fspath(tmp_path / "story.wav")) as recording:
        samples = array("h", recording.readframes(recording.getnframes()))
        minutes = len(samples) / recording.getframerate() / 60
    assert 110 < words / minutes < 190
    assert max(samples[-88200:]) > 3000


def test_with_no_engine_no_recording_is_left(evensong, espeak, no_engine, tmp_path):
    evensong("play", "night", typed=[""] * 12)
    done = evensong("export", "last", "-o", tmp_path / "story.wav", status=1)
    assert "espeak-ng" in done.stderr
    assert list(tmp_path.glob("*story.wav*")) == []


def test_the_volume_is_kept_and_steps_stop_short_of_silence(evensong, home):
    typed = ["/volume up", "/volume 50%", *["/volume down"] * 3, "/volume 101"]
    output = " ".join(evensong("play", "night", typed=typed).stdout.split())
    assert re.findall(r"loudest|Volume \d+|softest|0 to 100", output) == [
        *("loudest", "Volume 50", "Volume 30", "Volume 20", "softest", "0 to 100")
    ]
    assert settings(home)["volume"] == 20


@pytest.mark.parametrize("command", ["search hearth", "list", "lessons", "regrets", "voices"])
def test_looking_back_is_spoken_at_a_terminal_to_a_player_who_chose_to_be_read_to(
    evensong, sound, command
):
    evensong("play", "night", typed=["", "The hearth is cold."])
    with Terminal.evensong(evensong, *command.split(), rows=60) as terminal:
        assert terminal.wait_for_exit() == 0
    evensong("config", "speech", "auto")
    evensong(*command.split())
    assert not sound.loud_times()
    with Terminal.evensong(evensong, *command.split()) as terminal:
        terminal.wait_until(sound.loud_times, "a sound")
