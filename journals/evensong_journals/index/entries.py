"""What the index holds about one file."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from evensong_engine.refusal import Refusal
from evensong_journals.index.folding import fold, signs_in
from evensong_journals.index.query import tag_key
from evensong_journals.index.stored import (
    NEXT_BLOCK,
    NEXT_FIELD,
    NEXT_SCENE,
    SCENE_BITS,
    name_key,
    packed,
    stamp_key,
)
from evensong_journals.pages.dates import day_written
from evensong_journals.pages.facts import OWN_WORDS, lesson_about, tags_in, tallies
from evensong_journals.pages.front_matter import Properties, read_properties, story_claimed
from evensong_journals.pages.links import LINK_KEYS
from evensong_journals.pages.page import PAGE_NAME, Page
from evensong_journals.pages.parser import page_of
from evensong_journals.pages.properties import property_blocks
from evensong_journals.store import Unreadable
from evensong_journals.store.page_names import is_anothers
from evensong_journals.store.survey import Survey

Row: TypeAlias = dict[str, Any]

_BETWEEN_BLOCKS = " ¶ "
"""A word that no query can hold, so that no phrase runs from one block into the next."""


class Entries:
    """The rows for a batch of files, by table."""

    def __init__(self, journals: Path, found: Survey) -> None:
        self._journals, self._found = journals, found
        self.tables: dict[str, list[Row]] = defaultdict(list)
        self.size = 0

    def add(self, id: int, name: str) -> None:
        path, stamp = self._journals / name, self._found.stamps[name]
        settled = self._found.settled(name)
        file: Row = {"id": id, "name": name_key(name), "stamp": stamp_key(stamp) * settled}
        self.tables["files"].append(file)
        self.size += stamp[2] + 1000
        try:
            properties = read_properties(path)
            page = page_of(properties, path)
        except Refusal as refusal:
            if isinstance(refusal, Unreadable) and is_anothers(name, refusal.error):
                return
            facts = {key: value for key, value in refusal.facts.items() if key != "path"}
            file["problem"] = json.dumps([refusal.key, facts], default=str)
            if isinstance(refusal, Unreadable):
                file["stamp"] = ""
            file["story"] = story_claimed(path) or None
            return
        if properties.flattened:
            file["warning"] = "review.index.flattened"
        elif not page.front and was_a_page(page, properties):
            file["warning"] = "review.index.stripped"
        text = packed([*property_blocks(properties, page), *page.blocks])
        tags = [*properties.tags]
        if "#" in text:
            tags += tags_in(" ".join(f"{block.title} {block.text}" for block in page.blocks))
        keyed = {key: tag for tag in reversed(tags) if (key := tag_key(tag))}
        file["tags"] = " ".join(reversed(keyed.values()))
        file |= self._session(id, page) if page.front else _note(path, properties)
        names = f"{file['title']} {file['tags']}"
        file["links"] = " ".join(value for key in LINK_KEYS for value in properties.values(key))
        file["signs"] = signs_in(names + text)
        self.tables["tags"] += [{"file": id, "tag": key} for key in keyed]
        self.tables["texts"].append({"file": id, "names": names, "blocks": text})
        self.tables["words"] += searchable(id, names, text)

    def _session(self, id: int, page: Page) -> Row:
        assert page.front
        grief: list[int] = []
        for position, block in enumerate(page.blocks):
            if block.kind == "lesson" and block.text:
                about = {"about": lesson_about(block), "text": block.text}
                self.tables["lessons"].append({"file": id, "position": position} | about)
            elif "Grief" in block.text and "Grief" in (now := tallies(block)):
                grief.append(now["Grief"])
        for position, member in enumerate(page.cast):
            self.tables["members"].append({"file": id, "position": position} | member._asdict())
        return {
            "story": page.front.story,
            "session": page.front.session,
            "game": page.front.game,
            "title": page.front.character,
            "date": page.front.date.isoformat(),
            "time": page.front.time,
            "griefs": " ".join(map(str, grief)),
        }


def searchable(id: int, names: str, text: str) -> Iterator[Row]:
    """The words of each scene of a packed page, with the player's own apart from the rest."""
    for number, scene in enumerate(fold(text).split(NEXT_SCENE, (1 << SCENE_BITS) - 1)):
        own: list[str] = []
        told: list[str] = []
        for block in filter(None, scene.replace(NEXT_SCENE, NEXT_BLOCK).split(NEXT_BLOCK)):
            kind, title, *texts = block.split(NEXT_FIELD)
            if title and kind != "property":
                told.append(title)
            (own if kind in OWN_WORDS else told).extend(filter(None, texts))
        yield {
            "rowid": id << SCENE_BITS | number,
            "own": _BETWEEN_BLOCKS.join(own),
            "told": _BETWEEN_BLOCKS.join(told),
            "names": "" if number else fold(names),
        }


def was_a_page(note: Page, properties: Properties) -> bool:
    """It is named as a page is, holds a character sheet of ours, and is not an export."""
    named = re.match(PAGE_NAME, note.path.name) and "title" not in properties.fields
    return bool(named) and any(block.kind == "sheet" and tallies(block) for block in note.blocks)


def _note(path: Path, properties: Properties) -> Row:
    """A plain note has a date if its front matter gives one, or its name does, as in a diary."""
    note = {"title": os.fsencode(path.stem).decode(errors="replace")}
    named = re.search(r"\d{4}-\d\d-\d\d", path.stem)
    if written := properties.word("date") or (named and named[0]):
        with suppress(Refusal):
            note["date"] = day_written(written).isoformat()
    return note
