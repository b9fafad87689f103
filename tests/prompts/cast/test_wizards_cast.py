import itertools

import pytest

from evensong_prompts.book import Book
from evensong_prompts.template import fill
from tests.prompts.cast.playing import AMBROSE, answering, told
from tests.prompts.end.sitting import Sitting
from tests.scripted import play

BOOK = Book()
SPEECHES = {None: "ritual", "overcome": "ritual_overcome", "reconciled": "ritual_reconciled"}


def ambrose(*steps, seed=1, until="", **answers):
    answers = {**AMBROSE, **{f"end.{id}": each for id, each in answers.items()}}
    return play("end", answering(answers, until), *steps, seed=seed, pace="story")


def test_each_regret_gets_a_handle_which_can_be_changed_or_skipped():
    script = ambrose(handle=["", "the miller's money", "", "none"], until="end.parting")
    asked = [each.default for each in script.questions if each.id == "end.handle"]
    assert asked[:4] == ["the dictionary", "the debt", "Tobias", "Ada"]
    assert script.sheet["cast"][:3] == [
        {"name": "the dictionary", "kind": "thing", "gone": False},
        {"name": "the miller's money", "kind": "thing", "gone": False},
        {"name": "Tobias", "kind": "person", "gone": True},
    ]
    assert len(script.sheet["cast"]) == 7


@pytest.mark.parametrize("seed", range(4))
def test_a_whole_regret_is_quoted_once_and_his_whole_name_is_seldom_said(seed):
    script = ambrose(seed=seed, between="refresh")
    story = told(script)
    assert [story.count(each["text"]) for each in script.sheet["regrets"]] == [1] * 8
    assert story.count("Tobias") > 3
    assert story.count("Ambrose Theodoric Vane") == 2  # The letter finds him, and the stone.


@pytest.mark.parametrize("collection", ["end.temptations", "end.refreshes"])
def test_a_scene_for_someone_near_is_never_dealt_for_someone_gone(collection):
    teller = Sitting().until("end.parting", {"end.wizard": "idris"}).teller
    tomas, lark = (teller.suited(collection, f"relationship-{n}") for n in (1, 2))
    assert {each.get("when") for each in tomas} == {None, "gone"}
    assert {each.get("when") for each in lark} == {None, "near"}


@pytest.mark.parametrize(
    ("answer", "field"),
    [
        ("", "to_silence"),
        ("No.", "to_few"),
        ("And what would you know about any of it?", "to_question"),
        ("That it was mine, and I would do it again.", "reply"),
        ("那是我的一生，我不会后悔，也不会回头。", "reply"),
    ],
)
def test_a_lord_answers_the_reply_before_the_dice(answer, field):
    sitting = Sitting(5, pace="story")
    while not sitting.said("end.speech"):
        sitting.answer()
    blanks, scene = sitting.teller.blanks(spoken_to=True), sitting.teller.here.framing.entry
    sitting.answer(answer)
    (reply,) = sitting.said("end.reply")
    (lord,) = BOOK.where("end.apostles", name=blanks["lord"])
    assert reply.text in [fill(each, blanks) for each in lord.get(field) or [scene[field]]]
    assert (sitting.question.id, sitting.state.conflict) == ("end.arena", None)


def test_each_apostles_speech_is_chosen_by_how_the_regret_has_gone():
    heard = set()
    for seed in range(6):
        sitting = Sitting(seed, pace="story", length="standard").until()
        faced, teller = sitting.teller.memory["faced"], sitting.teller
        speeches = [line.text for line in sitting.said("end.speech")[-9:]]
        for regret in sitting.state.wizard.regrets:
            field = SPEECHES.get(faced.get(regret.id, {}).get("verdict"), "ritual_lost")
            blanks = {"regret": regret.text, "handle": teller.spoken_of(regret.id, spoken_to=True)}
            written = [fill(e[field], blanks) for e in BOOK.where("end.apostles") if field in e]
            assert len(set(written[:8]) & set(speeches)) == 1
            heard.add(field)
    assert heard == {*SPEECHES.values(), "ritual_lost"}


@pytest.mark.parametrize("seed", range(4))
def test_the_last_morning_has_a_line_of_its_own_for_each_of_his_cast(seed):
    extra = ["/cast add thing the whistle", answering({})]
    script = ambrose(*extra, seed=seed, until="end.parting")
    mornings = script.texts("end.morning")
    assert len(mornings) == 9
    assert sum("the whistle" in each for each in script.texts("end.echo")) == 1
    for member in script.sheet["cast"]:
        assert sum(member["name"].lower() in each.lower() for each in mornings) >= 1
    (tobias,) = (each for each in mornings if "Tobias" in each)
    suited = BOOK.where("end.mornings", when="gone", ending=script.sheet["ending"])
    blanks = {"name": "Ambrose", "handle": "Tobias"}
    assert tobias in [fill(each["text"], blanks, "he") for each in suited]


def test_there_are_mornings_enough_for_two_regrets_that_went_alike():
    kinds = [(kind, None) for kind in ("goal", "avocation", "place", "thing")]
    kinds += [("relationship", "near"), ("relationship", "gone")]
    for (kind, when), ending, mood in itertools.product(
        kinds, ("sealed", "unsealed"), ("peace", "unsettled")
    ):
        assert len(BOOK.where("end.mornings", kind=kind, when=when, ending=ending, mood=mood)) >= 2
