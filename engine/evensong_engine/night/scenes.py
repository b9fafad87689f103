"""The scenes of a story, in the order that they are played."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from math import ceil

from evensong_engine.night.creation import create
from evensong_engine.night.dice import (
    GM_DICE,
    GM_TARGET,
    HER_TARGET,
    Holding,
    holding_of,
    outcome_of,
    successes,
)
from evensong_engine.night.heroine import HUMOURS, Heroine, Night
from evensong_engine.steps import Ask, Die, Event, Facts, Scene, roll, shuffled


@dataclass(frozen=True)
class Place:
    """Where a challenge falls in the story."""

    act: int
    scene: int
    scenes: int
    deck: str
    lesson: str


CHALLENGES = {
    f"{deck}-{scene}": Place(act, scene, scenes, deck, lesson)
    for act, deck, scenes, lesson in (
        (1, "night", 2, "self"),
        (2, "wilderness", 2, "world"),
        (3, "power", 1, "desire"),
    )
    for scene in range(1, scenes + 1)
}
ORDER = ("creation", "prologue", *CHALLENGES, "epilogue", "over")

_REROLL = Ask("night.reroll", "choice", "yes", {"yes": {}, "no": {}})
_FORSWEAR = Ask("night.forswear", "choice", "keep", {"keep": {}, "break": {}})


def next_scene(night: Night, ready_made: Mapping[str, Facts] = {}) -> Scene[None]:
    """N2. Only creation needs the ready-made heroines."""
    following = ORDER[ORDER.index(night.scene) + 1]
    if night.scene == "creation":
        yield from create(night.heroine, ready_made)
    elif night.scene in CHALLENGES:
        yield from act_scene(night, CHALLENGES[night.scene])
        if night.heroine.ending:
            following = "epilogue"
    else:
        yield Event(f"night.{night.scene}")
    night.scene = following


def act_scene(night: Night, place: Place) -> Scene[None]:
    heroine = night.heroine
    deck = night.decks[place.deck]
    card = (yield from shuffled("card", deck))[0]
    deck.remove(card)
    yield Event("night.card", {"card": card, **asdict(place)})

    to_come = ORDER.index("epilogue") - ORDER.index(night.scene)
    succeeded = yield from challenge(heroine, to_come)
    held = None if succeeded else (yield from promise_scene(heroine))

    if held == "stymied":  # N11: this lesson and the later ones stay unlearned.
        heroine.ending = "stymied"
        return
    if place.deck == "power":  # N12
        heroine.ending = "denied" if held else "granted"
        yield Event("night.verdict", {"ending": heroine.ending})
    if place.scene == place.scenes:
        lesson = yield Ask("night.lesson", "text", "", facts={"about": place.lesson})
        heroine.lessons[place.lesson] = lesson


def challenge(heroine: Heroine, to_come: int = 1) -> Scene[bool]:
    """N3 to N7. The default spreads her dice evenly over the challenges still to come."""
    pools = heroine.humours
    humour = yield _ask_humour("night.humour", heroine)
    spent = 0
    if pools[humour]:
        share = min(pools[humour], ceil(sum(pools.values()) / to_come))
        spent = yield Ask("night.spend", "number", share, max=pools[humour], facts={"in": humour})
    pools[humour] -= spent

    promise_dice = [] if heroine.forsworn else [Die("promise")]
    hers = yield from roll(Die("desire"), *promise_dice, *[Die("humour")] * spent)
    theirs = yield from roll(*[Die("gm")] * GM_DICE)
    desire, promise, faces = hers[0], hers[1 : len(hers) - spent], hers[len(hers) - spent :]

    missed = [face for face in faces if face < HER_TARGET]
    rerolled = None
    if missed and successes(promise, HER_TARGET) and (yield _REROLL) == "yes":
        (again,) = yield from roll(Die("reroll"))
        faces[faces.index(missed[0])] = again
        rerolled = [missed[0], again]

    hits = successes([desire, *promise, *faces], HER_TARGET)
    against = successes(theirs, GM_TARGET)
    outcome = outcome_of(hits - against)
    refund = desire >= HER_TARGET and spent > 0
    if refund:
        pools[humour] += 1
    facts = {
        "result": hits - against,
        "outcome": outcome,
        "successes": hits,
        "against": against,
        "humour": humour,
        "dice": {"humour": faces, "desire": desire, "promise": promise, "gm": theirs},
        "rerolled": rerolled,
        "refund": refund,
    }
    yield Event("night.result", facts)

    bonus = None
    if outcome == "resounding":
        bonus = yield _ask_humour("night.bonus", heroine)
        pools[bonus] += 1
    yield Event("night.settled", {**facts, "bonus": bonus})
    return outcome != "fail"


def promise_scene(heroine: Heroine) -> Scene[Holding | None]:
    """N8 to N10: how she fared in holding on, or None if she broke her Promise instead."""
    if heroine.forsworn:
        yield Event("night.cost")
    elif (yield _FORSWEAR) == "break":
        heroine.forsworn = True
        yield Event("night.forsworn")
        return None

    hers, theirs = yield from roll(Die("hold"), Die("gm"))
    held = holding_of(hers >= HER_TARGET, theirs >= GM_TARGET)
    yield Event("night.held", {"outcome": held, "hold": hers, "gm": theirs})
    if held == "changed":
        heroine.changes.append((yield Ask("night.change", "text", "")))
    return held


def _ask_humour(id: str, heroine: Heroine) -> Ask:
    pools = heroine.humours
    fullest = max(HUMOURS, key=pools.__getitem__)
    return Ask(id, "choice", fullest, {humour: {"dice": pools[humour]} for humour in HUMOURS})
