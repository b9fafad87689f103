"""E10, and the dreams, rests and Ritual of E17 to E21."""

import pytest

from evensong_engine.end.regrets import between_turns, dream, refresh, ritual
from evensong_engine.end.table import after_an_ace
from evensong_engine.end.turn import turn
from tests.benchmarks.sealing import play
from tests.engine.end.cards import assert_both_packs_are_whole
from tests.engine.end.table import FIRE, Played, beats, laid, taken

LOSE = beats("yield")


def turned(journey, answers=(), faces=()):
    return Played(journey, turn(journey), answers, faces)


def test_a_plain_turn_from_first_card_to_last():
    journey = laid(hand="9H", scene="4C 6C", opposition="2S 3D 4H 5H")
    journey.matrix["3D"] = 1
    played = turned(journey, [("end.setting", "6C"), ("end.opposition", "3D")])
    assert played.facts("end.turn") == [
        {"scene_cards": ["4C", "6C"], "opposition_cards": ["2S", "3D"]}
    ]
    assert played.facts("end.escalation") == [{"cards": ["4H", "5H"], "amount": 1, "criticals": []}]
    assert played.options("end.setting") == [["4C", "6C", "9H"]]
    assert played.facts("end.conflict") == [{"scene": "road", "difficulty": 1, "card": "3D"}]
    assert [each.id for each in journey.settings if each.crossed] == ["place-6"]
    assert (journey.hand, journey.scene_deck.discards) == (["9H", "4C"], ["6C"])
    assert journey.opposition.discards == ["4H", "5H", "2S", "3D"]
    assert (journey.stage, journey.wizard.grief) == ("between", 2)


@pytest.mark.parametrize(("number", "drawn"), [(4, 2), (5, 2), (6, 3), (7, 3)])
def test_half_the_escalation_number_rounds_down(number, drawn):
    journey = laid()
    journey.escalation = number
    assert len(turned(journey).facts("end.escalation")[0]["cards"]) == drawn


def test_each_escalation_card_starts_its_own_chain():
    # The Two goes critical at 3 to 4 and lifts the Three to 3, which its own card takes to 4.
    journey = laid(opposition="9S 10S 2D 3D")
    journey.matrix |= {"2D": 3, "3D": 2}
    assert turned(journey).facts("end.escalation")[0]["criticals"] == ["2D", "3D"]
    assert [journey.matrix[card] for card in ("2D", "3D", "4D", "5D")] == [5, 4, 1, 1]


def test_an_escalation_card_is_discarded_as_it_is_counted_and_so_can_come_twice():
    journey = laid()
    deck = journey.opposition
    deck.cards, journey.removed = deck.cards[:3], deck.cards[3:]
    assert turned(journey).facts("end.escalation")[0]["cards"] == ["4S", "4S"]


def test_playing_from_the_hand_keeps_both_cards_drawn():
    journey = laid(hand="9H", scene="4C 6C")
    turned(journey, [("end.setting", "9H")])
    assert journey.hand == ["4C", "6C"]


def test_with_no_number_card_he_draws_on_one_at_a_time():
    journey = laid(scene="QH KD KS 5C 6C")
    played = turned(journey)
    assert played.facts("end.drawn_on") == [{"card": "KS"}, {"card": "5C"}]
    assert len(played.facts("end.dream")) == 1
    assert (played.options("end.setting"), journey.hand) == ([["5C"]], ["QH", "KD"])


def test_a_number_card_in_the_hand_means_no_drawing_on():
    assert "end.drawn_on" not in turned(laid(hand="3H", scene="QH KD")).ids


def test_a_red_card_drawn_after_a_dream_card_is_not_yet_in_the_hand_during_the_dream():
    ids = turned(laid(hand="3H", scene="KS KH")).ids
    assert ids.index("end.faced") < ids.index("end.red_card")


def test_the_hand_is_cut_to_seven_with_red_cards_counted():
    journey = laid(hand="QD KH 2H 3H 4H 5H 6H", scene="7H 8H")
    played = turned(journey, [("end.setting", "8H"), ("end.discard", ["KH"])])
    (ask,) = played.asks("end.discard")
    assert (ask.min, ask.max, ask.default) == (1, 1, ["2H"])
    assert journey.hand == ["QD", "2H", "3H", "4H", "5H", "6H", "7H"]


