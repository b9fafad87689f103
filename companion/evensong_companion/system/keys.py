"""A terminal's keys, as they are pressed. On every system they are what an xterm would send."""

import sys
from contextlib import AbstractContextManager
from typing import Protocol


class Keys(Protocol):
    def in_foreground(self) -> bool:
        """Whether keys can be read at all."""

    def key_by_key(self) -> AbstractContextManager[None]:
        """Keys are read only within this."""

    def take(self, wait: float | None) -> str:
        """All that has arrived, within so many seconds. With None it may still come back empty."""

    def wake(self) -> None:
        """Have `take` come back soon. Any thread may call this."""

    def suspend(self) -> bool:
        """Go back to the shell until it resumes us. False where no shell can."""


def terminal_keys() -> Keys:
    if sys.platform == "win32":
        from evensong_companion.system.windows_keys import WindowsKeys

        return WindowsKeys()
    else:  # noqa: RET505  mypy follows only one branch.
        from evensong_companion.system.unix_keys import UnixKeys

        return UnixKeys()
