"""The page belongs to the player, and is current after every answer."""

import errno
import re
import shutil

import pytest

from evensong_journals import store
from tests.companion.play.mishaps import Mishaps
from tests.scripted import WRITTEN, page, page_paths, play, resume, save_path, until


def editing(change):
    def step(_):
        path = page_paths()[0]
        draft = path.with_suffix(".new")
        draft.write_bytes(change(path.read_bytes()))
        draft.replace(path)

    return step


MEND = editing(lambda text: text.replace(b"cold", b"warm"))


def test_the_page_is_current_after_every_answer_and_every_undo():
    seen = []

    def look(_):
        seen.append("The hearth is cold" in page())

    play("night", *WRITTEN, look, "/undo", look)
    assert seen == [True, False]


def test_each_session_has_its_own_page_and_an_idle_one_has_none():
    play("night", *WRITTEN)
    resume("/sheet")
    resume("", "She runs")
    first, second = (path.read_text("utf-8") for path in page_paths())
    assert "session: 1" in first
    assert "She runs" not in first
    assert "session: 2" in second
    assert "## Act One" in second


def test_an_edit_during_play_stands_and_play_goes_on_after_it():
    play("night", *WRITTEN, MEND, "", "She runs")
    resume("")
    assert page().count("The hearth is") == page().count("She runs") == 1
    assert page().index("The hearth is warm") < page().index("She runs")


def test_undo_stops_at_an_edit_and_says_why():
    script = play("night", *WRITTEN, MEND, "", "/undo", "/undo")
    assert script.errors == [
        "Undo stops here. You have edited the page, and I never change your version."
    ]
    assert script.question.id == "night.humour"


def test_undo_stops_at_an_earlier_sessions_edited_page():
    play("night", *WRITTEN)
    MEND(None)
    edited = page()
    assert "You have edited the page" in resume("/undo").errors[0]
    assert page() == edited


def test_what_the_player_cuts_from_the_end_stays_cut():
    cut = editing(lambda text: text[: text.index(b"> The hearth")])
    play("night", *WRITTEN, cut, "", "She runs")
    assert "hearth" not in page()
    assert "She runs" in page()


def test_a_page_saved_with_crlf_goes_on_with_crlf():
    play("night", *WRITTEN, editing(lambda text: text.replace(b"\n", b"\r\n")), "", "She runs")
    (path,) = page_paths()
    assert b"> She runs\r\n" in path.read_bytes()
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_page_saved_in_another_encoding_is_left_and_play_goes_on_in_a_new_one(encoding):
    play("night", *WRITTEN, editing(lambda text: text.decode().encode(encoding)), "", "月が出た")
    first, second = (path.read_bytes() for path in page_paths())
    assert "The hearth is cold" in first.decode(encoding)
    assert "session: 2" in second.decode()
    assert "月が出た" in second.decode()


def test_a_page_that_is_moved_is_followed(home):
    def move(_):
        (home / "journals/old").mkdir()
        page_paths()[0].rename(home / "journals/old/Mine.md")

    play("night", *WRITTEN, move, "", "She runs")
    assert page_paths() == [home / "journals/old/Mine.md"]
    assert "She runs" in page()


def test_a_page_deleted_during_play_is_written_again():
    play("night", *WRITTEN, lambda _: page_paths()[0].unlink(), "")
    assert "The hearth is cold" in page()


def test_a_vanished_folder_costs_one_notice_and_the_page_catches_up(home):
    folder, away = home / "journals", home / "away"
    leave, come_back = (
        (lambda _: folder.rename(away) and ()),
        (lambda _: away.rename(folder) and ()),
    )
    script = play("night", *WRITTEN, leave, "", "She runs", come_back, "")
    assert len(script.said("save.page_behind")) == len(script.said("save.page_caught_up")) == 1
    assert page().count("She runs") == page().count("The hearth") == 1


def test_a_page_left_behind_catches_up_after_the_players_edit_in_the_next_session(home):
    folder, away = home / "journals", home / "away"
    script = play("night", *WRITTEN, lambda _: folder.rename(away) and (), "", "She runs")
    assert "evensong restore" in script.texts("save.page_left_behind")[0]
    away.rename(folder)
    MEND(None)
    resume()
    assert page().count("She runs") == page().count("The hearth is warm") == 1


def test_a_page_left_behind_and_then_re_encoded_hands_on_what_it_lacks(home):
    folder, away = home / "journals", home / "away"
    play("night", *WRITTEN, lambda _: folder.rename(away) and (), "", "She runs")
    away.rename(folder)
    editing(lambda text: text.decode().encode("utf-16"))(None)
    resume()
    assert "She runs" in page_paths()[1].read_text("utf-8")


