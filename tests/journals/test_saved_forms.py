"""Pages as people really save and edit them."""

import codecs
from datetime import date

import pytest

from evensong_engine.refusal import Refusal
from evensong_journals.pages.amending import add_margin_note, change_tags
from evensong_journals.pages.dialect import DEEPEST
from evensong_journals.pages.facts import answered_facings, facing, tags_in, tallies
from evensong_journals.pages.page import Block, FrontMatter
from evensong_journals.pages.parser import blocks_in, read_page
from evensong_journals.store import LARGEST_FILE, read_text
from evensong_prompts.book import Book

CLEAN = """---
evensong: 1
story: "avis"
session: 1
game: "night"
character: "Zoë"
date: 2026-03-14
tags: ["evensong", "night"]
---

> “CAFÉ” – she’s sure.

> [!lesson] About herself
>
> Ask twice.
"""
FRONT = FrontMatter("avis", 1, "night", "Zoë", date(2026, 3, 14), ("evensong", "night"))
BLOCKS = (
    Block("player", "", "“CAFÉ” – she’s sure."),
    Block("lesson", "About herself", "Ask twice."),
)
TAGS = 'tags: ["evensong", "night"]'
FORMS = {
    "clean": CLEAN.encode(),
    "BOM": codecs.BOM_UTF8 + CLEAN.encode(),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 LE, no mark": CLEAN.encode("utf-16-le"),
    "UTF-16 BE, no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "blank lines above": b"\n \n" + CLEAN.encode(),
    "no last line end": CLEAN.rstrip().encode(),
    "spaces at line ends": CLEAN.replace("\n", "  \n").encode(),
    "terminal escapes": CLEAN.replace("Ask", "\x1b[2J\x1b]0;x\x07Ask\x00").encode(),
} | {
    new: CLEAN.replace(old, new).encode()
    for old, new in [
        ("story:", "Story:"),
        ('game: "night"', "GAME: Night"),
        ("[!lesson]", "[!LESSON]"),
        ("herself\n>\n", "herself\n"),
        ("> Ask", ">Ask"),
        (">\n> Ask", "Ask"),
        ("> [!lesson] ", ">\xa0[!lesson]\xa0"),
        ("twice", "**twice**"),
        ("evensong: 1\n", "mood: [low, but: {rising: yes}]\nevensong: '1'\n"),
        ('evensong: 1\nstory: "avis"', "story: avis\nevensong: 1"),
        ('"Zoë"', '"Zoë'),
        ("2026-03-14", "14 March 2026"),
        ("2026-03-14", "March 14th, 2026"),
        ("2026-03-14", "14/03/2026"),
        ("2026-03-14", "3/14/2026"),
        ("2026-03-14", "14.03.2026"),
        ("2026-03-14", "2026/3/14"),
        ("2026-03-14", "2026-03-14T23:30:00-08:00"),
        (TAGS, "tags: evensong, night"),
        (TAGS, 'tags: "#evensong #night"'),
        (TAGS, "tags: #evensong #night"),
        (TAGS, "Tags:\n  - evensong\n  - night"),
        (TAGS, "tags:\n- evensong\n- night"),
    ]
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "page.md"


def refusal_of(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(Refusal) as refused:
        read_page(path)
    message = Book().explain(refused.value)
    assert str(path) in message
    return message


@pytest.mark.parametrize("form", FORMS)
def test_a_page_reads_the_same_however_it_was_saved(path, form):
    path.write_bytes(FORMS[form])
    page = read_page(path)
    assert (page.front, page.blocks) == (FRONT, BLOCKS)


@pytest.mark.parametrize("form", FORMS)
def test_a_note_and_a_tag_change_nothing_else_in_any_form(path, form):
    path.write_bytes(FORMS[form])
    add_margin_note(path, path, "Still *true*.", date(2027, 1, 2))
    change_tags(path, path, add=["Home"], remove=["NIGHT"])
    page = read_page(path)
    assert page.front == FRONT._replace(tags=("evensong", "Home"))
    assert page.blocks == (*BLOCKS, Block("margin", "2027-01-02", "Still *true*."))


def test_tagging_keeps_every_other_byte(path):
    before = CLEAN.replace(TAGS, "tags:\n  - a\n\n# mine\nmood: low").replace("\n", "\r\n")
    path.write_bytes(before.encode())
    change_tags(path, path, add=["b"])
    assert path.read_bytes().decode() == before.replace("tags:\r\n  - a", 'tags: ["a", "b"]')


def test_a_title_above_the_front_matter_is_kept(path):
    path.write_bytes(f"# My night\n\n{CLEAN}".encode())
    page = read_page(path)
    assert (page.front, page.blocks) == (FRONT, (Block("title", "My night"), *BLOCKS))


def test_rules_in_a_plain_note_are_not_front_matter(path):
    path.write_text("First.\n\n---\n\nplan: walk\n\n---\n\nLast.\n")
    page = read_page(path)
    assert page.front is None
    assert [block.text for block in page.blocks] == ["First.", "plan: walk", "Last."]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2026-03-14", "03/04/2026", "could be 2026-03-04 or 2026-04-03"),
        ("2026-03-14", "14 March", "not a day"),
        ("2026-03-14", "yesterday", "not a day"),
        ("evensong: 1", "evensong: 2", "newer Evensong"),
        ("session: 1", "session: first", "whole number"),
        ('story: "avis"\n', "", "no “story”"),
    ],
)
def test_front_matter_that_cannot_be_understood_is_named_with_its_cause(path, old, new, cause):
    assert cause in refusal_of(path, CLEAN.replace(old, new))


