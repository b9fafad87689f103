"""The longest question that has been asked before, and how long The Night takes to hear.

    python -m tests.benchmarks.by_ear

The real loop plays at a terminal, and all that it gives the voice is recorded at the usual rate.
The length of Facing the End is in `pace`.
"""

import os
import random
import tempfile
from binascii import a2b_base64
from functools import cache
from statistics import median

from evensong_companion.cli import opening
from evensong_companion.home import find_home
from evensong_companion.speech.catalogue import SUGGESTED
from evensong_companion.speech.lists import Briefly
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Script
from evensong_companion.speech.speaker import RATE
from evensong_prompts.book import Book
from tests.scripted import Script as Keyboard
from tests.scripted import app_with, legal_answer
from tests.sound import installed

GAMES = {
    "The Night": ("night", {}),
    "Facing the End, story pace": ("end", {"pace": "story", "length": "standard"}),
    "Facing the End, table pace": ("end", {"pace": "table", "length": "standard"}),
}
BY_ENTER, AT_RANDOM = range(1, 10), range(10, 20)
LONGEST = 40
"""So many of the repeated questions are recorded: those that are reckoned to be the longest."""


def given_to_the_voice(game, options, seed, by_chance=0.0):
    """Each thing said, with its phrases. So great a share of the answers are not Enter."""
    chance, said, script = random.Random(seed), [], Script(Book())

    def answers(keyboard):
        for _ in range(1500):
            yield legal_answer(keyboard.question, chance) if chance.random() < by_chance else ""

    keyboard = Keyboard([answers])
    keyboard.interactive = True
    app = app_with(keyboard, voice=True)
    app.console.voice.say = lambda what: said.extend(what)
    opening.start(app, game, {"seed": seed, **options})
    return [(each, list(script.phrases(each))) for each in said]


def timer(child, rate=160):
    @cache
    def seconds(phrase):
        order = phrase.order(rate)
        return len(a2b_base64(child("record", **order)["sound"])) / 2 / RATE + order["pause"]

    return lambda phrases: sum(map(seconds, phrases))


def played(game, options, seed, by_chance=0.0):
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVENSONG_HOME"] = home
        return given_to_the_voice(game, options, seed, by_chance)


def main():
    print("| Game | Longest repeated question | With Piper |\n|---|---|---|")
    natural = str(installed(SUGGESTED))
    with consulting(find_home(), "") as usual, consulting(find_home(), natural) as piper:
        seconds, with_piper = timer(usual), timer(piper)
        for name, (game, options) in GAMES.items():
            again = {
                tuple(phrases): said.question.id
                for seed in AT_RANDOM
                for said, phrases in played(game, options, seed, 0.5)
                if isinstance(said, Briefly)
            }
            longest = sorted(again, key=lambda phrases: -sum(each.seconds for each in phrases))
            worst = max(longest[:LONGEST], key=seconds)
            slowest = max(map(with_piper, longest[:LONGEST]))
            print(f"| {name} | {seconds(worst):.1f} s, {again[worst]} | {slowest:.1f} s |")
        nights = [played("night", {}, seed) for seed in BY_ENTER]
        minutes = [sum(seconds(phrases) for _, phrases in night) / 60 for night in nights]
    print(f"\nThe Night: {median(minutes):.0f} minutes, and at most {max(minutes):.0f}.")


if __name__ == "__main__":
    main()
