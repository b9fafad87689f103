"""Telling a conflict, and asking for each beat at table pace. `reach` asks at story pace."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from evensong_engine.end import advice
from evensong_engine.end.conflict import ARENAS, NEEDED, Effort
from evensong_engine.end.odds import chance_after, pressing_wins
from evensong_engine.steps import Ask
from evensong_prompts.end import echoes
from evensong_prompts.end.narrator import Narrator, OpenConflict, Wording
from evensong_prompts.end.red_cards import remind
from evensong_prompts.end.sheet import aspect_note
from evensong_prompts.lines import Line, Option, Telling

MOST_FACES_SAID = 5
MOST_NAMED = 4
MOST_COUNTED = 5

_RULES = {"road": "E8", "dream": "E17", "refresh": "E20", "ritual": "E21"}


def begun(narrator: Narrator, scene: str, difficulty: int, **about: str) -> Telling[None]:
    narrator.open_conflict = narrator.here.conflict = OpenConflict(
        scene, about.get("card", ""), about.get("regret", "")
    )
    foe = narrator.foe(about["card"]) if scene == "road" else ""
    key, rules = f"end.conflict.{scene}", f"{_RULES[scene]} E11"
    line = narrator.ruled(key, rules, foe=foe, difficulty=difficulty)
    facts = {"scene": scene, "difficulty": difficulty, **about}
    yield narrator.tabled(narrator.noted(replace(line, id="end.conflict", facts=facts)))
    if narrator.story_pace:
        return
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
        option = Option(arena, narrator.arena(arena), note)
        if conflict:
            option = _with_odds(narrator, option, conflict.entering(arena, narrator.wizard))
        options.append(option)
    text = narrator.say("end.which_arena.again" if conflict else "end.which_arena.first")
    rules = "E11 E12" if conflict else "E11"
    sounds = guessable(narrator, ask.options)
    arena = yield from narrator.decide(ask, text, options, rules, action=True, sounds=sounds)
    if isinstance(arena, str):
        narrator.telling.arena = arena
    return arena


def guessable(narrator: Narrator, arenas: Iterable[str]) -> dict[str, str]:
    """In a dream or a rest, to speak of a death is not to choose Murder."""
    inward = narrator.telling.manner == "inward"
    return {arena: arena for arena in arenas if not (inward and arena == "murder")}


def which_aspect(narrator: Narrator, ask: Ask) -> Telling[Any]:
    efforts = {each.target: each for each in narrator.dice.efforts(narrator.wizard)}
    options = [
        _with_odds(narrator, Option(id, narrator.trait(id), aspect_note(narrator, id)), efforts[id])
        for id in ask.options
    ]
    text = narrator.say(f"end.which_aspect.{ask.facts['beat']}")
    return (yield from narrator.decide(ask, text, options, "E12 E14"))


def which_beat(narrator: Narrator, ask: Ask) -> Telling[Any]:
    conflict, telling = narrator.dice, narrator.telling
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
    conflict = narrator.dice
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
    conflict, label = narrator.dice, narrator.say(f"end.beat.label.{beat}")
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
        return narrator.arena(effort.target)
    return narrator.brief(effort.target)


def _with_odds(narrator: Narrator, option: Option, effort: Effort) -> Option:
    """The chance is said only where it tells him something: he cannot win yet, and then might."""
    conflict = narrator.dice
    chance = chance_after(conflict, effort.dice)
    worth_saying = chance and not pressing_wins(conflict.faces, conflict.counters)
    detail = narrator.say("end.to_win", odds=narrator.odds(chance)) if worth_saying else ""
    return replace(option, detail=detail, facts={"chance": str(chance)})


def rolled(narrator: Narrator, **facts: Any) -> Telling[None]:
    telling, beat, target = narrator.telling, facts["beat"], facts["target"]
    first, *complications = facts["faces"]
    if beat in ("open", "escalate"):
        dice = narrator.book.listed(
            narrator.say("end.with_face", trait=narrator.trait(stat), face=face)
            for stat, face in zip(facts["stats"], facts["faces"], strict=True)
        )
        arena = narrator.arena(target)
        line = narrator.ruled(f"end.rolled.{beat}", "E11 E12", arena=arena, dice=dice)
        unsaid = "escalate", narrator.say(f"end.auto.{telling.manner}.{target}")
    else:
        at = echoes.origin(narrator, target) if beat == "tap" else ""
        key = "tap_earned" if at else "tap_complicated" if complications else beat
        more = {"count": len(complications), "faces": narrator.book.listed(complications), "at": at}
        aspect = narrator.brief(target)
        line = narrator.ruled(f"end.rolled.{key}", "E12 E14", aspect=aspect, face=first, **more)
        unsaid = beat, narrator.drawn_on(target)
        if beat == "tap" and not narrator.wizard.aspect(target).temporary:
            telling.spent.append(unsaid[1])
    why = narrator.book.listed(
        narrator.say("end.die_face", sides=sides, face=face)
        for sides, face in zip(facts["sides"], facts["faces"], strict=True)
    )
    narrator.noted(line)
    if not narrator.quiet:
        yield replace(line, why=narrator.say("end.why.rolled", dice=why))
    elif beat != "open" or not narrator.story_pace:
        telling.unsaid.append(unsaid)
    if beat == "untap" and not telling.complicated and not narrator.quiet:
        telling.complicated = True
        yield Line("end.complication", narrator.vary("end.complication", aspect=aspect), "story")
    if beat != "open" and not narrator.dice.counters:
        telling.turned |= narrator.narrated
        yield from _turning_point(narrator, "end.turning.effort")


def countered(narrator: Narrator, face: int) -> Telling[None]:
    if not narrator.story_pace:
        yield from counter(narrator)
    yield from _unless_quiet(narrator, narrator.ruled("end.countered", "E12", face=face))
    yield from _turning_point(narrator, "end.turning.counter")


def counter(narrator: Narrator) -> Iterator[Line]:
    """The foe's next move in the story."""
    telling, here = narrator.telling, narrator.here
    counters = here.framing.entry["counters"]
    if telling.counters_told < len(counters):
        text = narrator.fill(counters[telling.counters_told], **narrator.blanks())
        yield narrator.told("end.counter", text)
    elif not telling.auto and not here.framing.veiled:
        text = narrator.vary(f"end.plain.counter.{telling.scene}", **here.blanks)
        yield Line("end.counter", text, "story")
    telling.counters_told += 1


