"""Real speech out, real speech in, and no key pressed. A whole Night is among the benchmarks."""

import pytest

from evensong_companion.input.sayings import words
from tests.by_voice import HandsFree, configure
from tests.sound import SoundServer, until

pytestmark = pytest.mark.slow

PASSAGE = "The river does not care who is crossing it."


def test_a_choice_and_a_passage_are_given_by_voice_over_the_companions_own_echo(evensong, home):
    configure(home, brief=True)
    with SoundServer() as sound:
        # The microphone hears the speaker too, so the companion could answer its own questions.
        sound.echo()
        with HandsFree(evensong, sound, "play", "night", "--seed", 11) as game:
            for phrases in (["the first one"], [PASSAGE, "I have finished."], ["keep it"]):
                assert game.listening()
                game.say(*phrases)
            until(lambda: len(game.asks) == 3, "the first scene")
        assert sound.loud_seconds() > 3

    assert [each["id"] for each in game.asks] == ["night.heroine", "night.prologue", "night.humour"]
    (read_back,) = (each["text"] for each in game.said("listening.read_back"))
    assert words(read_back) == words(PASSAGE)
    assert f"> {read_back}\n" in evensong.pages()[0].read_text(encoding="utf-8")
    kept = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in kept if path.read_bytes().startswith(b"RIFF")]
