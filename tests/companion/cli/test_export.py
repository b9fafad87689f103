import os
import shutil
import signal
import stat
import subprocess
import sys
import time
import wave
from array import array

import pytest

from tests.support import COMMAND, Evensong, need
from tests.terminal import PATIENCE, Terminal

pytestmark = pytest.mark.slow

LESSON = "\n> [!lesson] About the world\n>\n> Doors open for her father's name.\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files and terminals")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A Night in two sittings, with a lesson added to the first page by hand."""
    evensong = Evensong(tmp_path_factory.mktemp("played"))
    evensong("play", "night", "--seed", "3", typed=[""] * 9)
    (first,) = evensong.pages()
    evensong("resume", typed=[""] * 200)
    with first.open("a", encoding="utf-8") as page:
        page.write(LESSON)
    return evensong.home


@pytest.fixture
def desk(played, home, tmp_path, monkeypatch):
    """An empty current folder, and a home that holds that story."""
    shutil.copytree(played, home)
    (folder := tmp_path / "desk").mkdir()
    monkeypatch.chdir(folder)
    return folder


def write_page(home, body, story="a-story", character="Avis"):
    (home / "journals").mkdir(parents=True, exist_ok=True)
    front = f"evensong: 1\nstory: {story}\nsession: 1\ngame: night\ncharacter: {character}\n"
    (home / "journals/page.md").write_text(f"---\n{front}date: 2026-03-14\n---\n{body}", "utf-8")


def test_export_alone_makes_a_book_of_the_last_story_in_the_current_folder(evensong, desk):
    said = evensong("export").stdout
    (book,) = desk.iterdir()
    assert book.name.endswith("-story.html")
    assert str(book) in said
    html = book.read_text("utf-8")
    assert html.index("Prologue</h2>") < html.index("Doors open") < html.index("Epilogue</h2>")
    assert html.count("Act One: The Night</h2>") == 1


@pytest.mark.parametrize(
    ("arguments", "to", "mark"),
    [
        (["-o", "a.HTM"], "html", "<!doctype html>"),
        (["-o", "a.md"], "md", "\n> [!lesson] About the world\n"),
        (["-o", "a.lonelog.md"], "lonelog", "\n## Session 2\n"),
        (["-o", "a.md", "--to", "lonelog"], "lonelog", "\n## Session 2\n"),
        (["-o", ".", "--to", "md"], "md", "\n## Epilogue\n"),
    ],
)
def test_the_format_follows_the_files_name_unless_it_is_given(evensong, desk, arguments, to, mark):
    session = evensong.json("list")[0]
    made = evensong.json("export", session["character"], *arguments)
    (file,) = desk.iterdir()
    story = {key: session[key] for key in ("story", "character")}
    assert made == [story | {"format": to, "path": str(file)}]
    assert mark in file.read_text("utf-8")


def test_a_dash_prints_the_story_and_nothing_else_in_any_locale(evensong, desk):
    printed = evensong("export", "last", "-o", "-", LC_ALL="C", PYTHONUTF8="0").stdout
    assert not list(desk.iterdir())
    evensong("export", "last", "-o", "a.md")
    assert printed == (desk / "a.md").read_text("utf-8")


def test_lonelog_takes_its_actions_from_what_she_chose_in_real_play(evensong, desk):
    log = evensong("export", "--to", "lonelog", "-o", "-").stdout
    chosen = log.split(" chooses to ")[1].split(".*")[0]
    assert f"\n@ {chosen[0].upper()}{chosen[1:]}\nd: " in log


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-o", "story.pdf"], 2, "md, html, lonelog or audio"),
        (["-o", "-", "--json"], 2, "cannot share"),
        (["-o", "-", "--to", "audio"], 2, "needs a file"),
        (["-o", "missing/story.md"], 1, "no folder"),
        (["-o", "missing/"], 1, "no folder"),
        (["-o", "x" * 300 + ".md"], 1, "could not be"),
        (["nobody"], 1, "nobody"),
    ],
)
def test_a_bad_request_is_explained_and_makes_no_file(evensong, desk, arguments, status, cause):
    assert cause in evensong("export", *arguments, status=status).stderr
    assert not list(desk.iterdir())


def test_a_script_overwrites_only_with_force(evensong, desk):
    (file := desk / "story.md").write_text("mine")
    assert "--force" in evensong("export", "-o", file, typed=["yes"], status=1).stderr
    assert file.read_text() == "mine"
    evensong("export", "-o", file, "--force")
    assert "Doors open" in file.read_text("utf-8")


@posix
@pytest.mark.parametrize(("keys", "replaced"), [("\r", False), ("\x04", False), ("yes\r", True)])
def test_at_a_terminal_overwriting_is_asked_and_the_default_is_no(evensong, desk, keys, replaced):
    (file := desk / "story.md").write_text("mine")
    with Terminal.evensong(evensong, "export", "-o", "story.md") as terminal:
        terminal.wait_for("Replace it?")
        terminal.wait_for_prompt()
        terminal.press(keys)
        assert terminal.wait_for_exit() == (0 if replaced else 1)
    assert (file.read_text("utf-8") != "mine") == replaced


def test_not_even_force_replaces_a_page_or_a_save(evensong, desk, home):
    for precious in (evensong.pages()[0], next((home / "saves").rglob("*.jsonl"))):
        before = precious.read_bytes()
        refused = evensong("export", "--to", "md", "-o", precious, "--force", status=1)
        assert "part of your journal" in refused.stderr
        assert precious.read_bytes() == before


@posix
def test_not_even_force_replaces_what_is_no_ordinary_file(evensong, desk):
    os.mkfifo(pipe := desk / "pipe.md")
    assert "ordinary file" in evensong("export", "-o", pipe, "--force", status=1).stderr
    assert pipe.is_fifo()


@posix
def test_an_export_is_for_its_owner_only_even_over_a_file_that_was_not(evensong, desk):
    (file := desk / "story.html").touch()
    file.chmod(0o666)
    evensong("export", "-o", file, "--force")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@posix
def test_a_write_that_fails_part_way_leaves_the_old_file_and_nothing_else(evensong, desk):
    import resource

    (file := desk / "story.html").write_text("mine")
    evensong("list")
    done = subprocess.run(
        [*COMMAND, "export", "-o", file, "--force"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env=evensong.environment(PYTHONDONTWRITEBYTECODE="1"),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.split(" could not be written")[0]) == (1, str(file))
    assert [each.read_text() for each in desk.iterdir()] == ["mine"]


def test_neither_a_name_nor_an_id_decides_where_the_file_lands(evensong, home, tmp_path):
    write_page(home, "Words.", story="../../id", character="../../name")
    (made,) = evensong.json("export", "-o", tmp_path)
    assert made["path"] == str(tmp_path / "page-story.html")


def test_exports_left_in_the_journal_folder_count_nothing_twice(evensong, desk, home):
    def counted():
        return [evensong.json(command) for command in ("lessons", "list")]

    before = counted()
    assert "Doors open for her father's name." in [lesson["text"] for lesson in before[0]]
    for to in ("md", "lonelog", "md"):
        evensong("export", "--to", to, "-o", home / "journals", "--force")
    assert len(evensong.pages()) == 4
    assert counted() == before


def test_a_real_life_note_is_in_no_export(evensong, home):
    secret = "my own brother Quentin"
    evensong("play", "end", "--seed", "3", typed=[*[""] * 6, "/private", "1", secret, *[""] * 20])
    assert secret in next((home / "saves").rglob("*.jsonl")).read_text("utf-8")
    for to in ("md", "html", "lonelog"):
        story = evensong("export", "--to", to, "-o", "-").stdout
        assert "The Road" in story
        assert "Quentin" not in story


def test_no_format_opens_a_socket(desk):
    watched = """
