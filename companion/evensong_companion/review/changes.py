"""Changing the journal: margin notes, tags, editing and deleting."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from evensong_companion.input.editor import edit_file
from evensong_companion.review.journal import Journal
from evensong_companion.review.page_lines import game_name
from evensong_companion.stories import Story, delete_save
from evensong_companion.text import cleaned, shortened, within_limit
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.index import forget_stale_words, listing
from evensong_journals.index.listing import SessionRow
from evensong_journals.pages.amending import add_margin_note, change_tags
from evensong_journals.pages.facts import tags_in
from evensong_journals.pages.front_matter import read_properties
from evensong_prompts.lines import Line


def note(journal: Journal, session: SessionRow, typed: str) -> Line:
    if not (text := within_limit(cleaned(typed))):
        return journal.book.line("review.tending.no_note")
    add_margin_note(journal.folder / session.name, text, date.today())
    return _about(journal, "noted", session)


def tag(journal: Journal, session: SessionRow, typed: Sequence[str], remove: bool) -> Line:
    """With no tags, it only says which the session has."""
    tags = [each.lstrip("#") for each in re.findall(r"[^\s,]+", cleaned(" ".join(typed)))]
    for each in tags:
        if tags_in(f"#{each}") != [each]:
            raise Refusal("review.tending.bad_tag", tag=shortened(each))
    path = journal.folder / session.name
    if remove:
        present = {each.casefold() for each in read_properties(path).tags}
        for each in tags:
            if each.casefold() not in present:
                raise Refusal("review.tending.no_such_tag", tag=shortened(each))
        change_tags(path, remove=tags)
    elif tags:
        change_tags(path, add=tags)
    now = journal.session(session.story, session.session).own_tags
    return _about(journal, "tagged" if now else "untagged", session, tags=journal.book.listed(now))


def edit(journal: Journal, session: SessionRow) -> Line:
    path = journal.folder / session.name
    before = store.read_bytes(path)
    edit_file(path)
    changed = not path.exists() or store.read_bytes(path) != before
    # Indexing now reports any slip in the front matter, and removes deleted words.
    journal.consult(listing.counts)
    if changed:
        forget_stale_words(journal.folder, journal.home.index, [path])
    return _about(journal, "edited" if changed else "unedited", session)


def delete(journal: Journal, story: Story, confirm: Callable[[str, str], bool] | None) -> bool:
    """Whether the story was deleted."""

    def pages() -> list[str]:
        return journal.consult(lambda db: listing.files_of(db, story.id))

    if confirm:
        facts = {"character": story.character, "story": story.id, "count": len(pages())}
        game = game_name(journal.book, story.game)
        warning = journal.book.say("review.tending.sure", game=game, **facts)
        if not confirm("review.delete", warning):
            return False
    delete_save(journal.home, story.id)
    paths = [journal.folder / name for name in pages()]
    try:
        for path in paths:
            store.remove(path)
    finally:
        forget_stale_words(journal.folder, journal.home.index, paths)
    return True


def _about(journal: Journal, key: str, session: SessionRow, **facts: object) -> Line:
    facts |= {"character": session.character, "session": session.session}
    return journal.book.line(f"review.tending.{key}", **facts)
