"""What the plain front and the full REPL both promise at a terminal."""

import signal

import pytest

from evensong_companion.text import cleaned

pytestmark = pytest.mark.slow

PARAGRAPHS = "The door was shut.\n\nShe knocked — twice, 静かに.\n\n/quit was no command here."


def test_paragraphs_pasted_together_are_one_answer(either):
    either.paste(PARAGRAPHS)
    either.type("", "no command here.")
    either.press("\r")
    assert either.recorded("answer") == [PARAGRAPHS]


def test_a_paste_that_the_terminal_does_not_mark_is_one_answer_too(either):
    either.press(PARAGRAPHS.replace("\n", "\r") + "\r")
    assert either.recorded("answer") == [PARAGRAPHS]


def test_a_paste_of_a_hundred_thousand_characters_arrives_whole(either):
    passage = ("She walked on, and on’t. " * 1000 + "\n\n") * 3 + "x" * 24_994
    assert len(passage) == 100_000
    either.paste(passage)
    either.press("\r")
    assert either.recorded("answer") == [passage]


@pytest.mark.parametrize("mode", ["plain", "full"])
def test_answers_typed_before_the_program_is_ready_stay_separate(stage, mode):
    early = stage(mode, ready=False)
    early.press("the first answer, which runs to some length\r\rthe third\r")
    assert early.recorded("answer", 3) == [
        "the first answer, which runs to some length",
        "",
        "the third",
    ]


def test_a_script_may_end_its_lines_with_a_line_feed(either):
    either.press("onward\n")
    assert either.recorded("answer") == ["onward"]


def test_bytes_that_are_not_text_do_no_harm(either):
    either.press(b"caf\xe9 \xff!\r")
    assert [cleaned(answer) for answer in either.recorded("answer")] == ["caf\ufffd \ufffd!"]


@pytest.mark.parametrize("mode", ["plain", "full"])
def test_the_smallest_window_still_takes_an_answer(stage, mode):
    tiny = stage(mode, columns=6, rows=3)
    tiny.press("/")
    tiny.recorded("key")
    tiny.press("\x7f夜の森 and on\r")
    assert tiny.recorded("answer") == ["夜の森 and on"]


def test_a_line_can_be_edited(either):
    either.answer("junk\x15te cat junk\x17satt\x7f\x01\x1b[Ch\x05.\x1b[D\x1b[D\x1b[3~ng")
    assert either.recorded("answer") == ["the cat sang."]
    assert "> the cat sang." in either.rows


def test_escape_hushes_and_changes_nothing(either):
    either.type("one two")
    heard = len(either.recorded("key"))
    either.press("\x1b")
    either.recorded("key", heard + 1)
    either.wait_until(either.escape_has_settled)
    either.press("\r")
    assert either.recorded("answer") == ["one two"]


def test_ctrl_t_asks_for_dictation_and_keeps_what_was_typed(either):
    either.press("so far\x14")
    assert either.recorded("answer") == ["/dictate"]
    assert either.recorded("unsent") == ["so far"]


@pytest.mark.parametrize(("key", "end"), [("\x03", "KeyboardInterrupt"), ("\x04", "EOFError")])
def test_leaving_keeps_the_draft_and_gives_the_terminal_back(either, key, end):
    either.type("half a thought")
    either.press(key)
    assert either.recorded(end) == ["half a thought"]
    assert either.wait_for_exit() == 0
    assert either.process.getecho()


def test_nothing_is_unsent_once_it_has_been_sent(either):
    either.answer("a whole thought")
    either.press("\x04")
    assert either.recorded("EOFError") == [""]


def test_being_told_to_stop_keeps_the_draft(either):
    either.type("half a thought")
    either.process.kill(signal.SIGTERM)
    assert either.recorded("KeyboardInterrupt") == ["half a thought"]


def test_closing_the_window_in_mid_write_keeps_every_line(either):
    either.answer("/write")
    either.type("one\r\rand two", "and two")
    either.hang_up()
    assert either.recorded("KeyboardInterrupt") == ["one\n\nand two"]
    assert either.process.exitstatus == 0


@pytest.mark.parametrize("ending", ["\r.\r", "\x04"])
def test_write_takes_lines_up_to_a_lone_full_stop_or_the_end_of_input(either, ending):
    either.answer("/write")
    either.press("One.\r\r/two" + ending)
    assert either.recorded("answer") == ["One.\n\n/two"]


def test_a_draft_is_given_back_already_typed(either):
    either.type("/draft she had\r", "> she had")
    either.press(" gone\r")
    assert either.recorded("answer", 2)[1] == "she had gone"


def test_another_thread_can_interrupt_a_read(either):
    either.type("so far")
    either.process.kill(signal.SIGUSR1)
    assert either.recorded("interrupted") == ["so far"]


def test_a_notice_from_another_thread_spares_what_is_being_typed(either):
    either.type("so far")
    either.process.kill(signal.SIGUSR2)
    either.wait_for("The voice has stopped. > so far")
    either.press(" so good\r")
    assert either.recorded("answer") == ["so far so good"]


def test_text_is_never_markup_and_cannot_steer_the_terminal(either):
    text = "<b>&amp;</b> [red]{x} \x1b[2J\x1b]0;owned\x07\x9b\u202eend"
    assert either.tell({"text": text}) == ["<b>&amp;</b> [red]{x} end"]
    assert either.screen.title == ""


@pytest.mark.parametrize("mode", ["plain", "full"])
def test_a_narrow_window_wraps_between_words_and_hangs_a_line_of_verse(stage, mode):
    verse = "There is a cliff, whose high and bending head\nLooks fearfully"
    assert stage(mode, columns=30).tell(
        {"text": verse, "style": "verse"},
        {"text": "The path ends at nothing, far above the tide.", "style": "story"},
        {"text": "夜" * 20, "style": "story"},
        {"text": "Come in.", "style": "speech", "title": "The Queen"},
    ) == [
        "  There is a cliff, whose",
        "    high and bending head",
        "  Looks fearfully",
        "",
        "The path ends at nothing, far",
        "above the tide.",
        "",
        "夜" * 14,
        "夜" * 6,
        "",
        "  The Queen: Come in.",
    ]


def test_verse_is_followed_by_its_source(either):
    verse, source = either.tell({"text": "Never, never.", "style": "verse", "title": "Lear"})
    assert verse == "    Never, never."
    assert source in ("        Lear", "        — Lear")


def test_options_are_numbered_with_their_notes_and_details(either):
    either.answer("/choose")
    assert "Which way?\n  1. The ford, 2 dice: wade.\n  2. The bridge\n>" in either.transcript
