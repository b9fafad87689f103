"""What is asked and told at story pace."""

import re
from fractions import Fraction
from functools import cache

import pytest

from evensong_engine.steps import Move
from evensong_prompts.book import Book
from evensong_prompts.lines import UNSEEN
from tests.prompts.end.sitting import Sitting, holding

BOOK = Book()
SEEDS = range(8)
ORRIN = {"end.wizard": "orrin"}


@cache
def by_enter(seed):
    return Sitting(seed, BOOK, pace="story", length="standard").until()


def heard(lines):
    return " ".join(line.text for line in lines if line.style not in UNSEEN)


def at_the_first_roll(scene="road", arena="talking", pace="story", counters=1):
    """Orrin, with no red card."""
    sitting = Sitting(1, BOOK, pace=pace, dice="own", length="standard")

    def set_difficulty(question):
        sitting.state.matrix.update(dict.fromkeys(sitting.state.matrix, counters))

    answers = ORRIN | {
        "end.setting": set_difficulty,
        "roll": lambda question: [die.sides for die in question.dice],
        "end.between": "refresh" if scene == "refresh" else "travel",
        "end.play_red": "no",
    }
    while sitting.until("end.arena", answers).teller.telling.scene != scene:
        sitting.answer()
    sitting.state.hand = [card for card in sitting.state.hand if card[0] not in "QK"]
    sitting.answer(arena)
    return sitting


def moves(lines):
    return [line.text for line in lines if line.id == "end.move"]


def low(question):
    return [2] * len(question.dice)


def test_a_roll_that_is_enough_is_pressed_to_a_win_with_no_question():
    sitting = at_the_first_roll(counters=0)
    said = sitting.answer([6, 5])
    assert moves(said) == ["roll: 6, 5", "end.beat: press"]
    assert sitting.question.id == "end.resolution"


def test_one_that_is_not_tells_the_counter_and_asks_what_he_reaches_for():
    sitting = at_the_first_roll()
    said = sitting.answer([6, 5])
    assert "end.counter" in [line.id for line in said]
    assert not re.search(r"\d", heard(said))
    # The counter took the 6. Beside the 5, Cunning wins on 3 up, or after a 2 Body does.
    other = next(each for each in sitting.question.listed if each.id == "other")
    assert (other.detail, Fraction(other.facts["chance"])) == ("likely", Fraction(3, 4))


def test_any_aspect_can_be_reached_for_and_what_was_spent_is_said():
    sitting = at_the_first_roll()
    sitting.answer([6, 5])
    assert "relationship-2" not in [each.id for each in sitting.question.listed]
    assert moves(sitting.answer("relationship-2")) == [
        "end.beat: tap",
        "end.aspect: relationship-2",
    ]
    assert "He cannot call on the thought of Old Tobb again until he has rested." in heard(
        sitting.answer([4])
    )


def test_with_the_worst_dice_he_is_asked_three_times_and_never_made_to_fight():
    sitting = at_the_first_roll()
    since, said = len(sitting.asked), len(sitting.lines)
    first = {"roll": low, "end.reach": lambda q: next(o.id for o in q.listed if o.id != "force")}
    sitting.until("end.closing", first)
    reaches = [each for each in sitting.asked[since:] if each.id == "end.reach"]
    assert 1 < len(reaches) <= 3
    assert "end.arena: fighting" not in moves(sitting.lines[said:])
    assert not sitting.state.wizard.aspect("aspect-4").tapped


@pytest.mark.parametrize("seed", SEEDS)
def test_a_story_keeps_to_its_limits(seed):
    sitting = by_enter(seed)
    assert not {"end.beat", "end.aspect", "end.discard"} & {each.id for each in sitting.asked}
    conflicts = " ".join(each.id for each in sitting.asked).split("end.arena")
    assert max(each.count("end.reach") for each in conflicts) <= 3
    assert max(each.count("end.fallout") for each in conflicts) <= 1
    for question in sitting.asked[1:]:
        labels = [each.label for each in question.listed]
        assert len(set(labels)) == len(labels) <= 4
        assert "Murder" not in labels
    assert not re.search(r"\b(d\d+|Total|Difficulty)\b", heard(sitting.lines))


