"""Sentences and loose words in play: what reaches the page and the save, and what comes next."""

import pytest

from evensong_companion.home import find_home
from evensong_companion.input.intents import Answer, Doubt, Narration
from evensong_companion.input.matcher import Matcher
from tests.scripted import at_the_menu, page, play, play_at_a_terminal, resume, until

AT_A_SCENE = until("night.humour")
LULLABY = "She sings it a lullaby, and tries not to cry."
KICK = "She kicks it as hard as she can."


def asked(script):
    return [question.id for question in script.questions]


def test_a_sentence_brings_the_same_question_with_the_guess_as_its_default():
    script = play("night", AT_A_SCENE, LULLABY)
    before, after = script.questions[-2:]
    assert (after.id, after.options, after.default) == (before.id, before.options, "phlegmatic")
    assert after.follow_up.startswith("That sounds Phlegmatic, where she has ")
    assert not script.errors and script.sheets[-1] == script.sheets[-2]


@pytest.mark.parametrize(
    ("reply", "humour"),
    [
        ("", "phlegmatic"),
        ("yes", "phlegmatic"),
        ("okay", "phlegmatic"),
        ("no, choleric", "choleric"),
    ],
)
def test_the_sentence_is_the_telling_whichever_humour_is_then_taken(reply, humour):
    script = play("night", AT_A_SCENE, LULLABY, reply)
    assert "night.telling" not in asked(script) and script.question.id == "night.spend"
    assert humour in script.question.text.lower()
    assert page().count(LULLABY) == 1 and "chooses to" not in page()


def test_no_to_a_guess_asks_which_and_chooses_nothing():
    script = play("night", AT_A_SCENE, LULLABY, "no")
    assert script.question.follow_up == "Then which? Enter for Sanguine, or name another."
    assert (script.question.id, script.question.default) == ("night.humour", "sanguine")


def test_a_word_that_corrects_the_guess_is_not_more_story():
    script = play("night", "own", AT_A_SCENE, LULLABY, "the beam", "the plate")
    assert "angle a pewter plate to turn the beam" in script.questions[-2].options[3].detail
    assert script.question.id == "night.spend" and "Melancholic" in script.question.text
    assert "> the beam" not in page() and "> the plate" not in page()


def test_words_of_an_approach_choose_it_and_the_telling_is_still_asked_for():
    def third_approach(script):
        yield script.question.options[2].detail

    script = play("night", AT_A_SCENE, third_approach, KICK)
    assert asked(script)[-2:] == ["night.telling", "night.spend"]
    assert "Choleric" in script.question.text


def test_undo_takes_the_sentence_and_its_guess_back():
    script = play("night", AT_A_SCENE, LULLABY, "go back")
    assert script.questions[-1] == script.questions[-3] and LULLABY not in page()


def test_a_second_sentence_is_kept_too_and_changes_the_guess():
    script = play("night", AT_A_SCENE, LULLABY, KICK)
    assert script.question.default == "choleric"
    assert page().index(LULLABY) < page().index(KICK)


def test_a_story_resumes_with_its_guess_and_never_asks_the_matcher_again(monkeypatch):
    play("night", AT_A_SCENE, LULLABY)
    monkeypatch.delattr(Matcher, "own_words")
    script = resume("")
    assert LULLABY in script.texts("play.told_already")[0]
    assert script.questions[0].default == "phlegmatic" and script.question.id == "night.spend"


def test_a_sentence_at_an_arena_is_kept_with_a_guess():
    told = "He greets the sergeant by name and asks about his knee."
    script = play("end", until("end.arena"), told)
    assert (script.question.id, script.question.default) == ("end.arena", "talking")
    assert f"> {told}\n" in page()


def test_at_a_terminal_what_he_tries_first_gives_the_arena_its_guess():
    steps = until("end.opening"), "He reads the tracks, and works out where they will cross.", ""
    script = play_at_a_terminal("end", *steps, pace="table")
    assert script.sheets[-1]["conflict"]["arena"] == "study"
    assert play("end", *steps).sheets[-1]["conflict"]["arena"] != "study"


def test_a_sentence_at_any_other_choice_is_kept_and_the_choice_stays_open():
    script = play("night", until("night.spend"), "Her hands are shaking under the shawl.")
    assert script.question.id == "night.spend" and not script.errors
    assert "> Her hands are shaking under the shawl.\n" in page()


def test_mumbles_and_requests_never_reach_the_page_or_the_draft():
    lines = ["um, er", "what are my options", "what's a Humour?", "not the first one", "asdfgh"]
    script = play("night", AT_A_SCENE, *lines, "/draft", until())
    assert "No words are waiting to be sent." in script.errors
    assert not [line for line in lines if line in page()]


