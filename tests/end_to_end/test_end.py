"""Facing the End through the real command."""

import pytest

pytestmark = pytest.mark.slow

ENTER = [""] * 4000
PLAY = ("play", "end", "--seed", 3)


def asks(messages):
    return [message for message in messages if message["type"] == "ask"]


def up_to(evensong, id, *arguments):
    """The empty answers that lead to the first question with this id."""
    asked = asks(evensong.messages(*PLAY, *arguments, typed=[""] * 12))
    return [""] * [ask["id"] for ask in asked].index(id)


@pytest.mark.parametrize("length", ["short", "standard", "long"])
def test_enter_alone_reaches_an_ending_and_every_regret_faced_is_listed(evensong, length):
    messages = evensong.messages(*PLAY, "--length", length, typed=ENTER)
    sheet = messages[-1]["sheet"]
    assert messages[-1]["finished"]
    assert sheet["ending"] in ("sealed", "unsealed")

    conflicts = [each["facts"] for each in messages if each.get("id") == "end.conflict"]
    outcomes = [each["facts"]["won"] for each in messages if each.get("id") == "end.outcome"]
    texts = {regret["id"]: regret["text"] for regret in sheet["regrets"]}
    faced = [
        (conflict["scene"], texts[id], won)
        for conflict, won in zip(conflicts, outcomes, strict=True)
        if conflict["scene"] != "road"
        for id in ([conflict["regret"]] if "regret" in conflict else texts)
    ]
    listed = [(each["scene"], each["regret"], each["won"]) for each in evensong.json("regrets")]
    assert sorted(listed) == sorted(faced)


def test_tap_and_escalate_work_as_one_line(evensong):
    typed = ["orrin", *up_to(evensong, "end.arena")[1:], "talking", "tap staff"]
    asked = asks(evensong.messages(*PLAY, typed=[*typed, "", "escalate fighting"]))
    assert asked[len(typed)]["id"] == "end.turning"
    sheet = asked[-1]["sheet"]
    assert [each["name"] for each in sheet["aspects"] if each["tapped"]] == ["Blackthorn staff"]
    assert [die["sides"] for die in sheet["conflict"]["dice"]] == [12, 10, 6, 4, 8]
    assert sheet["conflict"]["arena"] == "fighting"


def refused(evensong, typed, *arguments):
    """The error that the last line brings, having checked that it changed nothing."""
    messages = evensong.messages(*PLAY, *arguments, typed=typed)
    before, after = asks(messages)[-2:]
    assert before == after
    (error,) = [each["text"] for each in messages if each["type"] == "error"]
    return error


def test_an_illegal_sheet_is_refused_with_its_rule(evensong):
    typed = ["my-own", "Ash", "", "heart body will cunning intellect"]
    assert "Body cannot have the d10 or the d12" in refused(evensong, typed)


def test_a_card_not_in_the_hand_is_refused_with_its_rule(evensong):
    assert "not in your Hand" in refused(evensong, ["", "", "/play KH"])


def test_a_face_that_the_die_does_not_have_is_refused(evensong):
    typed = [*up_to(evensong, "roll", "--dice", "own"), "13 1"]
    assert "cannot show “13”" in refused(evensong, typed, "--dice", "own")


def test_resuming_in_a_conflict_offers_the_regrets_and_asks_the_same_question(evensong):
    left = asks(evensong.messages(*PLAY, typed=up_to(evensong, "end.beat")))[-1]
    resumed = evensong.messages("resume", "last")
    assert asks(resumed) == [left]
    assert "end.recap.regrets" in [each.get("id") for each in resumed]
