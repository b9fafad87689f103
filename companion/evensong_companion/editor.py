"""Handing text to the player's own editor."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals.store import read_text
from evensong_journals.store.scratch import file_to_edit

_USUAL_EDITORS = ("notepad",) if sys.platform == "win32" else ("nano", "editor", "vim", "vi")


class EditingCutShort(KeyboardInterrupt):
    """Evensong was told to stop while the editor was open. `text` is what had been saved."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


def edit_text(initial: str = "") -> str:
    """The text as the player leaves it. A Refusal has whatever was saved as its fact `text`."""
    with file_to_edit(initial) as path:
        try:
            edit_file(path)
            return read_text(path).rstrip() if path.exists() else ""
        except Refusal as refusal:
            raise Refusal(refusal.key, **refusal.facts, text=_saved(path)) from None
        except KeyboardInterrupt:
            raise EditingCutShort(_saved(path)) from None


def edit_file(path: Path) -> None:
    variable = "VISUAL" if os.environ.get("VISUAL", "").strip() else "EDITOR"
    editor = os.environ.get(variable, "").strip() or next(filter(shutil.which, _USUAL_EDITORS), "")
    if not editor:
        raise Refusal("editor.none")
    try:
        status = _run([*_words(editor), os.fspath(path.absolute())])
    except (OSError, ValueError):
        raise Refusal("editor.missing", editor=editor, variable=variable) from None
    if status:
        raise Refusal("editor.failed", editor=editor, status=abs(status))


def _words(editor: str) -> list[str]:
    if whole := shutil.which(editor):
        return [whole]
    program, *arguments = shlex.split(editor, posix=sys.platform != "win32")
    program = os.path.expanduser(program.strip('"'))  # noqa: PTH111
    return [shutil.which(program) or program, *arguments]


def _run(command: list[str]) -> int:
    # Ctrl-C is the editor's while it is open. A handler, unlike SIG_IGN, is not inherited.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    # When a program drives Evensong, the editor must not eat its answers or write among its JSON.
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    try:
        return subprocess.call(
            command,
            stdin=None if sys.stdin.isatty() else subprocess.DEVNULL,
            stdout=None if at_terminal else sys.__stderr__,
        )
    finally:
        signal.signal(signal.SIGINT, usual)


def _saved(path: Path) -> str:
    with suppress(OSError, Refusal):
        return read_text(path).rstrip()
    return ""
