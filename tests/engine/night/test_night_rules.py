from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from evensong_engine.night.dice import challenge_odds, holding_odds
from evensong_engine.night.heroine import HUMOURS, Heroine, Night, shared_out
from evensong_engine.night.scenes import challenge, next_scene, promise_scene
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Ask, Event, Roll

WIN = {"desire": [4], "promise": [1], "gm": [1, 1, 1]}
LOSE = {"desire": [1], "promise": [1], "gm": [1, 1, 1]}
THROUGH = {**LOSE, "hold": [4], "gm": [1, 1, 1, 4]}
CHANGED = {**LOSE, "hold": [3], "gm": [1, 1, 1, 4]}
STYMIED = {**LOSE, "hold": [3], "gm": [1, 1, 1, 5]}


def heroine(**changes):
    return Heroine("Elizabeth", "A shop", "To stay", dict.fromkeys(HUMOURS, 3), **changes)


def night(scene, **changes):
    decks = {"night": ["a", "b", "c"], "wilderness": ["d", "e"], "power": ["f"]}
    return Night(decks, heroine(**changes), scene)


def played(scene, faces=None, **answers):
    """Every step of a scene, by id. All the faces given must be used, and no others."""
    faces = {role: list(each) for role, each in (faces or {}).items()}
    answers, steps, reply = {"spend": 0, **answers}, {}, None
    try:
        while True:
            step, reply = scene.send(reply), None
            if isinstance(step, Roll):
                reply = [faces[die.role].pop(0) for die in step.dice]
            elif isinstance(step, Ask | Event):
                name = step.id.removeprefix("night.")
                steps[name] = step
                reply = answers.get(name, getattr(step, "default", None))
            else:
                reply = list(step.items)
    except StopIteration:
        assert not any(faces.values())
        return steps


def test_the_printed_example_three_sanguine_dice_two_successes_against_one():
    she = heroine()
    faces = {"humour": [5, 2, 1], "desire": [4], "promise": [3], "gm": [6, 4, 2]}
    facts = played(challenge(she), faces, humour="sanguine", spend=3)["result"].facts
    assert (facts["successes"], facts["against"], facts["outcome"]) == (2, 1, "success")
    assert she.humours["sanguine"] == 1


def test_n1_any_split_of_twelve_is_legal():
    assert shared_out(dict(zip(HUMOURS, (12, 0, 0, 0), strict=True)))["sanguine"] == 12


@pytest.mark.parametrize("split", [(3, 3, 3, 2), (4, 3, 3, 3), (13, -1, 0, 0), (5.5, 0.5, 3, 3)])
def test_n1_other_splits_are_refused(split):
    with pytest.raises(Refusal):
        shared_out(dict(zip(HUMOURS, split, strict=True)))


def test_n1_a_pool_has_no_upper_limit():
    she = heroine()
    she.humours["choleric"] = 12
    faces = {"humour": [6], "desire": [6], "promise": [6], "gm": [1, 1, 1]}
    played(challenge(she), faces, humour="sanguine", spend=1, bonus="choleric")
    assert she.humours["choleric"] == 13


def test_n2_n11_five_cards_none_twice_and_a_lesson_after_each_act():
    story, drawn, lessons = night("prologue"), [], []
    assert list(played(next_scene(story))) == ["prologue"]
    for _ in range(5):
        steps = played(next_scene(story), WIN, lesson="Something")
        drawn.append((steps["card"].facts["deck"], steps["card"].facts["card"]))
        lessons.append(steps["lesson"].facts["about"] if "lesson" in steps else None)
    assert drawn == [
        ("night", "a"),
        ("night", "b"),
        ("wilderness", "d"),
        ("wilderness", "e"),
        ("power", "f"),
    ]
    assert lessons == [None, "self", None, "world", "desire"]
    assert story.heroine.lessons == dict.fromkeys(("self", "world", "desire"), "Something")
    assert list(played(next_scene(story))) == ["epilogue"]
    assert story.scene == "over"


def test_n2_a_promise_scene_draws_no_card():
    story = night("night-1")
    played(next_scene(story), THROUGH)
    assert story.decks["night"] == ["b", "c"]


def test_n3_desire_and_promise_count_and_an_empty_pool_may_be_picked():
    she = heroine()
    she.humours["choleric"] = 0
    faces = {"desire": [4], "promise": [4], "gm": [4, 4, 5]}
    steps = played(challenge(she), faces, humour="choleric")
    assert list(steps["humour"].options) == list(HUMOURS)
    assert (steps["result"].facts["successes"], steps["result"].facts["against"]) == (2, 1)


def test_n3_the_forsworn_roll_no_promise_die_and_get_no_reroll():
    faces = {"desire": [1], "humour": [1], "gm": [1, 1, 1]}
    assert "reroll" not in played(challenge(heroine(forsworn=True)), faces, spend=1)


def test_n5_the_reroll_takes_a_missed_die_and_comes_before_the_result():
    faces = {"humour": [6, 2], "desire": [1], "promise": [4], "gm": [5, 5, 1], "reroll": [4]}
    facts = played(challenge(heroine()), faces, spend=2)["result"].facts
    assert (facts["dice"]["humour"], facts["result"]) == ([6, 4], 1)


@pytest.mark.parametrize(("humour", "promise"), [([4, 6], 6), ([1, 1], 3), ([], 6)])
def test_n5_no_reroll_unless_the_promise_succeeds_and_a_humour_die_missed(humour, promise):
    faces = {"humour": humour, "desire": [1], "promise": [promise], "gm": [5, 5, 5]}
    assert "reroll" not in played(challenge(heroine()), faces, spend=len(humour))


