import re

import pytest
import yaml

from evensong_journals.export import FORMATS, export
from evensong_journals.export.manuscript import told_once
from evensong_journals.pages.page import Block
from evensong_journals.pages.parser import read_page
from evensong_prompts.book import say
from tests.journals.export.stories import Html, exported, page, roll

TITLE = Block("title", "Avis: The Night")
ACT, CLIFF = Block("part", "Act One"), Block("scene", "The cliff")
TWO_SESSIONS = [
    page(TITLE, ACT, CLIFF, Block("player", "", "She climbs.")),
    page(
        TITLE, ACT, CLIFF, Block("player", "", "She falls."), Block("scene", "The cave"), session=2
    ),
]


def test_markdown_joins_the_sessions_and_gives_each_heading_once(tmp_path):
    (file := tmp_path / "story.md").write_text(export(TWO_SESSIONS, "md", say), encoding="utf-8")
    assert read_page(file).blocks == (
        TITLE,
        Block("narration", "", "Session 1, 14 March 2026"),
        ACT,
        CLIFF,
        Block("player", "", "She climbs."),
        Block("narration", "", "Session 2, 15 March 2026"),
        Block("player", "", "She falls."),
        Block("scene", "The cave"),
    )


def test_a_scene_set_again_after_a_break_is_told_once_and_no_new_word_is_lost(tmp_path):
    setting = [
        ACT,
        CLIFF,
        Block("card", "Lear", "There is a cliff"),
        Block("narration", "", "Wind."),
    ]
    recap, answer = Block("narration", "", "So far."), Block("player", "", "She waits.")
    pages = [page(TITLE, *setting, answer), page(TITLE, recap, *setting, answer, setting[3])]
    (file := tmp_path / "story.md").write_text(export(pages, "md", say), encoding="utf-8")
    assert read_page(file).blocks == (TITLE, *setting, answer, recap, answer, setting[3])


def test_a_recording_is_read_from_pages_that_repeat_no_heading():
    assert [(each.front.session, each.blocks) for each in told_once(TWO_SESSIONS)] == [
        (1, (TITLE, ACT, CLIFF, Block("player", "", "She climbs."))),
        (2, (Block("player", "", "She falls."), Block("scene", "The cave"))),
    ]


def test_two_scenes_of_one_name_stay_two():
    dream = [Block("scene", "A dream"), Block("player", "", "He wakes.")]
    assert exported("md", *dream, *dream).count("### A dream") == 2


@pytest.mark.parametrize("to", FORMATS)
def test_a_session_written_on_two_pages_is_one_session(to):
    first, second = Block("player", "", "She climbs."), Block("player", "", "She falls.")
    assert export([page(TITLE, first), page(TITLE, second)], to, say) == exported(
        to, TITLE, first, second
    )


@pytest.mark.parametrize("to", FORMATS)
def test_a_page_emptied_by_hand_and_of_an_unknown_game_still_exports(to):
    text = exported(to, game="chess")
    assert "Avis" in text
    assert "chess" in text


@pytest.mark.parametrize("to", ["md", "lonelog"])
def test_harmless_markdown_added_by_hand_stays_as_written(to):
    added = "- **rope**, from [him](https://example.org)\n- [[Susan]] [N:Susan|ill] ![](map.png)"
    assert f"\n{added}\n" in exported(to, added)


def test_the_book_sets_markdown_added_by_hand():
    added = ["A **long** way.", "- rope\n- [map](https://example.org)", "| a |\n|--:|\n| 1 |"]
    book = Html(exported("html", *added))
    assert book.texts("strong") == ["long"]
    assert book.texts("li") == ["rope", "map"]
    assert book.texts("td", of_class="right") == ["1"]
    assert [each["href"] for each in book.elements if "href" in each] == ["https://example.org"]


def test_the_words_after_a_fence_left_open_are_not_lost():
    assert Html(exported("html", "``` and then")).texts("main")[0].strip() == "``` and then"


def test_the_books_outline_has_no_gap_whatever_headings_were_added():
    book = Html(exported("html", TITLE, CLIFF, "###### Deep", "# Mine", "###", CLIFF, "#### Under"))
    main = [(e["tag"], e["text"]) for e in book.elements if re.fullmatch(r"h\d", e["tag"])]
    assert main == [
        ("h1", "Avis The Night"),
        ("h2", "Contents"),
        ("h2", "1 The cliff"),
        ("h3", "Deep"),
        ("h2", "Mine"),
        ("h3", "2 The cliff"),
        ("h4", "Under"),
    ]


def test_every_entry_in_the_contents_leads_to_its_heading():
    elements = Html(export(TWO_SESSIONS, "html", say)).elements
    headings = {f"#{each['id']}": each["text"] for each in elements if "id" in each}
    entries = [(each["text"], headings[each["href"]]) for each in elements if "href" in each]
    assert entries == [(words, words) for words in ("Act One", "1 The cliff", "2 The cave")]


def test_the_book_curls_the_companions_apostrophes_and_not_the_players():
    told = Block("narration", "", "It's her wish: “my father's mill”.")
    book = Html(exported("html", told, Block("player", "", "She can't.")))
    assert book.texts("p", of_class="typed") == ["It’s her wish: “my father's mill”.", "She can't."]


