"""How well spoken commands are understood, and how fast a passage is transcribed.

    EVENSONG_TEST_MODELS=DIR python -m tests.benchmarks.listening [--tuning] [--model NAME]

Each phrase is synthesised, then goes through the voice detector, Whisper and the matcher just as
the microphone's sound does. Piper says a phrase differently each time, so runs differ a little.
"""

import argparse
import os
import statistics
import time
from collections import Counter
from difflib import SequenceMatcher

from evensong_companion.fronts import Backdrop
from evensong_companion.input.hearing import SpokenMatcher
from evensong_companion.input.intents import Answer, Doubt
from evensong_companion.input.matcher import Matcher
from evensong_companion.input.sayings import words
from evensong_companion.models.child import VARIABLES
from evensong_engine.steps import Die
from evensong_prompts.book import Book
from evensong_prompts.lines import Option, Question
from tests.speakers import HELD_OUT, TUNED_ON, samples, whisper

COMMANDS = (
    *("help", "repeat", "undo", "why", "quit", "write", "edit", "tell", "note", "reflect", "draft"),
    *("pronouns", "another", "mine", "ask", "spark", "name", "x", "veil", "pause", "voice"),
    *("slower", "faster", "journal", "search", "lessons", "list", "show", "sheet", "odds"),
    *("hand", "regrets", "road", "matrix", "private", "auto", "play"),
    *("options", "volume", "roll"),
)


def _choice(*labels, **more):
    options = tuple(Option(label.split()[0].lower(), label) for label in labels)
    return Question("asked", "choice", "", options=options, **more)


HUMOUR = _choice("Sanguine", "Phlegmatic", "Choleric", "Melancholic")
SPEND = Question("asked", "number", "", min=0, max=5)
REROLL = _choice("Yes", "No")
PROMISE = _choice("Keep her Promise", "Break her Promise")
BEAT = _choice("Press", "Tap an Aspect", "Untap an Aspect", "Escalate", "Yield", chains=True)
ASPECTS = ("Ash staff", "Old friends", "Wildfire", "Home")
ROLL = Question("asked", "dice", "", dice=(Die("humour", 6),) * 3)

SPOKEN = [
    (HUMOUR, {"sanguine": "1", "phlegmatic": "2", "choleric": "3", "melancholic": "4"}),
    (HUMOUR, {"the second one": "2", "the last one": "4", "number three": "3", "go on": ""}),
    (HUMOUR, {"undo": "/undo", "say that again": "/repeat", "help": "/help", "why": "/why"}),
    (HUMOUR, {"another": "/another", "what are the odds": "/odds", "x card": "/x"}),
    (SPEND, {"none": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}),
    (SPEND, {"two dice": "2", "repeat": "/repeat", "character sheet": "/sheet"}),
    (REROLL, {"yes": "1", "no": "2", "slower": "/slower", "faster": "/faster", "quit": "/quit"}),
    (PROMISE, {"keep her promise": "1", "break it": "2", "pause": "/pause", "veil": "/veil"}),
    (BEAT, {"press": "1", "yield": "5", "tap staff": "tap staff", "play it out": "/auto"}),
    (BEAT, {"escalate to fighting": "escalate fighting", "play the queen of hearts": "/play QH"}),
    (ROLL, {"four, two, six": "4 2 6"}),
]
"""What is said at each question, and the typed line that means the same."""
CHATTER = ["is the kettle on", "good night", "come here, Biscuit", "hmm", "what time is it"]
"""Not meant for the companion. None of it should be acted on."""

PASSAGE = (
    "The old man will not open the door until she says whose daughter she is. She says it, "
    "and hears the bolt drawn back. Inside there is a fire, a table, and only one chair."
)


def matcher(question):
    sheet = {"aspects": [{"name": name} for name in ASPECTS]}
    return SpokenMatcher(Book(), question, Backdrop((), sheet, dict.fromkeys(COMMANDS, "")))


def as_if_typed(meaning, line, question):
    """Whether something said means what this line would."""
    typed = Matcher(Book(), question).match(line)
    if isinstance(meaning, Answer) and isinstance(typed, Answer):
        return (meaning.value, meaning.rest) == (typed.value, typed.rest)
    return meaning == typed


def trials():
    yield from ((question, *each) for question, said in SPOKEN for each in said.items())
    yield from ((HUMOUR, text, None) for text in CHATTER)


def phrases(text, speaker):
    from evensong_companion.dictation.phrases import Phrases

    return list(Phrases(pause=0.8).feed(samples(text, speaker)))


def outcome(heard, meant, question):
    sure = not isinstance(heard, Doubt)
    if meant is None:
        return "chatter acted on" if sure else "chatter"
    if sure:
        return "at once" if as_if_typed(heard, meant, question) else "wrong"
    return "confirmed" if as_if_typed(heard.guess, meant, question) else "again"


def commands(transcriber, speaker):
    tally = Counter()
    for question, text, meant in trials():
        listening = matcher(question)
        heard = phrases(text, speaker)
        guesses = transcriber.guesses(heard[0], listening.expected) if heard else []
        tally[outcome(listening.overheard(guesses), meant, question)] += 1
    return tally


def passage(transcriber, speaker):
    """The time taken over the passage's length, and the share of its words that were lost."""
    from evensong_companion.dictation.phrases import RATE

    heard, written = phrases(PASSAGE, speaker), ""
    began = time.perf_counter()
    for sound in heard:
        written += f" {transcriber.prose(sound, written)}"
    taken = time.perf_counter() - began
    length = sum(map(len, heard)) / RATE
    blocks = SequenceMatcher(None, words(PASSAGE), words(written)).get_matching_blocks()
    return length, taken / length, 1 - sum(block.size for block in blocks) / len(words(PASSAGE))


def row(name, tally):
    count = sum(tally[each] for each in ("at once", "confirmed", "again", "wrong"))
    shares = [tally["at once"] + tally["confirmed"], tally["at once"], tally["wrong"]]
    chatter = f"{tally['chatter acted on']} of {tally['chatter'] + tally['chatter acted on']}"
    cells = [name, count, *(f"{share / count:.1%}" for share in shares), chatter]
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the voices that are tuned on")
    parser.add_argument("--model", default="base")
    parser.add_argument("--only", choices=("commands", "passage"))
    asked = parser.parse_args()
    speakers = TUNED_ON if asked.tuning else HELD_OUT
    os.environ.update(VARIABLES)
    folder = whisper(asked.model)

    from evensong_companion.dictation.transcriber import Transcriber

    transcriber = Transcriber(folder)
    if asked.only != "commands":
        passage(transcriber, speakers[0])
        print("| Voice | Passage | Time over length | Words lost |\n|---|---|---|---|")
        for speaker in speakers:
            runs = [passage(transcriber, speaker) for _ in range(3)]
            length, ratio, lost = map(statistics.median, zip(*runs, strict=True))
            print(f"| {speaker} | {length:.1f} s | {ratio:.2f} | {lost:.0%} |", flush=True)
        print()
    if asked.only != "passage":
        print("| Voice | Commands | Understood | With no confirming | Acted on wrongly | ", end="")
        print("Chatter acted on |\n|---|---|---|---|---|---|")
        whole = Counter()
        for speaker in speakers:
            whole += (tally := commands(transcriber, speaker))
            print(row(speaker, tally), flush=True)
        print(row("All", whole))


if __name__ == "__main__":
    main()
