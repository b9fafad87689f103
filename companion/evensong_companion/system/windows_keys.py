"""Keys from a Windows console.

msvcrt.getwch() will not do: it cannot tell “à” from an arrow, nor a paste from typing.
"""

import ctypes
import msvcrt
import struct
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from ctypes.wintypes import DWORD, HANDLE

from evensong_companion.system import TerminalGone
from evensong_companion.system.surrogates import Surrogates

assert sys.platform == "win32"

_RECORD = struct.Struct("<HxxIHHHHI")
"""An INPUT_RECORD: its kind, then for a key: down, repeats, key, scan code, character, shifts."""
_MOST_RECORDS = 2048
_KEY_EVENT, _ALT, _ALT_HELD, _TIMED_OUT = 1, 0x12, 0x3, 0x102
_SEQUENCES = {0x23: "F", 0x24: "H", 0x25: "D", 0x26: "A", 0x27: "C", 0x28: "B", 0x2E: "3~"}
"""End, Home, the arrows and Delete, which carry no character."""
_GLANCE = 0.05
"""The longest wait, since Python sees no Ctrl-C until a wait is over."""

_kernel = ctypes.WinDLL("kernel32")


class WindowsKeys:
    def __init__(self) -> None:
        self._surrogates = Surrogates()

    def in_foreground(self) -> bool:
        return sys.stdin.isatty()

    def key_by_key(self) -> AbstractContextManager[None]:
        """The console's mode is left alone, and so its own Ctrl-V still pastes."""
        return nullcontext()

    def take(self, wait: float | None) -> str:
        console = HANDLE(msvcrt.get_osfhandle(sys.stdin.fileno()))
        until, typed = time.monotonic() + (_GLANCE if wait is None else wait), ""
        # Most records are no key at all: a key let go, the mouse, the window's focus.
        while _arrives(console, 0 if typed else until - time.monotonic()):
            typed += self._surrogates.joined(typed_in(_records(console)))
        return typed

    def wake(self) -> None:
        """No wait is long enough to need it."""

    def suspend(self) -> bool:
        return False


def typed_in(records: bytes) -> str:
    typed = []
    for kind, down, repeats, key, _, character, shifts in _RECORD.iter_unpack(records):
        # A character that is entered by its number comes as Alt is let go. Some are pasted so.
        if kind == _KEY_EVENT and character and (down or key == _ALT):
            typed.append(chr(character) * max(repeats, 1))
        elif kind == _KEY_EVENT and down and key in _SEQUENCES and not shifts & _ALT_HELD:
            typed.append(f"\x1b[{_SEQUENCES[key]}" * max(repeats, 1))
    return "".join(typed)


def _arrives(console: HANDLE, seconds: float) -> bool:
    return bool(_kernel.WaitForSingleObject(console, max(round(seconds * 1000), 0)) != _TIMED_OUT)


def _records(console: HANDLE) -> bytes:
    room, count = ctypes.create_string_buffer(_MOST_RECORDS * _RECORD.size), DWORD()
    if not _kernel.ReadConsoleInputW(console, room, _MOST_RECORDS, ctypes.byref(count)):
        raise TerminalGone
    return room.raw[: count.value * _RECORD.size]
