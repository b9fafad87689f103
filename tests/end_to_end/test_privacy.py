import os
import shutil
import subprocess
import sys

import pytest

from tests.scripted import holding, play, resume, save_path, until
from tests.support import COMMAND, Evensong, need, need_unix

pytestmark = pytest.mark.slow

SECRET = "my real brother Tam"


@pytest.mark.skipif(sys.platform != "linux", reason="needs strace")
def test_play_review_and_export_open_no_network_socket(evensong, tmp_path):
    """The system's own trace sees child processes and native code too."""
    need(shutil.which("strace"), "strace")

    def sockets(*command):
        trace = tmp_path / "trace"
        strace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", trace]
        given = {"input": b"\n" * 900, "env": evensong.environment(), "cwd": tmp_path}
        subprocess.run([*strace, *command], **given, capture_output=True, check=True)
        return trace.read_text()

    assert "AF_INET" in sockets(sys.executable, "-c", "import socket; socket.socket()")
    for command in (
        "play night --voice",
        "play end --length short",
        "list",
        "show last",
        "search night",
        "lessons",
        "regrets",
        "export last --to html",
        "export last --to md",
        "export last --to lonelog",
    ):
        assert "AF_INET" not in sockets(*COMMAND, *command.split()), command


def test_every_file_and_folder_is_for_the_owner_only(evensong, home):
    need_unix("permission bits")
    usual = os.umask(0)
    try:
        evensong("config", "rate", "170")
        evensong("play", "night", typed=["", "Words", "/x", "a" * 100_001])
        evensong("search", "words")
        evensong("export", "last", "-o", home / "book.html")
    finally:
        os.umask(usual)
    made = [home, *home.rglob("*")]
    assert len(made) > 10
    assert [path for path in made if path.stat().st_mode & 0o077] == []


def test_a_real_life_note_is_only_in_the_save_and_the_output_of_private(evensong, home, tmp_path):
    first = play("end", "", "/private", "1", SECRET, length="short")
    views = ["/sheet", "/regrets", "/repeat", "/why", "/hand", "/road", "/help all"]
    second = resume(*views, "", "/undo", *views, until())
    assert second.finished
    for script in (first, second):
        assert SECRET not in repr((script.lines, script.questions, script.sheets))

    for command in ("list", "regrets", "lessons", "show last", "search brother"):
        assert SECRET not in evensong(*command.split()).stdout
    for kind in ("md", "html", "lonelog"):
        evensong("export", "last", "--to", kind, "-o", home / f"export.{kind}")
    files = [path for path in home.rglob("*") if path.is_file()]
    assert [path.suffix for path in files if SECRET.encode() in path.read_bytes()] == [".jsonl"]


def test_a_note_typed_in_the_wrong_place_is_neither_quoted_nor_put_in_the_page():
    slips = [SECRET, f"/ask {SECRET}", f"/mine {SECRET}", f"/note {SECRET}", f"/help {SECRET}"]
    script = play("end", "", "/private", *slips)
    assert len(script.errors) == len(slips)
    assert "brother" not in repr(script.lines) + save_path().read_text("utf-8")


def test_an_unsent_note_is_offered_back_only_where_notes_are_written():
    play("end", "")
    save_path().with_suffix(".draft").write_bytes(f"private\n{SECRET}".encode())
    assert SECRET not in repr(resume("/draft", "Words", "/private").lines)
    assert SECRET in resume("1", "/draft").texts("play.private_draft")[0]
    assert not save_path().with_suffix(".draft").exists()
    assert not save_path().with_suffix(".private-draft").exists()


def test_private_gives_the_note_back():
    play("end", "", "/private", "1", SECRET)
    script = resume("/private")
    assert SECRET in repr((script.lines, script.questions))


def test_a_note_that_is_forgotten_leaves_the_save():
    play("end", "", "/private", "1", SECRET, until("end.between"), "/private")
    assert SECRET in save_path().read_text("utf-8")
    script = resume("1", "forget", "/undo 3", "/private")
    assert SECRET not in save_path().read_text("utf-8") + repr(script.lines)


def test_a_finished_storys_notes_can_be_read_and_removed(evensong, home):
    assert play("end", "", "/private", "1", SECRET, until(), length="short").finished
    assert [each["text"] for each in evensong.json("private", "last")] == [SECRET]
    assert "from 1 to 1" in evensong("private", "last", "--forget", 2, status=1).stderr
    assert "1 note is removed" in evensong("private", "last", "--forget", 1).stdout
    assert holding(SECRET, home) == evensong.json("private", "last") == []
    assert "finished" in evensong("resume", "last", status=1).stderr


def test_forgetting_outside_play_names_a_copy_of_the_save_that_has_the_note(evensong):
    play("end", "", "/private", "1", SECRET)
    copy = shutil.copy(save_path(), save_path().with_suffix(".other-1"))
    assert f"{copy} holds those words" in evensong("private", "last", "--forget", "all").stdout
    assert SECRET not in repr(resume("/private").lines) + save_path().read_text("utf-8")


def test_the_folders_that_the_manual_names_carry_a_journal_to_a_new_machine(tmp_path):
    def machine(name):
        folder = tmp_path / name
        variables = {key: "" for key in os.environ if key.startswith("XDG_")}
        variables |= {"HOME": str(folder), "EVENSONG_HOME": ""}
        return folder, lambda *words, **more: Evensong(folder)(*words, **more, **variables).stdout

    need(sys.platform == "linux", "Linux's folders")
    (old, on_old), (new, on_new) = machine("old"), machine("new")
    on_old("config", "rate", "190")
    on_old("play", "night", typed=["", "The hearth is cold", ""])
    for folder in ("Documents/Evensong", ".local/share/evensong", ".config/evensong"):
        shutil.copytree(old / folder, new / folder)
    shutil.rmtree(old)

    assert "190" in on_new("config", "rate")
    assert "1 step taken back" in on_new("resume", typed=["/undo"])
    assert "The story is finished" in on_new("resume", typed=[""] * 80)
    assert "The hearth is cold" in on_new("search", "hearth")
