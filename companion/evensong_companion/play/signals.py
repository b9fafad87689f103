"""Leaving safely when the terminal closes or the player presses Ctrl-C."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace

_leaving = SimpleNamespace(held=0, asked=False)


@contextmanager
def leaving_on_signals() -> Iterator[None]:
    """Treat a hang-up, or a request to end, as Ctrl-C."""
    names = [name for name in ("SIGINT", "SIGHUP", "SIGTERM") if hasattr(signal, name)]
    before = {name: signal.signal(getattr(signal, name), _leave) for name in names}
    try:
        yield
    finally:
        for name, handler in before.items():
            signal.signal(getattr(signal, name), handler)


@contextmanager
def undisturbed() -> Iterator[None]:
    """Put off leaving until the save, the page and what is in memory agree again."""
    _leaving.held += 1
    try:
        yield
    finally:
        _leaving.held -= 1
    if _leaving.asked and not _leaving.held:
        _leaving.asked = False
        raise KeyboardInterrupt


def _leave(number: int, _: object) -> None:
    if number != signal.SIGINT:
        signal.signal(number, signal.SIG_IGN)  # A closing window hangs up twice.
    if not _leaving.held:
        raise KeyboardInterrupt
    _leaving.asked = True
