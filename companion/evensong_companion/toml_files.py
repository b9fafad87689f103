"""Reading a TOML file that a person wrote: a pack, or the settings."""

import re
from pathlib import Path
from typing import Any

import tomli

from evensong_engine.refusal import Refusal
from evensong_journals.store import read_text
from evensong_journals.text import printable

FORMAT = 1
DEEPEST = 16

# tomli takes time and memory as the square of the parts in a dotted key.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}){{{DEEPEST * 4}}}", re.MULTILINE)


def read_toml(path: Path) -> dict[str, Any]:
    """The file's tables, with keys in lower case and no control characters in any text."""
    text = read_text(path)
    too_deep = Refusal("toml.too_deep", path=path, limit=DEEPEST)
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        table: dict[str, Any] = _tidied(tomli.loads(text), path, DEEPEST)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        at = getattr(error, "pos", len(text))
        if not (odd := text[at : at + 1]).isascii():
            from unicodedata import name

            what, line = name(odd, "character").lower(), text.count("\n", 0, at) + 1
            raise Refusal("toml.odd_character", path=path, line=line, what=what) from None
        key = "toml.backslash" if re.search(r"'\\'|hex value", str(error)) else "toml.invalid"
        raise Refusal(key, path=path, cause=error) from None
    version = str(table.pop("evensong", FORMAT))
    if not re.fullmatch(r"\d{1,9}(\.0*)?", version):
        raise Refusal("toml.version", path=path, format=FORMAT)
    if float(version) > FORMAT:
        raise Refusal("file.newer", path=path, format=version)
    return table


def plain_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", printable(key).strip().lower())


def _tidied(value: Any, path: Path, depth: int) -> Any:
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, int) and value.bit_length() > 64:  # TOML's own limit.
        raise Refusal("toml.huge_number", path=path)
    if isinstance(value, list | dict) and not depth:
        raise RecursionError
    if isinstance(value, list):
        return [_tidied(each, path, depth - 1) for each in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for key, each in value.items():
        if (plain := plain_key(key)) in table:
            raise Refusal("toml.twice", path=path, key=plain)
        table[plain] = _tidied(each, path, depth - 1)
    return table
