from collections import Counter

import pytest

from evensong_companion.input.commands import COMMANDS
from tests.scripted import page, play, resume, save_path, until

AT_A_SCENE = until("night.humour")


def test_a_wrong_answer_is_explained_and_asked_again():
    script = play("night", AT_A_SCENE, "bilious")
    assert script.errors == ["I did not follow “bilious”. You might say “Sanguine”."]
    assert script.questions[-1] == script.questions[-2]


def test_an_unknown_command_names_the_nearest():
    assert play("night", "/shet").errors == ["There is no command /shet. Did you mean /sheet?"]


def test_help_names_every_command():
    script = play("night", "/help")
    told = " ".join(script.texts("commands.help") + script.texts("commands.more"))
    for name in ["sheet", "odds", *COMMANDS]:
        assert f"/{name}" in told


def test_spending_differently_after_undo_never_rerolls_the_gm():
    spend, result = until("night.spend"), until("night.afterwards", "night.bonus")

    def back(script):
        while script.question.id != "night.spend":
            yield "/undo"

    first, second = play("night", spend, "0", result, back, "3", result).said("night.result")
    assert len(second.facts["dice"]["humour"]) == 3
    assert first.facts["dice"]["gm"] == second.facts["dice"]["gm"]


def test_why_gives_the_faces_and_marks_the_ruling():
    script = play("night", until("roll"), "1 1 6 2 2", "5 1 1", "/why", "/why n10", dice="own")
    assert (
        "6, 2, 2. Desire showed 1. Promise showed 1. The dice against her showed 5, 1, 1."
        in script.texts("play.why")[0]
    )
    assert script.texts("play.rule")[-1].startswith("Failing when forsworn. Our ruling:")


def test_odds_are_given_for_each_number_of_dice():
    (odds,) = play("night", until("night.spend"), "/odds").texts("night.odds")
    assert "With 0 dice, 33 in 100" in odds
    assert "With 2 dice, 69 in 100; resounding, 18." in odds


def test_repeat_says_the_scene_again():
    first, again = play("night", AT_A_SCENE, "/sheet", "/repeat").texts("night.scene")
    assert first == again


def test_write_takes_paragraphs_as_one_answer():
    script = play("night", until("night.prologue"), "/write", "/One", "", "Two", ".")
    assert "> /One\n>\n> Two\n" in page()
    assert script.question.id == "night.humour"


@pytest.mark.parametrize("command", ["note", "tell", "reflect", "mine"])
def test_words_after_a_command_go_in_the_page_and_undo_takes_them_out(command):
    play("night", AT_A_SCENE, f"/{command} Quince and medlar")
    assert "Quince and medlar" in page()
    script = resume("/undo")
    assert script.question.id == "night.humour"
    assert "Quince" not in page() + save_path().read_text("utf-8")


def test_another_deals_each_framing_in_turn_and_the_page_keeps_the_last():
    script = play("night", AT_A_SCENE, "/another", "/another")
    *passed, last = scenes = script.texts("night.scene")
    assert len(set(scenes)) == 3
    assert len(script.said("night.card")) == 1
    assert last in page()
    assert not any(scene in page() for scene in passed)
    assert script.questions[-1].options != script.questions[-2].options


def test_reframing_touches_neither_cards_nor_dice():
    plain = play("night", until())
    framed = play("night", AT_A_SCENE, "/another", "/spark", "/ask Rain?", "/mine A dog", until())
    for id in ("night.card", "night.result"):
        assert [line.facts for line in plain.said(id)] == [line.facts for line in framed.said(id)]


def test_a_cards_situations_do_not_repeat_until_all_have_been_seen():
    scenes = [play("night", AT_A_SCENE).texts("night.scene")[0] for _ in range(6)]
    assert len(set(scenes[:3])) == len(set(scenes[3:])) == 3


def test_x_keeps_a_framing_out_of_the_page_the_save_and_later_stories():
    dropped, new = play("night", AT_A_SCENE, "", "Her words", "/x").texts("night.scene")
    assert "Her words" in page()
    assert new in page()
    assert dropped not in page() + save_path().read_text("utf-8")
    assert dropped not in resume("/undo", "/undo", "/another", "/another").texts("night.scene")
    assert all(dropped not in play("night", AT_A_SCENE).texts("night.scene") for _ in range(4))


def test_with_every_framing_dropped_the_scene_is_still_played():
    script = play("night", AT_A_SCENE, *["/x"] * 6, until())
    assert "You may say what it is" in script.texts("night.scene")[5]
    assert script.finished


def test_a_veil_hides_the_detail_and_asks_for_no_prose():
    script = play("night", AT_A_SCENE, "/veil", "", until("night.humour", "night.forswear"))
    assert script.texts("night.scene")[0] not in page()
    assert "A veil falls" in page()
    assert {"night.telling", "night.afterwards"}.isdisjoint(q.id for q in script.questions)


def test_pause_waits_and_changes_nothing():
    script = play("night", AT_A_SCENE, "/pause", "")
    assert [q.id for q in script.questions[-3:]] == ["night.humour", "pause", "night.humour"]


def test_the_oracle_follows_its_likelihoods_and_sometimes_twists():
    asked = [
        f"/ask {tilt} Is it {weather} in town {n}?"
        for tilt, weather in (("likely", "raining"), ("remote", "June"))
        for n in range(100)
    ]
    answers = play("night", AT_A_SCENE, *asked).said("oracle.answer")
    yeses = Counter(line.facts["likelihood"] for line in answers if line.facts["yes"])
    assert 60 < yeses["likely"] < 90
    assert 0 < yeses["remote"] < 22
    assert 15 < sum(line.facts["twist"] for line in answers) < 52
    assert "> [!question] Is it raining in town 0?" in page()


def test_sparks_and_names_go_in_the_page():
    script = play("night", AT_A_SCENE, "/spark", "/spark", "/name man")
    one, other = script.texts("oracle.spark")
    assert one != other
    assert all(text in page() for text in (one, other, *script.texts("oracle.name")))


def test_pronouns_change_from_the_next_line():
    play("night", AT_A_SCENE, "/pronouns he/him", until())
    assert "> [!abstract]- His sheet" in page()


def test_a_wrong_second_word_changes_nothing_and_says_what_to_do():
    script = play("end", until("end.beat"), "tap bagpipes")
    assert "Say “tap” alone" in script.errors[0]
    assert script.questions[-1] == script.questions[-2]
