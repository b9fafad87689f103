"""The wording in force: the built-in pack, with any others laid over it.

A pack holds *lines*, each a template or a list of templates to take in turn, and *collections*
of entries such as `night.situations`. The built-in pack is read a file at a time, when first
needed: `pack/lines/night.toml` for the lines `night.*`, `pack/night/situations*.toml` for that
collection.
"""

import os
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import tomli

from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line, Style
from evensong_prompts.template import fill

Entry: TypeAlias = Mapping[str, Any]
Pack: TypeAlias = Mapping[str, Mapping[str, Any]]
"""A checked pack: "lines" maps keys to templates, and each collection maps ids to entries."""

BUILT_IN = Path(__file__).with_name("pack")


class Book:
    def __init__(self, packs: Sequence[Pack] = ()) -> None:
        self._packs = packs
        self._collections: dict[str, dict[str, Entry]] = {}

    def over(self, pack: Pack) -> "Book":
        """This book, with a pack beneath the others to supply what they no longer hold."""
        return Book([pack, *self._packs]) if pack else self

    def added(self, game: str) -> Pack:
        """The entries that other packs add to a game's collections."""
        added: dict[str, dict[str, Entry]] = {}
        for pack in self._packs:
            for collection, entries in pack.items():
                if collection.startswith(f"{game}."):
                    added.setdefault(collection, {}).update(entries)
        return added

    def template(self, key: str, turn: int = 0) -> str:
        own = [pack["lines"][key] for pack in self._packs if key in pack.get("lines", ())]
        found = own[-1] if own else built_in_lines(key.partition(".")[0])[key]
        return found if isinstance(found, str) else str(found[turn % len(found)])

    def say(self, key: str, /, **facts: object) -> str:
        return fill(self.template(key), facts)

    def line(self, key: str, style: Style = "info", /, **facts: object) -> Line:
        return Line(key, self.say(key, **facts), style)

    def explain(self, refusal: Refusal) -> str:
        return self.say(refusal.key, **refusal.facts)

    def refused(self, refusal: Refusal, style: Style = "notice") -> Line:
        return Line(refusal.key, self.explain(refusal), style)

    def listed(self, items: Iterable[object], joint: str = "and") -> str:
        """Items as they are said: "a, b and c". The joint is "and" or "or"."""
        *rest, last = [str(item) for item in items] or [""]
        return self.say(f"common.{joint}", rest=", ".join(rest), last=last) if rest else last

    def entries(self, collection: str) -> Mapping[str, Entry]:
        """A collection by id, in the order written, with what other packs add coming last."""
        if collection not in self._collections:
            merged = dict(built_in_entries(collection))
            for pack in self._packs:
                merged.update(pack.get(collection, {}))
            self._collections[collection] = merged
        return self._collections[collection]

    def where(self, collection: str, **wanted: object) -> list[Entry]:
        return [
            entry
            for entry in self.entries(collection).values()
            if all(entry.get(field) == value for field, value in wanted.items())
        ]


def say(key: str, /, **facts: object) -> str:
    """A built-in line, for where no pack is open: help text, exports, early failures."""
    return Book().say(key, **facts)


@cache
def built_in_lines(family: str) -> dict[str, Any]:
    text = (BUILT_IN / "lines" / f"{family}.toml").read_text(encoding="utf-8")
    # In a checkout there is no `evensong` to type, so advice names the command that was used.
    if re.fullmatch(r"[\w./ -]+", command := os.environ.get("EVENSONG_COMMAND", "")):
        text = re.sub(r"\bevensong(?= [a-z])", command, text)
    return flattened(tomli.loads(text)["lines"])


@cache
def built_in_entries(collection: str) -> dict[str, Entry]:
    group, name = collection.split(".")
    paths = sorted((BUILT_IN / group).glob(f"{name}*.toml"))
    tables = (tomli.loads(path.read_text(encoding="utf-8")) for path in paths)
    return {entry["id"]: entry for table in tables for entry in table[group][name]}


def built_in_text(game: str, leaving_out: Container[str]) -> str:
    """A game's files as they are written, which is many times quicker than parsing them."""
    paths = [*(BUILT_IN / game).glob("*.toml"), BUILT_IN / "lines" / f"{game}.toml"]
    return "\n".join(path.read_text("utf-8") for path in paths if path.stem not in leaving_out)


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one table with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat
