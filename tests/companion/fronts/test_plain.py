import json
import signal
import subprocess
import sys
from pathlib import Path

from tests.support import need_unix

STAGE = Path(__file__).with_name("stage.py")


def piped(tmp_path, typed, *python_options):
    report = tmp_path / "report"
    command = [sys.executable, *python_options, STAGE, "plain", report]
    done = subprocess.run(command, input=typed, capture_output=True, check=True, timeout=60)
    entries = map(json.loads, report.read_text().splitlines())
    return done, [entry[1] for entry in entries if entry[0] == "answer"]


def test_typing_and_editing_past_the_edge_of_the_window_write_no_escape_sequence(stage):
    plain = stage("plain", columns=20)
    plain.answer("a line that runs past the edge" + "\x7f" * 13 + "on\x01\x1b[C\x1b[A long\t\x05!")
    assert plain.recorded("answer") == ["a long\t line that runs on!"]
    assert b"\x1b" not in plain.output


def test_each_typed_character_is_written_once(stage):
    plain = stage("plain", columns=20)
    typed = "a line that runs past the edge"
    for count, key in enumerate(typed, 1):
        plain.press(key)
        plain.recorded("key", count)
    plain.wait_for("edge")
    assert plain.output.endswith(b"go on.\r\n> " + typed.encode())


def test_a_table_is_said_in_words(stage):
    assert stage("plain").tell({"text": "Two are close.", "drawn": "┌─┐"}) == ["Two are close."]


def test_a_piped_line_is_one_answer_whatever_its_bytes_or_ending(tmp_path):
    _, answers = piped(tmp_path, b"one\r\n\ncaf\xc3\xa9 \xff\n/write\na\n\nb\n . \nlast")
    assert answers == ["one", "", "café \ufffd", "a\n\nb", "last"]


def test_piped_answers_are_echoed_unless_they_are_private(tmp_path):
    done, _ = piped(tmp_path, b"I knock.\n/private\nsecret\n/private\n/write\nsecret\n.\n")
    assert b"Enter to go on.\n> I knock.\nTell it.\n" in done.stdout.replace(b"\r", b"")
    assert b"secret" not in done.stdout


def test_plain_mode_loads_neither_prompt_toolkit_nor_rich(tmp_path):
    done, _ = piped(tmp_path, b"one\n", "-X", "importtime")
    loaded = {row.rpartition("|")[2].strip() for row in done.stderr.decode().splitlines()}
    assert "evensong_companion.fronts.plain" in loaded
    assert not loaded & {"prompt_toolkit", "wcwidth", "chardet", "markdown_it", "yaml"}


def test_interrupting_a_wait_on_a_pipe_loses_no_line(tmp_path):
    need_unix("signals")
    report = tmp_path / "report"
    command = [sys.executable, STAGE, "plain", report]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"half a ")
        process.stdin.flush()
        assert process.stdout.readline() == b"Tell it.\n"
        process.send_signal(signal.SIGUSR1)
        while process.stdout.readline() not in (b"Tell it.\n", b""):
            pass
        process.communicate(b"line\n")
    assert list(map(json.loads, report.read_text().splitlines())) == [
        ["interrupted", ""],
        ["answer", "half a line"],
        ["EOFError", ""],
    ]


def test_backspace_takes_an_emoji_with_its_skin_tone(stage):
    plain = stage("plain")
    plain.press("a👍🏽\x7fb\r")
    assert plain.recorded("answer") == ["ab"]