def stumbled(narrator: Narrator, face: int) -> Telling[None]:
    if not narrator.quiet and not narrator.here.framing.veiled:
        key = f"end.stumble.{narrator.telling.manner}"
        yield Line("end.stumble", narrator.vary(key), "story")
    yield from _unless_quiet(narrator, narrator.ruled("end.stumbled", "E12 E15", face=face))


def outcome(narrator: Narrator, won: bool, total: int) -> Telling[None]:
    telling = narrator.telling
    narrator.open_conflict = None
    yield from summed_up(narrator)
    how = "won" if won else "lost"
    narrator.memory["outcome"] = narrator.say(f"end.outcome.title.{how}", total=total)
    text = narrator.say(f"end.outcome.{how}", total=total)
    result = Line("end.outcome", text, "result", facts={"won": won}, rules=("E12",))
    aftermath = narrator.told("end.aftermath", narrator.framed(how))
    if narrator.story_pace:
        yield aftermath
        yield _what_it_cost(narrator, replace(result, why=f"{narrator.workings()} {text}"))
    else:
        yield from (result, aftermath)
    if telling.auto and not won and "KH" in narrator.state.hand:
        yield narrator.ruled("end.remind.after_auto", "E19", "info")


def _what_it_cost(narrator: Narrator, result: Line) -> Line:
    """The aftermath has told how it went. A rest gives all back, and the Ritual has said it."""
    telling = narrator.telling
    if not telling.spent or telling.scene in ("refresh", "ritual"):
        return narrator.tabled(result)
    if all(aspect.tapped for aspect in narrator.wizard.aspects):
        return replace(result, text=narrator.say("end.all_spent"))
    first, *others = telling.spent
    more = narrator.say("end.beat.lower", number=narrator.number(len(others)))
    more = narrator.say("end.many_others") if len(others) > MOST_COUNTED else more
    names = narrator.book.listed([first, more] if others[1:] else telling.spent, "or")
    return replace(result, text=narrator.say("end.spent", names=names))


def summed_up(narrator: Narrator) -> Iterator[Line]:
    """The beats that went unsaid, in up to three sentences. At story pace, in one."""
    telling = narrator.telling
    unsaid, telling.unsaid = telling.unsaid, []

    def sentence(beat: str, key: str = "") -> str:
        names = [name for each, name in unsaid if each == beat]
        if len(names) > MOST_NAMED:
            names[MOST_NAMED - 1 :] = [narrator.say("end.auto.more")]
        key = f"end.auto.{key or beat}"
        return narrator.vary(key, names=narrator.book.listed(names)) if names else ""

    if not narrator.story_pace:
        if text := " ".join(filter(None, map(sentence, ("escalate", "tap", "untap")))):
            yield Line("end.auto", text, "story", rules=("E12",))
        return
    text = sentence("tap", "ritual") if telling.scene == "ritual" else ""
    if text := text or ("" if telling.in_own_words else sentence("escalate")):
        yield narrator.told("end.auto", text)


def _turning_point(narrator: Narrator, key: str) -> Telling[None]:
    """The one invitation to narrate in the course of a conflict."""
    telling = narrator.telling
    if not (telling.turned or telling.auto or narrator.story_pace):
        telling.turned = True
        yield from summed_up(narrator)
        yield from narrator.invite("end.turning", narrator.vary(key))


def _unless_quiet(narrator: Narrator, line: Line) -> Iterator[Line]:
    narrator.noted(line)
    if not narrator.quiet:
        yield line


EVENTS: Wording = {
    "end.conflict": begun,
    "end.rolled": rolled,
    "end.countered": countered,
    "end.stumbled": stumbled,
    "end.outcome": outcome,
}
ASKS: Wording = {"end.arena": which_arena, "end.aspect": which_aspect, "end.beat": which_beat}
