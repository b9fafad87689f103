"""How often the Dreamseal holds, by length and by how often the wizard takes a Refresh.

Plays the engine alone. Every other answer is the default, so no red card is played and Graystead
is taken as soon as a card reaches it. The wizards have each of the 54 legal sets of Stats in turn.
The default yields a conflict that is all but lost; the last habit rolls every die first.

    python -m tests.benchmarks.sealing [GAMES]
"""

import sys
from itertools import permutations

from evensong_engine.chance import Chance
from evensong_engine.end.journey import LENGTHS, Journey
from evensong_engine.end.turn import next_scene, scene_id
from evensong_engine.end.wizard import REGRET_KINDS, SIZES, STATS
from evensong_engine.steps import Ask, Event

HABITS = {
    "Never": {},
    "Every third turn": {"every": 3},
    "Every turn": {"every": 1},
    "As the companion suggests": {"every": 0},
    "Never, and never yielding early": {"dogged": True},
}
SHEETS = [
    stats
    for stats in (dict(zip(STATS, sizes, strict=True)) for sizes in permutations(SIZES))
    if stats["body"] < 10 and stats["will"] < 12
]


def new_journey(length="standard", stats=SHEETS[0]):
    journey = Journey()
    journey.wizard.take_stats(stats)
    for kind in ("plain", "plain", "subtle-magic", "overt-magic"):
        journey.wizard.take_aspect(kind, kind)
    for kind in REGRET_KINDS * 2:
        journey.wizard.take_regret(kind, kind)
    journey.begin([f"place-{number}" for number in range(1, LENGTHS[length] + 1)])
    return journey


def play(seed, length, every=None, dogged=False):
    """One game. Returns the finished journey, and its numbers of conflicts and of beats."""
    journey = new_journey(length, SHEETS[seed % len(SHEETS)])
    conflicts = beats = 0
    while journey.stage != "over":
        chance, scene, reply = Chance(seed, scene_id(journey)), next_scene(journey), None
        while step := _advance(scene, reply):
            if isinstance(step, Event):
                reply = None
                conflicts += step.id == "end.conflict"
            elif not isinstance(step, Ask):
                reply = chance.answer(step)
            elif step.id == "end.between" and every != 0:
                reply = "refresh" if every and journey.turn % every == 0 else "travel"
            else:
                reply = step.default
                beats += step.id == "end.beat"
                if dogged and reply == "yield":
                    reply = next(iter(step.options))
    return journey, conflicts, beats


def _advance(scene, reply):
    try:
        return scene.send(reply)
    except StopIteration:
        return None


def main(games=1000):
    print("| Length | Refresh | Sealed | Turns | Grief at Graystead | Beats in a conflict |")
    print("|---|---|---|---|---|---|")
    for length in LENGTHS:
        for habit, manner in HABITS.items():
            played = (play(seed, length, **manner) for seed in range(games))
            journeys, conflicts, beats = zip(*played, strict=True)
            sealed = sum(journey.ending == "sealed" for journey in journeys) / games
            turns = sum(journey.turn for journey in journeys) / games
            grief = sum(journey.wizard.grief for journey in journeys) / games
            print(
                f"| {length} | {habit} | {sealed:.0%} | {turns:.1f} | {grief:.1f} "
                f"| {sum(beats) / sum(conflicts):.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
