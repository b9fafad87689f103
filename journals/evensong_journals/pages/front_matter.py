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
from evensong_journals.store import Unreadable, read_start, read_text
from evensong_journals.text import printable

_OPENING = re.compile(r"(?:[^\n]*\n){0,12}?[ \t]*-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^[ \t]*(?:-{3,}|\.\.\.)[ \t]*$\n?", re.MULTILINE)
_FLATTENED = re.compile(
    r"(?:[^\n]*\n){0,12}?(?P<whole>_{3,}\n\n(?P<source>(?:.*\n){0,200}?(?:## .*\n|(?=_{3,}$)))"
    r"(?:(?<=\n\n)_{3,}\n)?)",
    re.MULTILINE,
)
"""What mdformat makes of front matter: a rule, and then a heading, or text and another rule."""
_LONGEST_YAML = 20_000
OUR_KEYS = ("evensong", "story", "session", "game", "character", "date", "time", "tags")


@dataclass(frozen=True)
class Properties:
    """What stands between the dashes, with its keys in lower case, and where in the text."""

    fields: dict[str, Any]
    start: int = 0
    end: int = 0
    above: str = ""
    below: str = ""
    flattened: str = ""
    """If a formatter has made them into text: the YAML that they were, as near as can be told."""

    def word(self, key: str) -> str:
        value = self.fields.get(key, "")
        value = value[0] if isinstance(value, list) and value else value
        return printable(value).replace("\n", " ").strip() if isinstance(value, str) else ""

    def values(self, key: str) -> list[str]:
        """Every text under a key, however it is nested."""
        texts, waiting, seen = [], [self.fields.get(key, "")], set()
        while waiting:
            if isinstance(value := waiting.pop(), str):
                texts.append(" ".join(printable(value).split()))
            elif id(value) not in seen:  # YAML's aliases can name one list many times over.
                seen.add(id(value))
                waiting += reversed(value.values() if isinstance(value, dict) else value)
        return [text for text in dict.fromkeys(texts) if text]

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


def front_in(path: Path) -> FrontMatter | None:
    """None unless the file can be read, and is a page."""
    with suppress(Refusal):
        return front_of(read_properties(path), path)
    return None


def story_claimed(path: Path) -> str:
    """The story that a page says it is from, however large or spoiled the rest of it is."""
    try:
        start = read_start(path, 2 * _LONGEST_YAML)
    except OSError:
        return ""
    # An id is ASCII, so it reads the same in any encoding once the zeros of UTF-16 are gone.
    properties = find_properties(printable(start.decode("ascii", "ignore").replace("\0", "")))
    return properties.word("story") if _is_session(properties.fields) else ""


def find_properties(text: str) -> Properties:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if opening and closing:
        above = text[: text.rfind("\n", 0, opening.end() - 1) + 1]
        fields = _fields(text[opening.end() : closing.start()])
        # Lower down a plain note, two lines of dashes are only rules.
        if _is_session(fields) or (fields and not above.strip()):
            return Properties(fields, opening.end(), closing.start(), above, text[closing.end() :])
    if (found := _FLATTENED.match(text)) and "evensong:" in found["source"][:_LONGEST_YAML]:
        source = _unflattened(found["source"][:_LONGEST_YAML])
        if (fields := _fields(source)).keys() >= {"evensong", "story", "session"}:
            start, end = found.span("whole")
            return Properties(fields, start, end, text[:start], text[end:], source)
    return Properties({}, below=text)


def with_properties(text: str, front: FrontMatter) -> str:
    """The text of a page that has lost its properties, with them back. It loses no word."""
    from evensong_journals.pages.writer import render_front

    found, ours = find_properties(text), render_front(front)
    if found.flattened and _loaded(found.flattened):
        return f"{found.above}---\n{found.flattened}---\n{found.below}"
    if found.flattened or not found.fields:
        return ours + "\n" * (not text.startswith("\n")) + text
    lacking = (line for line in ours.splitlines(keepends=True)[1:-1])
    added = "".join(line for line in lacking if line.partition(":")[0] not in found.fields)
    return text[: found.start] + added + text[found.start :]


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
    """Other games' notes have a story and a session too."""
    return "evensong" in fields and ("session" in fields or "story" in fields)


def _unflattened(source: str) -> str:
    source = re.sub(r"\\([!-/:-@\[-`{-~])|^## ", lambda found: found[1] or "", source, flags=re.M)
    source = re.sub(r'("[^"]*")|(?<=\S) (?=[\w-]+:\s)', lambda found: found[1] or "\n", source)
    return re.sub(r"\n\s*\n", "\n", source)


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
    for key in lines.keys() & OUR_KEYS:
        fields |= _loaded(f"{key}: {lines[key]}") or {key: lines[key].strip("\"'“”‘’")}
    return fields if _is_session(fields) else {}


def _loaded(source: str) -> dict[str, Any] | None:
    """None if it is not YAML, or is too long or too deep to load quickly."""
    import yaml

    if len(source) >= _LONGEST_YAML or source.count("[") + source.count("{") >= 200:
        return None
    # To YAML, tags written with their hashes are a comment.
    source = re.sub(r"(?im)^(tags *: *\[?| *- *)#(?=\w)(.*)", _without_hashes, source)
    # libyaml saves a tenth of indexing, but crashes on deep nesting and refuses some escapes.
    simple = yaml.__with_libyaml__ and len(source) < 1000 and "\\" not in source
    try:
        loaded = yaml.load(source, Loader=yaml.CBaseLoader if simple else yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None
    pairs = loaded.items() if isinstance(loaded, dict) else ()
    return {str(key).strip().lower(): value for key, value in pairs}
