"""E1 to E9."""

import json
from dataclasses import asdict
from itertools import permutations
from math import ceil

import pytest

from evensong_engine.end.cards import Deck, rank
from evensong_engine.end.journey import LENGTHS, Journey
from evensong_engine.end.matrix import LINKS, difficulty, raise_count
from evensong_engine.end.table import recycle, set_out
from evensong_engine.end.wizard import Wizard, check_stats
from evensong_engine.refusal import Refusal
from tests.engine.end.cards import NUMBER_CARDS, assert_both_packs_are_whole
from tests.engine.end.table import FIRE, STAFF, STATS, Played, laid, taken


def refusal(stats):
    try:
        check_stats(stats)
    except Refusal as refused:
        return refused.key
    return None


def test_there_are_54_legal_sheets():
    sheets = [dict(zip(STATS, sizes, strict=True)) for sizes in permutations((4, 6, 8, 10, 12))]
    assert [refusal(sheet) for sheet in sheets].count(None) == 54


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"body": 10, "heart": 4}, "body"),
        ({"body": 12, "intellect": 4}, "body"),
        ({"will": 12, "intellect": 8}, "best_stat"),
        ({"heart": 12}, "one_of_each"),
        ({"heart": "ten"}, "one_of_each"),
        ({"luck": 10}, "one_of_each"),
    ],
)
def test_an_illegal_sheet_is_refused_with_the_rule_it_breaks(change, rule):
    assert refusal(STATS | change) == f"end.refuse.{rule}"


def test_the_limits_on_stats_bind_only_at_creation_and_nothing_passes_d12():
    wizard = laid().wizard
    assert [wizard.step("body", 1) for _ in range(5)] == [6, 8, 10, 12, 12]


def test_a_regrets_aspect_never_falls_below_d4_but_any_other_is_lost():
    wizard = laid().wizard
    assert wizard.step("goal-1", -1) == 4
    assert wizard.step("body", -1) == 4
    assert [wizard.step(STAFF, -1), wizard.step(STAFF, -1)] == [4, 0]
    assert STAFF not in [aspect.id for aspect in wizard.aspects]
    assert wizard.take_aspect("New").id == "aspect-5"


def test_rewording_a_regret_keeps_its_die_and_marks():
    wizard = laid().wizard
    wizard.step("place-2", 1)
    wizard.regret("place-2").overcome = True
    wizard.reword("place-2", "The shed")
    assert (wizard.regret("place-2").text, wizard.regret("place-2").overcome) == ("The shed", True)
    assert (wizard.aspect("place-2").name, wizard.sides("place-2")) == ("The shed", 6)


def test_a_new_wizard_has_grief_2_and_ready_aspects_of_the_ruled_sizes():
    wizard = Wizard()
    kinds = ("plain", "subtle-magic", "subtle-weapon", "overt-magic", "overt-weapon")
    aspects = [wizard.take_aspect("Name", kind) for kind in kinds]
    assert [aspect.sides for aspect in aspects] == [6, 8, 8, 12, 10]
    assert not any(aspect.tapped for aspect in aspects)
    assert wizard.grief == 2


def test_the_scene_deck_is_piles_of_9_9_9_and_8_each_with_an_ace_a_queen_and_a_king():
    journey = laid()
    Played(journey, set_out(journey))
    cards = journey.scene_deck.cards
    for pile in (cards[:12], cards[12:24], cards[24:36], cards[36:]):
        assert sorted(card[0] for card in pile if card not in NUMBER_CARDS) == ["A", "K", "Q"]
    assert len(cards) == 47
    assert journey.hand == ["JH", "10H", "9H", "8H", "7H"]
    assert_both_packs_are_whole(journey)


def test_nine_cards_seed_the_matrix_and_are_discarded():
    journey = laid()
    Played(journey, set_out(journey))
    seeded = {"JH": 3, "10H": 3, "9H": 3, "8H": 2, "7H": 2, "6H": 2, "5H": 1, "4H": 1, "3H": 1}
    assert {card: count for card, count in journey.matrix.items() if count} == seeded
    assert journey.opposition.discards == list(seeded)


