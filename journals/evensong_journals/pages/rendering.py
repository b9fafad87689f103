"""The Markdown that a save calls for, session by session."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import count
from pathlib import Path

from evensong_engine.steps import Facts
from evensong_journals.pages.page import Block, FrontMatter
from evensong_journals.pages.writer import render_block, render_front
from evensong_journals.saves.records import Sitting, Turn
from evensong_journals.saves.save import Save
from evensong_journals.store.page_names import page_path


class Renderer:
    def __init__(self, save: Save, title: Callable[[str], str]) -> None:
        """`title` words a page's title, given the character's name."""
        self._save = save
        self._title = title
        self._known: dict[int, tuple[bytes, int, Turn | None]] = {}

    def character(self, sitting: Sitting, end: int) -> str:
        """Whose page this is. Until someone has a name and has played, there is no page."""
        return self._save.turns[end - 1].character if end > sitting.first else ""

    def page(self, sitting: Sitting, found: bytes, end: int) -> bytes:
        """What a page should hold up to turn `end`. Any part of `found` that was edited stays."""
        if sitting.theirs:
            theirs = found[: sitting.theirs["size"]]
            ours = self.turns(sitting.theirs["turns"], end) + rendered(sitting.closing)
            if ours and not theirs.endswith(b"\n"):
                ours = b"\n" + ours
            return theirs + (ours.replace(b"\n", b"\r\n") if b"\r\n" in theirs else ours)
        if not (character := self.character(sitting, end)):
            return b""
        body = self.turns(sitting.first, end) + rendered(sitting.closing)
        return self.head(sitting, character) + body

    def front(self, sitting: Sitting, character: str) -> FrontMatter:
        header = self._save.header
        began, tags = datetime.fromisoformat(sitting.began), ("evensong", header.game)
        day, time = began.date(), f"{began:%H:%M:%S}"
        return FrontMatter(header.story, sitting.session, header.game, character, day, tags, time)

    def head(self, sitting: Sitting, character: str) -> bytes:
        front = self.front(sitting, character)
        title = render_block(Block("title", self._title(character)))
        return (render_front(front) + title).encode() + rendered(sitting.opening)

    def turns(self, start: int, end: int) -> bytes:
        """Only what differs from last time is rendered, so length costs little."""
        if end <= start:
            return b""
        turns = self._save.turns
        text, known, last = self._known.get(start, (b"", start, None))
        if known > len(turns) or turns[known - 1] is not last:
            text, known = b"", start
        between = rendered(
            line for turn in turns[min(known, end) : max(known, end)] for line in turn.lines
        )
        if known <= end:
            text += between
        elif text.endswith(between):
            text = text.removesuffix(between)
        else:  # The page was written by a version that set it differently.
            text = rendered(line for turn in turns[start:end] for line in turn.lines)
        self._known[start] = text, end, turns[end - 1]
        return text

    def reuse(self, sitting: Sitting, page: bytes) -> None:
        """Reuse an unedited page as the rendering of its turns, to save rendering them again."""
        end = self._save.end(sitting)
        head, closing = self.head(sitting, self.character(sitting, end)), rendered(sitting.closing)
        if page.startswith(head) and page.endswith(closing):
            body = page.removeprefix(head).removesuffix(closing)
            self._known[sitting.first] = body, end, self._save.turns[end - 1]

    def free_name(self, folder: Path, sitting: Sitting) -> str:
        stem = usual_stem(self.front(sitting, self.character(sitting, self._save.end(sitting))))
        # The name of a page that has been moved is not given again, since links may still have it.
        earlier = (each for n, each in self._save.sittings.items() if n < sitting.session)
        first = 1 + sum(bool(s.file) and s.began[:10] == sitting.began[:10] for s in earlier)
        endings = ("" if number == 1 else f"-{number}" for number in count(first))
        names = (f"{stem}{ending}.md" for ending in endings)
        taken = {each.file for each in self._save.sittings.values()}
        return next(
            name
            for name in names
            if name not in taken
            and not any(map(os.path.lexists, {folder / name, page_path(folder, name)}))
        )


def usual_stem(front: FrontMatter) -> str:
    """A name adds only letters and digits to a file's, and never chooses its folder."""
    words = _joined_words(front.character)
    try:
        words.encode(sys.getfilesystemencoding())
    except UnicodeError:
        words = ""
    return f"{front.date}-{words or _joined_words(front.game)}"


def _joined_words(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:40].strip("-")


def rendered(lines: Iterable[Facts]) -> bytes:
    return "".join(render_block(_block(line)) for line in lines if line.get("keep")).encode()


def _block(line: Facts) -> Block:
    if line["keep"] in ("part", "scene"):
        return Block(line["keep"], line.get("title") or line["text"])
    return Block(line["keep"], line.get("title", ""), line["text"])
