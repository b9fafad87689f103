"""How soon the voice starts and stops, measured in a recording of the real output.

Piper is included when its extra is installed and its test voice may be downloaded or is there.
"""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from evensong_companion.config import Config
from evensong_companion.home import Home
from evensong_companion.models.extras import has_extra
from evensong_companion.speech import Voice
from evensong_companion.speech.catalogue import PIPER_VOICES
from evensong_prompts.book import Book
from evensong_prompts.lines import Line
from evensong_prompts.template import CHARACTER_BLANKS, blanks, fill
from tests.sound import SoundServer, installed, may_download, model_folder, until
from tests.support import Evensong
from tests.terminal import Terminal

ROUNDS = 15
BOOK = Book()


def lines():
    """Real cards and real scenes, by turns."""
    cards = [Line("", card["text"], "verse") for card in BOOK.where("night.cards")]
    scenes = [
        Line("", fill(entry["scene"], {"name": "Avis"}, "she"), "story")
        for entry in BOOK.where("night.situations")
        if blanks(entry["scene"]) <= CHARACTER_BLANKS
    ]
    return [line for pair in zip(cards, scenes, strict=False) for line in pair][:ROUNDS]


def first_sound(sound, begin, end):
    began = time.monotonic()
    started = begin()
    delay = sound.wait_for_sound(began) - began
    end(started)
    sound.wait_for_quiet(0.3)
    return delay


def bare_espeak(sound, line):
    def end(process):
        process.kill()
        process.wait()

    return first_sound(sound, lambda: subprocess.Popen(["espeak-ng", line.text]), end)


def through_voice(sound, voice, line):
    return first_sound(sound, lambda: voice.tell([line]), lambda _: (voice.hush(), voice.wait(60)))


def key_to_silence(sound, folder):
    """From a key at the real REPL to the last sound. Each key falls while a word is sounding."""
    delays = []
    with Terminal.evensong(Evensong(folder), "play", "night", "--voice", "--seed", 1) as terminal:
        for _ in range(ROUNDS):
            terminal.answer("/help")
            asked = time.monotonic()
            terminal.wait_until(lambda asked=asked: sound.loud_seconds(asked) > 0.5, "the help")
            until(lambda: sound.loud_times(time.monotonic() - 0.008), "a word")
            pressed = time.monotonic()
            terminal.press("a")
            delays.append(max(sound.wait_for_quiet(0.4) - pressed, 0))
            terminal.press("\x7f")
    return delays


def row(what, seconds, bare=None):
    middle = statistics.median(seconds)
    ratio = f"{middle / statistics.median(bare):.1f}" if bare else ""
    print(f"| {what} | {middle * 1000:.0f} ms | {max(seconds) * 1000:.0f} ms | {ratio} |")


def main():
    with SoundServer() as sound, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(sound.environment)
        folder = Path(scratch)
        home = Home(folder, folder / "config.toml", folder, folder / "journals")
        config = Config(home, print)
        voice = Voice(config, BOOK, print)
        cold = through_voice(sound, voice, lines()[0])
        pairs = [(bare_espeak(sound, each), through_voice(sound, voice, each)) for each in lines()]
        bare, warm = zip(*pairs, strict=True)
        print(f"| Over {ROUNDS} rounds | Median | Worst | Times espeak-ng |")
        print("|---|---|---|---|")
        row("First sound, a bare `espeak-ng` call", bare)
        row("First sound, pyttsx3, warm", warm, bare)
        row("First sound, pyttsx3, cold (once)", [cold], bare)
        model = PIPER_VOICES["en_US-ljspeech-medium"]
        if has_extra("piper") and (may_download() or (model_folder() / model.name).is_dir()):
            config.change(voice=os.fspath(installed(model)))
            cold, *warm = (through_voice(sound, voice, each) for each in [lines()[0], *lines()])
            row("First sound, Piper (ljspeech), warm", warm)
            row("First sound, Piper (ljspeech), cold (once)", [cold])
        else:
            print("| Piper: not measured, for want of the extra or EVENSONG_TEST_MODELS | | | |")
        voice.close()
        row("Silence after a key in the REPL", key_to_silence(sound, folder))


if __name__ == "__main__":
    main()
