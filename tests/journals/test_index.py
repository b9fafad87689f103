"""The index: what it finds, how it keeps up, and what it forgets."""

import os
import random
import shutil
import sqlite3
import stat
import sys
from contextlib import closing

import pytest
from hypothesis import example, given, settings

from evensong_journals.index import clear, consult, find_pages, forget_stale_words, listing
from evensong_journals.index.folding import fold, origins, words
from evensong_journals.index.listing import Filters
from evensong_journals.index.query import parse
from evensong_journals.index.searching import search
from evensong_journals.pages.page import Block
from evensong_journals.text import printable
from tests.journals.pages import write_journal, write_page
from tests.journals.texts import TYPED


class Journal:
    def __init__(self, root):
        self.folder, self.index = root / "journals", root / "cache" / "index.db"

    def ask(self, question):
        answer, self.amiss = consult(self.folder, self.index, question)
        return answer

    def hits(self, typed, mine=False, **filters):
        """The best of each page."""
        pages = self.ask(lambda db: search(db, parse(typed), Filters(**filters), mine, 20))
        return [hits[0] for hits in pages]

    def found(self, typed, **options):
        return sorted(hit.source.name for hit in self.hits(typed, **options))

    def lessons(self):
        return [each.text for each in self.ask(lambda db: listing.lessons(db, Filters()))]

    def change(self, name, old, new):
        path = self.folder / name
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
        return path


@pytest.fixture
def journal(tmp_path):
    write_journal(tmp_path / "journals")
    return Journal(tmp_path)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("lantern", ["avis.md", "shopping.md"]),
        ("lantern oil", ["shopping.md"]),
        ("lant", []),
        ("lant*", ["avis.md", "shopping.md"]),
        ('"old man"', ["avis.md"]),
        ("“man old”", []),
        ('"old m"*', ["avis.md"]),
        ('"door she"', []),
        ("Heart’s", ["avis.md"]),
        ("half-elf", ["avis.md"]),
        ("lantern OR orchard", []),
        ("NOT", ["aldous.md"]),
        ("#Secrets", ["avis.md"]),
        ("#night steps", ["avis-2.md"]),
        ("#lantern", []),
        ("own:lantern", []),
        ('*"(', []),
    ],
)
def test_a_query_is_words_phrases_prefixes_and_tags(journal, typed, names):
    assert journal.found(typed) == names


@pytest.mark.parametrize(
    ("written", "typed", "marked"),
    [
        ("the Café door", "CAFE", "Café"),
        ("a cafe\u0301 door", "café", "cafe\u0301"),
        ("in Łódź and Tromsø", "lodz", "Łódź"),
        ("die Straße dort", "STRASSE", "Straße"),
        ("ο δρόμος", "ΔΡΟΜΟΣ", "δρόμος"),
        ("Ёлка тут", "елка", "Ёлка"),
        ("İstanbul’a", "istanbul", "İstanbul"),
        ("אמר שָׁלוֹם לה", "שלום", "שָׁלוֹם"),
        ("她在海边的悬崖上等待。", "悬崖", "悬崖"),
        ("她在海边的悬崖上等待。", "海", "海"),
        ("灯台のひかりを見た", "ひかり", "ひかり"),
        ("바다에서 기다렸다", "바다", "바다"),
        ("เธอรอที่ทะเลคนเดียว", "ทะเล", "ทะเล"),
        ("वह किताब पढ़ती है", "किताब", "किताब"),
        ("one🕯️left", "🕯", "🕯️"),
    ],
)
def test_case_and_accents_do_not_matter_in_any_script(tmp_path, written, typed, marked):
    write_page(tmp_path / "journals" / "a.md", written)
    [hit] = Journal(tmp_path).hits(typed)
    snippet, spans = hit.snippet()
    assert snippet == written
    assert [written[start:end] for start, end in spans] == [marked]


def test_chinese_characters_must_come_together(tmp_path):
    write_page(tmp_path / "journals" / "a.md", "她在海边的悬崖上等待。")
    assert Journal(tmp_path).found("海崖") == []


