"""How well a player's own words are understood, typed and spoken, and how long that takes.

    EVENSONG_TEST_MODELS=DIR python -m tests.benchmarks.own_words [--only typed|time|spoken]

The lines in `unseen/` are model-labelled, and were written with no sight of the matcher or of its
examples. Tune nothing on them, and use them in no test.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from evensong_companion.input.hearing import SpokenMatcher
from evensong_companion.input.intents import Answer, Command, Doubt, Narration
from evensong_companion.input.matcher import Matcher
from evensong_companion.input.own_words import REQUESTS
from evensong_companion.input.sayings import words
from evensong_companion.models.child import VARIABLES
from tests.prompts.end.sitting import Sitting
from tests.speakers import HELD_OUT, samples, whisper
from tools.cases import BOOK, EXAMPLES, Case, asked, cases

UNSEEN = Path(__file__).with_name("unseen")
FIRST_SENTENCE = """
import time
import evensong_companion.play.loop  # As it is by the time that any question is put.
from evensong_companion.input.matcher import Matcher
from tools.cases import BOOK, asked
matcher = Matcher(BOOK, *asked("night.humour/1"))
began = time.perf_counter()
matcher.match("She sings it a lullaby, and tries not to cry.")
print(time.perf_counter() - began)
"""


def is_right(meaning, case):
    label, question = case.label, case.question
    if isinstance(meaning, Command):
        name = {"/ask": "ask", "/rule": "why", "/help": "help"}.get(label)
        return meaning.name == name if name else meaning == REQUESTS.get(label)
    if not isinstance(meaning, Answer):
        return False
    if label == "enter":
        return meaning.value == question.default
    given = meaning.value if isinstance(meaning.value, list) else [meaning.value]
    return " ".join(map(str, given)) == {"/quit": "leave"}.get(label, label)


def answer_outcome(intent, case):
    """`guessed` is a right guess that Enter or "yes" takes. A wrong one is not acted on."""
    if isinstance(intent, Narration) and case.label.startswith(("/", "none", "enter")):
        return "wrong"
    if not isinstance(intent, Doubt | Narration):
        return "at once" if is_right(intent, case) else "wrong"
    guess = intent.guess.guess if isinstance(intent.guess, Narration) else intent.guess
    if case.label == "none":
        return "at once" if guess is None else "missed"
    return "guessed" if is_right(guess, case) else "missed"


def action_outcome(intent, case):
    """`misread` is taken for a bare choice or a request, so the sentence misses the page."""
    if isinstance(intent, Doubt) and isinstance(intent.guess, Narration):
        return "checked"
    if isinstance(intent, Narration):
        return "right" if is_right(intent.guess, case) else "missed" if intent.guess else "asked"
    if isinstance(intent, Doubt):
        return "misread" if intent.guess else "refused"
    if not is_right(intent, case):
        return "wrong"
    return "right" if intent.narration else "misread"


def typed(case):
    return Matcher(BOOK, case.question, case.backdrop).match(case.text)


def guesses(transcriber, speaker, case):
    """What the listening process would report."""
    from evensong_companion.dictation.ear import LONGEST_ANSWER
    from evensong_companion.dictation.phrases import RATE, Phrases
    from evensong_companion.input.dialogue import pause_at

    sounds = list(Phrases(pause_at(case.question)).feed(samples(case.text, speaker)))
    if not sounds:
        return []
    if len(sounds[0]) >= LONGEST_ANSWER * RATE:
        return [(transcriber.prose(sounds[0]), 1)]
    return transcriber.guesses(sounds[0], listening(case).expected)


def listening(case):
    return SpokenMatcher(BOOK, case.question, case.backdrop)


def row(name, tally, *columns):
    shares = (sum(tally[each] for each in column) / tally.total() for column in columns)
    print(f"| {name} | {tally.total()} | {' | '.join(f'{s:.1%}' for s in shares)} |", flush=True)


def answers_head():
    print("| Answers and requests | Lines | Understood | With no confirming | Acted on wrongly |")
    print("|---|---|---|---|---|")


def answers_row(name, tally):
    row(name, tally, ("at once", "guessed"), ("at once",), ("wrong",))


def answers_rows(name, outcomes):
    """Two writers often hit on the same short phrase, so lines like no example stand apart too."""
    texts = (line for path in EXAMPLES.glob("*/*") for line in path.read_text("utf-8").splitlines())
    known = {tuple(words(line.split("\t")[-1])) for line in texts}
    meant = [(case, outcome) for case, outcome in outcomes if case.label != "none"]
    answers_row(name, Counter(outcome for _, outcome in meant))
    new = (outcome for case, outcome in meant if tuple(words(case.text)) not in known)
    answers_row(f"{name}, and in no example", Counter(new))
    strays = Counter(outcome for case, outcome in outcomes if case.label == "none")
    print(f"\nOf {strays.total()} stray remarks, {strays['wrong']} acted on", end=" ")
    print(f"and {strays['missed']} met with a guess.\n")


def show_typed(actions, answers):
    print("| Actions | Lines | Guessed right | Checked first | Misread | Refused | Wrong act |")
    print("|---|---|---|---|---|---|---|")
    for name, game in (("Humour", "night"), ("Arena", "end"), ("Both", "")):
        mine = (each for each in actions if game in each.backdrop.game)
        tally = Counter(action_outcome(typed(each), each) for each in mine)
        row(name, tally, ("right",), ("checked",), ("misread",), ("refused",), ("wrong",))
    print()
    answers_head()
    outcomes = [(each, answer_outcome(typed(each), each)) for each in answers]
    answers_rows("Typed", outcomes)


def reaches():
    """Each row has a ready-made wizard, what is reached for, and the words."""
    for line in (UNSEEN / "reaches.tsv").read_text("utf-8").splitlines():
        wizard, label, text = line.split("\t")
        answers = {"end.wizard": wizard, "end.arena": "talking"}
        sitting = Sitting(3, BOOK, pace="story").until("end.reach", answers)
        ids = {each.name: each.id for each in sitting.state.wizard.aspects}
        backdrop = asked("end.arena/1")[1]._replace(sheet=sitting.teller.sheet())
        yield Case(sitting.question, backdrop, ids.get(label, label), text)


def reach_outcome(case):
    """Any Arena but the two of force is another way."""
    intent = guess = typed(case)
    while isinstance(guess, Doubt | Narration):
        guess = guess.guess
    meant = guess.value if isinstance(guess, Answer) else None
    same = {"study": "other", "physical": "other", "fighting": "force", "murder": "force"}
    if same.get(meant, meant) == case.label:
        return "right"
    if not isinstance(intent, Doubt | Narration):
        return "wrong"
    return "missed" if guess else "asked" if isinstance(intent, Narration) else "refused"


def show_reaches():
    print("| Reaching | Lines | Right | Kept, with no guess | Wrong guess | Refused | Wrong act |")
    print("|---" * 7 + "|")
    tallies = defaultdict(Counter)
    for case in reaches():
        for name in ("All", case.label if case.label.isalpha() else "aspect"):
            tallies[name][reach_outcome(case)] += 1
    for name, tally in tallies.items():
        row(name, tally, ("right",), ("asked",), ("missed",), ("refused",), ("wrong",))
    print()


def show_time(lines):
    taken = []
    for each in lines:
        began = time.perf_counter()
        typed(each)
        taken.append(1000 * (time.perf_counter() - began))
    runs = (subprocess.check_output([sys.executable, "-c", FIRST_SENTENCE]) for _ in range(9))
    first = 1000 * statistics.median(map(float, runs))
    print(f"\nA line: median {statistics.median(taken):.1f} ms, ", end="")
    print(f"99th centile {statistics.quantiles(taken, n=100)[-1]:.1f} ms.")
    print(f"The first sentence of a run, which loads the table: {first:.0f} ms.\n")


def show_spoken(answers):
    """Hands-free. Each line is said once, and the voices take turns."""
    from evensong_companion.dictation.transcriber import Transcriber

    transcriber, outcomes = Transcriber(whisper()), []
    answers_head()
    for turn, speaker in enumerate(HELD_OUT):
        mine = answers[turn :: len(HELD_OUT)]
        heard = (listening(each).overheard(guesses(transcriber, speaker, each)) for each in mine)
        found = list(map(answer_outcome, heard, mine))
        theirs = list(zip(mine, found, strict=True))
        answers_row(speaker, Counter(outcome for case, outcome in theirs if case.label != "none"))
        outcomes += theirs
    answers_rows("Spoken", outcomes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("typed", "time", "spoken"))
    only = parser.parse_args().only
    os.environ.update(VARIABLES)
    actions, answers = (cases(UNSEEN / f"{name}.tsv") for name in ("actions", "answers"))
    if only in (None, "typed"):
        show_typed(actions, answers)
        show_reaches()
    if only in (None, "time"):
        show_time([*actions, *answers])
    if only in (None, "spoken"):
        show_spoken(answers)


if __name__ == "__main__":
    main()
