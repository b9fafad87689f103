"""Reading the front matter of a page, as we wrote it or as a person left it."""

import os
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from evensong_engine.refusal import Refusal
from evensong_journals.days import day_written
from evensong_journals.page import FORMAT, FrontMatter
from evensong_journals.writing import printable

_AS_WRITTEN = re.compile(
    r'evensong: (?P<evensong>\d+)\nstory: "(?P<story>[^"\\\n]*)"\nsession: (?P<session>\d+)\n'
    r'game: "(?P<game>\w*)"\ncharacter: "(?P<character>[^"\\\n]*)"\ndate: (?P<date>[-\d]+)\n'
    r'(?:time: "(?P<time>[:\d]*)"\n)?tags: \[(?P<tags>[-\w", /]*)\]\n'
)
_OPENING = re.compile(r"(?:[^\n]*\n){0,12}?[ \t]*-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^[ \t]*(?:-{3,}|\.\.\.)[ \t]*$\n?", re.MULTILINE)
_LONGEST_YAML = 20_000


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
    if ours := _AS_WRITTEN.fullmatch(source):
        return ours.groupdict()
    if len(source) < _LONGEST_YAML and source.count("[") + source.count("{") < 200:
        import yaml

        # To YAML, tags written with their hashes are a comment.
        source = re.sub(r"(?im)^(tags *: *\[?| *- *)#(?=\w)(.*)", _without_hashes, source)
        try:
            loaded = yaml.load(source, Loader=yaml.BaseLoader)
        except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
            pass
        else:
            if not isinstance(loaded, dict):
                return {}
            return {str(key).strip().lower(): value for key, value in loaded.items()}
    # A slip that YAML will not forgive, such as a lost quote, still leaves each line plain enough.
    lines = re.findall(r"(?m)^[ \t]*(\w+)[ \t]*:(.*)$", source)
    fields = {key.lower(): value.strip().strip("\"'“”‘’") for key, value in lines}
    return fields if _is_session(fields) else {}
