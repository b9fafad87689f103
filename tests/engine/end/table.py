"""A table laid by hand, and a scene played on it with given answers and faces."""

from evensong_engine.end.journey import LENGTHS, Journey
from evensong_engine.steps import Ask, Event, Roll
from tests.engine.end.cards import assert_both_packs_are_whole

STATS = {"intellect": 12, "heart": 10, "body": 4, "will": 8, "cunning": 6}
STAFF, TALES, NUDGE, FIRE = (f"aspect-{number}" for number in (1, 2, 3, 4))


def laid(hand="", scene="", opposition="", length="standard"):
    """A wizard about to take a turn, with these cards in the Hand and on top of each deck."""
    journey = Journey()
    wizard = journey.wizard
    wizard.take_stats(STATS)
    wizard.take_aspect("Staff")
    wizard.take_aspect("Tales")
    wizard.take_aspect("Nudge", "subtle-magic")
    wizard.take_aspect("Fire", "overt-magic")
    for kind in ("goal", "relationship", "avocation", "place"):
        wizard.take_regret(kind, f"One {kind}")
        wizard.take_regret(kind, f"Another {kind}")
    journey.begin([f"place-{number}" for number in range(1, LENGTHS[length] + 1)])
    journey.stage = "turn"
    journey.hand = taken(journey.scene_deck, hand)
    journey.scene_deck.cards[:0] = taken(journey.scene_deck, scene)
    journey.opposition.cards[:0] = taken(journey.opposition, opposition)
    return journey


def taken(deck, cards):
    for card in cards.split():
        deck.cards.remove(card)
    return cards.split()


class Played:
    """`answers` are (question id, answer) pairs, used in order; anything else takes its default.

    Once `faces` run out every die shows its highest. A shuffle reverses its items.
    """

    def __init__(self, journey, scene, answers=(), faces=()):
        self.steps = []
        self.conflicts = []
        answers, faces, reply = list(answers), list(faces), None
        while True:
            try:
                step = scene.send(reply)
            except StopIteration as done:
                self.result = done.value
                break
            self.steps.append(step)
            if isinstance(step, Event):
                reply = None
            elif isinstance(step, Roll):
                reply = [faces.pop(0) if faces else die.sides for die in step.dice]
            elif isinstance(step, Ask):
                assert_both_packs_are_whole(journey)
                if step.id == "end.beat":
                    self.conflicts.append([(d.sides, d.face) for d in journey.conflict.dice])
                reply = answers.pop(0)[1] if answers and answers[0][0] == step.id else step.default
            else:
                reply = list(reversed(step.items))
        assert not answers, f"never asked: {answers}"
        assert not faces, f"never rolled: {faces}"

    def facts(self, id):
        return [step.facts for step in self.steps if isinstance(step, Event) and step.id == id]

    def asks(self, id):
        return [step for step in self.steps if isinstance(step, Ask) and step.id == id]

    def options(self, id):
        return [list(ask.options) for ask in self.asks(id)]

    @property
    def rolls(self):
        rolls = (step for step in self.steps if isinstance(step, Roll))
        return [[(die.role, die.sides) for die in roll.dice] for roll in rolls]

    @property
    def ids(self):
        return [step.id for step in self.steps if isinstance(step, Event | Ask)]


def beats(*words):
    """Answers for a conflict, written as a player would: "press", "tap aspect-1"."""
    answers = []
    for beat, _, target in (each.partition(" ") for each in words):
        answers.append(("end.beat", beat))
        if target:
            answers.append(("end.arena" if beat == "escalate" else "end.aspect", target))
    return answers
