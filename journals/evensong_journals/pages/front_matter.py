"""Reading the front matter of a page, as we wrote it or as a person left it."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from evensong_engine.refusal import Refusal
from evensong_journals.pages.dates import day_written
from evensong_journals.pages.page import FORMAT, FrontMatter
from evensong_journals.store import Unreadable, read_text
from evensong_journals.text import printable

_OPENING = re.compile(r"(?:[^\n]*\n){0,12}?[ \t]*-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^[ \t]*(?:-{3,}|\.\.\.)[ \t]*$\n?", re.MULTILINE)
_LONGEST_YAML = 20_000
_OUR_KEYS = ("evensong", "story", "session", "game", "character", "date", "time", "tags")


@dataclass(frozen=True)
class Properties:
    """What stands between the dashes, with its keys in lower case, and where in the text."""

    fields: dict[str, Any]
    start: int = 0
    end: int = 0
    above: str = ""
    below: str = ""

    def word(self, key: str) -> str:
        value = self.fields.get(key, "")
        value = value[0] if isinstance(value, list) and value else value
        return printable(value).replace("\n", " ").strip() if isinstance(value, str) else ""

    @property
    def tags(self) -> tuple[str, ...]:
        listed = self.fields.get("tags", self.fields.get("tag", ""))
        texts = listed if isinstance(listed, list) else [listed]
        joined = printable(" ".join(text for text in texts if isinstance(text, str)))
        return tuple(dict.fromkeys(re.findall(r"[^\s,;#\"'\[\]]+", joined)))


def read_properties(path: Path) -> Properties:
    try:
        return find_properties(printable(read_text(path)))
    except OSError as error:
        raise Unreadable(path, error) from None


def session_in(path: Path) -> tuple[str, int] | None:
    """The story and session that a file is a page of, if it can be read and is one."""
    with suppress(Refusal):
        if front := front_of(read_properties(path), path):
            return front.story, front.session
    return None


def find_properties(text: str) -> Properties:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if opening and closing:
        above = text[: text.rfind("\n", 0, opening.end() - 1) + 1]
        fields = _fields(text[opening.end() : closing.start()])
        # Lower down a plain note, two lines of dashes are only rules.
        if _is_session(fields) or (fields and not above.strip()):
            return Properties(fields, opening.end(), closing.start(), above, text[closing.end() :])
    return Properties({}, below=text)


def front_of(properties: Properties, path: Path) -> FrontMatter | None:
    """None for a plain note."""
    if not _is_session(properties.fields):
        return None

    def needed(field: str) -> str:
        if not (value := properties.word(field)):
            raise Refusal("file.front_lacks", path=os.fspath(path), field=field)
        return value

    def number(field: str) -> int:
        if not (whole := re.fullmatch(r"(\d{1,9})(?:\.0*)?", value := needed(field))):
            raise Refusal("file.front_number", path=os.fspath(path), field=field, value=value[:40])
        return int(whole[1])

    if properties.word("evensong") and number("evensong") > FORMAT:
        raise Refusal("file.newer", path=os.fspath(path), format=number("evensong"))
    return FrontMatter(
        needed("story"),
        number("session"),
        needed("game").lower(),
        properties.word("character") or needed("story"),
        _date(needed("date"), path),
        properties.tags,
        properties.word("time"),
    )


def _is_session(fields: dict[str, Any]) -> bool:
    return fields.keys() >= {"evensong", "session"} or (
        "story" in fields and ("evensong" in fields or fields.keys() >= {"session", "character"})
    )


def _date(value: str, path: Path) -> date:
    try:
        return day_written(value)
    except Refusal as refusal:
        key = "file.front_two_days" if "other" in refusal.facts else "file.front_date"
        raise Refusal(key, path=os.fspath(path), value=value[:40], **refusal.facts) from None


def _without_hashes(tags: re.Match[str]) -> str:
    return tags[1] + tags[2].replace("#", "")


def _fields(source: str) -> dict[str, Any]:
    if (fields := _loaded(source)) is not None:
        return fields
    # One slip, such as a lost quote, must not hide a page. So each of our lines is loaded alone,
    # and one that is still not YAML is taken as it stands.
    parts = (line.partition(":") for line in source.split("\n"))
    lines = {key.strip().lower(): value.strip() for key, _, value in parts}
    fields = {}
    for key in lines.keys() & _OUR_KEYS:
        fields |= _loaded(f"{key}: {lines[key]}") or {key: lines[key].strip("\"'“”‘’")}
    return fields if _is_session(fields) else {}


def _loaded(source: str) -> dict[str, Any] | None:
    """None if it is not YAML, or is too long or too deep to load quickly."""
    import yaml

    if len(source) >= _LONGEST_YAML or source.count("[") + source.count("{") >= 200:
        return None
    # To YAML, tags written with their hashes are a comment.
    source = re.sub(r"(?im)^(tags *: *\[?| *- *)#(?=\w)(.*)", _without_hashes, source)
    try:
        loaded = yaml.load(source, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None
    pairs = loaded.items() if isinstance(loaded, dict) else ()
    return {str(key).strip().lower(): value for key, value in pairs}