def test_a_hit_is_at_the_players_own_words_before_the_companions(journal):
    [hit] = journal.hits("lantern", game="night")
    assert (hit.scene, hit.heading) == (2, "The cliff")
    assert hit.snippet()[0] == "The old man lends her a lantern."


def test_a_search_can_keep_to_the_players_own_words(journal):
    assert journal.found("swings") == ["avis.md"]
    assert journal.found("swings", mine=True) == []
    assert journal.found("louder", mine=True) == ["avis.md"]


def test_the_page_that_dwells_on_a_word_comes_first(journal):
    write_page(journal.folder / "z.md", "Steps, steps and more steps.", story="z", day="2020-01-01")
    assert [hit.source.name for hit in journal.hits("steps")] == ["z.md", "avis-2.md"]


def test_a_long_passage_is_cut_between_words_around_the_match(journal):
    write_page(journal.folder / "z.md", "before " * 99 + "heron " + "after " * 99, story="z")
    [hit] = journal.hits("heron")
    snippet, [span] = hit.snippet()
    assert snippet.startswith("…before ") and snippet.endswith(" after…")
    assert len(snippet) < 190
    assert snippet[slice(*span)] == "heron"


@settings(max_examples=60)
@given(TYPED, TYPED)
@example("AND", 'NEAR(a b) ^"')
def test_whatever_is_typed_comes_back_from_the_index(tmp_path_factory, typed, query):
    journal, text = Journal(tmp_path_factory.mktemp("home")), printable(typed).strip() or "word"
    write_page(journal.folder / "a.md", Block("lesson", "About herself", text))
    assert journal.lessons() == [text]
    if words(text):
        [hit] = journal.hits(f'"{" ".join(words(text))}"')
        assert hit.snippet()[1]
    assert len(journal.hits(query)) <= 1


@given(TYPED)
def test_folding_a_text_is_folding_each_character(typed):
    assert len(origins(typed)) == len(fold(typed))


def test_edits_moves_and_deletions_show_with_no_command(journal):
    assert journal.found("louder") == ["avis.md"]
    before = (journal.folder / "avis.md").stat()
    path = journal.change("avis.md", "louder", "kinder")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert journal.lessons()[0] == "I am kinder than I knew."
    assert journal.found("louder") == []
    (journal.folder / "old" / "er").mkdir(parents=True)
    path.rename(journal.folder / "old" / "er" / "First.MD")
    assert journal.found("kinder") == ["old/er/First.MD"]
    shutil.rmtree(journal.folder / "old")
    assert journal.found("kinder") == []


@pytest.mark.parametrize(
    "name",
    [
        "avis (Sam's conflicted copy 2026-03-15).md",
        "avis.sync-conflict-20260315-101010-ABCDEFG.md",
        "avis 2.md",
        "avis-LAPTOP.md",
    ],
)
def test_a_conflict_copy_is_pointed_out_and_not_counted_twice(journal, name):
    shutil.copy(journal.folder / "avis.md", journal.folder / name)
    assert journal.found("louder") == ["avis.md"]
    assert len(journal.lessons()) == 2
    assert [each.facts["path"] for each in journal.amiss] == [str(journal.folder / name)]
    (journal.folder / "avis.md").unlink()
    assert (journal.found("louder"), journal.amiss) == ([name], [])


def test_a_plain_notes_conflict_copy_is_known_by_its_name(journal):
    for name in ("shopping (conflicted copy 2026-03-15).md", "shopping conflicts.md"):
        shutil.copy(journal.folder / "shopping.md", journal.folder / name)
    assert journal.found("oil") == ["shopping conflicts.md", "shopping.md"]


def test_a_plain_note_holds_no_lessons_and_a_bin_is_not_searched(journal):
    (journal.folder / "n.md").write_text("> [!lesson] About herself\n> Copied out.\n")
    write_page(journal.folder / ".trash" / "gone.md", "Copied too.", story="gone")
    assert journal.found("copied") == ["n.md"]
    assert "Copied out." not in journal.lessons()


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, links and any bytes in a name")
def test_odd_things_in_the_folder_stop_nothing(journal):
    os.mkfifo(journal.folder / "pipe.md")
    (journal.folder / "loop").symlink_to(journal.folder)
    (journal.folder / "dangling.md").symlink_to("nowhere")
    (journal.folder / os.fsdecode(b"caf\xe9.md")).write_text("lantern")
    assert journal.found("lantern") == ["avis.md", os.fsdecode(b"caf\xe9.md"), "shopping.md"]
    assert [each.facts["path"] for each in journal.amiss] == [str(journal.folder / "dangling.md")]


