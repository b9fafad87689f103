"""A conflict at story pace: what he does, and then what he reaches for.

The engine still asks for every beat. The plan that the player chose answers, until it runs out.
At a terminal, /auto follows a plan in the same way, at either pace.
"""

from dataclasses import replace
from typing import Any

from evensong_engine.end import plans
from evensong_engine.end.conflict import ARENAS
from evensong_engine.end.odds import pressing_wins
from evensong_engine.end.plans import EVERYTHING, FORCE, OTHER, SHORT_OF_FORCE, YIELD, Plan, Plans
from evensong_engine.steps import Ask, Move
from evensong_prompts.end import conflict
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.red_cards import offer_king, offer_queen
from evensong_prompts.lines import Line, Option, Telling

_WHOLE_PLANS = (OTHER, FORCE, EVERYTHING, SHORT_OF_FORCE, YIELD)


def opening(narrator: Narrator, ask: Ask) -> Telling[Any]:
    if narrator.state.conflict:
        return (yield from half_made(narrator, ask))
    telling, here = narrator.telling, narrator.here
    default = plans.opening(telling.scene, telling.card, may_fight=not telling.handed_over)
    if telling.handed_over:
        telling.arena = default
        return default
    options = [Option(arena, narrator.arena(arena)) for arena in ask.options]
    key = "end.opening" if telling.scene == "road" else f"end.opens.{telling.scene}"
    text = narrator.vary(key)
    arena = yield from narrator.decide(
        replace(ask, default=default),
        text,
        options,
        "E11",
        action=True,
        unlisted=1,  # Murder is there for whoever says so.
        sounds=conflict.guessable(narrator, ask.options),
        guesses=_guesses(narrator, options),
    )
    if narrator.question and not isinstance(arena, Move):
        telling.arena, here.answer = arena, here.answer or narrator.question.narrated
    return arena


def half_made(narrator: Narrator, ask: Ask) -> Telling[Any]:
    """A beat that was chosen at table pace, and still needs its Aspect or Arena."""
    rest = Plans(narrator.dice, narrator.wizard).rest()
    for effort in rest.efforts:
        if effort.target in ask.options:
            return effort.target
    return (yield from conflict.ASKS[ask.id](narrator, ask))


def beat(narrator: Narrator, ask: Ask) -> Telling[Any]:
    telling = narrator.telling
    while not (reply := (yield from _follow(narrator, ask))):
        if not (telling.answered or telling.final):
            telling.answered = True
            yield from conflict.summed_up(narrator)
            yield from conflict.counter(narrator)
        open_to_him = Plans(narrator.dice, narrator.wizard, telling.reached)
        last_chance = telling.final or open_to_him.rest().chance < plans.SLIM
        if reply := (yield from offer_king(narrator, last_chance=last_chance)):
            break
        if telling.final:
            return YIELD
        telling.hand_back()
        if reply := (yield from _reach(narrator, open_to_him)):
            break
    return reply


def beat_until_stuck(narrator: Narrator, ask: Ask) -> Telling[Any]:
    """At table pace, /auto gives the next beat back to the player."""
    if reply := (yield from _follow(narrator, ask)):
        return reply
    if reply := (yield from offer_king(narrator, last_chance=True)):
        return reply
    yield from conflict.summed_up(narrator)
    narrator.telling.hand_back()
    yield narrator.line("end.auto.stops")
    return (yield from conflict.which_beat(narrator, ask))


def _follow(narrator: Narrator, ask: Ask) -> Telling[str | Move | None]:
    """The next beat of the plan, if there is one."""
    telling, dice = narrator.telling, narrator.dice
    if "press" in ask.options:
        costly = dice.ones and not dice.counters and not pressing_wins(dice.faces, 0)
        return (costly and (yield from offer_king(narrator, last_chance=False))) or "press"
    if telling.handed_over and telling.to_make is None:
        telling.to_make = list(Plans(dice, narrator.wizard).rest().efforts)
        telling.answered = False
    allowed = {(each.beat, each.target) for each in dice.efforts(narrator.wizard)}
    while telling.to_make:
        effort = telling.to_make.pop(0)
        if (effort.beat, effort.target) in allowed:  # The Queen of Hearts may have taken it.
            narrator.agreed = dict.fromkeys(("end.arena", "end.aspect"), effort.target)
            return effort.beat
    return None


