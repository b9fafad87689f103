"""One story on two machines, whose pages and saves arrive at different times."""

import shutil

import pytest

from evensong_companion.play import story as open_story
from evensong_engine.refusal import Refusal
from tests.scripted import WRITTEN, page_paths, play, resume, resume_at_a_terminal, save_path

COPY = "{}.sync-conflict-20260314-210410-ABCDEFG{}"


@pytest.fixture
def other(home, tmp_path, monkeypatch):
    """The home of a machine that has played a second session, which this one has yet to see."""
    play("night", *WRITTEN)
    shutil.copytree(home, other := tmp_path / "other")
    with monkeypatch.context() as there:
        there.setenv("EVENSONG_HOME", str(other))
        there.setattr(open_story, "now", lambda: "2099-01-01T20:00:00+00:00")
        resume("", "She runs")
    return other


def sync(other, home, folder):
    """What differs arrives as a conflict copy."""
    for path in list((other / folder).iterdir()):
        here = home / folder / path.name
        if here.exists() and here.read_bytes() != path.read_bytes():
            here = here.with_name(COPY.format(path.stem, path.suffix))
        shutil.copy(path, here)


def assert_both_evenings_are_read(evensong):
    for command in (["show", "last"], ["export", "last", "--to", "md", "--output", "-"]):
        done = evensong(*command)
        assert done.stdout.count("She runs") == done.stdout.count("She hides") == 1
        assert done.stderr == ""
    assert [len(evensong.json("search", "--mine", word)) for word in ("runs", "hides")] == [1, 1]


def test_a_person_is_warned_before_play_and_enter_waits(home, other):
    sync(other, home, "journals")
    before = save_path().read_bytes()
    with pytest.raises(Refusal, match=r"save\.waiting_for_sync"):
        resume_at_a_terminal("")
    assert save_path().read_bytes() == before


def test_a_program_is_warned_and_asked_nothing_new(home, other):
    sync(other, home, "journals")
    script = resume()
    assert "has gone further on another machine" in script.lines[0].text
    assert script.questions[0].id == "night.humour"


def test_going_on_anyway_keeps_both_evenings(evensong, home, other):
    sync(other, home, "journals")
    resume_at_a_terminal("yes", "", "She hides")
    assert_both_evenings_are_read(evensong)
    assert sorted(each["session"] for each in evensong.json("list")) == [1, 2, 3]
    assert not resume().said("save.played_elsewhere")


def test_the_save_of_half_a_session_is_known_to_be_behind_its_page(home):
    halfway = []
    play("night", *WRITTEN, lambda _: halfway.append(save_path().read_bytes()), "", "She runs", "")
    save_path().write_bytes(halfway[0])
    assert resume().said("save.played_elsewhere")
    assert "She runs" in page_paths()[0].read_text("utf-8")


def test_two_sessions_of_one_number_are_both_read(evensong, home, other):
    resume("", "She hides")
    sync(other, home, "journals")
    assert_both_evenings_are_read(evensong)
    shown = evensong("show", "last", "--session", 2).stdout
    assert shown.count("She runs") == shown.count("She hides") == 1


def test_a_copy_of_a_page_is_still_only_a_copy(evensong, other):
    (path,) = page_paths()
    shutil.copy(path, path.with_name(COPY.format(path.stem, ".md")))
    assert "conflict copy" in evensong("list").stderr
    assert len(evensong.json("list")) == 1


def test_forked_saves_are_a_choice_that_can_be_changed(evensong, home, other):
    resume("", "She hides")
    sync(other, home, "saves")
    question = resume("1").questions[0]
    assert question.id == "resume.fork"
    assert ["She hides" in repr(each) for each in question.options] == [True, False]
    assert "She hides" in save_path().read_text("utf-8")
    assert_both_evenings_are_read(evensong)
    assert resume().questions[0].id != "resume.fork"

    evensong("resume", "--other", typed=["2"])
    assert "She runs" in save_path().read_text("utf-8")
    assert_both_evenings_are_read(evensong)


def test_leaving_at_the_choice_changes_nothing(home, other):
    resume("", "She hides")
    sync(other, home, "saves")
    before = {path: path.read_bytes() for path in (home / "saves").iterdir()}
    resume()
    assert {path: path.read_bytes() for path in (home / "saves").iterdir()} == before


@pytest.mark.parametrize("name", [COPY, "{} (conflicted copy){}", "{} 2{}", "{}-LAPTOP{}"])
@pytest.mark.parametrize("newer", ["copy", "own"])
def test_a_copy_of_a_save_that_is_only_older_or_newer_settles_itself(
    evensong, home, other, name, newer
):
    sync(other, home, "journals")
    own = save_path()
    copy = own.with_name(name.format(own.stem, own.suffix))
    if newer == "own":
        own.rename(copy)
    shutil.copy(other / "saves" / own.name, own if newer == "own" else copy)
    name = evensong.json("list")[0]["character"]
    ids = [each.get("id") for each in evensong.messages("resume", name)]
    assert "save.copy_set_aside" in ids
    assert not {"resume.fork", "save.played_elsewhere"} & set(ids)
    assert "She runs" in save_path().read_text("utf-8")


def test_other_is_refused_when_there_is_none(evensong, other):
    assert "no other save" in evensong("resume", "--other", status=1).stderr
