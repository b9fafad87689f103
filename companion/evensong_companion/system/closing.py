"""How a system says that it is time to go."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGHUP", "SIGTERM", "SIGBREAK")
    if hasattr(signal, name)
]

_CLOSE_EVENT = 2
"""The events from this one up are a closed window, a log-off and a shutdown."""

if sys.platform == "win32":

    @contextmanager
    def closing_is_signalled() -> Iterator[None]:
        """A closed window raises SIGTERM, and the process lives until this block is left.

        Windows tells a new thread instead, and ends the process once that returns, or in 5 s.
        """
        import ctypes

        left = threading.Event()

        def told(event: int) -> bool:
            if event >= _CLOSE_EVENT and not left.is_set():
                signal.raise_signal(signal.SIGTERM)
                left.wait()
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(told)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            left.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)

else:

    @contextmanager
    def closing_is_signalled() -> Iterator[None]:
        """A closed window already sends SIGHUP."""
        yield
