"""Delete means all or nothing."""

import errno
import re
import shutil

import pytest

from evensong_companion.review import deleting
from evensong_engine.refusal import Refusal
from evensong_journals import store
from tests.scripted import WRITTEN, Script, app_with, holding, page_paths, play, resume, save_path
from tests.support import bound_by_permissions, need_unix


@pytest.fixture
def story(evensong):
    story = play("night", *WRITTEN).story
    resume("", "A hearth again")
    evensong("note", story, "That hearth")
    return story


def rewritten(change):
    def spoil():
        page_paths()[0].write_bytes(change(page_paths()[0].read_bytes()))

    return spoil


def copied(name):
    return lambda: shutil.copy(save := save_path(), save.with_name(name.format(save.stem)))


def linked():
    need_unix("symbolic links")
    path = page_paths()[0]
    path.symlink_to(path.rename(path.parents[1] / "elsewhere.md"))


SPOILINGS = {
    "Syncthing's save": copied("{}.sync-conflict-20260314-210410-ABCDEFG.jsonl"),
    "Dropbox's save": copied("{} (Laptop's conflicted copy 2026-03-14).jsonl"),
    "a renamed save": copied("backup.jsonl"),
    "a bad date": rewritten(lambda raw: re.sub(rb"date: .*", b"date: someday", raw)),
    "a bad session": rewritten(lambda raw: raw.replace(b"session: 1", b"session: first")),
    "over 10 MB": rewritten(lambda raw: raw + b"hearth " * 1_600_000),
    "deep quotes": rewritten(lambda raw: raw + b"\n" + b">" * 50 + b" hearth\n"),
    "a link": linked,
}


@pytest.mark.parametrize("spoil", SPOILINGS)
def test_nothing_of_a_deleted_story_is_left(evensong, home, story, spoil):
    SPOILINGS[spoil]()
    assert "is deleted" in evensong("delete", story, "-y").stdout
    assert holding("hearth", home) == page_paths() == list(home.glob("saves/*")) == []


def test_a_story_with_no_save_and_no_page_that_can_be_read_can_still_be_deleted(evensong, home):
    story = play("night", *WRITTEN).story
    save_path().unlink()
    SPOILINGS["a bad date"]()
    evensong("delete", story, "-y")
    assert page_paths() == []


@pytest.mark.parametrize("folder", ["journals", "saves"])
def test_a_read_only_folder_stops_it_before_anything_goes(evensong, home, story, folder):
    before = [*page_paths(), *home.glob("saves/*")]
    (home / folder).chmod(0o500)
    error = evensong("delete", story, "-y", status=1, under=bound_by_permissions()).stderr
    (home / folder).chmod(0o700)
    assert "Nothing was deleted" in error
    assert all(f"{path}: Permission denied" in error for path in (home / folder).iterdir())
    assert [*page_paths(), *home.glob("saves/*")] == before


def test_a_page_that_fails_after_the_check_is_named_and_keeps_the_save(story, monkeypatch):
    stuck, remove = page_paths()[1], store.remove

    def failing(path):
        if path == stuck:
            raise OSError(errno.EIO, "Input/output error")
        remove(path)

    monkeypatch.setattr(store, "remove", failing)
    journal = app_with(Script([])).journal
    with pytest.raises(Refusal) as refused:
        deleting.delete(journal, journal.story(story), None)
    assert f"{stuck}: Input/output error" in journal.book.explain(refused.value)
    assert str(save_path()) in journal.book.explain(refused.value)


def test_a_file_in_a_pages_place_that_may_be_the_players_own_is_named_and_left(evensong, story):
    (path := page_paths()[0]).write_text("My poem. The hearth is cold.")
    assert str(path) in evensong("delete", story, "-y", status=1).stderr
    assert page_paths() == [path]


def test_last_is_refused_when_the_last_storys_page_cannot_be_read(evensong, story):
    before = set(page_paths())
    newer = play("night", *WRITTEN, seed=2).story
    (path,) = set(page_paths()) - before
    path.write_text(path.read_text("utf-8").replace("session: 1", "session: one"), "utf-8")
    error = evensong("delete", "last", "-y", status=1).stderr
    assert story in error
    assert newer in error
    assert len(page_paths()) == 3


def test_another_storys_files_are_left(evensong, home, story):
    play("night", WRITTEN[0], "The door is wide", seed=2)
    before = holding("door is wide", home / "journals") + holding("door is wide", home / "saves")
    evensong("delete", story, "-y")
    assert [*page_paths(), *home.glob("saves/*")] == before
