"""Text stays text, from a block to a page and back."""

import re
from datetime import date

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evensong_journals.pages.front_matter import find_properties, front_of
from evensong_journals.pages.page import Block, FrontMatter
from evensong_journals.pages.parser import blocks_in
from evensong_journals.pages.writer import CALLOUTS, HEADINGS, render_block, render_front
from evensong_journals.text import printable
from tests.journals.texts import MARKDOWN, TYPED


def one_line(text):
    return printable(text).replace("\n", " ").strip()


@st.composite
def blocks(draw):
    kind = draw(st.sampled_from([*HEADINGS, *CALLOUTS, *["player", "narration", "text"] * 3]))
    title, text = one_line(draw(TYPED)), printable(draw(TYPED)).strip("\n")
    if kind in HEADINGS:
        return Block(kind, title)
    if kind in CALLOUTS:
        return Block(kind, title, text)
    return Block(kind, "", (text if kind == "player" else text.split("\n\n")[0]) or "word")


@settings(max_examples=400)
@given(st.lists(blocks(), max_size=4))
def test_blocks_come_back_as_they_were_written(written):
    source = "".join(map(render_block, written))
    assert list(blocks_in(source)) == written


@settings(max_examples=300)
@given(blocks())
def test_no_text_becomes_markup_in_another_reader(block):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tags = set(re.findall(r"<(\w+)", reader.render(render_block(block))))
    own = {"narration": {"p", "em"}, "text": {"p"}}
    breaks = {"br"} if "\n" in block.text else set()
    if block.kind in HEADINGS:
        assert tags == {f"h{len(HEADINGS[block.kind])}"}
    else:
        assert tags <= own.get(block.kind, {"blockquote", "p"}) | breaks


@given(blocks())
def test_no_text_wakes_obsidian_or_its_plugins(block):
    assert not re.search(r"%%|<%|\[\[|==|(?<!\\)\$|```", render_block(block))


@settings(max_examples=300)
@given(MARKDOWN, blocks())
def test_a_block_can_follow_anything_a_person_wrote(theirs, block):
    assert list(blocks_in(f"{theirs}\n{render_block(block)}"))[-1] == block


@given(TYPED)
def test_any_name_comes_back_from_the_front_matter(typed):
    name = one_line(typed) or "No"
    front = FrontMatter("1:30", 2, "night", name, date(2026, 3, 14), ("evensong", "a/b"))
    source = render_front(front)
    assert front_of(find_properties(source), "page.md") == front
    assert yaml.safe_load(source[4:-4])["character"] == name


@pytest.mark.parametrize(
    "typed",
    [
        "She says, “It's half-past 3 - or 4 (I think)!” & goes.",
        "#grief and #old_house, 50% of it; a < b = c",
        "1984 was the year. C:\\Users",
    ],
)
def test_ordinary_writing_is_left_as_typed(typed):
    assert render_block(Block("player", "", typed)) == f"\n> {typed}\n"


def test_each_paragraph_of_narration_is_a_block_of_its_own():
    source = render_block(Block("narration", "", "One.\n\nTwo."))
    assert source == "\n*One.*\n\n*Two.*\n"
    assert [block.text for block in blocks_in(source)] == ["One.", "Two."]
