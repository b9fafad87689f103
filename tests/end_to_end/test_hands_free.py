"""Real speech out, real speech in, and no key pressed. Whole games are among the benchmarks."""

import pytest

from evensong_companion.input.sayings import words
from tests.by_voice import HandsFree, configure
from tests.sound import SoundServer, until

pytestmark = pytest.mark.slow

PASSAGE = "The river does not care who is crossing it."


def test_taking_turns_a_choice_and_a_passage_are_given_by_voice(evensong, home):
    configure(home, brief=True, interruptions=False)
    with SoundServer() as sound:
        # The microphone hears the speaker too, so the companion could answer its own questions.
        sound.echo()
        with HandsFree(evensong, sound, "play", "night", "--seed", 11) as game:
            for phrases in (["the first one"], [PASSAGE, "I have finished."], ["keep it"]):
                assert game.my_turn()
                game.say(*phrases)
            until(lambda: len(game.asks) == 3, "the first scene")
            assert game.ears.times("taken")
        assert sound.loud_seconds() > 3

    assert [each["id"] for each in game.asks] == ["night.heroine", "night.prologue", "night.humour"]
    (read_back,) = (each["text"] for each in game.said("listening.read_back"))
    assert words(read_back) == words(PASSAGE)
    assert f"> {read_back}\n" in evensong.pages()[0].read_text(encoding="utf-8")
    kept = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in kept if path.read_bytes().startswith(b"RIFF")]


def test_speaking_stops_a_reading_that_has_minutes_to_run(evensong, home):
    configure(home)
    story = evensong.messages("play", "end", typed=[""] * 300)[-1]["story"]
    with SoundServer() as sound, HandsFree(evensong, sound, "play", "night") as game:
        assert game.my_turn()
        game.send(f"/show {story}")
        # The canceller is given a while to learn the room.
        before = len(game.ears.times("voice"))
        until(lambda: len(game.ears.times("voice")) > before + 250, "five seconds of reading", 120)
        game.say("Hang on a minute, I need to take a break.")
        # Whatever it makes of the words, it chimes only once it has stopped reading.
        until(game.chimed, "the reading to stop", 120)
