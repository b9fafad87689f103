import sys

import pytest

from evensong_companion.input.editor import edit_text
from evensong_companion.system import shell
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book
from tests.support import WINDOWS, need_unix


@pytest.fixture
def editor(monkeypatch):
    """Make the player's editor a line of Python, in which `path` is the file."""
    monkeypatch.delenv("VISUAL", raising=False)

    def use(code, variable="EDITOR"):
        program = f"import os, pathlib, sys; path = pathlib.Path(sys.argv[1]); {code}"
        monkeypatch.setenv(variable, shell.joined(sys.executable, "-c", program))

    return use


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_text_comes_back_however_the_editor_saved_it(editor, tmp_path, encoding):
    editor(
        f"path.write_bytes((path.read_text('utf-8') + '\\r\\nau lait\\r\\n').encode({encoding!r}))"
    )
    assert edit_text("café", tmp_path, False, print) == "café\nau lait"


def test_visual_comes_before_editor(editor, tmp_path):
    editor("path.write_text('editor')")
    editor("path.write_text('visual')", "VISUAL")
    assert edit_text("", tmp_path, False, print) == "visual"


def test_the_file_is_private_and_goes_with_the_editors_backups(editor, tmp_path):
    need_unix("permission bits")
    editor(
        "path.with_suffix('.bak').touch();"
        "path.write_text(f'{path.stat().st_mode & 0o777:o} {path.parent.stat().st_mode & 0o777:o}')"
    )
    assert edit_text("", tmp_path / "story", False, print) == "600 700"
    assert list(tmp_path.iterdir()) == []


def test_what_a_failing_editor_saved_is_rescued(editor, tmp_path):
    rescued = []
    editor("path.write_text('saved in time'); sys.exit(3)")
    with pytest.raises(Refusal) as refused:
        edit_text("before", tmp_path, False, rescued.append)
    assert rescued == ["saved in time"]
    assert "number 3" in Book().explain(refused.value)


@pytest.mark.parametrize("command", ["no-such-editor --wait", "'unclosed"])
def test_an_editor_that_cannot_start_is_named_and_the_text_is_kept(monkeypatch, tmp_path, command):
    monkeypatch.setenv("VISUAL", command)
    rescued = []
    with pytest.raises(Refusal) as refused:
        edit_text("before", tmp_path, False, rescued.append)
    assert rescued == ["before"]
    assert f"“{command}” could not be started. Set VISUAL" in Book().explain(refused.value)


def test_ctrl_c_belongs_to_the_editor_while_it_is_open(editor, tmp_path):
    need_unix("signals")
    editor("os.kill(os.getppid(), 2); path.write_text('still here')")
    assert edit_text("", tmp_path, False, print) == "still here"


@pytest.mark.parametrize("quote", "\"'")
def test_an_editors_arguments_lose_their_quotes(monkeypatch, tmp_path, quote):
    (script := tmp_path / "my editor.py").write_text(
        "import sys; open(sys.argv[-1], 'w').write('|'.join(sys.argv[1:-1]))"
    )
    words = f'"{sys.executable}" "{script}" -w "two words" --title="a b" #1'
    monkeypatch.setenv("VISUAL", words.replace('"', quote))
    assert edit_text("", tmp_path, False, print) == "-w|two words|--title=a b|#1"


@pytest.mark.skipif(not WINDOWS, reason="elsewhere these two characters quote")
def test_a_windows_path_keeps_its_backslashes_and_apostrophes():
    assert shell.split(r"C:\Users\O'Neil\ed.exe -w") == [r"C:\Users\O'Neil\ed.exe", "-w"]