def test_n5_she_may_decline_the_reroll():
    faces = {"humour": [2], "desire": [1], "promise": [4], "gm": [5, 1, 1]}
    assert played(challenge(heroine()), faces, spend=1, reroll="no")["result"].facts["result"] == 0


@pytest.mark.parametrize(
    ("gm", "outcome"),
    [
        ([5, 5, 5], "fail"),
        ([5, 6, 4], "success"),
        ([6, 4, 4], "success"),
        ([4, 4, 4], "resounding"),
    ],
)
def test_n4_n6_three_successes_against_each_number_of_the_gms(gm, outcome):
    she = heroine()
    faces = {"humour": [4, 5, 6], "desire": [3], "promise": [3], "gm": gm}
    steps = played(challenge(she), faces, spend=3, bonus="melancholic")
    assert steps["result"].facts["outcome"] == outcome
    assert she.humours["melancholic"] == (4 if outcome == "resounding" else 3)


@pytest.mark.parametrize(("spent", "desire", "left"), [(2, 4, 2), (2, 3, 1), (0, 6, 3)])
def test_n7_a_die_returns_even_on_a_failure_but_only_if_one_was_spent(spent, desire, left):
    she = heroine()
    faces = {"humour": [1] * spent, "desire": [desire], "promise": [1], "gm": [6, 6, 6]}
    played(challenge(she), faces, spend=spent)
    assert she.humours["sanguine"] == left


def test_n7_the_die_returns_before_the_added_die_is_placed():
    faces = {"humour": [6, 6, 6], "desire": [6], "promise": [1], "gm": [1, 1, 1]}
    assert played(challenge(heroine()), faces, spend=3)["bonus"].options["sanguine"] == {"dice": 1}


def test_n8_breaking_the_promise_goes_on_with_no_roll():
    story = night("night-1")
    played(next_scene(story), LOSE, forswear="break")
    assert (story.heroine.forsworn, story.scene) == (True, "night-2")


def test_n9_the_36_pairs_of_dice_give_a_third_a_half_and_a_sixth():
    outcomes = Counter(
        played(promise_scene(heroine()), {"hold": [hers], "gm": [theirs]})["held"].facts["outcome"]
        for hers, theirs in product(range(1, 7), repeat=2)
    )
    assert outcomes == {"through": 12, "changed": 18, "stymied": 6}
    assert holding_odds() == {held: Fraction(count, 36) for held, count in outcomes.items()}


def test_n9_every_change_is_kept_even_unwritten():
    story = night("night-1")
    played(next_scene(story), CHANGED, change="A white lock")
    played(next_scene(story), CHANGED)
    assert story.heroine.changes == ["A white lock", ""]


def test_n10_failing_when_forsworn_shows_the_cost_and_offers_nothing():
    steps = played(promise_scene(heroine(forsworn=True)), {"hold": [6], "gm": [1]})
    assert list(steps) == ["cost", "held"]


def test_n11_stymied_she_learns_no_more_and_goes_to_the_epilogue():
    story = night("wilderness-2", lessons={"self": "Known", "world": None, "desire": None})
    assert "lesson" not in played(next_scene(story), STYMIED)
    assert story.heroine.lessons == {"self": "Known", "world": None, "desire": None}
    assert (story.heroine.ending, story.scene) == ("stymied", "epilogue")


@pytest.mark.parametrize(
    ("faces", "forswear", "ending"),
    [
        (WIN, "keep", "granted"),
        (LOSE, "break", "granted"),
        (THROUGH, "keep", "denied"),
        (CHANGED, "keep", "denied"),
        (STYMIED, "keep", "stymied"),
    ],
)
def test_n12_the_endings_of_act_three(faces, forswear, ending):
    story = night("power-1")
    steps = played(next_scene(story), faces, forswear=forswear)
    assert story.heroine.ending == ending
    assert ("lesson" in steps) == (ending != "stymied")


@pytest.mark.parametrize(
    ("spent", "fails", "resounding", "fails_forsworn", "resounding_forsworn"),
    [
        (0, "2/3", 0, "23/27", 0),
        (1, "97/216", 5.56, "2/3", 0),
        (2, "133/432", 17.59, "53/108", 3.70),
        (3, "181/864", 30.90, "149/432", 12.04),
        (4, "5/36", 43.69, "101/432", 23.84),
        (5, "23/256", 55.66, "133/864", 37.21),
    ],
)
def test_the_table_of_odds(spent, fails, resounding, fails_forsworn, resounding_forsworn):
    for forsworn, row in enumerate([(fails, resounding), (fails_forsworn, resounding_forsworn)]):
        odds = challenge_odds(spent, bool(forsworn))
        assert (str(odds["fail"]), round(float(odds["resounding"]) * 100, 2)) == row
        assert sum(odds.values()) == 1


@pytest.mark.parametrize("forsworn", [False, True])
@pytest.mark.parametrize("spent", range(6))
def test_the_odds_agree_with_playing_out_every_roll(spent, forsworn):
    """Her die shows 3 or 4, each standing for half its faces; the GM's 4, 4 or 5, for a third."""
    outcomes = Counter()
    for again, desire, promise, *humour in product((3, 4), repeat=spent + 3):
        for gm in product((4, 4, 5), repeat=3):
            she = heroine(forsworn=forsworn)
            she.humours["sanguine"] = 5
            faces = {"desire": [desire], "humour": humour, "gm": gm}
            if not forsworn:
                faces |= {"promise": [promise], "reroll": [again] * (promise == 4 and 3 in humour)}
            outcomes[played(challenge(she), faces, spend=spent)["result"].facts["outcome"]] += 1
    for outcome, chance in challenge_odds(spent, forsworn).items():
        assert Fraction(outcomes[outcome], outcomes.total()) == chance
