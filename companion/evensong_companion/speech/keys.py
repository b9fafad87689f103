"""Noticing a key while the voice finishes and no question is open."""

from collections.abc import Callable
from contextlib import suppress

from evensong_companion.system import TerminalGone
from evensong_companion.system.keys import terminal_keys

_GLANCE = 0.01


def until_key_or(quiet: Callable[[float], bool]) -> None:
    """`quiet` waits for at most so many seconds. A key that ends the wait is swallowed."""
    keys = terminal_keys()
    if not keys.in_foreground():
        while not quiet(_GLANCE):
            pass
        return
    with suppress(TerminalGone), keys.key_by_key():
        while not (quiet(_GLANCE) or keys.take(0)):
            pass
