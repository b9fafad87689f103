"""A conflict, from the choice of Arena to its Fallout (E11 to E16)."""

from dataclasses import dataclass

from evensong_engine.end import advice
from evensong_engine.end.conflict import ARENAS, NEEDED, Conflict, Effort, Standing
from evensong_engine.end.fallout import fallout
from evensong_engine.end.journey import Journey
from evensong_engine.end.red_cards import decide
from evensong_engine.steps import Ask, Event, Scene, roll

BEATS = ("press", "tap", "untap", "escalate", "yield")


@dataclass(frozen=True)
class Outcome:
    won: bool
    arena: str
    total: int


def resolve(journey: Journey, scene: str, difficulty: int, **about: str) -> Scene[Outcome]:
    """`about` is the foe's `card` on the road, or the `regret` of a dream or Refresh."""
    yield Event("end.conflict", {"scene": scene, "difficulty": difficulty, **about})
    suited = advice.opening_arena(scene, about.get("card", ""))
    opening = Ask("end.arena", "choice", suited, {arena: {} for arena in ARENAS})
    conflict = Conflict(scene, (yield from decide(journey, lambda: opening)), difficulty)
    yield from _make(journey, conflict, conflict.entering(conflict.arena, journey.wizard))

    won = yield from _beats(journey, conflict)
    journey.conflict = None
    if scene == "ritual":
        journey.ending = "sealed" if won else "unsealed"
    passed = [aspect for aspect in journey.wizard.aspects if aspect.temporary]
    journey.wizard.aspects = [aspect for aspect in journey.wizard.aspects if not aspect.temporary]
    yield Event("end.outcome", {"won": won, "total": conflict.total})
    for aspect in passed:
        yield Event("end.passed", {"name": aspect.name})
    if scene != "ritual" and (ones := conflict.marked + conflict.ones):
        yield from fallout(journey, ones)
    return Outcome(won, conflict.arena, conflict.total)


def _beats(journey: Journey, conflict: Conflict) -> Scene[bool]:
    """Play beats until he wins or yields."""

    def question() -> Ask:
        efforts = conflict.efforts(journey.wizard)
        allowed = {"yield", *(effort.beat for effort in efforts)}
        if conflict.total >= NEEDED:
            allowed.add("press")
        options = {beat: dict[str, int]() for beat in BEATS if beat in allowed}
        return Ask("end.beat", "choice", advice.beat(conflict, journey.wizard, efforts), options)

    while (beat := (yield from decide(journey, question))) != "yield":
        if beat != "press":
            if effort := (yield from _effort(journey, conflict, beat)):
                yield from _make(journey, conflict, effort)
        elif conflict.counters:
            conflict.counters -= 1
            yield Event("end.countered", {"face": conflict.remove(conflict.faces[0])})
        elif conflict.ones:
            conflict.remove(1)
            conflict.marked += 1
            yield Event("end.stumbled", {"face": conflict.remove(conflict.faces[0])})
        else:
            return True
    return False


def _effort(journey: Journey, conflict: Conflict, beat: str) -> Scene[Effort | None]:
    """Which Aspect, or which Arena. None if the Queen of Hearts has taken away the last."""

    def efforts() -> dict[str, Effort]:
        return {each.target: each for each in conflict.efforts(journey.wizard) if each.beat == beat}

    def question() -> Ask | None:
        if not (open_to_him := efforts()):
            return None
        id = "end.arena" if beat == "escalate" else "end.aspect"
        best = advice.effort(conflict, journey.wizard, list(open_to_him.values())).target
        return Ask(id, "choice", best, {each: {} for each in open_to_him}, facts={"beat": beat})

    target = yield from decide(journey, question)
    return efforts().get(target)


def _make(journey: Journey, conflict: Conflict, effort: Effort) -> Scene[None]:
    faces = yield from roll(*effort.dice)
    sides = [die.sides for die in effort.dice]
    conflict.dice += map(Standing, sides, faces)
    facts = {"beat": effort.beat, "target": effort.target, "sides": sides, "faces": faces}
    if effort.beat == "escalate":
        facts["stats"] = stats = conflict.unrolled(effort.target)
        conflict.stats_rolled += stats
        conflict.arena = effort.target
    else:
        conflict.aspects_used.append(effort.target)
        journey.wizard.aspect(effort.target).tapped = effort.beat == "tap"
    if not journey.conflict:
        facts["beat"] = "open"
        journey.conflict = conflict
    yield Event("end.rolled", facts)
