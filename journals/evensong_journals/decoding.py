"""Reading a text file however a person's editor saved it."""

import codecs
import os
import re
import stat
from pathlib import Path

from evensong_engine.refusal import Refusal

LARGEST_FILE = 10 * 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NEVER_IN_TEXT = bytes([*range(7), *range(14, 27), *range(28, 32)])
_SAMPLE = 4096


def read_text(path: Path) -> str:
    """The file's text, with "\\n" for every line end. A missing file is an OSError."""
    found = path.stat()
    if not stat.S_ISREG(found.st_mode):
        raise Refusal("file.not_text", path=os.fspath(path))
    if found.st_size > LARGEST_FILE:
        raise Refusal("file.too_large", path=os.fspath(path), limit=LARGEST_FILE >> 20)
    return decode(path.read_bytes(), path)


def decode(raw: bytes, path: Path) -> str:
    if wide := _wide_encoding(raw):
        try:
            raw = raw.decode(wide).encode()
        except UnicodeError:
            raise Refusal("file.not_text", path=os.fspath(path)) from None
    sample = raw[:_SAMPLE]
    if len(sample.translate(None, _NEVER_IN_TEXT)) < 0.95 * len(sample):
        raise Refusal("file.not_text", path=os.fspath(path))
    raw = raw.removeprefix(codecs.BOM_UTF8)
    if b"\r" in raw:
        raw = re.sub(rb"\r\r\n|\r\n?", b"\n", raw)
    try:
        return raw.decode()
    except UnicodeError:
        return _not_all_utf8(raw)


def _wide_encoding(raw: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows itself by a zero beside each Latin letter, space and line end.
    even, odd = raw[:_SAMPLE:2].count(0), raw[1:_SAMPLE:2].count(0)
    if max(even, odd) > max(2 * min(even, odd), min(len(raw), _SAMPLE) / 40, 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _not_all_utf8(raw: bytes) -> str:
    """Windows-1252, or UTF-8 with some of that mixed in, as when one program adds to another."""
    stray = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
    text = raw.decode(errors="surrogateescape")
    # Now and then two Windows-1252 characters make a UTF-8 one by chance, but seldom these.
    if re.search("[\u0800-\ud7ff\ue000-\U0010ffff]|[\xa0-\u017f]|[\u0370-\u07ff]{2}", text):
        return text.translate(stray)
    return raw.decode("cp1252", "replace")
