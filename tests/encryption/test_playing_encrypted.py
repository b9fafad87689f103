"""Play and review in an encrypted journal, and its files cut, altered or out of step."""

import json
import os
import shutil
import sys
from contextlib import nullcontext

import pytest

from evensong_companion.system import shell
from evensong_engine.refusal import Refusal
from evensong_journals.saves.save import Save
from evensong_journals.store import scratch
from evensong_journals.store.encryption import PIECES, WHOLE
from evensong_journals.store.key_files import KEY
from tests.encrypted import FROZEN, encrypted_pages, files, opened, readable, rewrite, run
from tests.scripted import WRITTEN, at_the_menu, play, resume, save_path, until

pytestmark = pytest.mark.usefixtures("encrypted")

SPOILED = pytest.mark.parametrize(
    "spoil",
    [lambda raw: raw[:-1], lambda raw: raw[:100], lambda raw: raw[:-9] + bytes(9)],
    ids=["cut", "cut_in_its_header", "altered"],
)


def found(word):
    return len(json.loads(run("--json", "search", "--no-near", word).stdout))


def editor(monkeypatch, code):
    program = f"import os, pathlib, sys; path = pathlib.Path(sys.argv[1]); {code}"
    monkeypatch.setenv("VISUAL", shell.joined(sys.executable, "-c", program))


def test_a_story_is_played_undone_noted_restored_and_deleted(home):
    play("night", *WRITTEN, "/note Marzipan")
    assert (found("hearth"), found("marzipan")) == (1, 1)
    assert not resume("/undo", until()).errors
    assert b"arzipan" not in b"".join(opened(p) for p in home.rglob("*") if p.is_file())
    run("note", "last", "Quince")
    words = sorted(map(opened, encrypted_pages(home)))
    for path in encrypted_pages(home):
        path.unlink()
    run("restore", "last")
    assert sorted(map(opened, encrypted_pages(home))) == words
    assert readable(["-grace", "Grace's", "hearth", "Quince"], home) == []
    run("delete", "last", "-y")
    assert b"Grace" not in b"".join(opened(p) for p in home.rglob("*") if p.is_file())


def test_delete_takes_a_pages_earlier_name_too(home):
    shutil.copytree(FROZEN, home, dirs_exist_ok=True)
    (names,) = home.glob("journals/evensong-names-*")
    assert b"The first night" in opened(names)
    run("delete", "Ester", "-y")
    assert opened(names) == b"{}"


def test_an_answer_is_appended_and_a_closed_save_is_one_age_file():
    sizes = []

    def look(_):
        sizes.append(save_path().read_bytes())

    play("night", *WRITTEN, look, "/note More", look)
    assert sizes[0].startswith(PIECES) and sizes[1].startswith(sizes[0])
    assert save_path().read_bytes().startswith(WHOLE)


def test_a_piece_torn_by_a_crash_is_dropped_and_an_altered_one_is_damage():
    kept = []
    play("night", *WRITTEN, "/note Quince", lambda _: kept.append(save_path().read_bytes()))
    *pieces, note, page = kept[0].splitlines(keepends=True)
    save_path().write_bytes(b"".join([*pieces, note[:-9] + b"AAAAAAAA\n", page]))
    assert Save.read(save_path()).damaged
    save_path().write_bytes(b"".join([*pieces, note[:90]]))
    assert not resume("/note Again").errors
    assert not Save.read(save_path()).damaged
    assert b"Again" in opened(save_path()) and b"Quince" not in opened(save_path())


@SPOILED
def test_a_spoiled_page_gets_one_message_and_the_rest_work(home, spoil):
    play("night", *WRITTEN)
    (path,) = encrypted_pages(home)
    resume("/note Marzipan")
    path.write_bytes(raw := spoil(path.read_bytes()))
    done = run("search", "marzipan")
    assert "Marzipan" in done.stdout
    (message,) = done.stderr.splitlines()
    assert message.startswith(f"{path} could not be read: it is encrypted, and has been cut short")
    assert not resume("/note More").errors
    run("restore", "last")
    assert (found("hearth"), path.read_bytes()) == (1, raw)


@SPOILED
def test_a_spoiled_save_is_refused_and_untouched(evensong, home, spoil):
    play("night", *WRITTEN)
    save_path().write_bytes(spoil(save_path().read_bytes()))
    before = files(home)
    with pytest.raises(Refusal) as refused:
        run("resume")
    assert "cut short or altered" in refused.value.facts["cause"]
    assert "cut short or altered" in evensong("resume", "Grace", status=1).stderr
    assert files(home) == before
    assert found("hearth") == 1


@pytest.mark.parametrize("name", ["seen.jsonl", "saves/*.draft", "saves/*.margins"])
def test_a_spoiled_lesser_file_is_told_of_once_and_never_written_over(home, name):
    shutil.copytree(FROZEN, home, dirs_exist_ok=True)
    (path,) = home.glob(name)
    path.write_bytes(raw := path.read_bytes()[:150])
    said = run("resume", "Ester", typed="this is no humour at all, whatever it may be\n/x\n").output
    said += run("restore", "Ester").output + run("note", "Ester", "More").output
    assert " ".join(said.split()).count("cut short or altered") == 1
    assert raw in files(home).values()


