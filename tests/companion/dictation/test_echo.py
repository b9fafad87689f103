"""The real canceller and detector, on simulated rooms."""

import pytest

from tests.speakers import utterance, whisper

pytestmark = pytest.mark.slow

TOLD = "The lamp is lit, and the road is waiting. She takes her coat from the nail and goes out. "


@pytest.mark.parametrize("room", ["Headphones", "A speaker as loud as the player"])
def test_a_player_is_noticed_over_the_voice_and_the_voice_itself_is_not(room):
    whisper()
    from tests.rooms import RATE, ROOMS, onsets

    played = utterance(TOLD * 4, "espeak:en-us")
    heard = ROOMS[room].echo(played)
    assert onsets(played, heard) == []
    said = utterance("The second one")
    heard[9 * RATE :][: len(said)] += said
    (noticed,) = onsets(played, heard)
    assert 9 < noticed < 9.3


def test_a_hiccup_in_the_sound_is_no_player_and_one_is_noticed_soon_after():
    whisper()
    from tests.rooms import RATE, ROOMS, onsets

    played = utterance(TOLD * 6, "espeak:en-us")
    heard = ROOMS["A speaker as loud as the player"].echo(played)
    for second in (6, 12, 18):
        heard[second * RATE :] = heard[second * RATE - RATE // 50 : -RATE // 50].copy()
    said = utterance("The second one")
    heard[23 * RATE :][: len(said)] += said
    (noticed,) = onsets(played, heard)
    assert 23 < noticed < 24


def test_clocks_that_wander_apart_do_not_unsettle_the_canceller():
    whisper()
    from evensong_companion.dictation.echo import TRUSTED, Echo
    from tests.rooms import PIECE, RATE, ROOMS

    played = utterance(TOLD * 2, "espeak:en-us")
    heard, echo, trusted = ROOMS["A speaker as loud as the player"].echo(played), Echo(), []
    for start in range(0, 9 * RATE, PIECE):
        at, piece = start / RATE, slice(start, start + PIECE)
        echo.played(at, played[piece], RATE)
        trusted += (rows[TRUSTED, 0] for rows in echo.heard(at - 0.03 * (at > 6), heard[piece]))
    assert all(trusted[500:])


def test_neither_chime_is_taken_for_a_phrase():
    whisper()
    import numpy

    from evensong_companion.dictation import chimes
    from evensong_companion.dictation.phrases import RATE, Phrases

    for name in chimes.NOTES:
        sound = chimes.samples(name, 1)
        places = numpy.arange(0, len(sound), chimes.RATE / RATE)
        sound = numpy.pad(numpy.interp(places, range(len(sound)), sound), RATE).astype("float32")
        phrases = Phrases(0.8)
        assert not [*phrases.feed(sound), *phrases.flush()]