import os, socket, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(9))
from evensong_companion.cli import evensong
for to in ("md", "html", "lonelog"):
    evensong(["export", "--to", to], standalone_mode=False)
print("exported", flush=True)
socket.socket()
"""
    done = subprocess.run([sys.executable, "-c", watched], capture_output=True, text=True)
    assert (done.stdout.splitlines()[-1], done.returncode) == ("exported", 9)
    assert len(list(desk.iterdir())) == 3


def test_a_wav_file_is_a_recording_of_the_story(evensong, home, tmp_path):
    need(shutil.which("espeak-ng"), "espeak-ng")
    write_page(home, "> The old man will not open the door until she says whose daughter she is.")
    (made,) = evensong.json("export", "Avis", "-o", tmp_path / "story.wav")
    with wave.open(made["path"]) as sound:
        assert sound.getnframes() / sound.getframerate() > 2
        assert max(array("h", sound.readframes(sound.getnframes()))) > 3000


@posix
def test_closing_the_window_on_a_recording_leaves_no_part_of_it(evensong, desk):
    need(shutil.which("espeak-ng"), "espeak-ng")
    with subprocess.Popen([*COMMAND, "export", "-o", "story.wav"]) as exporting:
        deadline = time.monotonic() + PATIENCE
        while not any(each.stat().st_size for each in desk.iterdir()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        exporting.send_signal(signal.SIGHUP)
    assert (exporting.returncode, list(desk.iterdir())) == (1, [])
