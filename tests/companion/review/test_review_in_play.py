"""Reviewing from inside the REPL, and the lesson that comes to the front door."""

import sys
from datetime import date

import pytest

from evensong_companion.home import find_home
from evensong_companion.review.anniversary import recalled
from evensong_companion.review.chart import grief_line
from evensong_journals.pages.page import Block
from evensong_prompts.book import Book
from tests.journals.pages import write_page

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("journals")]


def said(messages):
    return "\n".join(each.get("text", "") for each in messages if each["type"] != "ask")


def test_a_review_command_is_followed_by_the_same_question(evensong, journals):
    (journals / "photo.md").write_bytes(bytes(range(256)))
    typed = ["/list --since 1 April 2026 --game end", "/search --mine lantern --game night"]
    typed += ["/show 1", "/lessons", "/show avis --scene the bargain", "/show 9", "/search"]
    messages = evensong.messages("play", "night", typed=typed)
    asked = [each for each in messages if each["type"] == "ask"]
    assert asked == [asked[0]] * (len(typed) + 1)
    text = said(messages)
    assert "1. Aldous, session 1." in text and "Avis, session 2." not in text
    assert text.count("The old man lends her a lantern.") == 2
    assert "I am louder than I knew." in text and "What will you give?" in text
    assert text.count("photo.md") == 1
    assert sum(each["type"] == "error" for each in messages) == 2


def test_the_menu_reaches_reading_searching_and_tending(evensong, journals):
    typed = ["/journal", "regrets", "mine", "louder", "1", ""]
    typed += ["stories", "avis", "scene", "bargain", "note", "1", "Later thoughts."]
    typed += ["tag", "2", "sea", "night", "", "stories", "aldous", "delete", "yes"]
    typed += ["narrow", "", "", "", "sea", "sessions", ""]
    messages = evensong.messages("play", "night", typed=typed)
    text = said(messages)
    assert not [each for each in messages if each["type"] == "error"]
    for heard in ("I pruned it.", "chariest maid", "What will you give?"):
        assert heard in text
    assert "\nAvis, session 2. The Night, 20 March 2026. Tagged sea.\n" in f"{text}\n"
    assert "> Later thoughts." in (journals / "avis.md").read_text("utf-8")
    assert not (journals / "aldous.md").exists()
    asked = [each["id"] for each in messages if each["type"] == "ask"]
    assert asked[-1] == asked[0]


def test_the_menu_offers_a_long_list_a_few_at_a_time(evensong, journals):
    for number in range(10):
        write_page(journals / f"{number}.md", story=f"s{number}", day="2026-06-01")
    typed = ["/journal", "stories", "more", "avis", "read"]
    assert "chariest maid" in said(evensong.messages("play", "night", typed=typed))


def test_a_note_on_the_open_page_stands_and_play_goes_on(evensong):
    typed = [*[""] * 12, "/journal", "stories", "1", "note", "Marginalia.", "", ""]
    evensong("play", "night", typed=[*typed, "/note Afterwards.", *[""] * 200])
    [noted], [later] = evensong.json("search", "marginalia"), evensong.json("search", "afterwards")
    assert noted["story"] == later["story"]
    assert evensong("list").stderr == ""


def test_words_that_were_found_and_then_undone_leave_the_index(evensong, home):
    typed = [*[""] * 12, "/note Xylophagous.", "/search xylophagous", "/undo", "/list"]
    assert "Xylophagous." in said(evensong.messages("play", "night", typed=typed))
    assert b"lophagous" not in (home / "index.db").read_bytes()


def test_playing_never_touches_the_index(evensong, home):
    evensong("play", "night", typed=[""] * 200)
    assert not (home / "index.db").exists()


def test_a_lesson_returns_on_its_day_by_the_index_or_by_its_name(evensong, journals):
    def lines(*day):
        return [line.text for line in recalled(find_home(), Book(), date(*day))]

    lesson = Block("lesson", "About himself", "Wait.")
    write_page(journals / "2026-01-20-tom.md", lesson, story="tom", day="2026-01-20")
    assert lines(2026, 2, 20) == ["On this day 1 month ago, Tom learned this.", "Wait."]
    assert not find_home().index.exists()
    evensong("reindex")
    assert lines(2028, 3, 20) == [
        "On this day 2 years ago, Avis learned this.",
        "Doors open for her father's name.",
    ]
    assert lines(2026, 1, 20) == lines(2027, 3, 21) == []


def test_the_lesson_at_the_front_door_can_be_turned_off(evensong, journals):
    then = date.today().replace(year=date.today().year - 4).isoformat()
    write_page(journals / f"{then}.md", Block("lesson", "", "Wait."), story="tom", day=then)
    assert "4 years ago" in evensong().stdout
    evensong("config", "on_this_day", "off")
    assert "years ago" not in evensong().stdout


def test_grief_is_drawn_to_scale():
    assert grief_line(Book(), [0, 1, 3, 2], drawing=True).drawn.splitlines()[1:] == [
        "  3 │      ███",
        "    │      ██████",
        "    │   █████████",
        "  0 └────────────",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_chart_and_a_highlight_and_plain_mode_neither(evensong):
    from tests.terminal import Terminal

    with Terminal.evensong(evensong, "regrets") as terminal:
        terminal.wait_for("I pruned it.")
        assert "███" in terminal.transcript
    with Terminal.evensong(evensong, "regrets", "--plain") as terminal:
        terminal.wait_for("I pruned it.")
        assert terminal.output.isascii() and b"\x1b" not in terminal.output
    with Terminal.evensong(evensong, "search", "lends") as terminal:
        terminal.wait_for("--open 1")
        row = terminal.screen.buffer[terminal.rows.index("The old man lends her a lantern.")]
        assert row[12]._replace(data="") != row[8]._replace(data="")
