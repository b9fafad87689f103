"""The two paces of Facing the End, through the real loop, save and page."""

import re
from random import Random

import pytest

from evensong_engine.refusal import Refusal
from tests.scripted import (
    Script,
    legal_answer,
    page,
    page_paths,
    play,
    play_at_a_terminal,
    resume,
    until,
)

MAUD = [until("end.wizard"), "maud"]
ASIDES = ["/play QD", "/play QH", "/play KD", "/play KH", "/another", "/veil", "/auto", "/why"]


def at_a_reach(*steps):
    return play_at_a_terminal("end", *MAUD, until("end.reach"), *steps, seed=3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_a_story_replayed_at_table_pace_from_its_moves_reaches_the_same_sheet(seed, monkeypatch):
    monkeypatch.setattr(Script, "mode", "json")
    random = Random(seed)
    options = {"seed": seed, "length": "short", "dice": "own" if seed % 4 == 3 else "seeded"}

    def anything(script):
        while True:
            question, whim = script.question, random.random()
            if whim < 0.15:
                yield random.choice(ASIDES)
            elif whim < 0.4 and question.id == "end.reach":
                yield random.choice([each["id"] for each in script.sheets[-1]["aspects"]])
            else:
                yield legal_answer(question, random)

    story = play("end", anything, pace="story", **options)
    moves = [line.facts for line in story.said("end.move")]

    def from_the_moves(script):
        while True:
            yield moves.pop(0)["answer"] if moves and moves[0]["ask"] == script.question.id else ""

    table = play("end", from_the_moves, pace="table", **options)
    assert story.finished and table.finished
    assert (moves, table.errors, table.said("end.move")) == ([], [], [])
    assert table.sheet == story.sheet


def test_a_terminal_begins_at_story_pace_and_a_program_at_table_pace(evensong):
    def conflict_asks(script):
        return {each.id for each in script.questions} & {"end.reach", "end.beat"}

    steps = until("end.reach", "end.beat")
    assert conflict_asks(play_at_a_terminal("end", steps)) == {"end.reach"}
    assert conflict_asks(play("end", steps)) == {"end.beat"}
    evensong("config", "pace", "table")
    assert conflict_asks(play_at_a_terminal("end", steps)) == {"end.beat"}


def test_pace_switches_in_the_middle_of_a_conflict_and_is_kept():
    script = at_a_reach("/pace")
    assert script.question.id == "end.beat"
    assert script.sheets[-1] == script.sheets[-2]
    assert resume().question.id == "end.beat"
    assert resume(pace="story").question.id == "end.reach"
    assert resume("/pace quick").errors[0].startswith("There are two paces")


def test_the_night_has_one_pace():
    play("night", until("night.prologue"))
    with pytest.raises(Refusal, match="one_pace"):
        resume(pace="story")


@pytest.mark.parametrize(
    ("words", "aspect"),
    [
        (["Edric"], "relationship-1"),
        (["the footbridge"], "place-2"),
        (["She thinks of Agnes, and what was said at the funeral.", ""], "relationship-2"),
    ],
)
def test_an_aspect_that_was_not_read_out_can_be_named_or_told(words, aspect):
    script = at_a_reach(*words)
    assert not script.errors
    assert aspect in [each["id"] for each in script.sheets[-1]["aspects"] if each["tapped"]]


def test_an_aspect_that_was_not_read_out_has_no_number():
    script = at_a_reach("5")
    assert len(script.question.options) == 4
    assert len(script.errors) == 1


@pytest.mark.parametrize(
    ("sentence", "guess"),
    [
        ("Maud sighs and hands over the purse.", "yield"),
        ("She says nothing, and looks for the weak point.", "aspect-1"),
        ("She punches the nearest of them in the mouth.", "force"),
    ],
)
def test_a_sentence_is_kept_under_its_question_and_only_guessed_at(sentence, guess):
    script = at_a_reach(sentence)
    assert (script.question.id, script.question.default) == ("end.reach", guess)
    assert f"*{script.question.text}*\n\n> {sentence}\n" in page()


@pytest.mark.parametrize(
    ("at", "line", "kept"),
    [
        ("end.reach", "Edric. She tells them who carries her coal.", "Edric. She tells them who"),
        ("end.reach", "Two. She tries the other door.", "She tries the other door."),
        ("end.between", "Travel on, she cannot afford the time.", "Travel on, she cannot"),
    ],
)
def test_a_name_stays_with_its_sentence_and_a_number_does_not(at, line, kept):
    script = play_at_a_terminal("end", *MAUD, until(at), line, seed=3)
    assert not script.question.follow_up
    assert f"*{script.questions[-2].text}*\n\n> {kept}" in page()


def test_fallout_can_be_given_a_name_of_the_players_own():
    script = play_at_a_terminal("end", *MAUD, until("end.fallout"), "A borrowed whistle", "")
    assert script.sheets[-1]["aspects"][-1]["name"] == "A borrowed whistle"


def test_undo_into_the_scene_before_does_not_give_the_recap():
    script = play("end", until("end.closing"), "", "/undo")
    assert script.question.id == "end.closing"
    assert script.said("end.recap_scene")
    assert not script.said("end.recap") + script.said("end.standing")


def writing(*stop_at):
    def step(script):
        while script.question.id not in stop_at:
            question = script.question
            prose = question.kind == "text" and not question.default
            rest = "refresh" if question.id == "end.between" else ""
            yield f"Answer to {re.sub(r'[^A-Za-z ]', '', question.text)}" if prose else rest

    return step


@pytest.mark.slow
@pytest.mark.parametrize("pace", ["story", "table"])
def test_every_answer_stands_under_its_question_in_the_page_and_in_regrets(evensong, pace):
    play("end", *MAUD, writing("end.last_word"), pace=pace, length="short")
    resume("", writing("end.last_moment"))
    resume(writing())
    text = page()
    answers = re.findall(r"(.*)\n(?:>?\n)(?:> .*\n>\n)*> Answer to (.*)\n", text)
    assert len(answers) == text.count("> Answer to") > 15
    assert "[!regret] Ritual" not in text
    rows = evensong.json("regrets")
    assert [each["scene"] for each in rows][-8:] == ["ritual"] * 8
    for row in rows:
        assert row["answer"] == f"Answer to {re.sub(r'[^A-Za-z ]', '', row['question'])}"
    assert evensong("export", "last", "--to", "lonelog", "-o", "-").stdout.count("[Thread:") == len(
        rows
    )

    page_paths()[0].unlink()
    assert rows[0]["answer"] not in [each["answer"] for each in evensong.json("regrets")[:1]]
