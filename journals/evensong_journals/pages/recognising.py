"""Telling whose a file is: a session's own page, another machine's, or a stranger's note."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.pages.facts import PLAYED
from evensong_journals.pages.marks import lifted
from evensong_journals.pages.page import FrontMatter
from evensong_journals.saves.records import Sitting
from evensong_journals.saves.save import Save
from evensong_journals.store.page_names import page_path
from evensong_journals.store.survey import survey
from evensong_journals.text import letters

_DAY = 24 * 60 * 60


def is_page_of(path: Path, save: Save, sitting: Sitting) -> bool:
    """However it has been edited. A name that our page left free may have been taken since."""
    from evensong_journals.pages.front_matter import front_of, read_properties, story_claimed

    try:
        front = front_of(read_properties(path), path)
    except Refusal:
        return story_claimed(path) == save.header.story
    if not front:  # It may have lost its properties.
        told = _texts(save, sitting)
        mostly = 2 * len(_lacking(path, told)) < len(told)
        return mostly and (not _texts(save, sitting, PLAYED) or has_words_of(path, save, sitting))
    if (front.story, front.session) != (save.header.story, sitting.session):
        return False
    if front.time == sitting.began[11:19] or not re.fullmatch(r"\d\d:\d\d:\d\d", front.time):
        return True
    # Either the player has corrected the time, or another machine gave a session this number.
    return has_words_of(path, save, sitting)


def has_words_of(path: Path, save: Save, sitting: Sitting) -> bool:
    """Whether a file holds any passage that the player wrote in a session."""
    played = _texts(save, sitting, PLAYED)
    return len(_lacking(path, played)) < len(played)


def passages_lacking(path: Path, save: Save, sitting: Sitting) -> list[str]:
    """What the player wrote in a session that is not in its page."""
    return _lacking(path, _texts(save, sitting, PLAYED))


def played_elsewhere(folder: Path, save: Save) -> dict[Path, FrontMatter]:
    """The pages that show another machine to have played as far as this save, or further."""
    last = save.last_played()
    found = {}
    for path in _recent_pages(folder, save, last):
        from evensong_journals.pages.front_matter import front_in

        front = front_in(path)
        if front and front.story == save.header.story and front.session >= last.session:
            own = save.sittings.get(front.session)
            if not (own and is_page_of(path, save, own)) or _runs_on(path, save, own):
                found[path] = front
    return found


def _recent_pages(folder: Path, save: Save, last: Sitting) -> Iterator[Path]:
    """Every resuming pays for this, so a page that is as we left it is never parsed."""
    since = (datetime.fromisoformat(last.began).timestamp() - _DAY) * 10**9
    ours = {page_path(folder, s.file): s.hash for s in save.sittings.values() if s.whole}
    story, game = save.header.story.encode(), save.header.game
    for name, (changed, _, size) in survey(folder).stamps.items():
        path = folder / name
        with suppress(OSError):
            if (
                changed >= since
                and size <= store.LARGEST_FILE
                and story in store.read_start(path, 2048)
                and ours.get(path) != store.checksum(lifted(store.read_bytes(path), game)[0])
            ):
                yield path


def _runs_on(path: Path, save: Save, sitting: Sitting) -> bool:
    """The save was copied in the middle of a session, and the page has the end of it."""
    from evensong_journals.pages.parser import read_page

    if sitting.whole or sitting.closing or sitting.theirs:
        return False
    with suppress(Refusal):
        kinds = ("scene", "mechanics", "sheet")
        told = len(_texts(save, sitting, kinds))
        told += sum(line["keep"] in kinds for line in sitting.opening)
        return sum(block.kind in kinds for block in read_page(path).blocks) > told
    return False


def _texts(save: Save, sitting: Sitting, kinds: Container[str] | None = None) -> list[str]:
    lines = (line for turn in save.turns[sitting.first : save.end(sitting)] for line in turn.lines)
    kept = (line for line in lines if line.get("keep") and line["text"].strip())
    return [line["text"] for line in kept if kinds is None or line["keep"] in kinds]


def _lacking(path: Path, texts: list[str]) -> list[str]:
    try:
        page = store.read_text(path)
    except (Refusal, OSError):
        return texts
    bare = letters(page)
    return [text for text in texts if letters(text) not in bare and text not in page]
