"""Speaking over the voice, with the voice's part and Whisper's written as a script."""

from dataclasses import replace

import pytest

from evensong_companion.dictation.listener import News
from evensong_companion.input import interruption
from evensong_companion.input.intents import Command
from evensong_companion.input.keys_or_voice import KeysOrVoice
from evensong_companion.speech.script import Phrase
from evensong_prompts.lines import Line
from tests.benchmarks.listening import HUMOUR
from tests.companion.input.test_dialogue import BACKDROP, LESSON, Table, read
from tests.scripted import app_with
from tests.support import need

STORY = [Phrase("The gate is shut."), Phrase("It is raining.")]
LIST = [Phrase("2, Phlegmatic", asks=True), Phrase("3, Choleric", asks=True)]
SPEECH = News("speech")
ECHO = News("heard", guesses=[("Choleric.", 0.01), ("Stop.", 0.005)], may_be_echo=True)


class Voice:
    """It always has `unsaid` left to say when it is paused."""

    busy, interruptible = False, True

    def __init__(self, unsaid):
        self.unsaid, self.said = unsaid, []

    def pause(self):
        return self.unsaid

    def say(self, what):
        self.said += what

    def tell(self, lines, also=()):
        pass

    def pose(self, question, seconds):
        self.said.append(question)

    def tap(self, hear):
        pass

    @property
    def taken_up(self):
        return [each for each in self.said if isinstance(each, Phrase)]


class Silence:
    """A step of the script in which nothing is heard."""


class Room(Table):
    def news(self, seconds):
        if self.script[:1] == [Silence]:
            return self.script.pop(0) and None
        return super().news(seconds)

    def pose(self, question, backdrop):
        pass


@pytest.fixture
def sit(monkeypatch):
    need(interruption.find_spec("pywebrtc_audio"), "the listen extra")
    monkeypatch.setattr(interruption, "QUIET", 0)

    def sit(unsaid, *script):
        room = Room(script, "plain")
        monkeypatch.setattr(KeysOrVoice, "start", lambda inputs: room)
        reader = app_with(room, listen=True).loop.reader
        reader.console.voice = Voice(unsaid)
        return reader, room, reader.console.voice

    return sit


def test_an_answer_in_mid_list_is_taken_and_the_list_is_dropped(sit):
    reader, room, voice = sit(LIST, SPEECH, "Choleric.")
    assert read(reader, HUMOUR) == "choleric"
    assert room.turn.over_voice and not voice.taken_up


def test_if_it_was_nothing_the_voice_carries_on_without_complaint(sit):
    reader, room, voice = sit(LIST, SPEECH, "Come here, Biscuit.", Silence, "Sanguine.")
    assert read(reader, HUMOUR) == "sanguine"
    assert voice.taken_up == LIST and not room.texts("missed.choice")


def test_what_was_lost_under_the_voice_can_be_said_again_in_the_quiet(sit):
    reader, room, voice = sit(LIST, SPEECH, News("heard"), SPEECH, "Choleric.")
    assert read(reader, HUMOUR) == "choleric"
    assert not voice.taken_up and room.chimes == 2


@pytest.mark.parametrize("said", ["Yes.", "Go on.", "Okay.", "Choleric."])
def test_nothing_answers_a_question_that_has_not_been_heard(sit, said):
    reader, _, voice = sit(STORY + LIST, SPEECH, said, Silence, "Phlegmatic.")
    assert read(reader, HUMOUR) == "phlegmatic"
    assert voice.taken_up == STORY + LIST


def test_a_player_who_knows_what_is_coming_can_say_it_twice(sit):
    reader, _, voice = sit(STORY + LIST, SPEECH, "Choleric.", SPEECH, "Choleric.")
    assert read(reader, HUMOUR) == "choleric"
    assert not voice.taken_up


def test_skip_goes_from_the_story_to_its_question(sit):
    reader, _, voice = sit(STORY + LIST, SPEECH, "Skip.", "Phlegmatic.")
    assert read(reader, HUMOUR) == "phlegmatic"
    assert voice.taken_up == LIST


@pytest.mark.parametrize("name", ["pause", "slower", "sheet"])
def test_after_a_request_the_story_is_taken_up_before_its_question(sit, name):
    reader, _, voice = sit(STORY + LIST, SPEECH, name)
    assert read(reader, HUMOUR) == Command(name)
    reader.console.pose(replace(LESSON, id="another"), BACKDROP)
    assert not voice.taken_up
    reader.console.pose(HUMOUR, BACKDROP)
    assert voice.taken_up == STORY


def test_the_x_card_drops_the_rest_of_the_scene(sit):
    reader, _, voice = sit(STORY + LIST, SPEECH, "X card.")
    assert read(reader, HUMOUR) == Command("x")
    reader.console.pose(HUMOUR, BACKDROP)
    assert not voice.taken_up


def test_a_murmur_over_the_voice_does_not_begin_a_passage(sit):
    reader, _, _ = sit(LIST, SPEECH, "Mm hm.", Silence, "She ran. Done.", "Keep it.")
    assert read(reader, LESSON) == "She ran."


@pytest.mark.parametrize(
    ("heard", "times", "why"),
    [(ECHO, 1, ""), (ECHO, 2, "echo"), ("Biscuit!", 3, ""), ("Biscuit!", 4, "noise")],
)
def test_it_falls_back_to_taking_turns_and_says_so(sit, heard, times, why):
    reader, room, voice = sit(LIST, *[SPEECH, heard, Silence] * times, "Sanguine.")
    assert read(reader, HUMOUR) == "sanguine"
    assert voice.taken_up == LIST * times
    told = [each.id for each in voice.said if isinstance(each, Line)]
    assert told == ([f"listening.turns.{why}"] if why else [])
    assert room.turn.over_voice == (not why)


def test_without_the_canceller_it_takes_turns_and_names_the_command(sit, monkeypatch):
    monkeypatch.setattr(interruption, "find_spec", lambda name: None)
    reader, room, _ = sit(LIST, "Sanguine.")
    assert read(reader, HUMOUR) == "sanguine"
    (told,) = room.texts("turns.no_canceller")
    assert "listen" in told and not room.turn.over_voice