def test_the_chart_tells_how_each_scene_ended_in_a_drawing_in_words_and_in_a_table():
    book = Html(
        exported(
            "html",
            Block("sheet", "Her sheet", "Now: Sanguine 3, Choleric 1."),
            CLIFF,
            roll("Sanguine 2, Choleric 1"),
            roll("Sanguine 0, Choleric 1"),
            Block("scene", "A rest"),
            Block("scene", "The cave"),
            roll("Sanguine 1, Choleric 1"),
        )
    )
    assert book.texts("h2")[-1] == "The Humours, scene by scene"
    assert book.texts("figcaption") == [
        "Sanguine starts at 3, falls to 0 and ends at 1. Choleric stays at 1."
    ]
    assert (
        " ".join(book.texts("th", "td")[3:])
        == "Start 3 1 1. The cliff 0 1 2. A rest 0 1 3. The cave 1 1"
    )
    assert " ".join(book.texts("text")[:-1]) == "Sanguine 3 0 0 1 Choleric 1 1 1 1 Start 1 2 3"
    three, none, _, one = [float(each["cy"]) for each in book.elements if "cy" in each][:4]
    assert none - three == pytest.approx(3 * (none - one), abs=0.5)
    assert three < none


def test_the_book_names_a_speaker_once_until_another_speaks():
    speeches = [Block("speech", who, "Well?") for who in ("Puck", "Puck", "Puck", "Hecate", "Puck")]
    book = Html(exported("html", *speeches))
    assert book.texts("p", of_class="label") == ["Puck", "Hecate", "Puck"]


def test_one_tally_makes_no_chart():
    assert not Html(exported("html", CLIFF, roll("Grief 2"))).texts("figure")


def test_lonelog_has_the_notations_header_sessions_and_scenes():
    _, front, log = export(TWO_SESSIONS, "lonelog", say).split("---\n")
    assert yaml.load(front, yaml.BaseLoader) == {
        "title": "Avis: The Night",
        "ruleset": "The Night, the Wilderness, and the Power",
        "pcs": "Avis",
        "start_date": "2026-03-14",
        "last_update": "2026-03-15",
        "tools": "Evensong",
    }
    assert re.findall(r"(?m)^(?:#|\*Date).*", log) == [
        "# Avis: The Night",
        "## Session 1",
        "*Date: 2026-03-14*",
        "### S1 *The cliff*",
        "## Session 2",
        "*Date: 2026-03-15*",
        "### S1 *The cliff*",
        "### S2 *The cave*",
    ]


@pytest.mark.parametrize(
    ("blocks", "notation"),
    [
        (
            [
                Block("narration", "", "Avis chooses to climb."),
                Block("mechanics", "Success", "Choleric 5.\nA die comes back.\nNow: Choleric 2."),
            ],
            "@ Climb\nd: Choleric 5 -> Success\n=> A die comes back.\n[PC:Avis|Choleric 2]",
        ),
        (
            [CLIFF, Block("mechanics", "Changed", "Her die showed 4.")],
            "@ Face “The cliff”\nd: Her die showed 4 -> Changed",
        ),
        (
            [Block("mechanics", "Won, with 9", "Difficulty 1.\nBody 5 and Will 4.")],
            "d: Difficulty 1. Body 5 and Will 4 -> Won, with 9",
        ),
        (
            [Block("mechanics", "Lost", "Body 5.\nGrief rises to 3.")],
            "d: Body 5 -> Lost\n=> Grief rises to 3.",
        ),
        (
            [Block("sheet", "His sheet", "Heart d12, Body d4 and Will d6.\nNow: Grief 2.")],
            "[PC:Avis\n  | Heart:d12\n  | Body:d4\n  | Will:d6\n  | Grief 2\n]",
        ),
        (
            [Block("sheet", "", "Promise: No"), Block("sheet", "", "Promise, broken: No")],
            "[PC:Avis\n  | Promise: No\n]\n\n[PC:Avis\n  | Promise, broken: No\n  | -Promise\n]",
        ),
        ([Block("oracle", "Is it locked?", "No.")], "? Is it locked?\n-> No."),
        ([Block("oracle", "A name", "Cybil")], "gen: A name -> Cybil"),
        ([Block("speech", "Puck", "Guess again.")], 'N (Puck): "Guess again."'),
        ([Block("lesson", "About herself", "She lies.")], "=> Lesson. About herself: She lies."),
        (
            [Block("regret", "Dream: overcome. Grief 2", "Place: The orchard")],
            "=> Dream: overcome. Grief 2 [Thread:The orchard|Closed]",
        ),
        ([Block("aside", "Aside", "Buy milk.")], "(note: Buy milk.)"),
        ([Block("reflection", "Well?", "Tired.")], "(reflection: Well? Tired.)"),
    ],
)
def test_lonelog_puts_each_step_of_play_in_its_notation(blocks, notation):
    assert exported("lonelog", *blocks).endswith(f"\n```lonelog\n{notation}\n```\n")
