"""What differs between Linux, macOS and Windows, with one module for each concern."""

import sys

NAME = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
"""It chooses among lines of advice. Any other Unix gets Linux's."""


class TerminalGone(Exception):
    """Its window has been closed."""
