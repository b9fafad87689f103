"""Our pages, after real mdformat and Prettier have been over them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from evensong_journals.pages.facts import tallies
from evensong_journals.pages.parser import read_page
from evensong_journals.pages.writer import FOLDED
from tests.scripted import WRITTEN, page, page_paths, play, resume, resume_at_a_terminal
from tests.source import ROOT
from tests.support import need

FORMATTERS = [
    "mdformat",
    "mdformat --wrap 80",
    "mdformat --wrap 40",
    "mdformat --wrap no",
    "prettier --write",
    "prettier --write --prose-wrap always",
    "prettier --write --prose-wrap never",
]
EXAMPLES = ROOT / "journals/examples"


def reformat(command, *paths):
    program, *options = command.split()
    start = [sys.executable, "-m", program]
    if program == "prettier":
        start = [os.environ.get("EVENSONG_PRETTIER", "")]
        need(Path(start[0]).is_file(), "Prettier, at EVENSONG_PRETTIER")
    before = [path.read_bytes() for path in paths]
    subprocess.run([*start, *options, *paths], check=True, capture_output=True)
    assert not {path.read_bytes() for path in paths} & set(before)


def strip_properties(path):
    path.write_bytes(path.read_bytes().split(b"---\n", 2)[2])


def charts(evensong, story):
    book = evensong("export", story, "--to", "html", "--output", "-").stdout
    return re.findall(r"<table.*?</table>", book, re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("formatter", FORMATTERS)
def test_the_examples_are_read_block_for_block_as_before(tmp_path, formatter):
    paths = [Path(shutil.copy(path, tmp_path)) for path in EXAMPLES.glob("2*.md")]
    before = [read_page(path) for path in paths]
    reformat(formatter, *paths)
    assert [read_page(path) for path in paths] == before
    assert len(before) == 2


@pytest.mark.slow
@pytest.mark.parametrize("formatter", FORMATTERS)
def test_pages_with_no_gap_under_a_title_lose_only_the_line_ends_of_the_dice(tmp_path, formatter):
    def read():
        return [
            (block.kind, block.title, tallies(block), block.text.split())
            if block.kind in FOLDED
            else block
            for path in paths
            for block in read_page(path).blocks
        ]

    released = (ROOT / "tests/formats/1/journals").glob("*.md")
    paths = [Path(shutil.copy(path, tmp_path)) for path in released]
    for example in EXAMPLES.glob("2*.md"):
        text = example.read_text("utf-8").replace("  \n", "\n")
        paths.append(tmp_path / f"old-{example.name}")
        # The Ritual's folded Regrets have always been written with a gap.
        title = r"(\[!(?:quote\]|\w+\]-)(?! Ritual).*\n)>\n"
        paths[-1].write_text(re.sub(title, r"\1", text), "utf-8")
    before = read()
    reformat(formatter, *paths)
    assert read() == before


@pytest.mark.slow
@pytest.mark.parametrize("formatter", [FORMATTERS[1], FORMATTERS[5]])
def test_the_charts_keep_every_row(evensong, home, formatter):
    shutil.copytree(EXAMPLES, home / "journals", ignore=lambda *_: ["README.md"])
    before = [charts(evensong, story) for story in ("Ambrose", "Morwenna")]
    assert all("".join(tables).count("<tr") > 5 for tables in before)
    reformat(formatter, *evensong.pages())
    assert [charts(evensong, story) for story in ("Ambrose", "Morwenna")] == before


@pytest.mark.slow
@pytest.mark.parametrize("formatter", FORMATTERS)
def test_the_players_own_line_breaks_outlast_a_formatter(formatter):
    verse = "The hearth is cold,\nthe door is wide.\n\n" + "She goes, and goes. " * 9 + "Gone."
    play("night", WRITTEN[0], "/write", *verse.split("\n"), ".")
    reformat(formatter, *page_paths())
    assert verse in [block.text for block in read_page(page_paths()[0]).blocks]


LOSSES = pytest.mark.parametrize(
    "lose", [lambda path: reformat("mdformat", path), strip_properties], ids=["flat", "stripped"]
)


@LOSSES
def test_a_page_without_its_properties_is_named_and_restore_puts_them_back(evensong, lose):
    story = play("night", *WRITTEN).story
    (path,) = page_paths()
    before = read_page(path)
    lose(path)
    warning = evensong("list").stderr
    assert str(path) in warning
    assert "lost its properties" in warning
    assert f"Its properties are back: {path}" in evensong("restore", story).stdout
    assert page_paths() == [path]
    assert read_page(path) == before
    assert evensong("list").stderr == ""


@LOSSES
def test_resuming_offers_to_put_the_properties_back(lose):
    play("night", *WRITTEN)
    lose(path := page_paths()[0])
    lost = path.read_bytes()
    assert resume().said("save.properties_lost")
    assert resume_at_a_terminal("no").questions[0].id == "resume.properties"
    assert path.read_bytes() == lost
    resume_at_a_terminal("")
    assert path.read_text("utf-8").startswith("---\nevensong: 1\n")
    assert resume_at_a_terminal().questions[0].id == "night.humour"


@LOSSES
def test_delete_takes_a_page_without_its_properties(evensong, lose):
    story = play("night", *WRITTEN).story
    lose(page_paths()[0])
    evensong("delete", story, "-y")
    assert page_paths() == []


@LOSSES
def test_a_page_that_loses_them_during_play_loses_no_word(evensong, lose):
    story = play("night", *WRITTEN, lambda _: lose(page_paths()[0]), "", "She runs").story
    evensong("restore", story)
    shown = evensong("show", story)
    assert shown.stderr == ""
    assert shown.stdout.count("The hearth is cold") == shown.stdout.count("She runs") == 1


def test_mdformats_page_is_still_a_session_with_no_save(evensong, home):
    play("night", *WRITTEN)
    before = evensong.json("list")
    shutil.rmtree(home / "saves")
    reformat("mdformat --wrap 40", *page_paths())
    assert evensong.json("list") == before
    evensong("restore", "last")
    assert page().startswith("---\nevensong: 1\n")