def test_a_lost_road_conflict_adds_grief_after_fallout_and_the_journey_goes_on():
    journey = laid()
    played = turned(journey, LOSE, [1, 2])
    assert played.ids.index("end.fallout") < played.ids.index("end.road_over")
    assert "end.resolution" not in played.ids
    assert (journey.wizard.grief, journey.stage) == (3, "between")


@pytest.mark.parametrize(("faces", "picks"), [([4, 4], 1), ([5, 4], 1), ([5, 5], 2)])
def test_a_road_win_gives_two_picks_from_10_and_otherwise_one(faces, picks):
    played = turned(laid(), [("end.arena", "talking")], faces)
    assert played.facts("end.resolution") == [{"arena": "talking", "picks": picks}]


def test_the_discards_are_recycled_at_the_end_of_a_turn_with_its_own_card_counted():
    journey = laid(scene="2C 3C")
    deck = journey.scene_deck
    deck.discards = taken(deck, "AS AD QS QD KS KD 3S 4S 5S 6S 7S 8S 9S 10S JS")
    turned(journey, [("end.setting", "2C")])
    assert deck.discards == ["AS", "QS", "KS"]


def test_a_card_that_reaches_graystead_discards_both_foes_and_the_ritual_is_next():
    journey = laid(hand="JH", scene="2C 10C", opposition="2S 3S", length="short")
    for setting in journey.settings[1:4]:
        setting.crossed = True
    played = turned(journey)
    assert [each["graystead"] for each in played.asks("end.setting")[0].options.values()] == [
        False,
        False,
        True,
    ]
    assert (played.ids[-1], journey.stage) == ("end.setting", "ritual")
    assert journey.opposition.discards[-2:] == ["2S", "3S"]
    assert_both_packs_are_whole(journey)


def test_two_dreams_in_one_turn_come_in_order_and_the_second_feels_the_firsts_grief():
    journey = laid(hand="3H", scene="QC KS")
    played = turned(journey, LOSE)
    assert [each["card"] for each in played.facts("end.dream")] == ["QC", "KS"]
    conflicts = [(each["scene"], each["difficulty"]) for each in played.facts("end.conflict")]
    assert conflicts == [("dream", 2), ("dream", 3), ("road", 0)]
    assert journey.scene_deck.discards == ["QC", "KS", "3H"]
    assert journey.escalation == 4
    assert sum(setting.crossed for setting in journey.settings) == 1


def test_an_ace_raises_the_bottom_card_and_difficulty_is_read_afterwards():
    # The bottom card is the Jack of Hearts. It passes 3, and so lifts the Ten, drawn this turn.
    journey = laid(hand="3H", scene="AS 4C", opposition="10H 2S 3S 4S")
    journey.matrix["JH"] = 1
    played = turned(journey, [("end.opposition", "10H")])
    assert played.facts("end.escalation")[1] == {"cards": ["JH"], "amount": 3, "criticals": ["JH"]}
    assert played.facts("end.conflict")[1]["difficulty"] == 1
    assert (journey.escalation, journey.matrix["JH"]) == (5, 4)
    assert journey.opposition.cards[:4] == ["JH", "4S", "3S", "5S"]
    assert journey.opposition.discards == ["2S", "10H"]


def test_an_ace_on_an_empty_opposition_deck_draws_from_the_reshuffled_discards():
    journey = laid()
    deck = journey.opposition
    deck.cards, deck.discards = [], deck.cards
    played = Played(journey, after_an_ace(journey))
    assert played.facts("end.escalation")[0]["cards"] == ["2S"]
    assert (deck.cards[:2], len(deck.cards), deck.discards) == (["2S", "JH"], 40, [])
    assert journey.matrix["2S"] == 3


@pytest.mark.parametrize(
    ("regret", "lord"),
    [
        ("goal-2", "luke"),
        ("relationship-1", "john"),
        ("avocation-1", "mark"),
        ("place-2", "mathew"),
    ],
)
def test_each_kind_of_regret_has_its_lord_and_a_win_overcomes_it(regret, lord):
    journey = laid()
    played = Played(journey, dream(journey, "KS"), [("end.regret", regret)])
    assert played.facts("end.tempted")[0]["lord"] == lord
    assert [each.id for each in journey.wizard.regrets if each.overcome] == [regret]
    assert (journey.wizard.grief, journey.wizard.regret(regret).reconciled) == (2, False)