def test_links_run_both_ways_and_number_half_the_rank_from_2_to_5():
    assert list(LINKS) == NUMBER_CARDS
    for card, links in LINKS.items():
        assert len(set(links)) == min(max(ceil(rank(card) / 2), 2), 5)
        assert all(card in LINKS[other] for other in links)


def counts(**given):
    return dict.fromkeys(NUMBER_CARDS, 0) | {card[1:]: count for card, count in given.items()}


@pytest.mark.parametrize(
    ("count", "amount", "critical"),
    [(0, 1, 0), (2, 1, 0), (3, 1, 1), (4, 1, 0), (6, 1, 1), (9, 1, 1), (0, 3, 0), (1, 3, 1)],
)
def test_a_count_goes_critical_only_on_passing_a_multiple_of_three(count, amount, critical):
    matrix = counts(_2D=count)
    assert raise_count(matrix, "2D", amount) == ["2D"] * critical
    assert matrix == counts(_2D=count + amount, _3D=critical, _4D=critical)


def test_an_entry_that_has_gone_critical_still_takes_its_neighbours_one():
    matrix = counts(_2D=3, _3D=3)
    assert raise_count(matrix, "2D", 1) == ["2D", "3D"]
    assert matrix == counts(_2D=5, _3D=4, _4D=1, _5D=1)


def test_a_chain_that_would_loop_for_ever_stops_with_each_entry_critical_once():
    # Every entry is on the brink. One with five links gains five, passing 3 and then 6.
    matrix = dict.fromkeys(NUMBER_CARDS, 3)
    assert sorted(raise_count(matrix, "JS", 1)) == sorted(NUMBER_CARDS)
    assert (matrix["JS"], matrix["10D"], matrix["7H"], matrix["2C"]) == (9, 8, 7, 5)


def test_counts_have_no_cap_but_difficulty_stops_at_three():
    assert [difficulty(counts(_2S=count), "2S") for count in (0, 2, 3, 14)] == [0, 2, 3, 3]


def test_a_count_skips_what_is_crossed_out_and_stops_at_graystead():
    journey = laid(length="short")
    assert journey.counted(2).id == "place-2"
    for number in (2, 3, 5):
        journey.settings[number - 1].crossed = True
    assert [journey.counted(count).id for count in (2, 3)] == ["place-4", "place-6"]
    assert (journey.counted(10).id, journey.counted(11).id) == ("place-13", "place-14")
    journey.settings[5].crossed = True
    assert (journey.distance, journey.counted(11).id) == (10, "place-14")
    assert LENGTHS == {"short": 14, "standard": 18, "long": 30}


TEN = "2S 3S 4S 5S 6S 7S 8S 9S 10S JS"


def test_two_each_of_aces_queens_and_kings_send_thirteen_cards_under_the_deck():
    journey = laid()
    deck = journey.scene_deck
    deck.discards = taken(deck, f"AS AD QS QD KS KD 2D {TEN}")
    above = list(deck.cards)
    Played(journey, recycle(journey))
    assert deck.discards == ["AS", "QS", "KS", "2D"]
    assert deck.cards[:-13] == above
    assert sorted(deck.cards[-13:]) == sorted(f"AD QD KD {TEN}".split())


@pytest.mark.parametrize("discards", [f"AS AD QS QD KS {TEN}", f"AS AD QS QD KS KD {TEN[3:]}"])
def test_nothing_is_recycled_without_two_of_each_and_ten_number_cards(discards):
    journey = laid()
    journey.scene_deck.discards = taken(journey.scene_deck, discards)
    Played(journey, recycle(journey))
    assert journey.scene_deck.discards == discards.split()


def test_an_empty_deck_is_made_anew_from_its_discards():
    deck = Deck("scene", [], ["2S", "3S", "4S"])
    assert Played(None, deck.draw()).result == "4S"
    assert (deck.cards, deck.discards) == (["3S", "2S"], [])


def test_a_journey_comes_back_the_same_from_json():
    journey = laid(hand="QH 4S")
    Played(journey, set_out(journey))
    journey.wizard.aspect(FIRE).tapped = journey.settings[2].crossed = True
    assert Journey.restored(json.loads(json.dumps(asdict(journey)))) == journey
