"""Keys from a terminal on Linux or macOS."""

import codecs
import os
import select
import signal
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from evensong_companion.system import TerminalGone

assert sys.platform != "win32"

_alarm = cache(os.pipe)
"""Only one thread reads keys at a time, so one pipe serves to wake it."""


class UnixKeys:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")
        self._woken, self._wake = _alarm()

    def in_foreground(self) -> bool:
        try:
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        except (OSError, ValueError):
            return False

    @contextmanager
    def key_by_key(self) -> Iterator[None]:
        """Left to itself, a terminal holds keys back until Enter and cuts lines at 4,095 bytes."""
        try:
            self._usual = termios.tcgetattr(sys.stdin)
            mode = termios.tcgetattr(sys.stdin)
            mode[0] &= ~termios.ICRNL
            mode[3] &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
            mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
            mode[6][termios.VSUSP] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
            termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
        except termios.error:
            raise TerminalGone from None
        try:
            yield
        finally:
            with suppress(termios.error):
                termios.tcsetattr(sys.stdin, termios.TCSANOW, self._usual)

    def take(self, wait: float | None) -> str:
        keyboard = sys.stdin.fileno()
        # A short wait decides whether a paste goes on, and must not be cut shorter.
        watched = [keyboard, self._woken] if wait is None else [keyboard]
        ready = select.select(watched, [], [], wait)[0]
        if self._woken in ready:
            os.read(self._woken, 4096)
        if keyboard not in ready:
            return ""
        with suppress(OSError):
            if arrived := os.read(keyboard, 65536):
                return self._decoder.decode(arrived)
        raise TerminalGone

    def wake(self) -> None:
        os.write(self._wake, b".")

    def suspend(self) -> bool:
        ours = termios.tcgetattr(sys.stdin)
        termios.tcsetattr(sys.stdin, termios.TCSANOW, self._usual)
        os.kill(0, signal.SIGTSTP)
        termios.tcsetattr(sys.stdin, termios.TCSANOW, ours)
        return True
