"""Fallout (E15, E16)."""

from evensong_engine.end import advice
from evensong_engine.end.journey import Journey
from evensong_engine.end.red_cards import decide, stepped
from evensong_engine.end.wizard import SIZES
from evensong_engine.steps import Ask, Die, Event, Scene, roll

STEPS = {"gift": 1, "scar": -1}


def fallout_dice(ones: int) -> tuple[int, int]:
    """2d4 for the first 1. Each further 1 steps the smaller die."""
    steps = min(ones - 1, 2 * (len(SIZES) - 1))
    return SIZES[(steps + 1) // 2], SIZES[steps // 2]


def sort_of(total: int) -> str:
    return "gift" if total <= 7 else "passing" if total <= 15 else "scar"


def fallout(journey: Journey, ones: int) -> Scene[None]:
    sides = fallout_dice(ones)
    faces = yield from roll(*(Die("fallout", each) for each in sides))
    sort = sort_of(sum(faces))
    yield Event("end.fallout", {"ones": ones, "sides": list(sides), "faces": faces, "sort": sort})
    if sort in STEPS and (trait := (yield from _trait_to_step(journey, sort))):
        yield stepped(journey, trait, STEPS[sort])
        return
    naming = Ask("end.fallout_name", "text", "", facts={"sort": sort})
    name = yield from decide(journey, lambda: naming)
    aspect = journey.wizard.take_aspect(
        name, sides=6 if sort == "gift" else 4, temporary=sort == "passing"
    )
    yield Event("end.gained", {"aspect": aspect.id, "sort": sort})


def _trait_to_step(journey: Journey, sort: str) -> Scene[str | None]:
    """The Stat or Aspect that he steps, or None if he takes a new Aspect instead."""
    wizard, steps, facts = journey.wizard, STEPS[sort], {"sort": sort}

    def whether() -> Ask | None:
        default = advice.fallout(wizard, sort)
        ask = Ask("end.fallout_choice", "choice", default, {"new": {}, "step": {}}, facts=facts)
        return ask if wizard.steppable(steps) else None

    def which() -> Ask | None:
        if not (options := wizard.steppable(steps)):
            return None
        default = advice.trait(wizard, options, steps)
        return Ask("end.fallout_trait", "choice", default, {id: {} for id in options}, facts=facts)

    if (yield from decide(journey, whether)) != "step":
        return None
    trait: str | None = yield from decide(journey, which)
    return trait
