"""What must hold for every game, under random legal play through the real loop."""

import json
import re
from random import Random

import pytest

from evensong_companion.play.loop import Loop
from evensong_journals.saves.save import Save
from evensong_prompts.games import GAMES
from tests.engine.end.cards import assert_every_card_is_in_one_place
from tests.scripted import legal_answer, page, play, resume, save_path, until

ASIDES = ["/undo", "/undo 3", "/another", "/x", "/veil", "/mine A bridge", "/why", "/odds"]
ASIDES += ["/sheet", "/repeat", "/note Later", "/spark", "/ask Rain?", "/pronouns they", "wrong"]
MOVES = {"night": [], "end": ["/play QD", "/play QH", "/play KD", "/play KH", "/matrix", "/road"]}
MOVES["end"] += ["/pace", "/auto"]


def assert_her_sheet_is_legal(teller):
    heroine = teller.heroine
    assert all(dice >= 0 for dice in heroine.humours.values())
    assert sum(heroine.humours.values()) <= 12 + 5


INVARIANTS = {"night": assert_her_sheet_is_legal, "end": assert_every_card_is_in_one_place}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("game", GAMES)
def test_random_legal_play_reaches_an_ending(game, seed, monkeypatch):
    random, backdrop = Random(seed), Loop.backdrop

    def checked(loop):
        INVARIANTS[game](loop.story.teller)
        return backdrop(loop)

    def anything(script):
        while random.random() > 0.01:
            if random.random() < 0.2:
                yield random.choice(ASIDES + MOVES[game])
            else:
                before = len(script.errors)
                yield legal_answer(script.question, random)
                assert all("rule E1)" in error for error in script.errors[before:])

    monkeypatch.setattr(Loop, "backdrop", checked)
    options = {
        "dice": random.choice(["seeded", "own"]),
        "gm": random.choice(["companion", "human"]),
        "pronouns": random.choice(["she", "he", "they"]),
        "length": "short",
        "pace": random.choice(["story", "table"]),
    }
    sessions = [play(game, anything, seed=seed, **options)]
    while not sessions[-1].finished:
        sessions.append(resume(anything))
        assert sessions[-1].questions[0] == sessions[-2].question
        assert sessions[-1].sheets[0] == sessions[-2].sheets[-1]

    assert sessions[-1].sheet["ending"]
    assert json.loads(json.dumps(sessions[-1].sheet)) == sessions[-1].sheet
    for text in (line.text for session in sessions for line in session.lines):
        assert not re.search(r"[{}]|\bNone\b(?! of)", text), text
    written = [a.get("value") for turn in Save.read(save_path()).turns for a in turn.answers]
    standing = {text for text in written if str(text).startswith("Words")}
    assert set(re.findall(r"Words 0\.\d+", page())) <= standing


@pytest.mark.parametrize("game", GAMES)
def test_the_same_seed_and_answers_give_the_same_story_whatever_the_framing(game):
    first, second = (play(game, until(), seed=5, length="short") for _ in range(2))
    assert first.sheets == second.sheets
    assert [line.text for line in first.lines] != [line.text for line in second.lines]


@pytest.mark.parametrize("game", GAMES)
def test_undo_walks_back_through_every_question_across_scenes_and_sessions(game):
    first = play(game, *[""] * 12, seed=3)
    second = resume(*[""] * 10)
    asked = first.questions + second.questions[1:]
    third = resume(*["/undo"] * 23)
    assert third.questions == [*reversed(asked), asked[0]]
    assert third.errors == ["This is the beginning. There is nothing to take back."]
    assert page() == ""
