"""`encrypt` and `decrypt`, and all that can go wrong in the middle of them."""

import errno
import json
import os
import shutil
import subprocess
import sys
from itertools import count, pairwise

import pytest
from pyrage.x25519 import Identity

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store import scratch
from evensong_journals.store.encryption import Key
from evensong_journals.store.lock import story_lock
from tests.encrypted import (
    FROZEN,
    PASSPHRASE_FILE,
    RECOVERY,
    VARIABLE,
    encrypted_pages,
    files,
    give_key,
    less_old_keys,
    opened,
    readable,
    run,
)
from tests.scripted import WRITTEN, page_paths, play, resume
from tests.source import ROOT
from tests.support import need, need_unix

WORDS = ["Tamsin", "Maud’s", '"Maud"', "the weir", "braver", "real-life", "Winter", "situations"]
NOTE = "journals/Shopping.md"


def lay_out(home):
    """The first released journal, as a year's use might leave it."""
    shutil.copytree(FROZEN.with_name("1"), home, ignore=shutil.ignore_patterns("packs"))
    pages, save = home / "journals", home / "saves/2026-12-25-night-ae5322.jsonl"
    (pages / "Winter").mkdir()
    (pages / "2026-12-25-maud.md").rename(pages / "Winter/Maud’s way.md")
    copy = (pages / "2026-12-25-tamsin-2.md").read_text("utf-8") + "\nThe old weir.\n"
    (pages / "2026-12-25-tamsin-2 (conflicted copy).md").write_text(copy, "utf-16")
    save.with_suffix(".draft").write_bytes(b"draft\nDown by the weir")
    shutil.copy(save, save.with_suffix(".other-1"))
    (home / NOTE).write_bytes(b"Lamp oil.\r\n")
    (home / "saves/.stignore").write_bytes(b"*.tmp")


@pytest.fixture
def before(home, one_key, monkeypatch):
    monkeypatch.setenv(VARIABLE, os.fspath(PASSPHRASE_FILE))
    lay_out(home)
    return files(home)


def test_nothing_is_left_readable_and_decrypt_gives_back_every_byte(home, before):
    run("search", "weir")
    (home / "journals/.2026-12-25-tamsin.md.77.tmp").write_bytes(b"Tamsin, half written")
    (home / "saves/.2026-12-25-end-c87910.jsonl.77.tmp").write_bytes(b"Maud, half written")
    (theirs := home / "journals/.Shopping.md.77.tmp").write_bytes(b"Another program's")
    assert {word for _, word in readable(WORDS, home)} == set(WORDS)
    times = [each.stat().st_mtime_ns for each in sorted(home.glob("saves/*.jsonl"))]

    (row,) = json.loads(run("--json", "encrypt", "-y").stdout)
    assert (row["encrypted"], row["files"], row["recovery_key"]) == (True, 9, RECOVERY)
    assert readable(WORDS, home) == []
    assert len(encrypted_pages(home)) == 4
    theirs.unlink()
    assert {(name, before[name]) for name in (NOTE, "saves/.stignore")} <= files(home).items()
    assert [each.stat().st_mtime_ns for each in sorted(home.glob("saves/*.jsonl"))] == times

    run("decrypt", "-y")
    assert less_old_keys(files(home)) == before


def test_it_warns_first_and_gives_the_recovery_key_only_once(before):
    said = " ".join(run("encrypt", "-y").output.split())
    for words in ("Obsidian", "cannot be reset", "Backups and sync histories"):
        assert said.index(words) < said.index(RECOVERY)
    again = run("encrypt", "-y").output
    assert "none of its pages or saves is plain" in again and RECOVERY not in again


def test_review_gives_the_same_answers(before):
    def answers():
        commands = ("list", "lessons", "regrets", "search weir", "search lamp", "show Tamsin")
        rows = (row for each in commands for row in json.loads(run("--json", *each.split()).stdout))
        return [{key: value for key, value in row.items() if key != "path"} for row in rows]

    plain = answers()
    run("encrypt", "-y")
    assert answers() == plain
    assert "conflict copy" in run("list").stderr


def test_a_folder_that_search_passed_over_still_is(before):
    run("config", "exclude", "Winter")
    run("encrypt", "-y")
    assert json.loads(run("--json", "search", "Maud").stdout) == []
    run("config", "exclude", "--reset")
    assert json.loads(run("--json", "search", "Maud").stdout)


@pytest.mark.parametrize("with_saves", [True, False])
def test_pages_written_encrypted_get_their_usual_names(home, encrypted, with_saves):
    play("night", *WRITTEN)
    for _ in range(5):  # Encrypted names fall in any order, and so many seldom in the right one.
        resume("/note Later")
    words = sorted(map(opened, encrypted_pages(home)))
    if not with_saves:
        shutil.rmtree(home / "saves")
    run("decrypt", "-y")
    pages = page_paths()
    assert [path.stem[11:] for path in pages] == ["grace", *(f"grace-{n}" for n in range(2, 7))]
    for page, following in pairwise(pages):
        assert f'next: "{following.name}"' in page.read_text("utf-8")
    assert sorted(path.read_bytes() for path in pages) == words


