"""Real processes, with things broken under them on purpose."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import COMMAND, WINDOWS, bound_by_permissions, need_unix

if not WINDOWS:
    import resource

    from tests.crashes import kill_and_resume
from tests.terminal import Terminal

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("encrypted", [False, True], ids=["plain", "encrypted"])
def test_no_acknowledged_answer_is_lost_or_doubled_by_sigkill(tmp_path, encrypted):
    need_unix("fork")
    done = kill_and_resume(tmp_path, 32, encrypted=encrypted)
    assert done["stories"] >= 2
    assert done["sent"] > 64


def page(evensong):
    return "".join(path.read_text("utf-8") for path in evensong.pages())


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_with_no_room_to_save_the_answer_is_kept_and_the_question_asked_again(evensong, home):
    with evensong.driven("play", "night") as game:
        game.send("")
        (save,) = (home / "saves").glob("*.jsonl")
        before, pid = save.read_bytes(), game.process.pid
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (len(before) + 50, resource.RLIM_INFINITY))
        replies = game.send("The hearth is cold")
        assert {"save.failed", "night.prologue"} <= replies.keys()
        assert "The hearth is cold" in replies["play.draft"]["text"]
        assert save.read_bytes() == before
        assert "hearth" not in page(evensong)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert "night.humour" in game.send("/draft")
    assert page(evensong).count("The hearth is cold") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.parametrize("room", [0, 200])
def test_an_unsaved_answer_is_kept_apart_from_a_waiting_private_note(evensong, home, room):
    evensong("play", "night", typed=[""])
    (save,) = (home / "saves").glob("*.jsonl")
    save.with_suffix(".private-draft").write_text("private\nMy real brother")
    with evensong.driven("resume") as game:
        resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (room, room))
        assert "The hearth is cold" in game.send("The hearth is cold")["play.draft"]["text"]
        leaving = game.send("/quit")
    if room:
        assert save.with_suffix(".draft").read_text() == "draft\nThe hearth is cold"
    else:
        assert leaving["play.draft_unsaved"]["text"].endswith(": The hearth is cold")
    assert "brother" not in repr(leaving)
    assert save.with_suffix(".private-draft").read_text() == "private\nMy real brother"


def capped(evensong, *arguments, typed=b""):
    """Run with 500 MB of memory and 20 seconds of processor time."""
    need_unix("limits on a process")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (500 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    given = {"input": typed, "env": evensong.environment(), "preexec_fn": cap}
    done = subprocess.run([*COMMAND, *arguments], **given, capture_output=True)
    assert b"Traceback" not in done.stderr
    return done


def test_a_huge_line_is_refused_and_kept_under_a_cap(evensong, home):
    line = "月 and moon".encode() * 2_000_000
    done = capped(evensong, "--json", "play", "night", typed=b"\n" + line + b"\nAfter\n")
    assert done.returncode == 0
    assert [path.read_bytes() == line for path in home.glob("saves/*.txt")] == [True]
    assert "> After" in page(evensong)


def test_a_pack_just_under_the_limit_plays_under_a_cap(evensong, home):
    card = '[[night.cards]]\nid = "c{}"\ndeck = "night"\nsource = "Me"\ntext = "' + "Hark " * 200
    (home / "packs").mkdir(parents=True)
    (home / "packs/big.toml").write_text("".join(card.format(n) + '"\n' for n in range(9700)))
    assert (home / "packs/big.toml").stat().st_size > 10_000_000
    done = capped(evensong, "play", "night", "--seed", "1", typed=b"\n" * 80)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "Hark Hark" in page(evensong)


@pytest.mark.parametrize("nested", ["x = " + "[{a=" * 10**6, "[" + "a." * 10**6 + "a]"], ids=len)
@pytest.mark.parametrize("file", ["config.toml", "packs/deep.toml"])
def test_deep_nesting_is_refused_under_a_cap(evensong, home, file, nested):
    (home / "packs").mkdir(parents=True)
    (home / file).write_text(nested)
    assert b"more than 16 deep" in capped(evensong, "packs").stderr


def test_a_read_only_journal_is_reported_once_and_caught_up(evensong):
    with evensong.driven("play", "night", under=bound_by_permissions()) as game:
        game.send("")
        (path,) = evensong.pages()
        path.chmod(0o400)
        path.parent.chmod(0o500)
        assert "Permission denied" in game.send("The hearth is cold")["save.page_behind"]["text"]
        assert "save.page_behind" not in game.send("/note An aside")
        path.parent.chmod(0o700)
        path.chmod(0o600)
        assert "save.page_caught_up" in game.send("")
    assert page(evensong).count("The hearth is cold") == page(evensong).count("An aside") == 1


@pytest.mark.parametrize("front", ["--no-voice", "--plain"])
def test_a_passage_cut_off_by_a_closed_terminal_is_offered_back(evensong, front):
    with Terminal.evensong(evensong, "play", "night", front) as terminal:
        terminal.answer()
        terminal.press("The hearth is")
        terminal.wait_for("> The hearth is")
        terminal.hang_up()
    with Terminal.evensong(evensong, "resume", "--no-voice") as terminal:
        terminal.wait_for("> The hearth is")
        terminal.press(" cold\r")
        terminal.wait_for("Act One")
    assert "> The hearth is cold\n" in page(evensong)


def test_what_a_failing_editor_saved_is_offered_back(evensong):
    editor = "sh -c 'echo Half a thought > \"$0\"; exit 3'"
    with Terminal.evensong(evensong, "play", "night", "--no-voice", VISUAL=editor) as terminal:
        terminal.answer()
        terminal.press("/edit\r")
        terminal.wait_for("> Half a thought")
        terminal.press("\r")
        terminal.wait_for("Act One")
    assert "> Half a thought\n" in page(evensong)


@pytest.mark.parametrize("leaves", [False, True])
def test_an_editor_that_returns_at_once_keeps_its_file_and_its_words(evensong, home, leaves):
    def opened(*command):
        return Terminal.evensong(evensong, *command, "--plain", columns=400, VISUAL="true")

    def send(terminal):
        terminal.answer("/draft")
        assert terminal.words.rpartition("> /draft")[2].count("Written in a window") == 1
        terminal.answer()
        terminal.wait_for("Act One")

    with opened("play", "night") as terminal:
        terminal.answer()
        terminal.answer("/edit")
        terminal.wait_for("code --wait")
        (path,) = home.rglob("passage.md")
        if not leaves:
            path.write_text("Written in a window")
            send(terminal)
    if leaves:
        path.write_text("Written in a window")
        with opened("resume") as terminal:
            send(terminal)
    assert "> Written in a window\n" in page(evensong)
    assert not path.exists()


def test_stories_searches_and_a_reindex_run_side_by_side(evensong):
    def story(number):
        typed = ["own", "", "Twin", "", "", "", "", "", f"/note Marker{number}", "", "/undo"]
        return evensong("play", "night", typed=typed + [""] * 80)

    jobs = [lambda number=number: story(number) for number in range(4)]
    jobs[1:1] = [lambda: evensong("search", "night"), lambda: evensong("reindex")] * 3
    with ThreadPoolExecutor(len(jobs)) as pool:
        assert [done.stderr for done in pool.map(lambda job: job(), jobs)] == [""] * len(jobs)
    assert [path.read_text("utf-8").count("Marker") for path in evensong.pages()] == [1] * 4
    assert len({hit["story"] for hit in evensong.json("search", "marker*")}) == 4
