"""Making the wizard (E1 to E3), and laying out his Setting List (E9)."""

from collections.abc import Iterable, Mapping

from evensong_engine.end.journey import LENGTHS, Journey
from evensong_engine.end.wizard import REGRET_KINDS, SIZES, STARTING_SIDES, STATS, Wizard
from evensong_engine.steps import Ask, Event, Facts, Scene, shuffled

OWN = "my-own"
PRINTED_PLACES = 6
GRAYSTEAD = "graystead"
REACHES = ("subtle", "overt")


def create(
    journey: Journey,
    ready_made: Mapping[str, Facts],
    places: Iterable[str],
    length: str,
    regrets: Facts | None = None,
) -> Scene[None]:
    """Of the `ready_made` wizards, one is offered first and supplies the suggested answers.

    With an earlier wizard's `regrets`, listed as theirs are, he is the player's own.
    """
    yield Event("end.letter")
    ids = [id for id in ready_made if id != OWN]
    example = (yield from shuffled("wizard", ids))[0]
    if regrets:
        chosen = OWN
        yield Event("end.heir")
    else:
        chosen = yield Ask("end.wizard", "choice", example, {id: {} for id in (*ids, OWN)})
    if chosen == OWN:
        yield from _make_own(journey.wizard, {**ready_made[example], **(regrets or {})})
    else:
        _take(journey.wizard, ready_made[chosen])
        yield Event("end.taken", {"wizard": chosen})
    journey.begin((yield from setting_list(places, length)))
    yield Event("end.created")


def setting_list(places: Iterable[str], length: str) -> Scene[list[str]]:
    """The printed six, which lead `places`; as many others as there is room for; Graystead."""
    ids = [id for id in places if id != GRAYSTEAD]
    others = yield from shuffled("settings", ids[PRINTED_PLACES:])
    return [*(ids[:PRINTED_PLACES] + others)[: LENGTHS[length] - 1], GRAYSTEAD]


def _take(wizard: Wizard, sheet: Facts) -> None:
    wizard.name = sheet["name"]
    wizard.take_stats(sheet["stats"])
    for name in sheet["plain"]:
        wizard.take_aspect(name)
    for reach in REACHES:
        wizard.take_aspect(sheet[reach], sheet[f"{reach}_kind"])
    for kind in REGRET_KINDS:
        for text in sheet[f"{kind}s"]:
            wizard.take_regret(kind, text)


def _make_own(wizard: Wizard, example: Facts) -> Scene[None]:
    wizard.name = yield Ask("end.name", "text", example["name"])
    usual = sorted(STATS, key=example["stats"].get, reverse=True)
    stats: dict[str, Facts] = {stat: {} for stat in STATS}
    best_first = yield Ask("end.stats", "picks", usual, stats, len(STATS), len(STATS))
    wizard.take_stats(dict(zip(best_first, reversed(SIZES), strict=True)))

    for turn, name in enumerate(example["plain"]):
        wizard.take_aspect((yield Ask("end.plain", "text", name, facts={"turn": turn})))
    for reach in REACHES:
        kinds = {k: {"sides": sides} for k, sides in STARTING_SIDES.items() if k.startswith(reach)}
        usual_kind = example[f"{reach}_kind"]
        kind = yield Ask(f"end.{reach}_kind", "choice", usual_kind, kinds, facts={"reach": reach})
        wizard.take_aspect((yield Ask(f"end.{reach}", "text", "", facts={"kind": kind})), kind)
    for kind in REGRET_KINDS:
        for turn, text in enumerate(example[f"{kind}s"]):
            facts = {"kind": kind, "turn": turn}
            wizard.take_regret(kind, (yield Ask(f"end.{kind}", "text", text, facts=facts)))
    yield Event("end.made")