def test_a_spoiled_index_is_built_again(home):
    play("night", *WRITTEN)
    os.utime(encrypted_pages(home)[0], (1, 1))  # A page that has only just changed is read again.
    assert found("hearth") == 1
    (home / "index.db").write_bytes((home / "index.db").read_bytes()[:-1])
    assert found("hearth") == 1
    before = (home / "index.db").read_bytes()
    assert (found("hearth"), (home / "index.db").read_bytes()) == (1, before)


def test_a_plain_page_from_a_sync_is_pointed_out_and_gains_no_words(home):
    shutil.copytree(FROZEN.with_name("1") / "journals", home / "journals")
    before = files(home)
    assert "3 files are not encrypted" in run("list").stderr
    assert at_the_menu().texts("encryption.still_plain")
    assert found("weir") == 1
    with pytest.raises(PermissionError, match="until you run evensong encrypt"):
        run("note", "Maud", "Marzipan")
    assert files(home) == before
    at_the_menu("passphrase", "still plain")
    assert readable(["Tamsin", '"Maud"'], home) == []


def test_a_plain_page_that_differs_from_its_encrypted_self_is_kept_beside_it(home):
    play("night", *WRITTEN)
    (path,) = encrypted_pages(home)
    late = opened(path).replace(b"hearth", b"grate")
    (home / f"journals/{path.name[:10]}-grace.md").write_bytes(late)
    assert (found("hearth"), "delete" in run("list").stderr) == (1, False)
    run("encrypt")
    advice = run("list").stderr.partition("run: evensong ")[2]
    assert (found("hearth"), "The grate is cold" in run(*advice.split()).stdout) == (1, True)


@pytest.mark.parametrize("folder", ["journals", "saves"])
def test_either_folder_alone_carries_the_key(home, folder):
    play("night", *WRITTEN)
    shutil.rmtree(home / ("saves" if folder == "journals" else "journals"))
    if folder == "saves":
        run("restore", "last")
    assert found("hearth") == 1
    assert (home / "saves" / KEY).read_bytes() == (home / "journals" / KEY).read_bytes()


def test_an_export_is_plain_and_says_so(home, tmp_path):
    play("night", *WRITTEN)
    assert "not encrypted" in run("export", "last", "-o", tmp_path).stderr
    (book,) = tmp_path.glob("*-grace-story.html")
    assert b"The hearth is cold" in book.read_bytes()
    for path in (*encrypted_pages(home), home / "journals" / KEY):
        with pytest.raises(Refusal, match=r"export\.in_use"):
            run("export", "last", "--to", "md", "--force", "-o", path)


EDIT = "path.write_bytes(path.read_bytes().replace(b'hearth', b'grate'))"


@pytest.mark.parametrize("status", [0, 3])
def test_what_an_editor_saves_stands_and_its_copy_goes(home, monkeypatch, status):
    play("night", *WRITTEN)
    editor(
        monkeypatch, f"{EDIT}; path.with_suffix('.bak').write_text('The grate'); sys.exit({status})"
    )
    with pytest.raises(Refusal, match="failed") if status else nullcontext():
        run("edit", "last")
    assert readable(["The grate", "hearth"], home) == []
    assert (found("hearth"), found("grate")) == (0, 1)


def test_an_edit_never_writes_over_a_page_that_changed_meanwhile(home, monkeypatch):
    play("night", *WRITTEN)
    (path,) = encrypted_pages(home)
    rewrite(synced := home / "synced.age", opened(path) + b"\nMarzipan\n")
    editor(monkeypatch, f"{EDIT}; os.replace({os.fspath(synced)!r}, {os.fspath(path)!r})")
    assert "your edit is beside it" in run("edit", "last").stderr
    assert found("marzipan") == 1
    assert any(b"The grate is cold" in opened(each) for each in encrypted_pages(home))


def test_a_file_that_another_windows_editor_has_open_is_left(home):
    path = scratch.file_to_edit(home / "editing/menu", "Half a thought", private=False)
    with scratch.in_use(path.parent):
        run("list")
        assert path.exists()
    assert "menu.draft" in run("list").stderr
    assert not path.exists() and b"Half a thought" in opened(home / "saves/menu.draft")


def test_a_story_goes_on_encrypted_if_a_sync_takes_the_key_away(home):
    def decrypted_elsewhere(_):
        for path in list(home.glob("*/evensong-*")):
            path.unlink()

    script = play("night", *WRITTEN, decrypted_elsewhere, "/search hearth", "/note Marzipan")
    assert not script.errors and b"Marzipan" in opened(save_path())
    assert readable(["Marzipan"], home) == []