@pytest.mark.parametrize("taker", [lambda: resume("", "She runs"), lambda: play("night", "")])
def test_restore_is_not_misled_by_a_later_page_that_could_take_the_name(evensong, taker):
    story = play("night", *WRITTEN).story
    page_paths()[0].unlink()
    taker()
    evensong("restore", story)
    assert page().count("The hearth is cold") == 1


def test_a_note_made_before_the_name_survives_undoing_the_name_in_a_later_session():
    play("night", "/note Early", "")
    resume("/undo", "")
    assert page().count("Early") == 1


def test_a_later_sessions_recap_does_not_keep_undone_words():
    play("night", "own", "", "Avis", "A quiddity", until("night.humour"))
    resume("")
    resume("/undo 99")
    assert "quiddity" not in save_path().read_text("utf-8")


def test_lifting_a_veil_leaves_the_recap_of_an_earlier_veiled_scene(evensong):
    play("night", until("night.humour"), "/veil")
    next_scene = ["", until("night.humour"), "/note Before"]
    resume(*next_scene, "/veil", "/undo", "/note After")
    second = page_paths()[1].read_text("utf-8")
    assert second.count("A veil falls") == 1
    page_paths()[1].unlink()
    evensong("restore", "last")
    assert page_paths()[1].read_text("utf-8") == second


def test_a_page_that_is_written_again_opens_where_its_session_began():
    play("night", until("night.humour"), "", until("night.humour"), "/undo")
    resume("", "/note Scene two is open", "/mine A wall")
    second = page_paths()[1].read_text("utf-8")
    assert re.findall(r"(?m)^#+ A wall|^> A wall", second) == ["### A wall", "> A wall"]


def test_replacing_a_private_note_leaves_no_undone_word_for_a_crash_to_strand(home, evensong):
    held = []

    def look(_):
        held.append(b"quiddity" in (home / "index.db").read_bytes())

    def search(_):
        evensong("search", "quiddity")

    notes = ["/private", "1", "First", "/private", "1", "Second"]
    play("end", until("end.parting"), "/note quiddity", search, look, "/undo", *notes, look)
    assert held == [True, False]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.slow
def test_no_mixture_of_crashes_edits_and_second_thoughts_loses_or_leaks_a_word(seed):
    Mishaps(seed).run()


def test_a_journal_folder_that_is_gone_for_good_does_not_stop_the_next_session(home):
    play("night", *WRITTEN)
    shutil.rmtree(home / "journals")
    resume("", "She runs")
    assert "She runs" in page()


def test_reframing_after_an_edit_adds_the_new_scene_and_leaves_the_old():
    script = play("night", *WRITTEN, MEND, "/another")
    assert all(page().count(scene) == 1 for scene in script.texts("night.scene"))
    assert script.said("save.framing_stays")
    assert resume().question == script.question


@pytest.mark.parametrize(
    "name", ["../../up", "//etc/passwd", "CON", ".", "a" * 900, "#|^:[]", "月"]
)
def test_a_name_never_decides_where_a_file_lands(home, name):
    play("night", "own", "", name, until("night.humour"))
    (path,) = home.parent.rglob("*.md")
    assert path.parent == home / "journals"
    assert len(path.name) < 60
    assert not set(path.stem) & set("#|^:[]./")


def test_restore_writes_a_deleted_page_again_exactly(evensong):
    story = play("night", *WRITTEN).story
    resume(until())
    first, second = page_paths()
    original = first.read_bytes()
    first.unlink()
    second.write_text(second.read_text("utf-8") + "\nMine.\n", "utf-8")
    assert evensong.json("restore", "last") == [{"story": story, "path": str(first)}]
    assert first.read_bytes() == original
    assert page().endswith("Mine.\n")
    assert evensong.json("restore", "last") == []


def test_play_never_writes_a_page_too_large_to_read():
    play("night", *WRITTEN, *["/note " + "月" * 99_000] * 40)
    sizes = [path.stat().st_size for path in page_paths()]
    assert max(sizes) < 10 * 1024 * 1024 < sum(sizes)
    assert page().count("月") == 40 * 99_000


def test_half_a_write_that_could_not_be_taken_back_is_not_taken_for_an_edit(monkeypatch):
    append = store.append

    def failing_once(path, content, **how):
        if path.suffix != ".md" or b"cold" not in content:
            return append(path, content, **how)
        monkeypatch.setattr(store, "append", append)
        append(path, content[: content.index(b"cold")], **how)
        raise OSError(errno.EIO, "Input/output error", str(path))

    monkeypatch.setattr(store, "append", failing_once)
    play("night", *WRITTEN, "")
    assert store.append is append
    assert page().count("The hearth is") == page().count("The hearth is cold") == 1
