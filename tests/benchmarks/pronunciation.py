"""Every card, name and game term, said by both voices and written down by Whisper with no hint.

    python -m tests.benchmarks.pronunciation [--failures] [WORDS …]

Whisper spells a rare name as it likes, so a word counts as heard if what is written has nearly the
same phonemes. That cannot tell whether they are the right ones: `--failures` prints them.
"""

import argparse
import os
import re
import subprocess
import tempfile
from binascii import a2b_base64
from contextlib import ExitStack
from difflib import SequenceMatcher
from functools import cache

import miniaudio
import numpy

from evensong_companion.dictation.phrases import RATE
from evensong_companion.dictation.transcriber import Transcriber
from evensong_companion.home import find_home
from evensong_companion.input.sayings import words
from evensong_companion.speech import speaker
from evensong_companion.speech.catalogue import SUGGESTED
from evensong_companion.speech.process import consulting
from evensong_companion.speech.pronunciation import Pronunciation
from evensong_companion.speech.script import Phrase, Script
from evensong_prompts.book import Book
from evensong_prompts.lines import Line
from tests.sound import installed
from tests.speakers import whisper

BOOK = Book()
WORDED = Pronunciation(BOOK).worded
CARRIER = "Number two, {}, three dice."
"""As in a list, where there is no sense to guess from."""
ALIKE = 0.8
NAMED = {
    "night.cards": ["source"],
    "night.heroines": ["name", "person", "keeper"],
    "night.powers": ["name"],
    "end.wizards": ["name", "handles"],
    "end.apostles": ["name", "title"],
    "end.settings": ["name"],
    "end.foes": ["name"],
    "oracle.names": ["text"],
}


def names():
    texts = (str(e[key]) for each, keys in NAMED.items() for e in BOOK.where(each) for key in keys)
    return sorted({name for text in texts for name in re.findall(r"\b[A-Z][a-z]{2,}", text)})


def terms():
    rules = [*BOOK.where("night.rules"), *BOOK.where("end.rules")]
    return sorted({term for rule in rules for term in rule["terms"]})


@cache
def phonemes(text):
    said = subprocess.check_output(["espeak-ng", "-q", "--ipa", "-v", "en", "--", text], text=True)
    return "".join(said.split())


def is_in(word, written):
    if f" {' '.join(words(word))} " in f" {' '.join(words(written))} ":
        return True
    said, meant = words(written), bare(phonemes(WORDED(word)))
    runs = (said[at : at + count] for at in (1, 2) for count in (1, 2, 3))
    ratios = (SequenceMatcher(None, meant, bare(phonemes(" ".join(run)))).ratio() for run in runs)
    return max(ratios) >= ALIKE


def bare(phonemes):
    return re.sub("[ˈˌː]", "", phonemes)


def listener(child, transcriber):
    def written(phrases):
        orders = [phrase.order(160) for phrase in phrases]
        sound = b"".join(
            a2b_base64(child("record", **order)["sound"]) + speaker.silence(order["pause"])
            for order in orders
        )
        kinds = miniaudio.SampleFormat
        sound = miniaudio.convert_frames(
            kinds.SIGNED16, 1, speaker.RATE, sound, kinds.FLOAT32, 1, RATE
        )
        return transcriber.prose(numpy.pad(numpy.frombuffer(sound, numpy.float32), 4000))

    return written


def of_words(kind, listed, voices, show):
    heard = dict.fromkeys(voices, 0)
    neither = 0
    for word in listed:
        phrase = Phrase(WORDED(CARRIER.format(word)))
        written = {name: hear([phrase]) for name, hear in voices.items()}
        passed = [name for name, text in written.items() if is_in(word, text)]
        heard |= {name: heard[name] + 1 for name in passed}
        neither += not passed
        if show and "Piper" not in passed:
            print(
                " " if passed else "!", word, phonemes(WORDED(word)), *written.values(), sep=" | "
            )
    shares = " | ".join(f"{count / len(listed):.0%}" for count in heard.values())
    return f"| {kind} | {len(listed)} | {shares} | {neither} |"


def of_cards(voices, show):
    total, neither, heard = 0, 0, dict.fromkeys(voices, 0)
    for card in BOOK.where("night.cards"):
        phrases = list(Script(BOOK).phrases(Line("", card["text"], "verse")))
        meant = words(card["text"])
        lost = set(range(len(meant)))
        for name, hear in voices.items():
            fours = (phrases[at : at + 4] for at in range(0, len(phrases), 4))
            written = words(" ".join(map(hear, fours)))
            for block in SequenceMatcher(None, meant, written, False).get_matching_blocks():
                heard[name] += block.size
                lost -= set(range(block.a, block.a + block.size))
        total, neither = total + len(meant), neither + len(lost)
        if show:
            print(card["id"], *(meant[at] for at in sorted(lost)))
    shares = " | ".join(f"{count / total:.0%}" for count in heard.values())
    return f"| Words of the cards | {total} | {shares} | {neither} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--failures", action="store_true")
    parser.add_argument("words", nargs="*")
    asked = parser.parse_args()
    transcriber, show = Transcriber(whisper()), asked.failures
    with tempfile.TemporaryDirectory() as home, ExitStack() as running:
        os.environ["EVENSONG_HOME"] = home
        voices = {
            name: listener(running.enter_context(consulting(find_home(), voice)), transcriber)
            for name, voice in {"eSpeak NG": "", "Piper": str(installed(SUGGESTED))}.items()
        }
        if asked.words:
            rows = [of_words("Those named", asked.words, voices, show)]
        else:
            rows = [
                of_words("Game terms", terms(), voices, show),
                of_words("Words of names", names(), voices, show),
                of_cards(voices, show),
            ]
    print(f"| Said | Count | {' | '.join(voices)} | Heard in neither |", "|---" * 5 + "|", sep="\n")
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()
