"""Saves that are torn, damaged, newer, or made under other rules."""

import errno
import json
import os
import shutil

import pytest

from evensong_engine.refusal import Refusal
from evensong_journals.saves.records import sealed, unsealed
from evensong_journals.saves.save import Save
from tests.scripted import page, play, resume, save_path, until

WRITTEN = [until("night.prologue"), "The hearth is cold"]


def test_a_save_cut_at_any_byte_of_its_last_turn_opens_at_the_turn_before():
    copies = []

    def copy(_):
        copies.append(save_path().read_bytes())

    play("night", *WRITTEN, "", copy, "Ælfgifu 月", copy)
    before, after = copies
    path = save_path()
    path.write_bytes(before)
    turns = Save.read(path).turns
    saved = after.index(b"\n", len(before))
    for length in range(len(before), len(after)):
        path.write_bytes(after[:length])
        save = Save.read(path)
        assert (save.turns[: len(turns)], save.damaged) == (turns, [])
        assert len(save.turns) == len(turns) + (length > saved)
    path.write_bytes(after[:saved])
    assert resume("Again").questions[0].id == "night.telling"
    assert Save.read(path).turns[-1].answers == [{"ask": "night.telling", "value": "Again"}]


def test_a_save_is_json_lines():
    play("night", *WRITTEN)
    header, *_ = map(json.loads, save_path().read_bytes().splitlines())
    assert (header["evensong"], header["game"]) == (1, "night")


def test_a_save_that_a_tool_gave_a_bom_and_crlf_still_opens():
    asked = play("night", *WRITTEN).question
    path = save_path()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert resume().question == asked


def damage(words):
    damaged = save_path().read_bytes().replace(words, b"\0" * len(words), 1)
    save_path().write_bytes(damaged)
    return damaged


def test_a_damaged_save_is_untouched_if_the_player_declines():
    play("night", *WRITTEN, "")
    damaged = damage(b"hearth")
    with pytest.raises(Refusal, match="left_damaged"):
        resume("no")
    assert save_path().read_bytes() == damaged


def test_damage_in_an_earlier_scene_loses_no_progress():
    asked = play("night", *WRITTEN, until("night.lesson")).question
    damaged, written = damage(b"hearth"), page()
    script = resume("yes", "Brave")
    assert script.questions[1] == asked
    assert [path.read_bytes() for path in save_path().parent.glob("*.damaged-1")] == [damaged]
    assert page().startswith(written)
    assert "Undo stops here" in resume("/undo", "/undo").errors[0]


def test_damage_in_the_open_scene_goes_on_from_the_last_good_answer():
    play("night", *WRITTEN, "", "She runs", "")
    damage(b"She runs")
    script = resume("yes", until())
    assert script.questions[1].id == "night.telling"
    assert script.finished
    assert "She runs" in page()


def test_a_save_that_has_lost_every_sitting_is_mended():
    play("night", *WRITTEN)
    lines = save_path().read_bytes().splitlines(keepends=True)
    save_path().write_bytes(b"".join(line for line in lines if b'"session"' not in line))
    assert resume("yes", until()).finished


def test_a_save_that_has_lost_its_last_turns_but_not_their_sitting_is_mended():
    play("night", *WRITTEN)
    resume()
    lines = save_path().read_bytes().splitlines(keepends=True)
    save_path().write_bytes(b"".join(line for line in lines if b"hearth" not in line))
    assert resume("yes", until()).said("save.mended")


def test_a_save_deleted_during_play_is_written_again_whole():
    play("night", *WRITTEN, lambda _: shutil.rmtree(save_path().parent), "", "She runs")
    assert resume("/undo 4").question.id == "night.heroine"


@pytest.mark.parametrize("change", [lambda raw: raw[:-300], lambda raw: raw * 2, bytes.upper])
def test_a_file_put_in_the_saves_place_during_play_is_set_aside(change):
    others = []

    def swap(_):
        others.append(change(save_path().read_bytes()))
        save_path().write_bytes(others[0])

    script = play("night", *WRITTEN, swap, "", "She runs")
    (aside,) = save_path().parent.glob("*.other-*")
    assert str(aside) in script.texts("save.displaced")[0]
    assert [aside.read_bytes()] == others
    assert resume().question == script.question


def test_strays_among_the_saves_hide_no_story(evensong, home):
    play("night", *WRITTEN)
    (home / "saves/folder.jsonl").mkdir()
    (home / "saves/._from-a-mac.jsonl").write_bytes(b"\0\5")
    assert evensong("resume").stderr == ""


def test_words_that_a_full_disk_refused_are_all_kept(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill(_):
        monkeypatch.setattr(os, "fsync", full)

    script = play("night", *WRITTEN, "", fill, "She runs", "", "/mine A gate", "/note Hm")
    assert script.texts("play.draft_unsaved")[0].endswith("She runs\n\nA gate\n\nHm")


def test_a_newer_save_is_refused_and_untouched(evensong):
    play("night", *WRITTEN)
    newer = save_path().read_bytes().replace(b'"evensong": 1', b'"evensong": 2') + b"torn"
    save_path().write_bytes(newer)
    assert "newer Evensong" in evensong("resume", status=1).stderr
    assert save_path().read_bytes() == newer


def test_a_change_of_rules_restarts_only_the_open_scene_and_keeps_its_words():
    play("night", *WRITTEN, "", "She runs")
    lines = save_path().read_bytes().splitlines()
    records = (json.dumps(unsealed(line)).replace("night.telling", "night.gone") for line in lines)
    save_path().write_bytes(b"".join(sealed(json.loads(record)) for record in records))
    script = resume(until())
    assert script.said("save.scene_restarts")
    assert script.questions[0].id == "night.humour"
    assert script.finished
    assert "She runs" in page()


def test_undone_words_leave_the_save_the_page_and_the_index(evensong, home):
    def search(_):
        assert len(evensong.json("search", "quiddity")) == 1

    play("night", until("night.prologue"), "A quiddity", search, "/undo", "Another thing")
    for path in home.rglob("*"):
        assert path.is_dir() or b"quiddit" not in path.read_bytes(), path


def test_a_framing_past_the_limit_is_kept_too(home):
    play("night", until("night.humour"), "/mine", "a" * 100_001)
    assert [len(path.read_text()) for path in home.glob("saves/*.txt")] == [100_001]


def test_an_answer_past_the_limit_is_refused_and_kept_in_a_file(home):
    words = "a" * 100_001
    script = play("night", until("night.prologue"), words, words[1:])
    (kept,) = (home / "saves").glob("*.txt")
    assert str(kept) in script.errors[0]
    assert kept.read_text() == words
    assert words[1:] in page()
