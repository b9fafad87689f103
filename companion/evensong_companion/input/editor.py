"""Handing text to the player's own editor."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from evensong_companion.system import shell
from evensong_engine.refusal import Refusal
from evensong_journals.store import read_text, version
from evensong_journals.store.scratch import discard, file_to_edit, in_use

_AT_ONCE = 3
"""Seconds. An editor that is back sooner, having saved nothing, may only have opened a window."""


class StillOpen(Refusal):
    """The editor did not wait for the player."""


def edit_text(initial: str, folder: Path, private: bool, rescue: Callable[[str], None]) -> str:
    """The text as the player leaves it. If that goes wrong, `rescue` is given what was saved."""
    try:
        path = file_to_edit(folder, initial, private=private)
    except OSError as error:
        rescue(initial)
        raise Refusal("cli.file_failed", path=folder, cause=error.strerror) from None
    try:
        with in_use(path.parent):
            edit_file(path)
        text = read_text(path).rstrip() if path.exists() else ""
    except StillOpen as still_open:
        raise Refusal("editor.still_open", path=path, **still_open.facts) from None
    except (Refusal, KeyboardInterrupt):
        with suppress(OSError, Refusal):
            rescue(read_text(path).rstrip())
            discard(path)
        raise
    discard(path)
    return text


def edit_file(path: Path) -> None:
    variable = "VISUAL" if os.environ.get("VISUAL", "").strip() else "EDITOR"
    editor = os.environ.get(variable, "").strip() or next(filter(shutil.which, shell.EDITORS), "")
    if not editor:
        raise Refusal("editor.none")
    before, began = version(path), time.monotonic()
    try:
        status = _run([*_words(editor), os.fspath(path.absolute())])
    except (OSError, ValueError):
        raise Refusal("editor.missing", editor=editor, variable=variable) from None
    if status:
        raise Refusal("editor.failed", editor=editor, status=abs(status))
    if time.monotonic() - began < _AT_ONCE and path.exists() and version(path) == before:
        raise StillOpen("editor.did_not_wait", editor=editor, variable=variable)


def _words(editor: str) -> list[str]:
    if whole := shutil.which(editor):
        return [whole]
    program, *arguments = shell.split(editor)
    program = os.path.expanduser(program)  # noqa: PTH111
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
