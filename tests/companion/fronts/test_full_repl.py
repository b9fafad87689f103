import re

import pytest

pytestmark = pytest.mark.slow

UP, DOWN = "\x1b[A", "\x1b[B"


@pytest.fixture
def repl(stage):
    return stage("full")


@pytest.mark.parametrize("key", ["\x1b\r", "\n"])
def test_alt_enter_and_ctrl_j_start_a_new_line(repl, key):
    repl.type("one")
    repl.wait_for("Ctrl-J for a new line")  # In Windows terminals Alt-Enter is full screen.
    repl.press(key)
    repl.wait_until(lambda: repl.screen.cursor.x == 2)
    repl.press("two\r")
    assert repl.recorded("answer") == ["one\ntwo"]


def test_a_command_is_offered_with_its_help_and_completed(repl):
    repl.type("/s", "/sheet Show her sheet. /spark Offer a detail.")
    assert "/undo" not in repl.words
    repl.type("p\t", "> /spark")
    repl.press("\r")
    assert repl.recorded("answer") == ["/spark"]


def test_an_option_is_completed_in_any_letter_case(repl):
    repl.answer("/choose")
    repl.type("THE B\t", "> The bridge")


@pytest.mark.parametrize(
    ("columns", "status"),
    [
        (80, "Avis · Act Two · Sanguine 3, Phlegmatic 3, Choleric 3, Melancholic 3"),
        (40, "Avis · Act Two · Sanguine 3, Phlegmatic\n3, Choleric 3, Melancholic 3"),
        (24, "Avis · Act Two"),
    ],
)
def test_the_status_line_drops_its_last_parts_and_stays_out_of_the_transcript(
    stage, columns, status
):
    repl = stage("full", columns=columns)
    repl.answer("on")
    assert repl.transcript.endswith(f"\n{status}")
    assert repl.transcript.count("Avis") == 1


def test_the_transcript_shows_what_enter_alone_chose(repl):
    repl.answer("/choose")
    repl.answer()
    assert "> The ford" in repl.rows


def test_the_cursor_position_is_never_asked_for(repl):
    repl.answer("on")
    assert b"\x1b[6n" not in repl.output


def test_what_is_typed_wraps_between_words_and_up_climbs_one_row(stage):
    repl = stage("full", columns=24)
    repl.type("she walked along the clifftop path")
    assert "> she walked along the\n  clifftop path" in repl.transcript
    repl.press(f"{UP}{UP}*\r")
    assert repl.recorded("answer") == ["she walked al*ong the clifftop path"]


def test_prose_keeps_to_its_measure_in_a_wide_window(stage):
    rows = stage("full", columns=160).tell({"text": "word " * 60, "style": "story"})
    assert [len(row) for row in rows] == [84, 84, 84, 44]


def test_history_recalls_an_answer_but_never_a_private_one(repl):
    for answer in ("in the open", "/private", "my real regret"):
        repl.answer(answer)
    repl.type(UP, "Enter to go on. > /private ─")
    repl.press(f"{UP}\r")
    assert repl.recorded("answer", 4)[3] == "in the open"
    assert "real regret" not in repl.words


def test_a_table_is_drawn_where_it_fits_and_said_in_words_where_it_does_not(stage):
    repl = stage("full", columns=30)
    drawn = "  ┌─┐\n\nA caption is wrapped like other prose."
    assert repl.tell({"text": "words", "drawn": drawn}) == [
        "  ┌─┐",
        "",
        "A caption is wrapped like",
        "other prose.",
    ]
    assert repl.tell({"text": "words", "drawn": "─" * 40}) == ["words"]


def test_marked_words_stand_out(repl):
    repl.tell({"text": "a\x07 dark door", "marked": [[3, 7]]})
    row = repl.screen.buffer[repl.rows.index("a dark door")]
    assert "".join(row[x].data for x in range(11) if row[x].reverse) == "dark"


@pytest.mark.parametrize(("variable", "coloured"), [("", True), ("1", False)])
def test_no_color_is_respected(stage, variable, coloured):
    repl = stage("full", NO_COLOR=variable)
    repl.tell({"text": "Act One", "style": "heading"}, {"text": "No.", "style": "error"})
    repl.type("/", "Show her sheet.")
    assert bool(re.search(rb"\x1b\[(\d+;)*(3|4|9|10)\d(;\d+)*m", repl.output)) == coloured


def test_a_long_text_is_shown_a_screenful_at_a_time(stage):
    repl = stage("full", rows=12)
    repl.type("/browse 50\r", "Space for more")
    assert "Row 9." in repl.words
    assert "Row 10." not in repl.words
    heard = len(repl.recorded("key"))
    repl.type(" ", "Row 19. 39%")
    repl.type(DOWN, "Row 20. 41%")
    repl.type("q", "Row 20. Tell it.")
    assert len(repl.recorded("key")) == heard + 3