def test_a_page_that_has_lost_its_properties_is_still_ours(home, before):
    path = home / "journals/2026-12-25-tamsin.md"
    path.write_bytes(path.read_bytes().split(b"---\n", 2)[2])
    run("encrypt", "-y")
    assert readable(WORDS, home) == []


def test_a_linked_page_leaves_no_words_at_the_other_end(home, before, tmp_path):
    need_unix("symbolic links")
    path = home / "journals/2026-12-25-tamsin.md"
    path.symlink_to(path.rename(tmp_path / "elsewhere.md"))
    (home / "journals/again.md").symlink_to(home / "journals/2026-12-25-tamsin-2.md")
    run("encrypt", "-y")
    assert readable(WORDS, tmp_path) == []
    run("decrypt", "-y")
    assert before.items() <= files(home).items()


def test_the_players_own_age_file_is_left_alone(home, before):
    (theirs := home / "journals/Taxes.md.age").write_bytes(
        raw := Key(str(Identity.generate())).encrypt(b"x")
    )
    assert "Taxes" not in run("list").stderr
    run("encrypt", "-y")
    assert "Taxes" not in run("list").stderr
    run("decrypt", "-y")
    assert theirs.read_bytes() == raw


@pytest.mark.parametrize("name", ["Wizard.age", "Old/Wizard.md.age"])
def test_an_encrypted_page_may_be_renamed(home, before, name):
    run("encrypt", "-y")
    (path,) = (each for each in encrypted_pages(home) if b'"Maud"' in opened(each))
    (to := home / "journals" / name).parent.mkdir(exist_ok=True)
    path.rename(to)
    assert "Maud" in run("list").stdout
    run("decrypt", "-y")
    assert to.with_name("Wizard.md").read_bytes() == before["journals/Winter/Maud’s way.md"]


def test_a_script_that_does_not_say_yes_is_refused(home, before):
    with pytest.raises(Refusal, match="needs_yes"):
        run("encrypt")
    assert files(home) == before


def test_an_open_editor_stops_it(home, before):
    run("encrypt", "-y")
    folder = scratch.new_folder(home / "editing/pages")
    with scratch.in_use(folder), pytest.raises(Refusal, match="editor_open"):
        run("decrypt", "-y")


def test_an_open_story_stops_it_before_anything_changes(home, before):
    with (
        story_lock(home / "locks", "2026-12-25-end-c87910"),
        pytest.raises(Refusal, match="in_use"),
    ):
        run("encrypt", "-y")
    assert files(home) == before


def test_a_copy_that_does_not_read_back_never_replaces_its_original(home, before, monkeypatch):
    give_key(home)
    usual = Key.encrypt
    monkeypatch.setattr(Key, "encrypt", lambda key, content: usual(key, content.upper()))
    with pytest.raises(Refusal, match="some_left"):
        run("encrypt")
    assert before.items() <= files(home).items()
    assert encrypted_pages(home) == []


def test_a_damaged_page_is_named_and_the_rest_are_decrypted(home, before):
    run("encrypt", "-y")
    (path,) = (each for each in encrypted_pages(home) if b'"Maud"' in opened(each))
    path.write_bytes((whole := path.read_bytes())[:-1])
    with pytest.raises(Refusal, match="some_left") as refused:
        run("decrypt", "-y")
    assert f"{path}: it is encrypted, and has been cut short" in refused.value.facts["files"]
    assert "1 page is encrypted and left out" in run("list").stderr
    path.write_bytes(whole)
    run("decrypt", "-y")
    assert less_old_keys(files(home)) == before


@pytest.mark.slow
@pytest.mark.parametrize("way", ["encrypt", "decrypt"])
def test_a_disk_that_fills_at_any_write_loses_nothing(home, before, monkeypatch, way):
    for room in count():
        shutil.rmtree(home)
        lay_out(home)
        if way == "decrypt":
            run("encrypt", "-y")
        writes = iter(range(room))

        def sync(_, writes=writes):
            if next(writes, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(store.disk, "sync_file", sync)
            try:
                run(way, "-y")
                break
            except (Refusal, OSError) as error:
                assert "No space" in str(getattr(error, "facts", error))
        assert set(before.values()) <= {opened(home / name) for name in files(home)}
        if way == "encrypt":
            run("encrypt", "-y")
            assert readable(WORDS, home) == []
        run("decrypt", "-y")
        assert less_old_keys(files(home)) == before
    assert room >= 9


@pytest.mark.slow
def test_a_real_limit_on_a_files_size_is_explained(evensong, home, with_key):
    need(shutil.which("prlimit"), "prlimit")
    lay_out(home)
    give_key(home)
    said = evensong("encrypt", under=["prlimit", "--fsize=30000"], status=1).stderr
    assert "end-c87910.jsonl could not be written: File too large. Nothing is lost." in said
    evensong("encrypt")
    assert readable(WORDS, home) == []


@pytest.mark.slow
def test_a_kill_at_any_step_loses_nothing_and_running_it_again_finishes():
    """It forks, which is safe only in a process with no other threads."""
    need_unix("fork")
    command = [sys.executable, "-m", "tests.encryption.kills"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert min(json.loads(done.stdout).values()) > 30