def newer(index):
    with closing(sqlite3.connect(index)) as connection:
        connection.execute("pragma user_version = 999")


def tableless(index):
    with closing(sqlite3.connect(index)) as connection:
        connection.execute("drop table texts")


@pytest.mark.parametrize(
    "damage",
    [
        os.unlink,
        newer,
        tableless,
        lambda index: index.write_bytes(b""),
        lambda index: index.write_bytes(b"not a database" * 99),
        lambda index: index.write_bytes(index.read_bytes()[:9000]),
        lambda index: index.write_bytes(index.read_bytes()[:4096].ljust(99_000, b"\xff")),
    ],
)
def test_a_damaged_or_deleted_index_rebuilds_itself(journal, damage):
    before = journal.hits("lantern")
    damage(journal.index)
    assert (journal.hits("lantern"), journal.amiss) == (before, [])


def test_review_goes_on_where_no_index_can_be_kept(journal):
    journal.index.parent.write_text("a file, where the folder should be")
    assert journal.found("louder") == ["avis.md"]
    assert [each.key for each in journal.amiss] == ["review.index.unkept"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions")
def test_the_index_is_for_its_owner_only(journal):
    journal.found("lantern")
    clear(journal.index)
    assert stat.S_IMODE(journal.index.stat().st_mode) == 0o600
    assert stat.S_IMODE(journal.index.parent.stat().st_mode) == 0o700


@pytest.mark.parametrize("searched_again", [False, True])
def test_lost_words_leave_the_index_file(journal, searched_again):
    chance = random.Random(1)
    secrets = ["".join(chance.choices("bcdfgjkqvwxz", k=14)) for _ in range(400)]
    lesson = Block("lesson", "About herself", " ".join(secrets))
    path = write_page(journal.folder / "z.md", "Kept.", lesson, f"#{secrets[0]}", story="z")
    assert journal.found(secrets[9]) == ["z.md"]
    assert secrets[9].encode() in journal.index.read_bytes()
    write_page(path, "Kept.", story="z")
    if searched_again:
        assert journal.found(secrets[9]) == []
    forget_stale_words(journal.folder, journal.index, [path])
    left = b"".join(file.read_bytes() for file in journal.index.parent.iterdir())
    # FTS5 stores a word without the letters that it shares with the one before.
    assert [word for word in secrets if word[5:].encode() in left] == []
    assert journal.found("kept") == ["z.md"]


def test_forgetting_makes_no_index_and_rewrites_none_without_need(journal):
    path = journal.folder / "new.md"
    forget_stale_words(journal.folder, journal.index, [path])
    assert not journal.index.exists()
    journal.found("lantern")
    before = journal.index.read_bytes()
    forget_stale_words(journal.folder, journal.index, [write_page(path, "New.", story="new")])
    assert journal.index.read_bytes() == before


@pytest.mark.parametrize("indexed", [False, True])
def test_a_moved_page_is_found_by_what_it_holds(journal, indexed):
    if indexed:
        journal.found("lantern")
    (journal.folder / "kept").mkdir()
    moved = (journal.folder / "avis-2.md").rename(journal.folder / "kept" / "steps.md")
    assert next(find_pages(journal.folder, journal.index, "avis", 2), None) == moved
    assert next(find_pages(journal.folder, journal.index, "avis", 3), None) is None
    assert journal.index.exists() == indexed


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
@pytest.mark.parametrize("target", ["gone.db", "gone/index.db"])
def test_an_index_that_is_a_link_to_nothing_still_answers(journal, tmp_path, target):
    journal.index.parent.mkdir()
    journal.index.symlink_to(tmp_path / target)
    assert journal.found("lantern") == ["avis.md", "shopping.md"]
