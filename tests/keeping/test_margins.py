"""Margin notes and tags are not edits, and are not lost with a page."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from evensong_companion.system import shell
from evensong_journals.pages import live
from evensong_journals.saves.save import Save
from tests.scripted import WRITTEN, holding, page, page_paths, play, resume, save_path
from tests.support import Evensong

MARKS = pytest.mark.parametrize(
    ("command", "mark"), [("note", "I was tired"), ("tag", "tired")], ids=["note", "tag"]
)


@MARKS
def test_x_after_a_mark_takes_the_framing_from_the_save_and_every_page(evensong, command, mark):
    (framing,) = play("night", *WRITTEN).texts("night.scene")
    evensong(command, "last", mark)
    script = resume("/x", "", "She runs")
    assert script.errors == script.said("save.framing_stays") == []
    assert framing[:40] not in page() + save_path().read_text("utf-8")
    assert page().count(mark) == 1


def test_x_after_an_edit_takes_the_framing_from_all_but_the_edited_page(home):
    (framing,) = play("night", *WRITTEN).texts("night.scene")
    (edited,) = page_paths()
    edited.write_text(page().replace("cold", "warm"), "utf-8")
    assert resume("/x", "", "She runs").said("save.framing_stays")
    assert len(page_paths()) == 2
    assert holding(framing[:40], home) == [edited]


@MARKS
@pytest.mark.parametrize("undo", ["/undo", "/undo 2"])
def test_undo_goes_past_a_mark_and_keeps_it(evensong, command, mark, undo):
    play("night", *WRITTEN)
    resume("", "She runs")
    evensong(command, "last", mark)
    assert resume(undo).errors == []
    assert "She runs" not in page()
    assert page().count(mark) == 1


@MARKS
def test_restore_brings_back_a_mark_that_an_open_editor_saved_over(evensong, command, mark):
    play("night", *WRITTEN)
    in_the_editor = page().replace("cold", "warm")
    evensong(command, "last", mark)
    page_paths()[0].write_text(in_the_editor, "utf-8")
    assert "notes and tags are back" in evensong("restore", "last").stdout
    assert page().count(mark) == page().count("The hearth is warm") == 1
    assert evensong.json("restore", "last") == []


@MARKS
def test_a_page_that_is_written_again_has_its_marks(evensong, command, mark):
    story = play("night", *WRITTEN).story
    evensong(command, "last", mark)
    before = page()
    page_paths()[0].unlink()
    evensong("restore", story)
    assert page() == before


def test_a_crash_in_the_middle_of_x_hides_no_word(evensong, home, tmp_path, monkeypatch):
    play("night", *WRITTEN)
    resume("/note She runs")
    evensong("note", "last", "I was tired")
    wreck, replace_turns = tmp_path / "wreck", Save.replace_turns
    monkeypatch.setattr(
        Save, "replace_turns", lambda *given: (shutil.copytree(home, wreck), replace_turns(*given))
    )
    resume("/x")
    assert holding("She runs", wreck / "journals") == []
    assert len(Evensong(wreck).json("search", "runs", "tired")) == 1


def test_nor_does_a_crash_just_as_the_page_is_closed_again(evensong, home, tmp_path, monkeypatch):
    play("night", *WRITTEN)
    resume("/note She runs")
    evensong("note", "last", "I was tired")
    wreck, put_back = tmp_path / "wreck", live.put_back

    def crashing(*given):
        if not wreck.exists():
            shutil.copytree(home, wreck)
        put_back(*given)

    monkeypatch.setattr(live, "put_back", crashing)
    resume("/x")
    assert holding("I was tired", wreck / "journals") == []
    assert len(Evensong(wreck).json("search", "runs", "tired")) == 1


def test_what_was_taken_off_on_purpose_stays_off(evensong, home):
    play("night", *WRITTEN)
    evensong("tag", "last", "tired")
    evensong("tag", "last", "--remove", "tired")
    evensong("note", "last", "A quiddity")
    editing = (
        "import pathlib, re, sys; page = pathlib.Path(sys.argv[1]); "
        "page.write_bytes(re.sub(rb'.*(quiddity|margin).*\\n', b'', page.read_bytes()))"
    )
    evensong("edit", "last", VISUAL=shell.joined(sys.executable, "-c", editing))
    assert evensong.json("restore", "last") == []
    assert holding("quiddity", home) == []


def test_restore_names_a_page_that_lacks_a_passage_and_leaves_it(evensong):
    play("night", *WRITTEN)
    page_paths()[0].write_text(cut := page().replace("> The hearth is cold\n", ""), "utf-8")
    done = evensong("restore", "last")
    assert "lacks 1 passage that you wrote, starting with “The hearth is cold”" in done.stderr
    assert "Every page" not in done.stdout
    assert page() == cut


@pytest.mark.slow
def test_notes_made_during_play_drop_no_answer_and_are_not_dropped(evensong):
    def annotate(first):
        for number in range(first, first + 6):
            evensong("note", "last", f"margin{number}x")

    with evensong.driven("play", "night") as game, ThreadPoolExecutor() as pool:
        game.send("")
        others, sent = [pool.submit(annotate, first) for first in (0, 6)], 0
        while not all(other.done() for other in others):
            game.send(f"/note word{sent}x")
            sent += 1
        for other in others:
            other.result()
    text = page()
    assert [number for number in range(sent) if text.count(f"word{number}x") != 1] == []
    assert [number for number in range(12) if text.count(f"margin{number}x") != 1] == []
