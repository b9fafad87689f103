"""N1, E1 to E3 and E9, in the engine alone."""

import pytest

from evensong_engine.end import creation as wizards
from evensong_engine.end.journey import Journey
from evensong_engine.night import creation as heroines
from evensong_engine.night.heroine import Heroine
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Ask, Shuffle
from evensong_prompts.book import Book

PLACES = [*"ABCDEF", "graystead", *(f"ours-{number}" for number in range(30))]


def asked(scene, *answers):
    """The questions, given these answers and then the defaults. A shuffle reverses its items."""
    answers, questions, reply = list(answers), [], None
    try:
        while True:
            step = scene.send(reply)
            reply = list(reversed(step.items)) if isinstance(step, Shuffle) else None
            if isinstance(step, Ask):
                questions.append(step)
                reply = answers.pop(0) if answers else step.default
    except StopIteration:
        return questions


def wizard_made(*answers, length="short"):
    journey = Journey()
    asked(wizards.create(journey, Book().entries("end.wizards"), PLACES, length), *answers)
    return journey


@pytest.mark.parametrize(
    ("given", "pools", "most"),
    [([], [3, 3, 3, 3], [12, 9, 6]), ([7], [7, 2, 2, 1], [12, 5, 3]), ([12], [12, 0, 0, 0], [12])],
)
def test_twelve_dice_are_shared_out_and_no_empty_share_is_asked_for(given, pools, most):
    she = Heroine()
    scene = heroines.create(she, Book().entries("night.heroines"))
    questions = asked(scene, "own", "Avis", "A shop", "To stay", *given)
    assert (she.name, she.desire, she.promise) == ("Avis", "A shop", "To stay")
    assert list(she.humours.values()) == pools
    assert [each.max for each in questions if each.kind == "number"] == most


def test_a_wizard_of_ones_own_has_five_stats_four_aspects_and_eight_regrets():
    best_first = ["heart", "will", "body", "cunning", "intellect"]
    aspects = ["Staff", "Tales", "subtle-weapon", "Pin", "overt-weapon", "Axe"]
    he = wizard_made("my-own", "Aldous", best_first, *aspects).wizard
    assert he.stats == {"heart": 12, "will": 10, "body": 8, "cunning": 6, "intellect": 4}
    assert [aspect.sides for aspect in he.aspects] == [6, 6, 8, 10, *[4] * 8]
    assert [each.kind for each in he.regrets[::2]] == ["goal", "relationship", "avocation", "place"]


def test_body_cannot_take_the_d10():
    with pytest.raises(Refusal):
        wizard_made("my-own", "Aldous", ["heart", "body", "will", "cunning", "intellect"])


@pytest.mark.parametrize(("length", "count"), [("short", 14), ("standard", 18), ("long", 30)])
def test_the_setting_list_runs_from_the_printed_six_to_graystead(length, count):
    places = [setting.id for setting in wizard_made(length=length).settings]
    assert places[:8] == [*"ABCDEF", "ours-29", "ours-28"]
    assert (len(set(places)), places[-1]) == (count, "graystead")
