"""Questions to the game master, rules by name, and dice outside the rules."""

import pytest

from evensong_prompts.book import Book
from evensong_prompts.oracle import DETAILS
from tests.scripted import at_the_menu, page, play, resume, until

AT_A_SCENE = until("night.humour")


def answers(*steps):
    return play("night", AT_A_SCENE, *steps).said("oracle.answer")


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("What does the apprentice look like?", "looks"),
        ("And who's at the door", "who"),
        ("Where did the dog go?", "where"),
        ("To whom does it belong?", "who"),
        ("WHY is he crying?", "why"),
        ("What is in the box?", "what"),
        ("What does the ghost want?", "wants"),
        ("What is his name?", "name"),
        ("How many are there?", "count"),
        ("How deep is the river?", "extent"),
        ("How did he get in?", "how"),
        ("Is it a man or a woman?", "either"),
    ],
)
def test_an_open_question_gets_a_detail_of_its_kind_and_never_yes_or_no(question, kind):
    (answer,) = answers(f"/ask {question}")
    assert answer.facts == {"kind": kind}
    assert not answer.text.startswith(("Yes.", "No."))
    assert answer.text in page()


@pytest.mark.parametrize(
    "question",
    ["Is there a door or a window?", "Is he dead or not?", "Whatever he says, is it so?", "門は?"],
)
def test_any_other_question_gets_yes_or_no(question):
    assert "yes" in answers(f"/ask {question}")[0].facts


def test_every_kind_has_details_to_give():
    assert all(len(Book().where("oracle.details", kind=kind)) >= 6 for kind in DETAILS)


def test_the_same_question_in_a_scene_has_one_answer_and_one_place_in_the_page():
    first, *_ = answers("/ask Who lit the lamp?", "/spark", "")
    (again,) = resume("/ask so who lit the LAMP").said("oracle.answer")
    assert again.text == first.text
    assert page().count("lit the") == 1


def test_taking_a_question_back_does_not_change_its_answer():
    first, again = answers("/ask Where is the key?", "/undo", "/spark", "/ask Where is the key?")
    assert first.text == again.text


def test_different_questions_in_a_scene_get_different_details():
    asked = [f"/ask Who is at door {number}?" for number in range(10)]
    assert len({line.text for line in answers(*asked)}) == 10


def test_dice_are_added_up_and_kept_in_the_page_and_change_no_other():
    script = play("night", AT_A_SCENE, *["/roll 3D4 + 2"] * 30, until())
    rolls = [line.facts for line in script.said("oracle.roll")]
    assert {face for roll in rolls for face in roll["faces"]} == {1, 2, 3, 4}
    assert all(len(r["faces"]) == 3 and r["total"] == sum(r["faces"]) + 2 for r in rolls)
    assert page().count("A roll of 3d4+2") == 30
    assert script.texts("night.result") == play("night", until()).texts("night.result")


@pytest.mark.parametrize(
    ("dice", "cause"),
    [("lots", "as in /roll 2d6"), ("0d6", "1 to 20"), ("21d6", "1 to 20"), ("d1001", "1000 sides")],
)
def test_dice_that_cannot_be_rolled_are_refused_with_the_cause(dice, cause):
    assert cause in play("night", AT_A_SCENE, f"/roll {dice}").errors[0]


def test_a_rule_is_found_by_a_term_that_it_explains_even_at_a_menu():
    assert at_the_menu("/why Humours").said("play.rule")[0].facts == {"rule": "N1"}
    assert at_the_menu("/why untap").said("play.rule")[0].facts == {"rule": "E12"}


def test_options_says_nothing_but_the_question():
    before = play("night", AT_A_SCENE)
    script = resume(lambda script: script.lines.clear(), "/options")
    assert script.questions == [before.question] * 2
    assert {line.id for line in script.lines} == {"play.saved"}
