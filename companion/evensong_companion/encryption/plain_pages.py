"""Which files in the journal folder are Evensong's own, and so are to be encrypted."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from evensong_companion.home import Home
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.index.entries import was_a_page
from evensong_journals.pages.front_matter import read_properties, story_claimed
from evensong_journals.pages.page import PAGE_NAME
from evensong_journals.pages.parser import page_of
from evensong_journals.pages.recognising import is_page_of
from evensong_journals.saves.save import Save
from evensong_journals.store.encryption import SUFFIX
from evensong_journals.store.survey import survey


def plain_pages(
    home: Home, saves: Iterable[Save], fail: Callable[[Path, Refusal], None]
) -> list[str]:
    """Copies count, and so do pages that are spoiled or have lost their properties."""
    found = survey(home.journals)
    for problem in found.problems:
        fail(Path(problem.facts["path"]), problem)
    plain = {name for name in found.stamps if not name.endswith(SUFFIX)}
    pages = {name for name in plain if _is_page(home.journals / name, fail)}
    for save in saves:
        for sitting in save.sittings.values():
            if (name := sitting.file.removeprefix("./")) in plain and name not in pages:
                # A crash can leave a page with nothing in it but its name.
                empty = not found.stamps[name][2] and not sitting.whole
                if empty or is_page_of(home.journals / name, save, sitting):
                    pages.add(name)
    return sorted(pages)


def _is_page(path: Path, fail: Callable[[Path, Refusal], None]) -> bool:
    if story_claimed(path):
        return True
    if re.match(PAGE_NAME, path.name):
        try:
            properties = read_properties(path)
        except store.Unreadable as unreadable:
            fail(path, unreadable)
        except Refusal:
            return False
        else:
            with suppress(Refusal):
                page = page_of(properties, path)
                return bool(page.front) or was_a_page(page, properties)
    return False
