"""Noticing a key while the voice finishes and no question is open."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def watching_keys() -> Iterator[Callable[[], bool]]:
    """Yields a function that says whether a key was pressed, and swallows that key."""
    if not _in_foreground():
        yield lambda: False
    elif sys.platform == "win32":
        import msvcrt

        yield lambda: bool(msvcrt.kbhit() and msvcrt.getwch())
    else:
        import select
        import termios
        import tty

        keyboard = sys.stdin.fileno()
        before = termios.tcgetattr(keyboard)
        try:
            tty.setcbreak(keyboard, termios.TCSANOW)
            yield lambda: bool(select.select([keyboard], [], [], 0)[0])
        finally:
            # The terminal may have been closed meanwhile.
            with suppress(termios.error):
                termios.tcsetattr(keyboard, termios.TCSAFLUSH, before)


def _in_foreground() -> bool:
    try:
        if sys.platform == "win32":
            return sys.stdin.isatty()
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except (OSError, ValueError):
        return False
