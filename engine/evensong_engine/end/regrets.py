"""The three scenes in which Regrets are faced: dreams, Refreshes and the Ritual."""

from evensong_engine.end import advice
from evensong_engine.end.beats import resolve
from evensong_engine.end.journey import Journey
from evensong_engine.end.red_cards import decide
from evensong_engine.end.wizard import Regret
from evensong_engine.steps import Ask, Event, Scene, shuffled

LORDS = {"goal": "luke", "relationship": "john", "avocation": "mark", "place": "mathew"}
VOICES = {
    "goal-1": "luke",
    "avocation-2": "eve",
    "place-1": "mathew",
    "goal-2": "moshe",
    "avocation-1": "mark",
    "place-2": "abraham",
    "relationship-2": "cain",
    "relationship-1": "john",
}
DARK_DREAMER = "joshua"


def dream(journey: Journey, card: str) -> Scene[None]:
    """E17."""
    wizard = journey.wizard
    if reopened := all(regret.overcome for regret in wizard.regrets):
        for regret in wizard.regrets:
            regret.overcome = False
    yield Event("end.dream", {"card": card, "reopened": reopened})
    unsettled = [regret.id for regret in wizard.regrets if not regret.overcome]
    proposed, *_ = yield from shuffled("regret", unsettled)
    regret = yield from _chosen(journey, "dream", unsettled, proposed)
    place, *_ = yield from shuffled("dream", (setting.id for setting in journey.settings))
    yield Event("end.tempted", {"regret": regret.id, "lord": LORDS[regret.kind], "setting": place})

    outcome = yield from resolve(journey, "dream", wizard.grief, regret=regret.id)
    before = {"grief": wizard.grief, "sides": wizard.sides(regret.id)}
    if outcome.won:
        regret.overcome = True
    else:
        journey.grieve()
        wizard.step(regret.id, -1)
    yield _faced(journey, "dream", regret, outcome.won, before)


def between_turns(journey: Journey) -> Scene[None]:
    ask = Ask("end.between", "choice", advice.between(journey), {"travel": {}, "refresh": {}})
    if (yield from decide(journey, lambda: ask)) == "refresh":
        yield from refresh(journey)
    journey.stage = "turn"


def refresh(journey: Journey) -> Scene[None]:
    """E20."""
    wizard = journey.wizard
    every = [regret.id for regret in wizard.regrets]
    regret = yield from _chosen(journey, "refresh", every, advice.regret_to_tend(wizard))
    yield Event("end.rested", {"regret": regret.id})

    outcome = yield from resolve(journey, "refresh", wizard.grief, regret=regret.id)
    before = {"grief": wizard.grief, "sides": wizard.sides(regret.id)}
    if outcome.won:
        wizard.step(regret.id, 1)
        if not regret.reconciled:
            wizard.grief = max(1, wizard.grief - 1)
        regret.reconciled = True
    else:
        journey.grieve()
    journey.grief_has_risen = False
    for aspect in wizard.aspects:
        aspect.tapped = False
    yield _faced(journey, "refresh", regret, outcome.won, before)


def ritual(journey: Journey) -> Scene[None]:
    """E21."""
    yield Event("end.graystead")
    for regret, apostle in VOICES.items():
        yield Event("end.voiced", {"apostle": apostle, "regret": regret})
    yield Event("end.dark_dreamer", {"apostle": DARK_DREAMER})
    yield from resolve(journey, "ritual", journey.wizard.grief)
    yield Event("end.death", {"ending": journey.ending})
    journey.stage = "over"


def _chosen(journey: Journey, scene: str, among: list[str], default: str) -> Scene[Regret]:
    if len(among) == 1:
        return journey.wizard.regret(default)
    ask = Ask("end.regret", "choice", default, {id: {} for id in among}, facts={"scene": scene})
    return journey.wizard.regret((yield from decide(journey, lambda: ask)))


def _faced(journey: Journey, scene: str, regret: Regret, won: bool, before: object) -> Event:
    regret.times_faced += 1
    journey.last_faced = journey.turn
    return Event("end.faced", {"scene": scene, "regret": regret.id, "won": won, "before": before})
