"""Changing the journal: margin notes, tags, editing and deleting."""

import re
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from evensong_companion.answers import cleaned, shortened, within_limit
from evensong_companion.review.desk import Desk
from evensong_companion.review.typeset import game_name
from evensong_engine.refusal import Refusal
from evensong_journals.index import forget_stale_words, listing
from evensong_journals.index.listing import SessionRow
from evensong_journals.pages.amending import add_margin_note, change_tags
from evensong_journals.pages.facts import tags_in
from evensong_journals.pages.front_matter import read_properties
from evensong_prompts.lines import Line

if TYPE_CHECKING:
    from evensong_companion.stories import Story


def note(desk: Desk, session: SessionRow, typed: str) -> Line:
    if not (text := within_limit(cleaned(typed))):
        return desk.book.line("review.tending.no_note")
    add_margin_note(desk.journals / session.name, text, date.today())
    return _about(desk, "noted", session)


def tag(desk: Desk, session: SessionRow, typed: Sequence[str], remove: bool) -> Line:
    """With no tags, it only says which the session has."""
    tags = [each.lstrip("#") for each in re.findall(r"[^\s,]+", cleaned(" ".join(typed)))]
    for each in tags:
        if tags_in(f"#{each}") != [each]:
            raise Refusal("review.tending.bad_tag", tag=shortened(each))
    path = desk.journals / session.name
    if remove:
        present = {each.casefold() for each in read_properties(path).tags}
        for each in tags:
            if each.casefold() not in present:
                raise Refusal("review.tending.no_such_tag", tag=shortened(each))
        change_tags(path, remove=tags)
    elif tags:
        change_tags(path, add=tags)
    now = desk.session(session.story, session.session).own_tags
    return _about(desk, "tagged" if now else "untagged", session, tags=desk.book.listed(now))


def edit(desk: Desk, session: SessionRow) -> Line:
    from evensong_companion.editor import edit_file

    path = desk.journals / session.name
    before = path.read_bytes()
    edit_file(path)
    changed = not path.exists() or path.read_bytes() != before
    # This finds a slip in the front matter while it is fresh, and a struck word does not linger.
    desk.consult(listing.counts)
    if changed:
        forget_stale_words(desk.journals, desk.console.home.index, [path])
    return _about(desk, "edited" if changed else "unedited", session)


def delete(desk: Desk, story: "Story", sure: bool = False) -> bool:
    """Whether the story was deleted."""
    from evensong_companion.stories import delete_save

    def pages() -> list[str]:
        return desk.consult(lambda db: listing.files_of(db, story.id))

    if not sure:
        facts = {"character": story.character, "game": game_name(desk.book, story.game)}
        warning = desk.book.say("review.tending.sure", **facts, story=story.id, count=len(pages()))
        if not desk.console.confirm("review.delete", warning):
            return False
    delete_save(desk.console.home, story.id)
    paths = [desk.journals / name for name in pages()]
    try:
        for path in paths:
            path.unlink(missing_ok=True)
    finally:
        forget_stale_words(desk.journals, desk.console.home.index, paths)
    return True


def _about(desk: Desk, key: str, session: SessionRow, **facts: object) -> Line:
    return desk.book.line(
        f"review.tending.{key}", character=session.character, session=session.session, **facts
    )
