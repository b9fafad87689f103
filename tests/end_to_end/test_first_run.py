"""A new player is asked how they want to play, and it is set up from there."""

import tomllib

import pytest

from evensong_companion.speech.catalogue import SUGGESTED
from tests.by_voice import Microphone
from tests.sound import SoundServer, installed, no_devices
from tests.speakers import whisper
from tests.terminal import Terminal

pytestmark = pytest.mark.slow

HOW = "How would you like to play?"
OFFER = "Would you like that voice?"


def settings(home):
    return tomllib.loads((home / "config.toml").read_text("utf-8"))


def already_downloaded(home, folder):
    (home / "models").mkdir(parents=True, exist_ok=True)
    (home / "models" / folder.name).symlink_to(folder)


@pytest.fixture(autouse=True)
def unplugged(tmp_path, monkeypatch):
    for name, value in no_devices(tmp_path).items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("start", [(), ("play", "night"), ("play", "end", "--brief"), ("resume",)])
def test_every_way_of_starting_asks_once_in_plain_text(evensong, start):
    evensong("play", "night", typed=[""])
    evensong("config", "rate", "200")
    for times in (1, 0):
        with Terminal.evensong(evensong, *start) as terminal:
            terminal.answer("3" if times else "")
        assert terminal.words.count(HOW) == times
        assert b"\x1b" not in terminal.output


@pytest.mark.parametrize("flag", ["--plain", "--voice", "--no-voice"])
def test_a_flag_is_an_answer_and_the_full_display_still_names_plain(evensong, home, flag):
    with Terminal.evensong(evensong, "play", "night", flag) as terminal:
        terminal.wait_for("Whose story is it?")
    assert HOW not in terminal.words
    assert ("type /plain" in terminal.words) == (flag != "--plain")
    assert not (home / "config.toml").exists()


def test_plain_switches_in_mid_story_and_tells_the_scene_again(evensong, home):
    assert "/plain" in evensong("doctor", status=1).stdout
    with Terminal.evensong(evensong, "play", "night", "--no-voice") as terminal:
        terminal.answer()
        terminal.answer()
        terminal.answer("/plain")
        since = terminal.output.index(b"This is plain text")
        assert terminal.words.count("Scene 1 of 2") == 2
        terminal.answer()
        assert b"\x1b" not in terminal.output[since:]
        assert settings(home)["plain"] is True
        terminal.answer("/plain off")
        assert b"\x1b" in terminal.output[since:]
    assert settings(home)["plain"] is False


def test_plain_is_refused_to_a_program(evensong):
    messages = evensong.messages("play", "night", typed=["/plain"])
    assert [each["id"] for each in messages if each["type"] == "error"] == ["commands.needs.screen"]


def test_the_natural_voice_is_offered_with_its_size_and_enter_downloads_nothing(evensong, home):
    with Terminal.evensong(evensong, "play", "night") as terminal:
        terminal.answer()
        terminal.wait_for(OFFER)
        assert "64 megabytes from" in terminal.words
        terminal.answer()
        terminal.wait_for("Whose story is it?")
    assert "voice" not in settings(home)
    assert not (home / "models").exists()


def test_a_download_that_fails_is_explained_and_play_goes_on(evensong, home, tmp_path):
    installed(SUGGESTED)
    with Terminal.evensong(evensong, "play", "night", HF_ENDPOINT=tmp_path.as_uri()) as terminal:
        terminal.answer()
        terminal.answer("yes")
        terminal.wait_for("Whose story is it?")
    assert "could not be fetched" in terminal.words
    assert "voice" not in settings(home)


def test_the_natural_voice_is_installed_from_there(evensong, home, tmp_path):
    for file in SUGGESTED.files:
        served = (
            tmp_path / "hub" / SUGGESTED.repository / "resolve" / SUGGESTED.revision / file.path
        )
        served.parent.mkdir(parents=True, exist_ok=True)
        served.symlink_to(installed(SUGGESTED) / served.name)
    with Terminal.evensong(evensong, HF_ENDPOINT=(tmp_path / "hub").as_uri()) as terminal:
        terminal.answer()
        terminal.answer("yes")
        terminal.wait_for("What shall it be tonight?")
    assert settings(home)["voice"] == "ljspeech"
    assert (home / "models" / SUGGESTED.name / f"{SUGGESTED.name}.onnx").is_file()


def test_hands_free_with_no_microphone_says_so_before_any_download(evensong, home):
    with Terminal.evensong(evensong) as terminal:
        terminal.answer("4")
        terminal.wait_for(OFFER)
    assert "No microphone was found." in terminal.words
    assert "Shall I set it up" not in terminal.words
    assert "listen" not in settings(home)


def test_once_hands_free_is_chosen_no_more_keys_are_needed(evensong, home):
    already_downloaded(home, whisper())
    evensong("config", "rate", "400")
    from tests.ears import Ears

    with SoundServer() as sound, Terminal.evensong(evensong, **sound.environment) as terminal:
        terminal.answer("hands-free")
        ears = Ears(sound)
        terminal.wait_until(lambda: ears.times("open"), "the chime")
        assert OFFER in terminal.words
        Microphone(sound).say("No, thank you.", voice="flite:slt")
        terminal.wait_for("What shall it be tonight?")
    assert settings(home)["listen"] is True
