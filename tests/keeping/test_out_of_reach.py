"""A journal on a drive that is unplugged, and a page that has yet to sync."""

import shutil

import pytest

from tests.machines import Drive
from tests.scripted import WRITTEN, page, page_paths, play, resume, save_path


@pytest.fixture(params=["", "Vault/Evensong"], ids=["whole drive", "a folder on it"])
def drive(request, tmp_path, evensong):
    drive = Drive(tmp_path)
    evensong("config", "journal_dir", drive.mount / request.param)
    drive.story = play("night", *WRITTEN).story
    drive.unplug()
    return drive


@pytest.mark.parametrize("then", [["list"], ["resume"], ["restore", "last"]], ids=" ".join)
def test_an_evening_without_the_drive_is_in_the_journal_once_it_is_back(evensong, drive, then):
    script = resume("", "She runs")
    (notice,) = script.texts("save.page_behind")
    assert "Its drive may be unplugged" in notice
    drive.plug_in()
    evensong(*then)
    assert ["She runs" in path.read_text("utf-8") for path in page_paths()] == [False, True]


def test_a_new_story_waits_for_the_drive_too(evensong, drive):
    play("night", WRITTEN[0], "The door is wide", seed=2)
    drive.plug_in()
    assert len(evensong.json("list")) == 2
    assert page().count("The door is wide") == 1


def test_the_page_catches_up_in_mid_evening(drive):
    script = resume("", "She runs", "/note Away", lambda _: drive.plug_in(), "/note Back")
    assert script.texts("play.kept") == ["Kept, until the page can take it.", "Kept in the page."]
    assert script.said("save.page_caught_up")
    assert page().count("She runs") == 1


@pytest.mark.parametrize("copied", ["before the evening", "in the middle of it"])
def test_the_evening_catches_up_though_a_sync_has_made_its_save_a_copy(evensong, drive, copied):
    own = save_path()
    saves = {"before the evening": own.read_bytes()}
    resume("", lambda _: saves.update({"in the middle of it": own.read_bytes()}), "She runs")
    own.rename(own.with_name(f"{own.stem} (conflicted copy).jsonl"))
    own.write_bytes(saves[copied])
    drive.plug_in()
    assert evensong("show", "last").stdout.count("She runs") == 1


def test_every_command_says_that_the_folder_is_away_and_none_makes_it(evensong, drive):
    assert "is not there" in evensong("list").stderr
    assert "is not there" in evensong("restore", drive.story, status=1).stderr
    assert "Nothing was deleted" in evensong("delete", drive.story, "-y", status=1).stderr
    drive.plug_in()
    assert save_path().exists()


def test_a_drive_that_is_gone_for_good_can_be_given_up(evensong, drive):
    evensong("restore", "--new-folder", drive.story)
    assert not resume("", "She runs").said("save.page_behind")
    assert page().count("The hearth is cold") == page().count("She runs") == 1


def test_x_works_without_the_drive(drive):
    script = resume("/x")
    assert script.errors == []
    assert script.said("save.framing_out_of_reach")
    assert script.texts("night.scene")[0][:40] not in save_path().read_text("utf-8")


def test_undo_waits_for_a_page_that_has_yet_to_sync_and_then_goes_on(tmp_path):
    play("night", *WRITTEN)
    (path,) = page_paths()
    late = shutil.move(path, tmp_path)
    script = resume("/undo", lambda _: shutil.copy(late, path) and (), "/undo")
    (error,) = script.errors
    assert f"{path} is not in the journal" in error
    assert "hearth" not in page()


def test_undo_goes_on_once_an_edit_is_taken_back():
    play("night", *WRITTEN)
    (path,), before = page_paths(), page()
    path.write_text(before[:-200], "utf-8")
    assert "You have edited the page" in resume("/undo").errors[0]
    path.write_bytes(before.encode())
    assert resume("/undo").errors == []
    assert "hearth" not in page()
