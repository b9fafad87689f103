"""Making the standard streams behave alike everywhere."""

import errno
import io
import os
import sys
from typing import Any


def prepare() -> None:
    """Read and write any text in any locale. A locale that is only ASCII is taken for UTF-8."""
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: PTH123, SIM115
    for name in ("stdin", "stdout", "stderr"):
        if not isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            continue
        if sys.platform == "win32":
            setattr(sys, name, stream := _as_on_unix(stream))
        own = stream.isatty() and stream.encoding.lower() not in ("ascii", "ansi_x3.4-1968")
        stream.reconfigure(encoding=stream.encoding if own else "utf-8", errors="replace")


def allow_escape_sequences() -> None:
    if sys.platform == "win32":
        os.system("")  # The shell turns them on in an older console, and leaves them so.


class _Redirected(io.FileIO):
    """Windows calls NUL a terminal, and a pipe that its reader has closed an invalid argument."""

    def isatty(self) -> bool:
        return False

    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None


def _as_on_unix(stream: io.TextIOWrapper) -> io.TextIOWrapper:
    if not isinstance(getattr(stream.buffer, "raw", stream.buffer), io.FileIO):
        return stream  # A real console has a class of its own.
    raw = _Redirected(stream.fileno(), "w" if stream.writable() else "r", closefd=False)
    buffered = io.BufferedWriter(raw) if stream.writable() else io.BufferedReader(raw)
    return io.TextIOWrapper(buffered, line_buffering=True)
