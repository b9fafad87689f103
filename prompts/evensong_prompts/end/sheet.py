"""The wizard's sheet, in words and for the JSON protocol. Nothing here changes anything."""

from dataclasses import asdict

from evensong_engine.end.wizard import REGRET_KINDS
from evensong_engine.steps import Facts
from evensong_prompts.end.narrator import Narrator
from evensong_prompts.lines import Option

JACK = 11


def protocol_sheet(narrator: Narrator) -> Facts:
    journey, wizard, conflict = narrator.state, narrator.wizard, narrator.state.conflict
    return {
        "name": wizard.name or None,
        "stats": dict(wizard.stats) or None,
        "grief": wizard.grief,
        "escalation": journey.escalation,
        "hand": list(journey.hand),
        "matrix": dict(journey.matrix),
        "settings": [
            {"name": narrator.setting(each.id)["name"], "crossed": each.crossed}
            for each in journey.settings
        ],
        "aspects": [dict(vars(aspect)) for aspect in wizard.aspects],
        "regrets": [
            {key: getattr(each, key) for key in ("id", "kind", "text", "overcome", "reconciled")}
            for each in wizard.regrets
        ],
        "conflict": conflict
        and {
            "arena": conflict.arena,
            "counters": conflict.counters,
            "dice": [asdict(die) for die in conflict.dice],
        },
        "ending": journey.ending,
        "cast": narrator.cast.sheet(),
    }


def sheet_lines(narrator: Narrator) -> list[str]:
    wizard = narrator.wizard
    stats = narrator.book.listed(
        narrator.say("end.with_die", trait=narrator.trait(stat), sides=sides)
        for stat, sides in wizard.stats.items()
    )
    aspects = [
        narrator.say(
            "end.sheet.aspect",
            aspect=narrator.trait(each.id),
            note=aspect_note(narrator, each.id, True),
        )
        for each in wizard.aspects
        if each.kind != "regret"
    ]
    stats_line = [narrator.say("end.sheet.stats", stats=stats)] if wizard.stats else []
    return [*stats_line, *aspects, *(regret_line(narrator, each.id) for each in wizard.regrets)]


def aspect_note(narrator: Narrator, id: str, with_tapped: bool = False) -> str:
    aspect = narrator.wizard.aspect(id)
    notes = [narrator.say("end.die_size", sides=aspect.sides)]
    if aspect.kind not in ("plain", "regret"):
        notes.append(narrator.say(f"end.aspect_kind.{aspect.kind}"))
    marks = {"temporary": aspect.temporary, "tapped": aspect.tapped and with_tapped}
    return ", ".join(notes + [narrator.say(f"end.mark.{mark}") for mark in marks if marks[mark]])


def trait_option(narrator: Narrator, id: str) -> Option:
    return Option(
        id, narrator.trait(id), narrator.say("end.die_size", sides=narrator.wizard.sides(id))
    )


def regret_option(narrator: Narrator, id: str) -> Option:
    facts = {"kind": narrator.wizard.regret(id).kind}
    return Option(id, narrator.regret(id), ", ".join(_marks(narrator, id)), facts=facts)


def regret_line(narrator: Narrator, id: str) -> str:
    return narrator.say(
        "end.sheet.regret",
        kind=narrator.say(f"end.kind.{narrator.wizard.regret(id).kind}"),
        regret=narrator.regret(id),
        note=", ".join([aspect_note(narrator, id, True), *_marks(narrator, id)]),
    )


def regrets_by_kind(narrator: Narrator) -> list[str]:
    regrets = narrator.wizard.regrets
    lines = []
    for kind in REGRET_KINDS:
        first, second = (narrator.regret(each.id) for each in regrets if each.kind == kind)
        lines.append(narrator.say(f"end.sheet.pair.{kind}", first=first, second=second))
    return lines


def how_far(narrator: Narrator) -> str:
    """How far off Graystead is, and what it would take to get there."""
    distance, (fewest, most) = narrator.state.distance, narrator.state.stops
    if fewest:
        return narrator.say("end.distance.far", distance=distance, scenes=fewest)
    key = "held" if not most else "jack" if distance == JACK else "near"
    return narrator.say(f"end.distance.{key}", distance=distance)


def stops_left(narrator: Narrator) -> str:
    """The same, with no word of cards."""
    fewest, most = narrator.state.stops
    key = "in_reach" if not most else "stops" if fewest == most else "stops_at_most"
    return narrator.say(f"end.distance.{key}", count=most, number=narrator.number(most))


def _marks(narrator: Narrator, id: str) -> list[str]:
    regret = narrator.wizard.regret(id)
    marks = {"overcome": regret.overcome, "reconciled": regret.reconciled}
    return [narrator.say(f"end.mark.{mark}") for mark in marks if marks[mark]]