def test_a_question_goes_to_the_oracle_and_the_same_question_comes_again():
    script = play("night", AT_A_SCENE, "Is there a light in his window?")
    assert script.said("oracle.answer") and script.questions[-1] == script.questions[-2]


def test_a_guess_that_is_passed_over_is_forgotten():
    script = play_at_a_terminal("night", AT_A_SCENE, "sanguine", "", "not one", "/sheet")
    assert script.question.id == "night.spend" and not script.question.follow_up


class TestDoubtfulSentence:
    """Which lines are doubtful depends on the table, so here the doubt is given."""

    @pytest.fixture(autouse=True)
    def doubt(self, monkeypatch):
        told = Narration(LULLABY, Answer("phlegmatic", "Phlegmatic"))
        monkeypatch.setattr(Matcher, "own_words", lambda *_: Doubt(guess=told))

    @pytest.mark.parametrize("reply", ["", "yes"])
    def test_it_is_kept_once_the_player_agrees(self, reply):
        script = play_at_a_terminal("night", AT_A_SCENE, LULLABY, reply)
        assert script.questions[-2].follow_up.startswith("Is that for the story?")
        assert script.question.default == "phlegmatic" and LULLABY in page()

    def test_no_drops_it_and_leaves_the_question_as_it_was(self):
        script = play_at_a_terminal("night", AT_A_SCENE, LULLABY, "no", "/draft")
        assert script.questions[-2] == script.questions[-4] and LULLABY not in page()
        assert script.errors == ["No words are waiting to be sent."]

    def test_passed_over_it_waits_in_the_draft(self):
        script = play_at_a_terminal("night", AT_A_SCENE, LULLABY, "2", "/draft")
        assert LULLABY in script.texts("play.draft_preview")[0] and LULLABY not in page()

    def test_yes_is_about_the_sentence_even_where_it_is_an_option(self):
        script = play_at_a_terminal("night", until("night.reroll"), LULLABY, "yes")
        assert script.question.id == "night.reroll" and LULLABY in page()

    def test_a_program_is_not_asked(self):
        script = play("night", AT_A_SCENE, LULLABY)
        assert script.question.default == "phlegmatic" and LULLABY in page()


@pytest.mark.parametrize(
    ("typed", "notices"), [("Go back!", 1), ("stop", 1), ("Go back, said the cat.", 0)]
)
def test_a_request_typed_as_prose_is_prose_and_the_player_is_told(typed, notices):
    script = play_at_a_terminal("night", AT_A_SCENE, "1", typed)
    assert f"> {typed}" in page() and script.question.id == "night.spend"
    assert len(script.texts("play.taken_as_prose")) == notices


def test_a_menu_takes_loose_words():
    script = at_the_menu("um, the wizard one please")
    assert script.question.id.startswith("end.")


class TestHeldWords:
    """Before there is a character, there is no page for a sentence to go in."""

    FIRST, SECOND = "She walks the long road home in the rain.", "She has never been out so late."

    def play(self, *steps):
        return play_at_a_terminal("night", self.FIRST, self.SECOND, AT_A_SCENE, "/draft", *steps)

    def test_they_are_shown_first_and_can_be_left_out(self):
        script = self.play("no")
        (preview,) = script.texts("play.draft_preview")
        assert self.FIRST in preview and self.SECOND in preview
        assert self.FIRST not in page() and script.question.id == "night.humour"

    def test_some_can_be_chosen(self):
        script = self.play("only some", "no", "yes", "/draft")
        assert self.SECOND in page() and self.FIRST not in page()
        assert script.errors[-1] == "No words are waiting to be sent."

    def test_leaving_halfway_through_them_loses_none(self):
        self.play("only some", "no")
        resume("/draft")
        assert self.FIRST in page() and self.SECOND in page()


def test_a_pack_adds_words_for_an_option_and_for_a_request():
    sentence = "She lets out a long yodel."
    find_home().packs.mkdir(parents=True)
    (find_home().packs / "mine.toml").write_text(
        """
        [[sayings.words]]
        id = "loud"
        means = "melancholic"
        words = ["Yodel"]

        [[sayings.words]]
        id = "oops"
        means = "undo"
        words = ["Crumbs, no"]
        """
    )
    script = play("night", AT_A_SCENE, sentence, "crumbs no")
    assert script.questions[-2].default == "melancholic"
    assert sentence not in page() and not script.errors + script.warnings