def _reach(narrator: Narrator, open_to_him: Plans) -> Telling[str | Move | None]:
    """Take up the plan that the player chooses. Only a Move, or yielding, is a reply in itself."""
    telling = narrator.telling
    leads = _leads(narrator)
    offered = open_to_him.offered(leads)
    ready = {each.target for each in open_to_him.aspects if each.beat == "tap"}
    if move := (
        yield from offer_queen(narrator, (each.id for each in offered if each.id in ready))
    ):
        return move
    every = {plan.id: plan for plan in offered}
    others = [plan for plan in open_to_him.unlisted() if every.setdefault(plan.id, plan) is plan]
    options = [_offered(narrator, plan) for plan in offered]
    options += (_nameable(narrator, plan) for plan in others)
    default = plans.suggested(offered, telling.scene, telling.card)
    last = all(plan.final for plan in offered)
    text = narrator.vary(f"end.reach.{'spent' if len(offered) == 1 else 'last' if last else 'ask'}")
    guesses = _guesses(narrator, options)
    guesses[YIELD] = narrator.say("end.reach.sounds_lost")
    guesses[""] = narrator.say("end.reach.no_guess", label=_label(narrator, every[default]))
    if len(offered) == 1:
        guesses[""] = narrator.say("end.reach.nothing_left")

    yield from narrator.teach("end.teach.reach")
    standing = conflict.standing(narrator)
    why = f"{narrator.workings()} {standing}"
    yield Line("end.stalled", standing, "record", rules=("E12",), why=why)
    reply: str | Move = yield from narrator.decide(
        Ask("end.reach", "choice", default),
        text,
        options,
        "E12",
        action=True,
        unlisted=len(others),
        sounds=conflict.guessable(narrator, ARENAS) | {"fighting": FORCE},
        guesses=guesses,
    )
    if isinstance(reply, Move) or reply == YIELD:
        return reply
    plan = every[reply]
    telling.to_make, telling.final = list(plan.efforts), plan.final
    telling.reached, telling.answered = telling.reached + 1, False
    telling.in_own_words = narrator.narrated
    lead = plan.efforts[0]
    if lead.beat == "escalate" and plan.id in (FORCE, OTHER, lead.target):
        telling.arena = lead.target
    elif plan.id == lead.target and not narrator.narrated:
        drawn_on = narrator.say("end.reach.drawn_on", aspect=narrator.trait(plan.id))
        if narrator.cast.playing(plan.id):
            drawn_on = narrator.say("end.reach.thinks_of", handle=narrator.spoken_of(plan.id))
        yield Line("end.reach", drawn_on, "page", keep="narration")
    return None


def _guesses(narrator: Narrator, options: list[Option]) -> dict[str, str]:
    return {each.id: narrator.say("end.sounds_like", label=each.label) for each in options}


def _leads(narrator: Narrator) -> list[str]:
    """The Aspects, in an order of this scene's own. Its Regret, if it has one, is nearest."""
    telling = narrator.telling
    if not telling.leads:
        aspects = [each.id for each in narrator.wizard.aspects if not each.temporary]
        in_turn = narrator.chance.order("leads", aspects)
        telling.leads = sorted(in_turn, key=lambda id: id != telling.regret)
    return telling.leads


def _offered(narrator: Narrator, plan: Plan) -> Option:
    facts = {"chance": str(plan.chance)}
    if plan.id == YIELD:
        cost = narrator.say(f"end.beat.yield.{narrator.telling.scene}")
        return Option(YIELD, _label(narrator, plan), cost, facts=facts)
    odds = narrator.prospect(plan.chance)
    if not (plan.chance or plan.final):
        odds = narrator.say("end.reach.not_alone")
    elif plan.final and plan.id == SHORT_OF_FORCE:
        odds = narrator.say("end.reach.or_let_go", odds=odds)
    note = narrator.say("end.reach.free") if plan.id == OTHER else ""
    return Option(plan.id, _label(narrator, plan), note, odds, facts, _known_by(narrator, plan))


def _nameable(narrator: Narrator, plan: Plan) -> Option:
    """It is never read out, so it can have all of an Aspect's words to be known by."""
    is_aspect = plan.id not in (*_WHOLE_PLANS, *ARENAS)
    words = narrator.trait(plan.id) if is_aspect else ""
    return Option(plan.id, _label(narrator, plan), words, known_by=_known_by(narrator, plan))


def _known_by(narrator: Narrator, plan: Plan) -> str:
    """A Regret's own words, where its label is only the handle."""
    return narrator.trait(plan.id) if narrator.cast.playing(plan.id) else ""


def _label(narrator: Narrator, plan: Plan) -> str:
    if plan.id in ARENAS:
        return narrator.arena(plan.id)
    if plan.id not in _WHOLE_PLANS:
        return narrator.handle(plan.id)
    if plan.id == FORCE and narrator.telling.manner == "inward":
        return narrator.say("end.reach.label.inward_force")
    if plan.id == FORCE and plan.final:
        return narrator.say("end.reach.label.all_and_force")
    if plan.id == FORCE and narrator.telling.arena in ("fighting", "murder"):
        return narrator.say("end.reach.label.more_force")
    return narrator.say(f"end.reach.label.{plan.id}")


STORY_ASKS: Wording = {"end.arena": opening, "end.aspect": half_made, "end.beat": beat}
AUTO_ASKS: Wording = {**STORY_ASKS, "end.beat": beat_until_stuck}
