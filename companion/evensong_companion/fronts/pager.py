"""Waiting between screenfuls of a long text.

What was shown stays in the scrollback. After click's pager and `less`, none of 100 rows did.
"""

from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Window

from evensong_companion.fronts.keyboard import Keyboard
from evensong_companion.fronts.palette import style

_KEYS = {
    "page": (" ", "enter", "c-j", "pagedown"),
    "row": ("down", "j"),
    "rest": ("a", "end"),
    "stop": ("q", "Q", "c-c", "c-d"),
}


def wait_for_more(keyboard: Keyboard, invitation: str) -> str:
    """How much more is wanted: a "page", a "row", the "rest", or to "stop"."""
    bindings = KeyBindings()
    for wish, keys in _KEYS.items():
        for key in keys:
            bindings.add(key)(lambda event, wish=wish: event.app.exit(result=wish))
    words = FormattedTextControl([(style("hint"), invitation)], focusable=True)
    body = Window(words, dont_extend_height=True, wrap_lines=True, always_hide_cursor=True)
    return keyboard.run(keyboard.application(body, bindings))