def test_a_file_that_is_not_text_is_refused(path):
    assert "not a text file" in refusal_of(path, bytes(range(256)) * 8)


def test_a_page_that_fits_no_one_encoding_is_refused(path):
    assert "as UTF-8" in refusal_of(path, CLEAN.encode().replace("ë".encode(), b"\xeb"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "words",
    ["£5 €3", "½ × ¾ °", "👍🏽👍🏽", "月が出た", "Привет", "שלום", "สวัสดี", "→ ★ ♠♥", "┌─┐│"],
)
def test_any_script_is_read_as_it_was_saved(path, words, encoding):
    for text in (words, f"{words}\n" * 500, CLEAN + words * 500):
        path.write_bytes(text.encode(encoding))
        assert read_text(path) == text


def test_ten_megabytes_is_the_limit(path):
    path.write_bytes(b"a" * LARGEST_FILE)
    assert len(read_text(path)) == 10 * 2**20
    assert "larger than 10 MB" in refusal_of(path, b"a" * (LARGEST_FILE + 1))


@pytest.mark.parametrize("opening", ["> ", "- "])
def test_nesting_is_read_to_its_limit_and_refused_past_it(path, opening):
    path.write_text(opening * DEEPEST + "deep\n")
    assert read_page(path).blocks[0].text.endswith("deep")
    for depth in (DEEPEST + 1, 50_000):
        assert "more than 20 deep" in refusal_of(path, opening * depth + "deep\n")


def test_deep_or_exploding_yaml_does_no_harm(path):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    for extra in (bomb, f"deep: {'[' * 5000}\n", f"deep:\n{'- ' * 5000}x\n"):
        path.write_bytes(CLEAN.replace("session:", f"{extra}session:").encode())
        assert read_page(path).front == FRONT


def test_thousands_of_quotes_with_no_blank_line_are_all_read():
    assert len(list(blocks_in("> # a\nb\n" * 1000))) == 2000


def test_an_unclosed_fence_does_not_swallow_the_story():
    assert list(blocks_in(f"```\nmine\n{CLEAN.split('---')[2]}"))[1:] == list(BLOCKS)


def test_a_lesson_inside_a_fence_is_not_a_lesson():
    [block] = blocks_in("```\n\n> [!lesson] About herself\n\n```\n")
    assert block.kind == "text"


def test_a_persons_own_markdown_keeps_its_words_and_its_source():
    source = "1. A [map](a.png)\n2. **Rope**\n\n> [!note] Mine\n> Not dice.\n"
    listed, noted = blocks_in(source)
    assert listed == Block("text", "", "1. A map\n2. Rope")
    assert listed.source == "1. A [map](a.png)\n2. **Rope**"
    assert noted == Block("text", "", "Mine\nNot dice.")


@pytest.mark.parametrize(
    ("title", "scene", "won", "grief"),
    [
        ("Dream: overcome. Grief 2", "dream", True, 2),
        ("Ritual: unsealed. Grief 11", "ritual", False, 11),
        ("a REFRESH, not reconciled", "refresh", False, None),
        ("That awful night", None, None, None),
    ],
)
def test_a_regret_can_be_reworded(title, scene, won, grief):
    block = Block("regret", title, "goal: Finish: the map\n\nI did.\n\nNearly.")
    answer = "I did.\n\nNearly."
    assert facing(block) == ("Finish: the map", "goal", scene, won, grief, answer, "")


def test_a_facing_takes_its_answer_from_its_own_scene_even_on_the_page_before():
    dream, box = Block("scene", "A dream"), Block("regret", "Dream: lost", "Goal: The map")
    asked = [Block("narration", "", "What is missing?"), Block("player", "", "The coast.")]
    asked[:0] = Block("player", "", "A scene of my own."), Block("speech", "Luke", "Well?")
    pages = [
        [Block("scene", "The ferry"), Block("player", "", "He pays."), dream, *asked],
        [Block("part", "The Road"), dream, box, dream, box],
        [
            Block("scene", "Graystead"),
            Block("speech", "Eve", "Tell me of “The shed”."),
            Block("speech", "Luke", "Go home to “The map”."),
            Block("player", "", "No."),
            Block("mechanics", "Ritual: sealed", "Goal: The map\nPlace: The shed"),
        ],
    ]
    found = [(n, each.regret, each.question, each.answer) for n, each in answered_facings(pages)]
    assert found == [
        (1, "The map", "What is missing?", "The coast."),
        (1, "The map", "", ""),
        (2, "The map", "", "No."),
        (2, "The shed", "", ""),
    ]


def test_only_the_mechanics_keep_tallies():
    text = "Promise: x\nNow: Sanguine 3, choleric 0."
    assert tallies(Block("sheet", "", text)) == {"Sanguine": 3, "Choleric": 0}
    assert tallies(Block("player", "", text)) == {}


def test_a_tag_follows_obsidians_rule():
    assert tags_in("#a/b, #1 c#d #été. # x #old_house’s") == ["a/b", "été", "old_house"]
