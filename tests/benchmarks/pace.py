"""Facing the End at each pace: how much is asked and said, and how often the Seal holds.

    python -m tests.benchmarks.pace [--only length|seal] [--games N]

The length is of what the voice would say, through the real loop. Its minutes come from recording
the first story of each row with the usual voice, and scaling by the words.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from statistics import median

from evensong_companion.home import find_home
from evensong_companion.speech.lists import Briefly
from evensong_companion.speech.process import consulting
from evensong_engine.end.journey import LENGTHS
from evensong_prompts.book import Book
from evensong_prompts.end import PACES
from evensong_prompts.lines import Question
from tests.benchmarks.by_ear import played, timer
from tests.prompts.end.sitting import Sitting

BOOK = Book()
STORIES = 50
HABITS = {"Never": 0, "Every third turn": 3, "Every turn": 1}


def words(phrases):
    return sum(len(phrase.text.split()) for phrase in phrases)


def seconds(phrases):
    with consulting(find_home(), "") as child:
        return timer(child)(phrases)


def by_enter(pace, length, seed):
    given = played("end", {"pace": pace, "length": length}, seed)
    phrases = [phrase for _, phrases in given for phrase in phrases]
    said = [each.question if isinstance(each, Briefly) else each for each, _ in given]
    asked = [each for each in said if isinstance(each, Question)]
    opening = [phrase for _, phrases in given[: said.index(asked[0]) + 1] for phrase in phrases]
    prose = sum(each.kind == "text" for each in asked)
    actions = sum(each.action and each.kind != "text" for each in asked)
    return {
        "questions": len(asked),
        "words": words(phrases),
        "prose": prose / len(asked),
        "inviting": (prose + actions) / len(asked),
        "turns": sum(each.id == "end.place" for each in said),
        "seconds a word": seconds(phrases) / words(phrases) if seed == 1 else None,
        "opening": seconds(opening) if seed == 1 else None,
    }


def lengths(pool):
    print("| Pace | Length | Turns | Questions | Prose | With actions | Words | Minutes |")
    print("|---" * 8 + "|")
    for pace in PACES:
        for length in LENGTHS:
            games = list(pool.map(partial(by_enter, pace, length), range(1, STORIES + 1)))
            turns, questions, prose, inviting, said = (
                median(game[key] for game in games)
                for key in ("turns", "questions", "prose", "inviting", "words")
            )
            print(
                f"| {pace} | {length} | {turns:.0f} | {questions:.0f} | {prose:.0%} "
                f"| {inviting:.0%} | {said:,.0f} | {said * games[0]['seconds a word'] / 60:.0f} |",
                flush=True,
            )
    print(f"\nThe opening, to the end of the first question: {games[0]['opening']:.0f} seconds.\n")


def likeliest(question):
    """Table pace's Enter takes the best chance too, and does not mind if that is force."""
    return max(question.listed, key=lambda option: Fraction(option.facts["chance"])).id


def sealed(pace, reach, every, seed):
    """With `every` as None, Enter decides on rests and red cards. Otherwise no card is played."""
    sitting = Sitting(seed, BOOK, pace=pace, length="standard")

    def between(question):
        return "refresh" if every and sitting.state.turn % every == 0 else "travel"

    habits = {} if every is None else {"end.between": between, "end.play_red": "no"}
    return sitting.until(None, habits | {"end.reach": reach}).state.ending == "sealed"


def seals(pool, games):
    print("| Refresh | Table, by Enter | Story, the likeliest | Story, by Enter |")
    print("|---" * 4 + "|")
    for habit, every in (HABITS | {"As Enter suggests": None}).items():
        shares = [
            sum(pool.map(partial(sealed, *way, every), range(games), chunksize=20)) / games
            for way in (("table", None), ("story", likeliest), ("story", None))
        ]
        print(f"| {habit} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", choices=("length", "seal"))
    parser.add_argument("--games", type=int, default=1000, help="for each share of Seals")
    given = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        if given.only != "seal":
            lengths(pool)
        if given.only != "length":
            seals(pool, given.games)


if __name__ == "__main__":
    main()
