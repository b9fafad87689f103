"""How well a request is told from the story, in a short phrase said alone during a passage.

    python -m tests.benchmarks.passages

The phrases were written with no sight of the code. Each is taken as if Whisper had it word for
word, and then as said by one of the five voices that are never used for tuning.
"""

import os
from collections import Counter
from itertools import cycle
from pathlib import Path

from evensong_companion.dictation.listener import News
from evensong_companion.fronts import Backdrop
from evensong_companion.input.asides import Asides
from evensong_companion.input.sayings import DONE, PARAGRAPH, SCRATCH, before_ending, phrasebook
from evensong_companion.models.child import VARIABLES
from evensong_prompts.book import Book
from evensong_prompts.lines import Question
from tests.benchmarks.listening import COMMANDS, phrases
from tests.speakers import HELD_OUT, whisper

LESSON = Question("night.lesson", "text", "What has she learned?", passage=True)
ASIDES = Asides(Book(), LESSON, Backdrop(commands=dict.fromkeys(COMMANDS, "")))
NAMES = {DONE: "done", SCRATCH: "scratch", PARAGRAPH: "paragraph"}


def outcome(label, news):
    if before_ending(news.text, phrasebook(Book()).ways("done")) is not None:
        taken, sure = "done", True
    elif aside := ASIDES.meant(news, begun=True):
        taken, sure = NAMES.get(aside.meaning) or aside.meaning.name, aside.sure
    else:
        taken, sure = "prose", True
    if label == "prose":
        return "kept" if taken == label else "acted on" if sure else "asked about"
    if taken == "prose":
        return "taken down"
    return "understood" if taken == label else "wrong" if sure else "wrong guess"


def main():
    os.environ.update(VARIABLES)
    from evensong_companion.dictation.transcriber import Transcriber

    transcriber = Transcriber(whisper())

    def spoken(text, speaker):
        if not (sounds := phrases(text, speaker)):
            return News("heard")
        guesses = transcriber.guesses(sounds[0], ASIDES.matcher.expected, careful=False)
        return News("heard", text=transcriber.prose(sounds[0], "She waits."), guesses=guesses)

    rows = (Path(__file__).parent / "unseen/in_a_passage.tsv").read_text("utf-8").splitlines()
    ways = {"Word for word": lambda text, _: News("heard", None, text, [(text, 0.9)])}
    kinds = ("understood", "wrong guess", "taken down", "wrong", "kept", "asked about", "acted on")
    print(f"| | Requests: {' | '.join(kinds[:4])} | Prose: {' | '.join(kinds[4:])} |")
    print("|---" * 8 + "|")
    for name, hear in (ways | {"Spoken": spoken}).items():
        tally = Counter(
            outcome(row.split("\t")[0], hear(row.split("\t")[1], speaker))
            for row, speaker in zip(rows, cycle(HELD_OUT))
        )
        print(f"| {name} | {' | '.join(str(tally[kind]) for kind in kinds)} |", flush=True)


if __name__ == "__main__":
    main()
