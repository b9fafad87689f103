"""Telling a conflict, beat by beat or, after /auto, in a few sentences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evensong_engine.end import advice
from evensong_engine.end.conflict import ARENAS, NEEDED, Conflict, Effort
from evensong_engine.end.odds import chance_after, pressing_wins
from evensong_engine.steps import Ask
from evensong_prompts.end import echoes
from evensong_prompts.end.narrator import Narrator, OpenConflict, Wording
from evensong_prompts.end.red_cards import remind
from evensong_prompts.end.sheet import aspect_note
from evensong_prompts.lines import Line, Option, Telling

MOST_FACES_SAID = 5
MOST_NAMED = 4

_RULES = {"road": "E8", "dream": "E17", "refresh": "E20", "ritual": "E21"}


def begun(narrator: Narrator, scene: str, difficulty: int, **about: str) -> Telling[None]:
    narrator.open_conflict = OpenConflict(scene)
    foe = narrator.foe(about["card"]) if scene == "road" else ""
    key, rules = f"end.conflict.{scene}", f"{_RULES[scene]} E11"
    line = narrator.ruled(key, rules, foe=foe, difficulty=difficulty)
    facts = {"scene": scene, "difficulty": difficulty, **about}
    yield narrator.noted(replace(line, id="end.conflict", facts=facts))
    yield from narrator.teach("end.teach.conflict")
    if narrator.open_conflict.manner == "inward":
        yield from narrator.teach("end.teach.inward")
    if scene != "road" or difficulty > 1:
        yield from remind(narrator, "QH")


def which_arena(narrator: Narrator, ask: Ask) -> Telling[Any]:
    conflict = narrator.state.conflict
    options = []
    for arena in ask.options:
        stats = conflict.unrolled(arena) if conflict else ARENAS[arena]
        note = narrator.book.listed(
            narrator.say(
                "end.with_die", trait=narrator.trait(stat), sides=narrator.wizard.sides(stat)
            )
            for stat in stats
        )
        option = Option(arena, narrator.say(f"end.arena.{arena}"), note)
        if conflict:
            option = _with_odds(narrator, option, conflict.entering(arena, narrator.wizard))
        options.append(option)
    text = narrator.say("end.which_arena.again" if conflict else "end.which_arena.first")
    rules = "E11 E12" if conflict else "E11"
    return (yield from narrator.decide(ask, text, options, rules, action=True))


def which_aspect(narrator: Narrator, ask: Ask) -> Telling[Any]:
    efforts = {each.target: each for each in _conflict(narrator).efforts(narrator.wizard)}
    options = [
        _with_odds(narrator, Option(id, narrator.trait(id), aspect_note(narrator, id)), efforts[id])
        for id in ask.options
    ]
    text = narrator.say(f"end.which_aspect.{ask.facts['beat']}")
    return (yield from narrator.decide(ask, text, options, "E12 E14"))


def which_beat(narrator: Narrator, ask: Ask) -> Telling[Any]:
    conflict, telling = _conflict(narrator), _telling(narrator)
    if telling.auto:
        return ask.default
    wins = pressing_wins(conflict.faces, conflict.counters)
    if "press" not in ask.options:
        yield from narrator.teach("end.teach.more_dice")
    elif conflict.counters or conflict.ones:
        yield from narrator.teach("end.teach.counters" if conflict.counters else "end.teach.ones")
    if narrator.memory["outcome"]:
        yield from narrator.teach("end.teach.auto")
    in_trouble = not wins and (conflict.ones or conflict.total < NEEDED)
    last_chance = ask.default == "yield"
    if "KH" in narrator.state.hand and conflict.dice and in_trouble:
        if last_chance or not telling.reminded:
            yield narrator.ruled("end.remind.KH", "E19", "info")
        telling.reminded = True
    options = [_beat_option(narrator, beat) for beat in ask.options]
    text = narrator.say("end.beat.ask", standing=standing(narrator))
    facts = {
        "total": conflict.total,
        "counters": conflict.counters,
        "ones": conflict.ones,
        "pressing_wins": wins,
    }
    ask = replace(ask, facts=facts)
    return (yield from narrator.decide(ask, text, options, "E12", chains=True))


def standing(narrator: Narrator) -> str:
    """The total, what is still to come, and whether pressing on wins."""
    conflict = _conflict(narrator)
    faces, lower = conflict.faces, len(conflict.faces) - MOST_FACES_SAID + 1
    said = (
        faces
        if lower < 2
        else (*faces[:-lower], narrator.say("end.beat.lower", number=narrator.number(lower)))
    )
    key = "best_two" if len(faces) > 2 else "total" if faces else "no_dice"
    sentences = [
        narrator.say(f"end.beat.{key}", total=conflict.total, faces=narrator.book.listed(said))
    ]
    counts = {"counters": conflict.counters, "ones": conflict.ones}
    if to_come := [
        narrator.say(f"end.beat.{what}", count=count, number=narrator.number(count))
        for what, count in counts.items()
        if count
    ]:
        sentences.append(narrator.say("end.beat.to_come", what=narrator.book.listed(to_come)))
    outlook = "short" if conflict.total < NEEDED else "not_enough"
    wins = pressing_wins(faces, conflict.counters)
    return " ".join([*sentences, narrator.say(f"end.beat.{'wins' if wins else outlook}")])


def _beat_option(narrator: Narrator, beat: str) -> Option:
    conflict, label = _conflict(narrator), narrator.say(f"end.beat.label.{beat}")
    if beat == "yield":
        return Option(beat, label, narrator.say(f"end.beat.yield.{conflict.scene}"))
    if beat == "press":
        what = "counter" if conflict.counters else "one" if conflict.ones else "win"
        return Option(beat, label, narrator.say(f"end.beat.press.{what}", face=conflict.faces[0]))
    efforts = [each for each in conflict.efforts(narrator.wizard) if each.beat == beat]
    best = advice.effort(conflict, narrator.wizard, efforts)
    note = narrator.say(f"end.beat.such_as.{beat}", target=effort_name(narrator, best))
    return _with_odds(narrator, Option(beat, label, note), best)


def effort_name(narrator: Narrator, effort: Effort) -> str:
    if effort.beat == "escalate":
        return narrator.say(f"end.arena.{effort.target}")
    return narrator.trait(effort.target)


def _with_odds(narrator: Narrator, option: Option, effort: Effort) -> Option:
    """The chance is said only where it tells him something: he cannot win yet, and then might."""
    conflict = _conflict(narrator)
    chance = chance_after(conflict, effort.dice)
    worth_saying = chance and not pressing_wins(conflict.faces, conflict.counters)
    detail = narrator.say("end.to_win", odds=narrator.odds(chance)) if worth_saying else ""
    return replace(option, detail=detail, facts={"chance": str(chance)})


def rolled(narrator: Narrator, **facts: Any) -> Telling[None]:
    telling, beat, target = _telling(narrator), facts["beat"], facts["target"]
    first, *complications = facts["faces"]
    if beat in ("open", "escalate"):
        dice = narrator.book.listed(
            narrator.say("end.with_face", trait=narrator.trait(stat), face=face)
            for stat, face in zip(facts["stats"], facts["faces"], strict=True)
        )
        arena = narrator.say(f"end.arena.{target}")
        line = narrator.ruled(f"end.rolled.{beat}", "E11 E12", arena=arena, dice=dice)
        unsaid = "escalate", narrator.say(f"end.auto.{telling.manner}.{target}")
    else:
        at = echoes.origin(narrator, target) if beat == "tap" else ""
        key = "tap_earned" if at else "tap_complicated" if complications else beat
        more = {"count": len(complications), "faces": narrator.book.listed(complications), "at": at}
        aspect = narrator.trait(target)
        line = narrator.ruled(f"end.rolled.{key}", "E12 E14", aspect=aspect, face=first, **more)
        unsaid = beat, narrator.say("end.quoted", text=aspect)
    why = narrator.book.listed(
        narrator.say("end.die_face", sides=sides, face=face)
        for sides, face in zip(facts["sides"], facts["faces"], strict=True)
    )
    narrator.noted(line)
    if telling.auto:
        telling.unsaid.append(unsaid)
        return
    yield replace(line, why=narrator.say("end.why.rolled", dice=why))
    if beat == "untap" and not telling.complicated:
        telling.complicated = True
        yield Line("end.complication", narrator.vary("end.complication", aspect=aspect), "story")
    if beat != "open" and not _conflict(narrator).counters:
        telling.turned |= narrator.narrated
        yield from _turning_point(narrator, "end.turning.effort")


def countered(narrator: Narrator, face: int) -> Telling[None]:
    telling, here = _telling(narrator), narrator.here
    counters = here.framing.entry["counters"]
    if telling.counters_told < len(counters):
        counter = narrator.fill(counters[telling.counters_told], **here.blanks)
        yield narrator.told("end.counter", counter)
    elif not telling.auto and not here.framing.veiled:
        counter = narrator.vary(f"end.plain.counter.{telling.scene}", **here.blanks)
        yield Line("end.counter", counter, "story")
    telling.counters_told += 1
    yield from _unless_auto(narrator, narrator.ruled("end.countered", "E12", face=face))
    yield from _turning_point(narrator, "end.turning.counter")


def stumbled(narrator: Narrator, face: int) -> Telling[None]:
    if not narrator.auto and not narrator.here.framing.veiled:
        key = f"end.stumble.{_telling(narrator).manner}"
        yield Line("end.stumble", narrator.vary(key), "story")
    yield from _unless_auto(narrator, narrator.ruled("end.stumbled", "E12 E15", face=face))


def outcome(narrator: Narrator, won: bool, total: int) -> Telling[None]:
    telling = _telling(narrator)
    narrator.open_conflict = None
    yield from _summed_up(narrator, telling)
    how = "won" if won else "lost"
    narrator.memory["outcome"] = narrator.say(f"end.outcome.title.{how}", total=total)
    text = narrator.say(f"end.outcome.{how}", total=total)
    yield Line("end.outcome", text, "result", facts={"won": won}, rules=("E12",))
    yield narrator.told("end.aftermath", narrator.framed(how))
    if telling.auto and not won and "KH" in narrator.state.hand:
        yield narrator.ruled("end.remind.after_auto", "E19", "info")


def _summed_up(narrator: Narrator, telling: OpenConflict) -> Iterator[Line]:
    """What /auto did, in up to three sentences."""
    sentences = []
    for beat in ("escalate", "tap", "untap"):
        names = [name for each, name in telling.unsaid if each == beat]
        if len(names) > MOST_NAMED:
            names[MOST_NAMED - 1 :] = [narrator.say("end.auto.more")]
        if names:
            sentences.append(narrator.vary(f"end.auto.{beat}", names=narrator.book.listed(names)))
    if sentences:
        yield Line("end.auto", " ".join(sentences), "story", rules=("E12",))


def _turning_point(narrator: Narrator, key: str) -> Telling[None]:
    """The one invitation to narrate in the course of a conflict."""
    telling = _telling(narrator)
    if not telling.turned and not telling.auto:
        telling.turned = True
        yield from narrator.invite("end.turning", narrator.vary(key))


def _unless_auto(narrator: Narrator, line: Line) -> Iterator[Line]:
    narrator.noted(line)
    if not narrator.auto:
        yield line


def _conflict(narrator: Narrator) -> Conflict:
    assert narrator.state.conflict
    return narrator.state.conflict


def _telling(narrator: Narrator) -> OpenConflict:
    assert narrator.open_conflict
    return narrator.open_conflict


EVENTS: Wording = {
    "end.conflict": begun,
    "end.rolled": rolled,
    "end.countered": countered,
    "end.stumbled": stumbled,
    "end.outcome": outcome,
}
ASKS: Wording = {"end.arena": which_arena, "end.aspect": which_aspect, "end.beat": which_beat}
