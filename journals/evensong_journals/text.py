"""Making any text safe to show, speak or write."""

import re

_CONTROL = (
    "\x1b\\[[0-?]*[ -/]*[@-~]|\x1b\\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\\\)"
    "|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]"
)


def printable(text: str) -> str:
    """Text less control characters and terminal escapes, with "\\n" for every line end."""
    if text.replace("\n", "").isprintable():
        return text
    text = re.sub(_CONTROL, "", re.sub("\r\n?|[\u2028\u2029]", "\n", text))
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def letters(text: str) -> str:
    """What is left to compare, however Markdown has been escaped, wrapped or restyled."""
    return re.sub(r"&#\d+;|[\W_]", "", text) or text.strip()
