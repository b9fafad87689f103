"""Whatever is typed, in an answer, a name or a page, comes out as text and changes nothing else."""

import re

import pytest
import yaml
from hypothesis import assume, example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evensong_journals.export import FORMATS, export
from evensong_journals.pages.front_matter import find_properties
from evensong_journals.pages.page import Block
from evensong_journals.pages.parser import blocks_in, read_page
from evensong_journals.pages.writer import CALLOUTS, render_front
from evensong_journals.text import printable
from evensong_prompts.book import say
from tests.journals.export.stories import Html, exported, page, roll
from tests.journals.texts import MARKDOWN, TYPED

pytestmark = pytest.mark.slow

ACTIVE = [
    *["<script>x()</script>", "<img src=x onerror=x()>", "<!--", "<div>", "</title>", '"><b a="'],
    *["![a](http://a.test/b)", "[a](javascript:x())", "[a](data:text/html,b)", "<file:///a>"],
    *[
        "![a](//a.test/b)",
        "[a]: javascript:x()",
        "[a]",
        "```",
        "````",
        "~~~",
        "%%",
        "$$",
        "<% x() %>",
        "[N:Jonah|ill]",
    ],
    *["@ Leap", "d: 6 -> Success", "=> Rich", ")", "]", "|", "### S9 *Elsewhere*"],
]
WORDS = st.lists(TYPED | st.sampled_from([*ACTIVE, "\n"]), max_size=4).map("".join)
BY_HAND = st.lists(MARKDOWN | st.sampled_from([*ACTIVE, "\n", "\n\n"]), max_size=4).map("".join)
BLOCKS = st.builds(
    Block, st.sampled_from([*CALLOUTS, "player", "narration", "scene"]), WORDS, WORDS
)
NAMES = WORDS.map(lambda name: " ".join(printable(name).split()) or "Avis")
LAST = Block("part", "The end")
TRUSTING = MarkdownIt("js-default", {"html": True})
TRUSTING.validateLink = lambda address: True


def letters(text):
    return "".join(text.replace("’", "'").split())


def assert_inert(html):
    for element in Html(html).elements:
        assert element["tag"] not in ("script", "iframe", "b", "link", "object")
        assert not {"onerror", "a"} & element.keys()
        assert not re.search("^//|:", element.get("src", ""))
        assert re.match(r"(?i)https?://|mailto:|[^:]*$", element.get("href", ""))


def body_of(markdown):
    return find_properties(markdown).below


@given(BLOCKS, NAMES)
def test_the_book_shows_what_was_typed_and_makes_no_element_of_it(block, name):
    html = exported("html", block, LAST, character=name)
    assert_inert(html)
    book = Html(html)
    assert book.texts("title") == book.texts("h1") == [name]
    assert book.texts("h2")[-1] == "The end"
    for kept in page(block).blocks:
        assert letters(kept.text) in letters(book.texts("main")[0])


@given(WORDS)
def test_the_book_keeps_a_passages_lines_and_spaces(typed):
    answer = Block("player", "", f"a{typed}z")
    shown = "\n".join(Html(exported("html", answer)).texts("p", of_class="typed"))
    assert re.findall(r".*\S.*", shown) == re.findall(r".*\S.*", printable(answer.text))


@given(BY_HAND)
def test_nothing_added_by_hand_can_act_in_the_book(added):
    html = exported("html", printable(added), LAST)
    assert_inert(html)
    assert not [each for each in Html(html).elements if "style" in each or "src" in each]


@given(BLOCKS, NAMES)
def test_markdown_reads_back_as_the_same_blocks(block, name):
    assume(block.kind != "scene" or printable(block.title).strip())
    markdown = exported("md", block, LAST, character=name)
    assert yaml.safe_load(markdown.split("\n---\n")[0])["character"] == name
    assert tuple(blocks_in(body_of(markdown))) == (Block("title", name), *page(block, LAST).blocks)
    assert_inert(TRUSTING.render(body_of(markdown)))


@pytest.mark.parametrize("to", ["md", "lonelog"])
@given(added=BY_HAND)
@example(added="```\nleft open")
@example(added="- ```\n  left open")
def test_nothing_added_by_hand_can_act_in_markdown_or_swallow_what_follows(to, added):
    pages = [page(printable(added)), page(Block("player", "", "The end"), session=2)]
    markdown = body_of(export(pages, to, say))
    html = TRUSTING.render(markdown)
    assert_inert(html)
    assert html.endswith("<blockquote>\n<p>The end</p>\n</blockquote>\n")
    assert "<%" not in markdown


@given(BLOCKS, NAMES)
def test_lonelog_keeps_what_was_typed_and_takes_none_of_it_for_notation(block, name):
    log = exported("lonelog", block, LAST, character=name)
    assert yaml.safe_load(log.split("\n---\n")[0])["pcs"] == name
    html = TRUSTING.render(body_of(log))
    assert_inert(html)
    assert Html(html).texts("h3")[-1].endswith("The end")
    assert "[N:" not in log
    assert body_of(log).count("->") <= (block.kind in ("mechanics", "oracle"))
    assert not re.search(r"(?m)^(@ Leap|=> Rich|### S9)", log)
    shown = letters(Html(f"<main>{html}</main>").texts("main")[0])
    for kept in page(block).blocks:
        if kept.kind not in ("mechanics", "sheet", "regret"):
            assert letters(kept.text) in shown


@pytest.mark.parametrize("to", FORMATS)
def test_no_terminal_escape_in_a_page_reaches_an_export(to, tmp_path):
    front = render_front(page().front).replace("Avis", "A\\e[31mvis")
    (file := tmp_path / "page.md").write_text(
        f"{front}\nred \x1b[31m &#27;[31m \x9b31m *a* z\n", "utf-8"
    )
    text = export([read_page(file)], to, say)
    assert "red" in text
    assert text.replace("\n", "").isprintable()


def test_a_tally_added_by_hand_is_only_a_label():
    scene = Block("scene", "<b>")
    html = exported("html", scene, roll("<b>Hope 1"), scene, roll("<b>Hope 999999"))
    assert_inert(html)
    assert "Hope goes from 1 to 999999." in html
