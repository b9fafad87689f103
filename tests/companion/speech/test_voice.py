"""The real engines, heard through a virtual speaker, and what happens when either fails."""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from operator import mul

import pytest

from evensong_companion.speech.catalogue import SAMPLE
from evensong_companion.speech.script import Phrase
from evensong_prompts.lines import Line, Question
from tests.sound import RATE, is_running, speech_processes, until
from tests.support import need

pytestmark = pytest.mark.slow

SHORT = Line("test", "The moon is low over the moor.", "story")
LONG = Line("test", "The road goes on and on under the moon. " * 200, "story")


def hear(voice, sound, *lines):
    """When it began. It has ended by the time this returns."""
    began = time.monotonic()
    voice.tell(lines)
    assert voice.wait(60)
    sound.wait_for_quiet(0.3)
    return began


def pitch(samples):
    """The median, in hertz, by autocorrelation over the loudest stretches."""
    frames = [samples[at : at + 900] for at in range(0, len(samples) - 900, 900)]
    loudest = sorted(frames, key=max)[-14:]
    return statistics.median(
        RATE / max(range(125, 380), key=lambda lag: sum(map(mul, frame, frame[lag:])))
        for frame in loudest
    )


def test_the_wait_ends_only_when_the_sound_has(voice, sound, notices):
    voice.tell([SHORT])
    assert voice.busy
    assert not voice.wait(0.01)
    assert voice.wait(60)
    heard = sound.loud_seconds()
    sound.wait_for_quiet(0.5)
    assert heard > 0.5
    assert sound.loud_seconds() == pytest.approx(heard, abs=0.1)
    assert notices == []


def test_a_hush_drops_all_that_was_queued_and_nothing_after_it(voice, sound):
    voice.tell([LONG, LONG])
    sound.wait_for_sound()
    voice.hush()
    assert voice.wait(20)
    voice.tell([LONG])
    voice.hush()
    assert 0.5 < sound.loud_seconds(hear(voice, sound, SHORT)) < 2


def test_card_narrator_and_power_come_out_at_different_pitches(voice, sound):
    words = "The moon is low over the lonely moor."
    lines = [Line("", words, "verse"), Line("", words, "story"), Line("", words, "speech")]
    voice.change(rate=200)
    card, narrator, power = (pitch(sound.heard(hear(voice, sound, line))) for line in lines)
    assert card < narrator * 0.95
    assert min(abs(power / other - 1) for other in (card, narrator)) > 0.05


def test_rate_and_volume_are_obeyed(voice, sound):
    usual = hear(voice, sound, SHORT)
    seconds, peak = sound.loud_seconds(usual), max(sound.heard(usual))
    voice.change(rate=150, volume=30)
    changed = hear(voice, sound, SHORT)
    assert sound.loud_seconds(changed) > seconds * 1.3
    assert max(sound.heard(changed)) < peak * 0.6


def test_when_only_scenes_are_spoken_questions_and_results_are_not(voice, sound):
    voice.change(spoken="scenes")
    voice.tell([Line("test", "She succeeds.", "result")])
    voice.pose(Question("test", "text", "What now?"))
    assert not voice.busy
    assert sound.loud_seconds(hear(voice, sound, SHORT)) > 0.5


@pytest.mark.parametrize("fault", ["SIGKILL", "SIGSTOP"])
def test_a_killed_or_hung_process_is_replaced_and_the_words_are_said(voice, sound, notices, fault):
    hear(voice, sound, SHORT)
    (child,) = speech_processes(os.getpid())
    os.kill(child, getattr(signal, fault))
    assert sound.loud_seconds(hear(voice, sound, SHORT)) > 0.5
    assert not is_running(child)
    assert notices == []


def test_a_process_that_always_dies_is_given_up_on(voice, notices, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    for _ in range(2):
        voice.tell([LONG])
        assert voice.wait(60)
    assert [line.id for line in notices] == ["voice.silent"]


def test_a_vanished_device_costs_one_line_and_is_used_when_it_returns(voice, sound, notices):
    voice.tell([LONG])
    sound.wait_for_sound()
    sound.stop()
    for _ in range(3):
        assert voice.wait(60)
        voice.tell([SHORT])
    assert voice.wait(60)
    assert [line.id for line in notices] == ["voice.no_device"]
    sound.start()
    assert sound.loud_seconds(hear(voice, sound, SHORT)) > 0.5


def test_with_no_engine_one_line_says_how_to_install_it(voice, notices, no_engine):
    for _ in range(3):
        voice.tell([LONG])
        assert voice.wait(60)
    (notice,) = notices
    assert "espeak-ng" in notice.text


@pytest.mark.parametrize("name", ["nobody", "john", "/no/such/folder", "\x00"])
def test_the_usual_voice_stands_in_for_one_that_is_missing(voice, sound, notices, name):
    voice.change(voice=name)
    assert sound.loud_seconds(hear(voice, sound, SHORT, SHORT)) > 1
    assert [line.id for line in notices] == ["voice.stand_in"]


def test_closing_leaves_no_process_even_a_hung_one(voice, sound):
    voice.tell([LONG])
    sound.wait_for_sound()
    (child,) = speech_processes(os.getpid())
    os.kill(child, signal.SIGSTOP)
    voice.close()
    assert not is_running(child)
    assert voice.wait(0)


def test_piper_speaks_from_a_named_folder(voice, sound, notices, piper):
    voice.change(voice=str(piper), rate=160)
    began = hear(voice, sound, SHORT)
    assert sound.loud_seconds(began) > 1
    assert notices == []


@pytest.mark.parametrize("suffix", ["aiff", "aifc"])
def test_the_files_that_macos_writes_are_decoded(tmp_path, suffix):
    from evensong_companion.speech.speaker import decoded

    need(shutil.which("sox"), "SoX")
    tone = tmp_path / f"tone.{suffix}"
    shape = ["-r", str(RATE), "-b", "16", "-c", "1"]
    subprocess.run(["sox", "-n", *shape, tone, "synth", "1", "sine", "100"], check=True)
    samples = memoryview(decoded(tone.read_bytes().replace(b"NONE", b"twos", 1))).cast("h")
    assert len(samples) == pytest.approx(RATE, abs=10)
    assert pitch(samples) == pytest.approx(100, abs=3)


def test_where_sound_must_go_through_a_file_it_is_private_and_removed(
    voice, sound, tmp_path, monkeypatch
):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr("tempfile.tempdir", os.fspath(tmp_path))
    assert sound.loud_seconds(hear(voice, sound, SHORT)) > 0.5
    (folder,) = tmp_path.glob("evensong-voice-*")
    assert folder.stat().st_mode & 0o077 == 0
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {".lock": b""}
    voice.close()
    until(lambda: not folder.exists(), "the folder to go")


def test_a_pause_gives_back_what_was_left_from_the_start_of_its_sentence(voice, sound):
    sentences = [f"This is sentence number {n} of a story that goes on." for n in range(40)]
    voice.tell([Line("test", " ".join(sentences), "story")])
    until(lambda: sound.loud_seconds() > 2, "two seconds of it")
    unsaid = voice.pause()
    assert voice.wait(30)
    assert 0 < len(unsaid) < 40
    assert [phrase.text for phrase in unsaid] == sentences[-len(unsaid) :]
    sound.wait_for_quiet(0.3)
    since = time.monotonic()
    voice.say(unsaid[-1:])
    sound.wait_for_sound(since)


def test_the_sample_of_the_natural_voice_plays_without_it(voice, sound):
    voice.say([Phrase("x", recording=str(SAMPLE))])
    assert voice.wait(60)
    assert sound.loud_seconds() > 1.5
