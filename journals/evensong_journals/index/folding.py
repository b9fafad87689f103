"""Text as the index compares it: without case or accents, in any script.

SQLite is given text that is already folded, and only splits it at ASCII spaces and punctuation.
"""

import re
import unicodedata

WORD_CHARACTER = "[^\x00-/:-@\\[-`{-\x7f]"
LONGEST_WORD = 30
"""A longer one is found only as it is spelled."""

_SPACES = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_LETTERS = bytes(code for code in range(128) if chr(code).isalnum()) + b" "
_UNACCENTED = dict(zip("øłđðħŧıɨƀ", "olddhtiib", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
_UNSPACED = (
    (0x0E00, 0x109F),  # Thai, Lao, Tibetan and Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x2E80, 0x9FFF),  # Chinese and Japanese
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
_BEYOND_ASCII = re.compile("[^\x00-\x7f]+")


class _Folded(dict[int, str]):
    """A table for str.translate, filled in as characters are met."""

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = "".join(map(_fold_part, parts)) + " " * (0xAC00 <= code <= 0xD7A3)
        return self[code]


_TABLE = _Folded()


def fold(text: str) -> str:
    """A script without spaces becomes one word a character, so any run of it is a phrase."""
    if not text.isascii():
        # Curly quotes are often all that there is to fold, and this way with them is quickest.
        text = text.replace("’", " ").replace("“", " ").replace("”", " ")
        if not text.isascii():
            text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_TABLE), text)
    return text.lower()


def words(text: str) -> list[str]:
    return split_folded(fold(text))


def split_folded(folded: str) -> list[str]:
    return folded.encode().translate(_SPACES).decode().split()


def signs_in(text: str) -> str:
    """Each character that is no letter or digit, once. No word holds these."""
    rest = text.encode().translate(None, _LETTERS).decode()
    return "".join(sorted(char for char in set(rest) if not char.isalnum()))


def origins(text: str) -> list[int]:
    """For each character of fold(text), the position in the text that it came from."""
    return [position for position, char in enumerate(text) for _ in _TABLE[ord(char)]]


def _fold_part(char: str) -> str:
    code, category = ord(char), unicodedata.category(char)
    if code < 128:
        return char
    if unicodedata.combining(char) or category == "Cf" or 0xFE00 <= code <= 0xFE0F or code == 0x640:
        return " " if char == "\u200b" else ""
    if category[0] not in "LMN" and category != "So":
        return " "
    if category == "So" or any(first <= code <= last for first, last in _UNSPACED):
        return f" {char} "
    if 0x1100 <= code <= 0x115F:  # The start of a Korean syllable.
        return f" {char}"
    return _UNACCENTED.get(char, char)
