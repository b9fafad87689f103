import pytest

from evensong_prompts.book import Book
from tests.scripted import page, play, resume, until

OWN = ["own", "they", "Robin", "To see the sea", "never to swim.", "0", "twelve"]


def rolling(hers, theirs, hold=""):
    """One challenge with no Humour dice spent, and the player's own dice."""

    def step(script):
        yield until("night.spend", "roll")
        if script.question.id == "night.spend":
            yield "0"
        yield from (hers, theirs)
        if hold:
            yield from (until("roll"), hold)

    return step


WIN, CHANGED = rolling("6 1", "1 1 1"), rolling("1 1", "1 1 1", "1 1")


def test_guided_creation_fills_the_sheet():
    sheet = play("night", *OWN).sheet
    assert [sheet[key] for key in ("name", "desire", "promise")] == OWN[2:5]
    assert sheet["humours"] == {"sanguine": 0, "phlegmatic": 12, "choleric": 0, "melancholic": 0}
    assert "Their sheet" in page()


def test_any_of_at_least_eight_ready_made_heroines_can_be_taken():
    script = play("night", "others", "3")
    offered = script.questions[1].options
    assert len(offered) >= 8
    assert script.sheet["name"] == offered[2].label


def test_the_first_card_is_two_answers_away_after_a_content_note():
    script = play("night", "", "")
    assert script.said("night.content_note")
    assert script.said("night.card")


def test_a_rule_is_taught_once():
    assert len(play("night", until(), seed=3).said("night.teach.spend")) == 1


def test_the_offer_quotes_her_promise_as_written():
    script = play("night", *OWN, CHANGED, dice="own")
    assert "“never to swim.”" in script.texts("night.offer")[0]


def test_the_epilogue_brings_back_her_lessons_changes_and_promise():
    lesson = until("night.lesson")
    steps = [CHANGED, "A limp", WIN, lesson, "Brave", WIN, WIN, lesson, "Wide", WIN, lesson, "Salt"]
    script = play("night", *OWN, *steps, until(), dice="own")
    epilogue = " ".join(script.texts("night.epilogue"))
    for words in ("“Brave”", "“Wide”", "“Salt”", "“A limp”", "“never to swim.”"):
        assert words in epilogue
    assert script.sheet["lessons"] == {"self": "Brave", "world": "Wide", "desire": "Salt"}
    assert "> [!lesson] About themself\n>\n> Brave\n" in page()
    assert "> [!change] How they were changed\n>\n> A limp\n" in page()


def test_the_epilogue_differs_by_ending():
    lasts = {"granted": WIN, "denied": CHANGED, "stymied": rolling("1 1", "1 1 1", "1 6")}
    dawns = set()
    for ending, last in lasts.items():
        script = play("night", *OWN, *[WIN] * 4, last, until(), dice="own")
        assert script.sheet["ending"] == ending
        dawns.add(script.texts("night.epilogue")[1])
    assert len(dawns) == 3


@pytest.mark.parametrize("opted_in", [False, True])
def test_the_lucrece_card_is_left_out_unless_the_player_opts_in(opted_in):
    from evensong_prompts.night.teller import NightTeller

    teller = NightTeller(Book(), {"seed": 1, "lucrece": opted_in}, None)
    assert ("white-hind" in teller.state.decks["wilderness"]) == opted_in


def test_with_a_human_gm_the_page_shows_who_said_what():
    frame = until("night.gm.frame.night")
    script = play("night", frame, "A locked gate", "", "She climbs it", gm="human")
    assert script.said("night.card")
    assert not script.said("night.scene")
    assert all(question.text.startswith(("GM: ", "Player: ")) for question in script.questions)
    assert "> [!said] The GM\n>\n> A locked gate\n" in page()
    assert "> [!said] The player\n>\n> She climbs it\n" in page()


def test_resuming_opens_with_a_recap_and_the_open_scene():
    scene = play("night", *OWN, until("night.spend", "night.telling")).texts("night.scene")
    script = resume()
    assert "Act One. Robin" in script.texts("night.recap")[0]
    assert script.texts("night.scene") == scene


def test_with_two_players_and_real_dice_each_rolls_their_own():
    script = play("night", "own", until("roll"), "", gm="human", dice="own")
    assert all(each.text.startswith(("Player: ", "GM: ")) for each in script.questions)
    hers, theirs = (each.text for each in script.questions[-2:])
    assert hers.startswith("Player: Roll the Desire die")
    assert hers.endswith("in that order?")
    assert theirs == "GM: Roll 3 dice for the GM. What do they show?"
    assert "six-sided" in script.texts("night.own_dice")[0]
    assert len(script.said("play.teach_roll")) == 1