def test_a_lost_dream_adds_grief_and_steps_the_regret_down_and_grief_has_no_cap():
    journey = laid()
    journey.wizard.grief = 9
    journey.wizard.step("goal-1", 1)
    played = Played(journey, dream(journey, "KS"), [("end.regret", "goal-1"), *LOSE])
    assert played.facts("end.conflict")[0]["difficulty"] == 9
    assert (journey.wizard.grief, journey.wizard.sides("goal-1")) == (10, 4)


def test_an_overcome_regret_stays_away_until_a_dream_finds_all_eight_overcome():
    journey = laid()
    dreams = [Played(journey, dream(journey, "KS")) for _ in range(8)]
    assert len({each.facts("end.tempted")[0]["regret"] for each in dreams}) == 8
    assert all(regret.overcome for regret in journey.wizard.regrets)
    ninth = Played(journey, dream(journey, "KS"))
    assert len(ninth.options("end.regret")[0]) == 8
    assert sum(regret.overcome for regret in journey.wizard.regrets) == 1


def test_a_regret_that_is_only_reconciled_can_still_come_in_a_dream():
    journey = laid()
    journey.wizard.regret("goal-1").reconciled = True
    assert "goal-1" in Played(journey, dream(journey, "KS")).options("end.regret")[0]


def rested(journey, regret, answers=()):
    return Played(journey, refresh(journey), [("end.regret", regret), *answers])


def test_only_the_first_reconciling_eases_grief_and_each_steps_the_aspect_up():
    journey = laid()
    journey.wizard.grief = 3
    cards = list(journey.scene_deck.cards), list(journey.opposition.cards)
    assert rested(journey, "goal-1").facts("end.conflict")[0]["difficulty"] == 3
    rested(journey, "goal-1")
    assert (journey.wizard.grief, journey.wizard.sides("goal-1")) == (2, 8)
    assert not journey.wizard.regret("goal-1").overcome
    assert (journey.scene_deck.cards, journey.opposition.cards) == cards


def test_grief_never_falls_below_1():
    journey = laid()
    rested(journey, "goal-1")
    rested(journey, "goal-2")
    assert journey.wizard.grief == 1


def test_a_lost_refresh_adds_grief_and_still_readies_every_aspect():
    journey = laid()
    rested(journey, "goal-1", beats(f"tap {FIRE}", "yield"))
    assert (journey.wizard.grief, journey.wizard.regret("goal-1").reconciled) == (3, False)
    assert not any(aspect.tapped for aspect in journey.wizard.aspects)


@pytest.mark.parametrize(
    ("turns", "grieved", "default"),
    [(2, False, "travel"), (3, False, "refresh"), (1, True, "refresh")],
)
def test_a_refresh_is_the_default_after_grief_or_three_turns_unfaced(turns, grieved, default):
    journey = laid()
    journey.turn = turns
    if grieved:
        journey.grieve()
    assert [ask.default for ask in Played(journey, between_turns(journey)).asks("end.between")] == [
        default
    ]
    assert journey.stage == "turn"


@pytest.mark.parametrize(("answers", "ending"), [([], "sealed"), (LOSE, "unsealed")])
def test_the_ritual_voices_all_eight_then_joshua_then_rolls_and_he_dies(answers, ending):
    journey = laid()
    journey.wizard.grief = 4
    played = Played(journey, ritual(journey), answers)
    voiced = played.facts("end.voiced")
    assert sorted(each["regret"] for each in voiced) == sorted(r.id for r in journey.wizard.regrets)
    assert len({each["apostle"] for each in voiced} - {"joshua"}) == 8
    assert played.ids[9:11] == ["end.dark_dreamer", "end.conflict"]
    assert played.facts("end.conflict") == [{"scene": "ritual", "difficulty": 4}]
    assert (played.ids[-1], journey.ending, journey.stage) == ("end.death", ending, "over")


def test_the_same_seed_gives_the_same_game_and_another_seed_another():
    assert play(7, "short", 1) == play(7, "short", 1) != play(8, "short", 1)


def test_the_default_never_feeds_grief_with_one_lost_refresh_after_another():
    journey = laid()
    rested(journey, "goal-1", LOSE)
    assert Played(journey, between_turns(journey)).asks("end.between")[0].default == "travel"
    journey.wizard.grief = 6
    journey.grieve()
    assert Played(journey, between_turns(journey)).asks("end.between")[0].default == "travel"
