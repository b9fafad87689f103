"""Commands as a person types them."""

import shlex
import subprocess
import sys

PYTHON = "py" if sys.platform == "win32" else "python3"
EDITORS = ("notepad",) if sys.platform == "win32" else ("nano", "editor", "vim", "vi")


def joined(*words: str) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def split(command: str) -> list[str]:
    """Raises ValueError if a quotation is not closed."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        # A path holds backslashes, and may hold an apostrophe. Git's guides quote with those.
        words.escape, words.quotes = "", "\"'" if command.startswith("'") else '"'
    return list(words)
