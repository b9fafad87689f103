"""E11 to E16, and the odds."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evensong_engine.end import advice
from evensong_engine.end.beats import resolve
from evensong_engine.end.conflict import Conflict, Standing, total
from evensong_engine.end.fallout import fallout, fallout_dice
from evensong_engine.end.odds import chance, chance_with, pressing_wins
from tests.engine.end.table import FIRE, NUDGE, STAFF, TALES, Played, beats, laid


def fought(journey, difficulty, *moves, faces=(), arena="talking", then=(), scene="road"):
    answers = [("end.arena", arena), *beats(*moves), *then]
    return Played(journey, resolve(journey, scene, difficulty, card="2S"), answers, faces)


@pytest.mark.parametrize(
    ("arena", "sides"),
    [
        ("study", [12, 6]),
        ("talking", [12, 10]),
        ("physical", [10, 4]),
        ("fighting", [4, 8]),
        ("murder", [8, 6]),
    ],
)
def test_each_arena_rolls_its_two_stats(arena, sides):
    assert fought(laid(), 0, "yield", arena=arena).rolls == [[("stat", each) for each in sides]]


def test_the_total_is_the_best_two_and_one_die_alone_is_its_own_and_none_is_0():
    assert [total(faces) for faces in ([2, 6, 5], [9], [])] == [11, 9, 0]


def test_pressing_needs_8_and_yielding_is_always_allowed():
    assert fought(laid(), 0, "yield", faces=[4, 3]).options("end.beat") == [
        ["tap", "escalate", "yield"]
    ]
    played = fought(laid(), 0, "yield", faces=[4, 4])
    assert played.options("end.beat") == [["press", "tap", "escalate", "yield"]]
    assert not played.result.won


def test_a_counter_takes_the_highest_die_and_one_die_alone_can_win():
    played = fought(laid(), 1, "press", "press", faces=[9, 10])
    assert played.conflicts == [[(12, 9), (10, 10)], [(12, 9)]]
    assert (played.result.won, played.result.total) == (True, 9)


def test_he_loses_only_by_yielding_even_with_nothing_left():
    journey = laid()
    journey.wizard.aspects = []
    moves = ("escalate fighting", "escalate study", "yield")
    played = fought(journey, 0, *moves, faces=[2] * 5)
    assert played.options("end.beat")[-1] == ["yield"]


def test_counters_come_before_ones_and_a_one_takes_the_highest_die_with_it():
    moves = (f"tap {NUDGE}", "press", "press", "yield")
    played = fought(laid(), 1, *moves, faces=[9, 6, 7, 1])
    assert played.conflicts[1:] == [
        [(12, 9), (10, 6), (8, 7), (4, 1)],
        [(10, 6), (8, 7), (4, 1)],
        [(10, 6)],
    ]


def test_of_dice_with_the_same_face_the_earliest_rolled_goes_first():
    assert fought(laid(), 1, "press", "yield", faces=[5, 5]).conflicts[1] == [(10, 5)]


def test_an_aspect_is_tapped_or_untapped_once_in_a_conflict_and_stays_so():
    journey = laid()
    journey.wizard.aspect(TALES).tapped = True
    played = fought(journey, 0, f"tap {STAFF}", f"untap {TALES}", f"tap {NUDGE}", "yield")
    first, second, third = played.options("end.aspect")
    assert (first[:2], second, third[:2]) == ([STAFF, NUDGE], [TALES], [NUDGE, FIRE])
    assert "untap" not in played.options("end.beat")[-1]
    assert [each.id for each in journey.wizard.aspects if each.tapped] == [STAFF, NUDGE]
    assert played.rolls[2] == [("complication", 4)]


@pytest.mark.parametrize(
    ("kind", "d4s"),
    [
        ("plain", 0),
        ("subtle-magic", 1),
        ("subtle-weapon", 1),
        ("overt-weapon", 1),
        ("overt-magic", 2),
    ],
)
def test_magic_and_weapons_bring_complications(kind, d4s):
    journey = laid()
    journey.wizard.aspect(STAFF).kind = kind
    played = fought(journey, 0, f"tap {STAFF}", "yield")
    assert played.rolls[1] == [("aspect", 6)] + [("complication", 4)] * d4s


def test_complications_can_be_the_high_dice():
    assert fought(laid(), 0, f"tap {FIRE}", "press", faces=[2, 2, 3, 4, 4]).result.total == 8


def test_escalating_rolls_only_new_stats_and_changes_the_arena():
    played = fought(laid(), 0, "escalate physical", "escalate murder", "press")
    assert played.options("end.arena")[1:] == [
        ["study", "physical", "fighting", "murder"],
        ["study", "fighting", "murder"],
    ]
    assert played.rolls[1:] == [[("stat", 4)], [("stat", 8), ("stat", 6)]]
    assert "escalate" not in played.options("end.beat")[-1]
    assert played.result.arena == "murder"


def test_a_conflict_never_changes_the_matrix():
    journey = laid()
    journey.matrix["2S"] = 1
    fought(journey, 1, "press", "yield", faces=[9, 1])
    assert journey.matrix["2S"] == sum(journey.matrix.values()) == 1


def test_each_further_one_steps_the_smaller_fallout_die_up_to_2d12():
    assert [fallout_dice(ones) for ones in (1, 2, 3, 4, 8, 9, 15)] == [
        (4, 4),
        (6, 4),
        (6, 6),
        (8, 6),
        (12, 10),
        (12, 12),
        (12, 12),
    ]


def test_fallout_counts_ones_pressed_through_and_ones_standing_when_he_yields():
    played = fought(laid(), 0, f"tap {FIRE}", "press", "yield", faces=[9, 1, 2, 1, 1])
    assert played.rolls[-1] == [("fallout", 6), ("fallout", 6)]
    assert played.ids.index("end.outcome") < played.ids.index("end.fallout")


def test_there_is_no_fallout_without_a_one_or_at_the_ritual():
    assert "end.fallout" not in fought(laid(), 0, "yield", faces=[2, 2]).ids
    assert "end.fallout" not in fought(laid(), 0, "yield", faces=[1, 1], scene="ritual").ids


@pytest.mark.parametrize(
    ("faces", "sides", "temporary"),
    [([4, 3], 6, False), ([4, 4], 4, True), ([8, 7], 4, True), ([8, 8], 4, False)],
)
def test_fallout_gives_a_plain_ready_aspect_by_its_total(faces, sides, temporary):
    journey = laid()
    Played(journey, fallout(journey, 5), [("end.fallout_name", "Limp")], faces)
    new = journey.wizard.aspects[-1]
    assert (new.name, new.sides, new.temporary) == ("Limp", sides, temporary)
    assert (new.kind, new.tapped) == ("plain", False)


def test_low_fallout_may_step_up_anything_under_d12():
    journey = laid()
    answers = [("end.fallout_choice", "step"), ("end.fallout_trait", "heart")]
    (offered,) = Played(journey, fallout(journey, 1), answers, [1, 1]).options("end.fallout_trait")
    assert offered[:7] == ["heart", "body", "will", "cunning", STAFF, TALES, NUDGE]
    assert FIRE not in offered
    assert journey.wizard.stats["heart"] == 12


def test_high_fallout_cannot_step_down_a_d4_stat_or_regret():
    journey = laid()
    answers = [("end.fallout_choice", "step"), ("end.fallout_trait", FIRE)]
    (offered,) = Played(journey, fallout(journey, 5), answers, [8, 8]).options("end.fallout_trait")
    assert offered == ["intellect", "heart", "will", "cunning", STAFF, TALES, NUDGE, FIRE]
    assert journey.wizard.sides(FIRE) == 10


def test_a_temporary_aspect_serves_in_the_next_conflict_and_is_gone_before_its_fallout():
    journey = laid()
    limp = journey.wizard.take_aspect("Limp", sides=4, temporary=True).id
    then = [("end.fallout_choice", "step")]
    played = fought(journey, 0, f"tap {limp}", "yield", faces=[2, 2, 1, 1, 1], then=then)
    assert limp in played.options("end.aspect")[0]
    assert limp not in played.options("end.fallout_trait")[0]


@pytest.mark.parametrize(
    ("faces", "counters", "sides", "expected"),
    [
        ((5, 2), 0, (6,), Fraction(4, 6)),  # a 3, 4, 5 or 6
        ((7,), 0, (4,), Fraction(3, 4)),  # a 1 makes 8, but then takes the 7
        ((9, 6), 1, (6,), Fraction(5, 6)),  # the 9 goes, and 6 needs a 2 or better
        ((4, 2), 0, (4, 4), Fraction(5, 16)),  # 4-4, or a 4 with a 2 or 3 either way round
        ((3, 3), 0, (4,), 0),
    ],
)
def test_odds_worked_by_hand(faces, counters, sides, expected):
    assert chance(faces, counters, sides) == expected


@given(st.lists(st.integers(1, 12), min_size=2, max_size=8), st.integers(0, 4))
def test_the_forecast_agrees_with_really_pressing_on(faces, counters):
    journey = laid()
    scene = resolve(journey, "ritual", counters)
    step = next(scene)
    step = scene.send(None)
    scene.send(step.default)
    scene.send([2, 2])
    journey.conflict.dice = [Standing(12, face) for face in faces]
    step = scene.send(None)
    while step.id != "end.outcome":
        beat = "press" if "press" in getattr(step, "options", ()) else "yield"
        step = scene.send(beat if step.id == "end.beat" else None)
    assert step.facts["won"] == pressing_wins(faces, counters)


THROWS = st.sampled_from([(4,), (4,), (6,), (12,), (8, 4), (4, 6)])


@given(
    st.lists(st.integers(1, 7), max_size=4),
    st.integers(0, 2),
    st.lists(THROWS, max_size=4).filter(lambda throws: prod(map(prod, throws)) < 2000),
)
def test_the_chance_with_more_throws_agrees_with_trying_every_roll(faces, counters, throws):
    def wins(standing, counters, to_roll):
        while True:
            standing.sort()
            if sum(standing[-2:]) < 8:
                if not to_roll:
                    return False
                standing += to_roll.pop(0)
            elif counters:
                standing, counters = standing[:-1], counters - 1
            elif standing[0] == 1:
                standing = standing[1:-1]
            else:
                return True

    falls = [product(*(range(1, sides + 1) for sides in throw)) for throw in throws]
    rolls = list(product(*falls))
    expected = Fraction(sum(wins(list(faces), counters, list(roll)) for roll in rolls), len(rolls))
    assert chance_with(tuple(faces), counters, tuple(throws)) == expected


def advised(faces, counters=0, scene="road", rolled=("intellect", "heart"), used=()):
    wizard = laid().wizard
    dice = [Standing(12, face) for face in faces]
    conflict = Conflict(scene, "talking", counters, dice, list(rolled), list(used))
    efforts = conflict.efforts(wizard)
    return advice.beat(conflict, wizard, efforts), advice.effort(conflict, wizard, efforts).target


def test_the_default_presses_when_it_may_and_never_turns_to_murder():
    assert advised([6, 2], counters=2)[0] == "press"
    assert advised([2, 2], used=[FIRE])[1] != "murder"


def test_the_default_gives_up_a_long_shot_on_the_road_but_not_at_the_ritual():
    spent = {"rolled": laid().wizard.stats, "used": [STAFF, TALES, NUDGE, FIRE]}
    assert advised([3, 2], counters=2, **spent)[0] == "yield"
    assert advised([3, 2], counters=2, scene="ritual", **spent)[0] == "tap"
    assert advised([5, 2], **spent)[0] == "tap"
