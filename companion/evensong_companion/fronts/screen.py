"""Writing to a terminal that may be closed at any moment."""

import errno
import os
import sys
import time
from typing import NoReturn


def write(text: str) -> None:
    """A closed pipe is an error. A closed window is not: there may still be words to save."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EIO, errno.ENXIO):
            raise
        _discard_output()


def window() -> os.terminal_size:
    try:
        size = os.get_terminal_size(sys.stdout.fileno())
    except OSError:
        size = os.terminal_size((0, 0))
    return os.terminal_size((size.columns or 80, size.lines or 24))


def hang_up() -> NoReturn:
    """End a read whose terminal has gone."""
    _discard_output()
    # SIGHUP is on its way from the shell. Let it land here, and not while the draft is being saved.
    time.sleep(0.25)
    raise KeyboardInterrupt


def _discard_output() -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    os.close(nowhere)
