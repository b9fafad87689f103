"""E19."""

from copy import deepcopy

import pytest

from evensong_engine.end.beats import resolve
from evensong_engine.end.red_cards import play
from evensong_engine.end.turn import turn
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Move
from tests.engine.end.table import FIRE, STAFF, Played, beats, laid, taken


def played(journey, card, *answers):
    return Played(journey, play(journey, card), answers)


def fought(journey, *answers, faces=()):
    return Played(journey, resolve(journey, "road", 0, card="2D"), answers, faces)


def test_the_queen_of_diamonds_reorders_the_top_seven_and_is_discarded():
    journey = laid(hand="QD")
    shown = played(journey, "QD", ("end.reorder", ["8S", "3S"])).options("end.reorder")
    assert shown == [["2S", "3S", "4S", "5S", "6S", "7S", "8S"]]
    assert journey.opposition.cards[:8] == ["8S", "3S", "2S", "4S", "5S", "6S", "7S", "9S"]
    assert (journey.hand, journey.scene_deck.discards) == ([], ["QD"])


def test_the_queen_of_diamonds_shows_only_as_many_as_there_are():
    journey = laid(hand="QD")
    deck = journey.opposition
    deck.cards, deck.discards = deck.cards[:2], deck.cards[2:]
    assert played(journey, "QD").options("end.reorder") == [["2S", "3S"]]


@pytest.mark.parametrize(("way", "sides"), [("up", 8), ("down", 4)])
def test_the_queen_of_hearts_steps_an_aspect_either_way(way, sides):
    journey = laid(hand="QH")
    played(journey, "QH", ("end.reshape", STAFF), ("end.direction", way))
    assert journey.wizard.sides(STAFF) == sides


@pytest.mark.parametrize(("aspect", "sides"), [("goal-1", 6), (FIRE, 10)])
def test_a_d4_regret_can_only_go_up_and_a_d12_only_down(aspect, sides):
    journey = laid(hand="QH")
    assert "end.direction" not in played(journey, "QH", ("end.reshape", aspect)).ids
    assert journey.wizard.sides(aspect) == sides


def test_a_die_already_rolled_is_not_resized():
    answers = [*beats(f"tap {STAFF}"), ("end.beat", Move("play", "QH")), ("end.reshape", STAFF)]
    assert fought(laid(hand="QH"), *answers).conflicts[-1][-1] == (6, 6)


def test_an_aspect_stepped_while_he_is_choosing_it_rolls_its_new_die():
    answers = [("end.beat", "tap"), ("end.aspect", Move("play", "QH")), ("end.reshape", STAFF)]
    conflict = fought(laid(hand="QH"), *answers, ("end.direction", "up"), ("end.aspect", STAFF))
    assert conflict.rolls[1] == [("aspect", 8)]


def test_a_question_left_with_nothing_to_ask_is_dropped():
    journey = laid(hand="QH")
    limp = journey.wizard.take_aspect("Limp", sides=4)
    limp.tapped = True
    conflict = fought(
        journey,
        ("end.beat", "untap"),
        ("end.aspect", Move("play", "QH")),
        ("end.reshape", limp.id),
        ("end.direction", "down"),
    )
    assert len(conflict.asks("end.aspect")) == 1
    assert ["untap" in options for options in conflict.options("end.beat")] == [True, False]


def test_playing_a_card_instead_of_discarding_one_ends_the_need_to_discard():
    journey = laid(hand="QH 2H 3H 4H 5H 6H 7H", scene="8H 9H")
    answers = [("end.discard", Move("play", "QH"))]
    assert len(Played(journey, turn(journey), answers).asks("end.discard")) == 1
    assert len(journey.hand) == 7


def test_the_king_of_diamonds_removes_a_discard_and_its_count_stays():
    journey = laid(hand="KD")
    journey.opposition.discards = taken(journey.opposition, "5C 9D")
    journey.matrix["9D"] = 5
    played(journey, "KD", ("end.banish", "9D"))
    assert (journey.opposition.discards, journey.removed) == (["5C"], ["9D"])
    assert journey.matrix["9D"] == 5


def test_the_king_of_hearts_rerolls_in_place_and_a_one_rerolled_away_leaves_no_fallout():
    answers = [("end.beat", Move("play", "KH")), ("end.reroll", ["die-1"])]
    conflict = fought(laid(hand="KH"), *answers, faces=[1, 3, 7])
    assert conflict.rolls[1] == [("reroll", 12)]
    assert conflict.conflicts == [[(12, 1), (10, 3)], [(12, 7), (10, 3)]]
    assert ["press" in options for options in conflict.options("end.beat")] == [False, True]
    assert "end.fallout" not in conflict.ids


@pytest.mark.parametrize(
    ("card", "reason"),
    [
        ("QH", "not_in_hand"),
        ("7S", "not_red"),
        ("KS", "not_red"),
        ("KH", "no_dice"),
        ("KD", "no_discards"),
        ("QD", "no_deck"),
    ],
)
def test_a_card_that_could_do_nothing_is_refused_and_kept(card, reason):
    journey = laid(hand="7S QD KD KH")
    journey.opposition.cards, journey.removed = [], journey.opposition.cards
    before = deepcopy(journey)
    with pytest.raises(Refusal, match=f"end.refuse.{reason}"):
        played(journey, card)
    assert journey == before


def test_a_red_card_cannot_interrupt_another():
    with pytest.raises(Refusal, match="red_card_open"):
        played(laid(hand="QD QH"), "QD", ("end.reorder", Move("play", "QH")))
