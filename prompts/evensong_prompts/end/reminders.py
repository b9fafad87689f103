"""Regrets that the road brings up, with no dice. These are not facings."""

from evensong_engine.end.journey import LENGTHS
from evensong_prompts.end.narrator import Narrator, OpenScene
from evensong_prompts.lines import Telling
from evensong_prompts.quoting import quotation
from evensong_prompts.teller import Framing

RAISED_BY_A_TURN = 1.5
"""A stop can bring up one Regret, and about every other turn has a dream or a rest too."""


def unwritten(narrator: Narrator) -> list[str]:
    """The Regrets that no scene has asked about."""
    seen = {*narrator.memory["faced"], *narrator.memory["raised"]}
    return [regret.id for regret in narrator.wizard.regrets if regret.id not in seen]


def due(narrator: Narrator) -> str:
    """The Regret with which to close this scene, if any: one that the place itself recalls."""
    journey, waiting = narrator.state, unwritten(narrator)
    # A story begun before there were paces may be saved just here, with no reminder dealt.
    if not (waiting and (narrator.story_pace or "pace" in narrator.options)):
        return ""
    behind = _has_room_for_all(narrator) and len(waiting) > RAISED_BY_A_TURN * journey.stops.fewest
    if journey.turn % 2 and not behind:
        return ""
    local = narrator.book.where("end.reminders", setting=narrator.here.setting)
    kinds = {entry["kind"] for entry in local}
    in_turn = narrator.chance.order("reminder", waiting)
    return min(in_turn, key=lambda id: narrator.wizard.regret(id).kind not in kinds)


def bring_up(narrator: Narrator, regret: str) -> Telling[str]:
    here, book, kind = narrator.here, narrator.book, narrator.wizard.regret(regret).kind
    among = book.where("end.reminders", kind=kind, setting=here.setting)
    among = among or book.where("end.reminders", kind=kind, setting=None)
    plain = narrator.plain("reminder", "scene question")
    here.framing = yield from narrator.deal("end.reminders", among, plain)
    here.blanks, here.regret = {}, regret
    here.opening = narrator.framed("scene")
    yield narrator.frame("end.reminder", here.framing, here.opening)
    answer = yield from narrator.invite("end.closing", lambda: narrator.framed("question"))
    narrator.memory["raised"][regret] = {"at": here.at, "answer": quotation(answer)}
    return answer


def last_mile(narrator: Narrator) -> Telling[None]:
    """Any that the road has missed come up within sight of the stones."""
    if _has_room_for_all(narrator) and (waiting := unwritten(narrator)):
        heading, at = narrator.say("end.last_mile.heading"), narrator.say("end.last_mile.at")
        narrator.open_scene = OpenScene(heading, at, Framing({}))
        yield narrator.heading(heading)
        for regret in waiting:
            yield from bring_up(narrator, regret)


def _has_room_for_all(narrator: Narrator) -> bool:
    return len(narrator.state.settings) >= LENGTHS["standard"]
