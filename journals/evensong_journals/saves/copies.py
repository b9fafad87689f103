"""A story's other saves: those that a sync tool has made, and those set aside."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.saves.save import Save, read_header

STORY_ID = re.compile(r"\d{4}-\d\d-\d\d-[a-z]+-[0-9a-f]{6}")


def files_of(own: Path) -> list[Path]:
    """The save at `own` and every file beside it of the same story, whatever its name now is."""
    story = own.stem

    def belongs(path: Path) -> bool:
        if found := STORY_ID.search(path.name):
            return found[0] == story
        with suppress(Refusal, OSError):
            if path.suffix == own.suffix and read_header(path).story == story:
                return True
        return path.name.lstrip(".").partition(".")[0] == story

    paths = (own.with_name(name) for name in sorted(store.names_in(own.parent)))
    return [path for path in paths if belongs(path) and path.is_file()]


def copies_of(own: Path, *, set_aside_too: bool = False) -> list[Save]:
    """Those that can be played from, other than the one at `own`."""
    copies = []
    for path in files_of(own):
        wanted = path.suffix == own.suffix or (set_aside_too and is_set_aside(path))
        if wanted and path != own and not path.name.startswith("."):
            with suppress(Refusal, OSError):
                copies.append(Save.read(path))
    return [save for save in copies if not save.damaged]


def is_set_aside(path: Path) -> bool:
    return path.suffix.startswith(".other-")


def forks(saves: Sequence[Save]) -> list[Save]:
    """Those that hold something which no other does. Of two that are alike, the first stays."""
    kept: list[Save] = []
    for save in sorted(saves, key=_progress, reverse=True):
        if not any(_holds(other, save) for other in kept):
            kept.append(save)
    return [save for save in saves if save in kept]


def sessions_only_in(save: Save, other: Save) -> set[int]:
    theirs = {(each.session, each.began) for each in other.sittings.values()}
    return {number for number, each in save.sittings.items() if (number, each.began) not in theirs}


def sessions_unwritten(save: Save, other: Save) -> set[int]:
    """Those with turns that no page was given, and that the other save cannot give it."""
    return {
        number
        for number, each in save.sittings.items()
        if not each.whole
        and save.turns[(late := slice(each.reached, save.end(each)))] != other.turns[late]
    }


def choose(chosen: Save, others: Sequence[Save], own: Path) -> list[Path]:
    """Make one save the story's own, and set the others aside. Returns where they now are."""
    aside = []
    for path in dict.fromkeys([own, *(save.path for save in others)]):
        if path != chosen.path and path.exists() and not is_set_aside(path):
            aside.append(store.free_name(own, ".other-{}"))
            store.move(path, aside[-1])
    if chosen.path != own:
        store.move(chosen.path, own)
    return aside


def _progress(save: Save) -> tuple[bool, int, int]:
    return not save.damaged, len(save.turns), sum(each.whole for each in save.sittings.values())


def _holds(save: Save, earlier: Save) -> bool:
    """A shorter save with a session of its own may be shorter because something was undone."""
    count = len(earlier.turns)
    same = save.turns[:count] == earlier.turns
    return same and (count == len(save.turns) or not sessions_only_in(earlier, save))
