"""How soon the voice pauses for a player who speaks over it, and how often it pauses for itself.

    python -m tests.benchmarks.interrupting [--only rooms|live|alone] [--tuning]

`rooms` runs the canceller and the detector on simulated rooms. `live` and `alone` run the real
command, in real time, with the virtual speaker fed back into the virtual microphone.
"""

import argparse
import io
import os
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from itertools import cycle, pairwise, takewhile
from pathlib import Path
from statistics import median

from faster_whisper import decode_audio

from evensong_companion.models.child import VARIABLES
from evensong_companion.speech.catalogue import SUGGESTED
from tests.by_voice import HandsFree, configure
from tests.rooms import RATE, ROOMS, onsets
from tests.sound import SoundServer, installed, until
from tests.speakers import HELD_OUT, TUNED_ON, utterance
from tests.support import Evensong

PHRASES = ("Wait", "Choleric", "The second one", "Hang on", "Say that again", "Yes", "Go back")
MINUTES = 10
TRIALS = 12


def companions():
    return {"eSpeak NG": "", "Piper": str(installed(SUGGESTED))}


def lines(speakers):
    return zip(cycle(PHRASES), cycle(speakers))


@contextmanager
def with_a_story(voice, **settings):
    """A home whose last story takes over ten minutes to read."""
    with tempfile.TemporaryDirectory() as home:
        evensong = Evensong(Path(home))
        configure(evensong.home, rate=160, voice=voice, **settings)
        told = evensong.messages("play", "end", "--seed", 2, typed=[""] * 2000)
        yield evensong, told[-1]["story"]


@cache
def reading(voice):
    with with_a_story(voice) as (evensong, story):
        file = evensong.home / "story.wav"
        evensong("export", story, "--to", "audio", "--output", file, timeout=None)
        sound = decode_audio(io.BytesIO(file.read_bytes()))
    assert len(sound) > MINUTES * 60 * RATE
    return sound[: MINUTES * 60 * RATE]


def spread(delays):
    """The median, and the shares within 400 ms and missed altogether."""
    prompt, missed = sum(each <= 0.4 for each in delays), sum(each > 1.5 for each in delays)
    return f"{median(delays) * 1000:.0f} ms | {prompt} of {len(delays)} | {missed}"


def rooms(speakers):
    print("| Room | Voice | False alarms in ten minutes | Noticed after | Within 400 ms | Missed |")
    print("|---" * 6 + "|")
    for name, room in ROOMS.items():
        for companion, voice in companions().items():
            played = reading(voice)
            heard = room.echo(played)
            alarms, starts = onsets(played, heard), range(10, 10 + 7 * 35, 7)
            for start, line in zip(starts, lines(speakers), strict=False):
                said = utterance(*line)
                heard[start * RATE :][: len(said)] += said
            found = onsets(played, heard[: (starts[-1] + 3) * RATE])
            delays = [next((at - start for at in found if at > start), 9) for start in starts]
            print(f"| {name} | {companion} | {len(alarms)} | {spread(delays)} |", flush=True)


@contextmanager
def being_read_to(voice, decibels, chimes=False):
    with with_a_story(voice, chimes=chimes) as (evensong, story), SoundServer() as sound:
        if decibels is not None:
            sound.echo(decibels)
        sound.watch_the_player()
        with HandsFree(evensong, sound, "play", "night", "--seed", 1) as game:

            def read():
                if game.asks[-1]["id"] == "pause":
                    game.send("")
                game.send("/voice on")
                game.send(f"/show {story}")
                time.sleep(8)

            until(game.ears.speaking, "the voice")
            read()
            yield game, sound, read


def pause_after(game, sound, since):
    """Seconds from the player's first sound to the voice's last. Sentences part by under one.

    None if the player began between two sentences, when there was no voice to pause.
    """
    began = sound.began_speaking(since)
    if not any(at < began + 0.05 for at in game.ears.times("voice", began - 0.05)):
        return None
    voiced = [began, *game.ears.times("voice", began), time.monotonic()]
    return next((last - began for last, then in pairwise(voiced) if then - last > 1.2), 9)


def live(speakers):
    print("| Echo | Voice | Silent after | Within 400 ms | Missed |\n|---|---|---|---|---|")
    for decibels in (None, -10, 0):
        for companion, voice in companions().items():
            delays = []
            with being_read_to(voice, decibels) as (game, sound, read):
                told = len(game.messages)
                for phrase, speaker in takewhile(
                    lambda _, d=delays: len(d) < TRIALS, lines(speakers)
                ):
                    utterance(phrase, speaker)
                    if len(game.messages) != told:
                        read()
                    told = len(game.messages)
                    until(game.ears.speaking, "the voice")
                    time.sleep(1.5)
                    until(game.ears.speaking, "the voice")
                    since = time.monotonic()
                    game.say(phrase, voice=speaker)
                    time.sleep(2)
                    if (delay := pause_after(game, sound, since)) is not None:
                        delays.append(delay)
                    time.sleep(3.5)
            echo = "None" if decibels is None else f"{decibels} dB"
            print(f"| {echo} | {companion} | {spread(delays)} |", flush=True)


def alone():
    print("| Voice | Minutes | Pauses for its own echo | Fell back |\n|---|---|---|---|")
    for companion, voice in companions().items():
        with being_read_to(voice, 0, chimes=True) as (game, _, _):
            since = time.monotonic()
            time.sleep(MINUTES * 60)
            assert game.ears.times("voice", time.monotonic() - 10)
            pauses = len(game.ears.times("open", since))
            fell_back = any(each.get("style") == "notice" for each in game.messages)
        print(
            f"| {companion} | {MINUTES} | {pauses} | {'Yes' if fell_back else 'No'} |", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("rooms", "live", "alone"))
    parser.add_argument("--tuning", action="store_true", help="use the voices that are tuned on")
    asked = parser.parse_args()
    os.environ.update(VARIABLES)
    speakers = TUNED_ON if asked.tuning else HELD_OUT
    parts = {"rooms": lambda: rooms(speakers), "live": lambda: live(speakers), "alone": alone}
    for name in [asked.only] if asked.only else parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
