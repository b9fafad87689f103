"""The plans that story pace offers, on conflicts laid by hand."""

from fractions import Fraction

import pytest

from evensong_engine.end import plans
from evensong_engine.end.conflict import Conflict, Standing
from evensong_engine.end.plans import Plans
from tests.engine.end.table import FIRE, NUDGE, STAFF, TALES, laid


def stalled(faces, scene="road", counters=0, asked=0, ready=None):
    """After Talking. Unless `ready` is None, he has no other Aspects."""
    wizard = laid().wizard
    if ready is not None:
        wizard.aspects = [each for each in wizard.aspects if each.id in ready]
    dice = [Standing(12, face) for face in faces]
    conflict = Conflict(scene, "talking", counters, dice, ["intellect", "heart"])
    return Plans(conflict, wizard, asked)


def targets(plan):
    return [each.target for each in plan.efforts]


def test_the_chance_of_a_plan_is_exact():
    # Beside a 5, a d6 needs 3 or more.
    open_to_him = stalled([5, 2], ready=[STAFF])
    assert open_to_him.led_by(*open_to_him.aspects).chance == Fraction(2, 3)
    # Cunning d6 wins on 3 up. After a 2, Body d4 wins on 3 up. A 1 would take the 5 with it.
    assert targets(open_to_him.other()) == ["study", "physical"]
    assert open_to_him.other().chance == Fraction(4, 6) + Fraction(1, 6) * Fraction(2, 4)


def test_he_is_offered_something_of_his_another_way_force_and_yielding():
    offered = stalled([5, 2]).offered([FIRE, TALES, STAFF])
    assert [each.id for each in offered] == [TALES, "other", "force", "yield"]
    assert targets(offered[0])[:2] == [TALES, NUDGE]
    assert targets(offered[2]) == ["fighting", FIRE]


@pytest.mark.parametrize("asked", range(3))
def test_on_the_road_only_a_plan_that_names_force_has_any(asked):
    open_to_him = stalled([3, 2], counters=2, asked=asked)
    for plan in [*open_to_him.offered([STAFF]), *open_to_him.unlisted()]:
        used = set(targets(plan)) & {"fighting", "murder", FIRE}
        if plan.id not in ("force", "fighting", "murder"):
            assert used <= {plan.id}
        assert "murder" not in used or plan.id == "murder"


@pytest.mark.parametrize(
    ("scene", "ids"),
    [("dream", ["everything", "yield"]), ("road", ["short-of-force", "force", "yield"])],
)
def test_the_third_time_is_all_or_nothing(scene, ids):
    offered = stalled([3, 2], scene, asked=2).offered([STAFF])
    assert [each.id for each in offered] == ids
    assert all(each.final for each in offered)


def test_enter_suggests_force_only_against_a_foe_who_is_using_it():
    offered = stalled([3, 2], ready=[], asked=2, counters=1).offered([])
    assert plans.suggested(offered, "road", "7S") == "force"
    assert plans.suggested(offered, "road", "2D") != "force"
    assert [plans.opening("road", card) for card in ("7S", "8D")] == ["fighting", "talking"]


def test_a_rest_is_suggested_only_when_it_is_needed_and_likely():
    journey = laid()
    journey.turn = 5
    assert plans.between(journey, Fraction(3, 5)) == "refresh"
    assert plans.between(journey, Fraction(1, 2)) == "travel"
    journey.turn, journey.wizard.grief = 1, 3
    assert plans.between(journey, Fraction(3, 5)) == "refresh"
    chances = []
    for journey.wizard.grief in (1, 3, 7):
        chances.append(plans.chance_of_refresh(journey.wizard))
    assert chances[0] > plans.LIKELY > chances[2]
    assert chances == sorted(chances, reverse=True)
