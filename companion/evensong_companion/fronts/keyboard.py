"""Running prompt-toolkit on the player's terminal, and putting its keys right first.

Of the 45 terminal tests, six fail without the patch to `read_keys`, two without that to
`flush_keys`, and one if the cursor's row is asked for. prompt-toolkit has no hook for these.
"""

import sys
from collections.abc import Callable
from itertools import groupby

from prompt_toolkit.application import Application
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Container, Layout
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from evensong_companion.fronts.screen import hang_up, write
from evensong_companion.system.surrogates import Surrogates

_WINDOWS = sys.platform == "win32"
_ENTER = KeyPress(Keys.Enter, "\r")
_PAUSE = 0.04
"""Keys that come closer together than this belong to one escape sequence, or to one paste."""


class Keyboard:
    def __init__(self, on_key: Callable[[], None]) -> None:
        self._on_key = on_key
        self._input = create_input(sys.stdin)
        self._output = create_output(sys.stdout)
        if isinstance(self._output, Vt100_Output):
            # Nothing is drawn at the foot of the window, so the cursor's row need never be asked.
            self._output.enable_cpr = False
            self._output.enable_bell = False
        self._read_keys, self._flush_keys = self._input.read_keys, self._input.flush_keys
        self._input.read_keys = self._arrived  # type: ignore[method-assign]
        self._input.flush_keys = self._paused  # type: ignore[method-assign]
        self._pasting = False
        self._held: list[KeyPress] = []
        self._surrogates = Surrogates()

    def application(self, body: Container, bindings: KeyBindings) -> Application[str]:
        bindings.add("c-z")(lambda event: event.app.suspend_to_background())
        application: Application[str] = Application(
            Layout(body),
            key_bindings=bindings,
            erase_when_done=True,
            include_default_pygments_style=False,
            color_depth=ColorDepth.DEPTH_8_BIT,
            terminal_size_polling_interval=0.5 if _WINDOWS else None,
            input=self._input,
            output=self._output,
        )
        application.ttimeoutlen = _PAUSE
        return application

    def run(self, application: Application[str], start: Callable[[], None] | None = None) -> str:
        self._pasting = False
        write("\r\x1b[K")  # Keys typed ahead may have been echoed here.
        try:
            return application.run(start, set_exception_handler=False, handle_sigint=False)
        except (EOFError, OSError):
            if self._input.closed or not sys.stdin.isatty():
                hang_up()
            raise

    def _arrived(self) -> list[KeyPress]:
        keys = self._read_keys()
        # A Unix terminal sends only keys. The Windows console also reports focus and key releases.
        if keys or not _WINDOWS:
            self._on_key()
        if _WINDOWS:
            lone_escape = [key.key for key in keys] == [Keys.Escape]
            keys = [] if lone_escape else [whole for key in keys for whole in self._whole(key)]
        keys, self._held = self._held + keys, []
        several_lines = any(key.key == Keys.Enter for key in keys[:-1])
        self._pasting |= len(keys) >= (40 if several_lines else 256)
        if self._pasting:
            keys = self._pasted(keys)
        elif len(keys) == 1:
            return keys
        # An Enter typed before the prompt was ready arrives as Ctrl-J, and so does a script's.
        return [_ENTER if key.key == Keys.ControlJ else key for key in keys]

    def _whole(self, key: KeyPress) -> list[KeyPress]:
        if key.key == Keys.BracketedPaste:
            return [KeyPress(key.key, self._surrogates.joined(key.data))]
        if isinstance(key.key, Keys):
            return [key]
        return [KeyPress(character) for character in self._surrogates.joined(key.data)]

    def _pasted(self, keys: list[KeyPress]) -> list[KeyPress]:
        """Gather up a paste from a terminal that does not mark one."""
        if keys and keys[-1].key == Keys.Enter:
            self._held = [keys.pop()]
        gathered: list[KeyPress] = []
        for is_text, run in groupby(keys, lambda key: key.data.isprintable() or key.data in "\r\t"):
            if is_text:
                gathered.append(KeyPress(Keys.BracketedPaste, "".join(key.data for key in run)))
            else:
                gathered += run
        return gathered

    def _paused(self) -> list[KeyPress]:
        """An Escape by itself has hushed the voice. It must not make the next key an Alt key."""
        held, self._held, self._pasting = self._held, [], False
        return held + [key for key in self._flush_keys() if key.key != Keys.Escape]
