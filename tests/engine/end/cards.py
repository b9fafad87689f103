from collections import Counter

NUMBER_CARDS = [rank + suit for suit in "SDCH" for rank in "2 3 4 5 6 7 8 9 10 J".split()]  # noqa: SIM905
WHOLE_PACK = NUMBER_CARDS + [rank + suit for suit in "SDCH" for rank in "AQK"]


def assert_every_card_is_in_one_place(teller):
    assert_both_packs_are_whole(teller.state)


def assert_both_packs_are_whole(journey):
    scene, opposition = journey.scene_deck, journey.opposition
    first = scene.cards + scene.discards + journey.hand + journey.drawn
    second = opposition.cards + opposition.discards + journey.foes + journey.removed
    assert Counter(first) == Counter(WHOLE_PACK)
    assert Counter(second) == Counter(NUMBER_CARDS)
