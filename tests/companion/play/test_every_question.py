"""Whatever works at one question works at all of them."""

import shlex
import sys

import pytest

from evensong_companion.home import find_home
from evensong_companion.input.commands import COMMANDS
from evensong_companion.input.draft import Draft
from tests.scripted import Script, app_with, at_the_menu, page, play, resume, until

AT_A_SCENE = until("night.humour")
HELD = "She walks the long road home in the rain."


def asked(script):
    return [question.id for question in script.questions]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_row_of_the_table_has_a_function(name):
    assert callable(getattr(app_with(Script([])).commands(COMMANDS[name].group), f"do_{name}"))


@pytest.mark.parametrize("typed", ["/q", "/exit", "/QUIT"])
def test_every_spelling_of_quit_leaves_the_main_menu(typed):
    script = at_the_menu(typed, "1")
    assert (asked(script), script.errors) == (["door"], [])


def test_help_at_the_main_menu_lists_only_what_works_there():
    (told,) = at_the_menu("/?").said("commands.help")
    assert told.facts["commands"] == ["help", "repeat", "options", "why", "quit"]


@pytest.mark.parametrize("typed", ["/undo", "/sheet", "/note Later", "/write"])
def test_a_command_that_needs_a_story_says_so_at_the_main_menu(typed):
    (error,) = at_the_menu(typed).errors
    assert error.startswith(f"{typed.split()[0]} is for use in a story")


def test_the_journal_can_be_searched_from_the_main_menu():
    play("night", "", "She oils the hinge.")
    assert at_the_menu("/search hinge").texts("review.snippet") == ["She oils the hinge."]


def test_write_gives_a_margin_note_of_several_lines_with_no_story_open():
    play("night", "", "")
    at_the_menu("journal", "stories", "1", "note", "/write", "One.", "Two.", ".")
    assert "> One.  \n> Two.\n" in page()


@pytest.mark.parametrize("opened_by", ["/journal", "/pause", "/mine"])
def test_a_question_that_a_command_asks_takes_commands_and_is_then_put_again(opened_by):
    script = play("night", AT_A_SCENE, opened_by, "/sheet", "/note Ferry", "/why n1", "")
    *_, aside, again, and_again, last_time, back = asked(script)
    assert aside == again == and_again == last_time != back == "night.humour"
    assert not script.errors and script.said("play.rule") and "> Ferry" in page()


@pytest.mark.parametrize("opened_by", ["/journal", "/pause", "/mine"])
def test_x_works_at_once_wherever_it_is_typed(opened_by):
    script = play("night", AT_A_SCENE, opened_by, "/x")
    dropped, fresh = script.texts("night.scene")
    assert asked(script)[-1] == "night.humour"
    assert dropped[:40] not in page() and fresh[:40] in page()


def test_undo_in_a_menu_leaves_the_menu_and_takes_back_no_answer():
    script = play("night", "", "She oils the hinge.", "/journal", "/undo")
    assert asked(script)[-3:] == ["night.humour", "review.journal", "night.humour"]
    assert "She oils the hinge." in page()


def test_a_menu_does_not_open_inside_itself():
    script = play("night", "", "/journal", "/journal", "")
    assert len(script.errors) == 1 and asked(script)[-1] == "night.prologue"


def test_words_written_during_a_pause_join_the_story():
    play("night", AT_A_SCENE, "/pause", "/write", "The kettle boils.", ".", "")
    assert "> The kettle boils." in page()


def test_quit_at_a_confirmation_is_no_and_leaves():
    play("night", "", "")
    script = resume("/journal", "stories", "1", "delete", "/q", "", "")
    assert asked(script)[-1] == "review.delete" and page()


def test_nothing_reaches_the_page_from_a_pause_at_a_private_question():
    script = play("end", "", "/private", "1", "/pause", "/note Tam", "/write")
    assert len(script.errors) == 2 and "Tam" not in page()


def test_too_long_a_line_is_refused_at_the_main_menu():
    (error,) = at_the_menu("a" * 100_001).errors
    assert "one answer holds 100,000" in error


@pytest.mark.parametrize(
    "steps",
    [["search", HELD, "", ""], ["search", "/draft", ""], ["stories", "1", "tag", "/draft", "", ""]],
    ids=["the same words", "as a query", "refused as a tag"],
)
def test_a_draft_outlasts_being_used_in_a_search_or_a_tag(steps):
    script = play("night", HELD, AT_A_SCENE, "/journal", *steps, AT_A_SCENE, "/draft")
    assert script.said("play.kept") and f"> {HELD}" in page()


def test_a_draft_made_into_a_margin_note_is_no_longer_waiting():
    script = play("night", HELD, AT_A_SCENE, "/journal", "stories", "1", "note", "/draft", "/draft")
    assert script.errors[-1] == "No words are waiting to be sent." and page().count(HELD) == 1


@pytest.fixture
def failing_editor(monkeypatch):
    program = "import pathlib, sys; pathlib.Path(sys.argv[1]).write_text('Saved.'); sys.exit(1)"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", program]))
    monkeypatch.setattr(Script, "interactive", True)


def test_what_a_failing_editor_saved_is_offered_at_the_same_question(failing_editor):
    script = play("night", "", "", "/quit", "/edit", "/draft", "yes")
    assert "“Saved.”" in script.texts("play.draft")[0] and "> Saved." in page()


def test_with_no_story_to_keep_them_a_failing_editors_words_are_printed(failing_editor):
    play("night", "", "")
    find_home().config.touch()
    (told,) = at_the_menu("journal", "stories", "1", "note", "/edit").texts("play.draft")
    assert told.endswith("could not be saved, so here they are: Saved.")


def test_a_draft_of_one_command_is_not_cleared_by_another_with_the_same_words(home):
    draft = Draft(home)
    draft.keep("/mine The gate")
    draft.sent("The gate was shut", "note")
    assert draft.ordinary.words == "/mine The gate"
    draft.sent("The gate was shut", "mine")
    assert draft.ordinary.words == ""
