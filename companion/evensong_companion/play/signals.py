"""Leaving safely when the terminal closes or the player presses Ctrl-C."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace

from evensong_companion.system.closing import SIGNALS, closing_is_signalled

_leaving = SimpleNamespace(held=0, asked=False)


@contextmanager
def leaving_on_signals() -> Iterator[None]:
    """Treat a hang-up, or a request to end, as Ctrl-C."""
    before = {number: signal.signal(number, _leave) for number in SIGNALS}
    try:
        with closing_is_signalled():
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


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
