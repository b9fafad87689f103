from collections import Counter

from evensong_engine.chance import Chance


def test_chance_is_the_documented_hash_in_every_python():
    # printf '7/night-1/gm/1' | b2sum -l 128, and so on, each taken modulo 6, plus 1.
    chance = Chance(7, "night-1")
    assert [chance.face("gm", 6) for _ in range(6)] == [3, 1, 1, 4, 3, 6]


def test_rolling_her_dice_never_disturbs_the_gms():
    one, other = Chance(7, "night-1"), Chance(7, "night-1")
    for _ in range(4):
        other.face("humour", 6)
    assert [one.face("gm", 6) for _ in range(9)] == [other.face("gm", 6) for _ in range(9)]


def test_every_face_comes_about_equally_often():
    chance = Chance(1, "scene")
    counts = Counter(chance.face("die", 6) for _ in range(6000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(880 < count < 1120 for count in counts.values())  # Four standard deviations.


def test_adding_a_card_leaves_the_others_in_order():
    before = Chance(3, "scene").order("deck", list("abcdefgh"))
    after = Chance(3, "scene").order("deck", list("abcdefghz"))
    assert [card for card in after if card != "z"] == before != list("abcdefgh")