@pytest.mark.parametrize("seed", SEEDS)
def test_all_eight_regrets_come_up_before_graystead(seed):
    sitting = by_enter(seed)
    road = heard(sitting.lines[: sitting.lines.index(sitting.kept("part")[-1])])
    _, road = road.split("The Road at Midnight")
    handles = [sitting.teller.spoken_of(each.id) for each in sitting.state.wizard.regrets]
    assert [each for each in handles if each.lower() not in road.lower()] == []
    scenes = [line.facts["scene"] for line in sitting.said("end.conflict")]
    assert len(sitting.kept("regret")) == scenes.count("dream") + scenes.count("refresh")


@pytest.mark.parametrize("pace", ["story", "table"])
def test_in_a_rest_the_arenas_go_by_their_inner_names(pace):
    sitting = at_the_first_roll("refresh", "murder", pace)
    asked = sitting.asked[-2]
    assert [each.label for each in asked.options][-2:] == ["Arguing", "Shutting it out"]
    sitting.until("end.last_word", {"roll": low, "end.reach": "yield", "end.beat": "yield"})
    ledger = sitting.kept("mechanics")[-1].text
    assert "Shutting it out" in ledger
    assert "Murder" not in ledger


@pytest.mark.parametrize(("reply", "played"), [("yes", True), ("no", False)])
def test_the_king_of_hearts_is_offered_when_it_would_help(reply, played):
    sitting = holding(at_the_first_roll(counters=0), "KH")
    sitting.answer([2, 2])
    assert (sitting.question.id, sitting.question.facts) == ("end.play_red", {"card": "KH"})
    sitting.answer(reply)
    assert ("KH" not in sitting.state.hand) == played
    assert sitting.question.id == ("roll" if played else "end.reach")


def test_fallout_is_one_question_and_a_gift_grows_from_the_foe():
    sitting = at_the_first_roll()
    gift = BOOK.entries("end.foes")[sitting.teller.telling.card]["gift"]
    for reply in ([1, 3], "yield", [1, 1]):
        sitting.answer(reply)
    assert sitting.question.options[0].label == gift
    sitting.answer("new")
    assert (sitting.state.wizard.aspects[-1].name, sitting.question.id) == (gift, "end.closing")


def test_an_outcome_that_begs_a_question_asks_it():
    begging = {id for id, each in BOOK.entries("end.outcomes").items() if "question" in each}
    asked = [
        each.text for seed in SEEDS for each in by_enter(seed).asked if each.id == "end.sequel"
    ]
    picked = [id for seed in SEEDS for id in by_enter(seed).teller.memory["picked"]]
    assert "Who is the message for, and what does it say?" in asked
    assert len(asked) == sum(id in begging for id in picked)


@pytest.mark.parametrize("pace", ["story", "table"])
def test_auto_from_a_person_neither_fights_nor_yields(pace):
    sitting = at_the_first_roll(pace=pace, counters=3)
    sitting.answer([2, 2])
    wizard = sitting.state.wizard
    wizard.aspects = [wizard.aspect("aspect-4"), wizard.aspect("goal-1")]
    sitting.answer(Move("auto-at-a-terminal"))
    assert sitting.question.id == {"story": "end.reach", "table": "end.beat"}[pace]
    assert set(sitting.state.conflict.stats_rolled) == {"intellect", "heart", "body", "cunning"}
    assert not sitting.state.wizard.aspect("aspect-4").tapped


def test_a_good_place_to_stop_comes_midway_and_before_the_ritual():
    ids = [line.id for line in by_enter(0).lines]
    assert ids.index("end.good_place_to_stop") < ids.index("end.before_the_end")
