"""Touch only what is ours."""

import pytest

from tests.journals.pages import write_page
from tests.scripted import WRITTEN, page_paths, play, resume

ANOTHER_GAMES = """---
story: The Ironlands
session: 4
character: Kataka
game: ironsworn
date: 2099-01-01
---

She swore an iron vow.
"""


def test_another_games_note_is_searched_but_is_no_session_and_outlives_delete(evensong, home):
    play("night", *WRITTEN)
    (note := home / "journals/Kataka.md").write_text(ANOTHER_GAMES)
    assert [each["game"] for each in evensong.json("list")] == ["night"]
    assert len(evensong.json("search", "iron", "vow")) == 1
    evensong("note", "last", "Mine")
    evensong("tag", "last", "mine")
    evensong("delete", "last", "-y")
    assert evensong.pages() == [note]
    assert note.read_text() == ANOTHER_GAMES


@pytest.mark.parametrize("closed", [False, True])
def test_a_note_that_takes_a_pages_name_is_never_written_to_or_deleted(evensong, closed):
    def take_name(_):
        page_paths()[0].write_text(ANOTHER_GAMES)

    story = play("night", *WRITTEN, *[take_name] * (not closed), "").story
    if closed:
        take_name(None)
    resume("She runs", "/undo", "/x")
    evensong("restore", story)
    assert len(evensong.json("search", "hearth", "--mine")) == 1
    evensong("delete", story, "-y")
    assert [path.read_text() for path in evensong.pages()] == [ANOTHER_GAMES]


@pytest.mark.parametrize(
    "names",
    [
        ("Chapter 3 conflict 1.md", "Chapter 7 conflict 2.md"),
        ("Work.md", "Work conflict 2024.md"),
        ("Work.md", "Work (conflict 2).md"),
        ("Work.md", "Work-conflict-2024.md"),
        ("Work (conflicted copy 2026-01-01).md", "Work (conflicted copy 2026-01-02).md"),
    ],
)
def test_notes_about_conflict_are_not_copies(evensong, home, names):
    (home / "journals").mkdir(parents=True)
    for name in names:
        (home / "journals" / name).write_text("A quarrel at the weir.")
    assert len(evensong.json("search", "weir")) == 2
    assert evensong("search", "weir").stderr == ""


@pytest.mark.parametrize(
    "copy",
    [
        "Work (Laptop's conflicted copy 2026-03-14).md",
        "Work (conflicted copy 2026-03-14 210410).md",
        "Work (Conflicted copy laptop 202603142104).md",
        "Work.sync-conflict-20260314-210410-ABCDEFG.md",
        "Work_conflict-20260314-210410.md",
    ],
)
def test_a_sync_tools_copy_of_a_note_is_pointed_out(evensong, home, copy):
    (home / "journals").mkdir(parents=True)
    for name in ("Work.md", copy):
        (home / "journals" / name).write_text("A quarrel at the weir.")
    assert len(evensong.json("search", "weir")) == 1
    assert f"{copy} looks like a conflict copy of Work.md" in evensong("search", "weir").stderr


@pytest.mark.parametrize("change", [("note", "last", "Later"), ("tag", "last", "later")])
@pytest.mark.parametrize(
    ("encoding", "words", "known"),
    [("shift_jis", "月が出た", True), ("cp1252", "café", True), ("cp1251", "Луна взошла", False)],
)
def test_a_page_whose_encoding_is_guessed_keeps_its_original(
    evensong, home, change, encoding, words, known
):
    path = write_page(home / "journals/avis.md", words)
    path.write_bytes(before := path.read_text("utf-8").encode(encoding))
    told = evensong(*change).stderr
    (kept,) = home.glob("saves/*.original-*")
    assert kept.read_bytes() == before
    assert str(kept) in told
    assert words in path.read_text("utf-8") or not known


def test_settings_whose_encoding_is_guessed_keep_their_original(evensong, home):
    home.mkdir()
    (home / "config.toml").write_bytes(before := "# Луна взошла\nrate = 150\n".encode("cp1251"))
    assert "config.original-1" in evensong("config", "rate", "180").stderr
    assert (home / "config.original-1").read_bytes() == before


def test_a_page_in_utf_8_leaves_no_original(evensong, home):
    write_page(home / "journals/avis.md", "月が出た")
    assert evensong("note", "last", "Later").stderr == ""
    assert not list(home.rglob("*.original-*"))
