"""Changing a page: margin notes, tags and editing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from evensong_companion.input.editor import StillOpen, edit_file
from evensong_companion.play.loop import Loop
from evensong_companion.review.journal import Journal
from evensong_companion.review.page_copies import edit_copy
from evensong_companion.text import cleaned, shortened, within_limit
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.index import forget_stale_words, listing
from evensong_journals.index.listing import SessionRow
from evensong_journals.pages.amending import add_margin_note, change_tags
from evensong_journals.pages.facts import tags_in
from evensong_journals.pages.front_matter import read_properties
from evensong_journals.pages.marks import marks_on
from evensong_journals.saves.margins import Kind, Margins, Mark
from evensong_journals.store.encryption import SUFFIX
from evensong_journals.text import letters
from evensong_prompts.lines import Line, Option
from evensong_prompts.teller import choice


def note(journal: Journal, session: SessionRow, typed: str) -> Line:
    if not (text := within_limit(cleaned(typed))):
        return journal.book.line("review.tending.no_note")
    _mark(journal, session, "note", [text])
    return _about(journal, "noted", session)


def tag(journal: Journal, session: SessionRow, typed: Sequence[str], remove: bool) -> Line:
    """With no tags, it only says which the session has."""
    tags = [each.lstrip("#") for each in re.findall(r"[^\s,]+", cleaned(" ".join(typed)))]
    for each in tags:
        if tags_in(f"#{each}") != [each]:
            raise Refusal("review.tending.bad_tag", tag=shortened(each))
    if remove:
        present = {each.casefold() for each in read_properties(journal.folder / session.name).tags}
        for each in tags:
            if each.casefold() not in present:
                raise Refusal("review.tending.no_such_tag", tag=shortened(each))
    if tags:
        _mark(journal, session, "untag" if remove else "tag", tags)
    rows = (each for each in journal.sessions(session.story) if each.name == session.name)
    now = next(rows, session).own_tags
    return _about(journal, "tagged" if now else "untagged", session, tags=journal.book.listed(now))


def edit(journal: Journal, session: SessionRow, loop: Loop) -> Line:
    path = journal.folder / session.name
    before, marked = store.read_bytes(path), _marks_on(path)
    _edit_encrypted(journal, path, loop) if path.suffix == SUFFIX else _edit_plain(journal, path)
    changed = not path.exists() or store.read_bytes(path) != before
    # Indexing now reports any slip in the front matter, and removes deleted words.
    journal.consult(listing.counts)
    if changed:
        forget_stale_words(journal.folder, journal.home.index, [path])
        if marked and (left := _marks_on(path)) is not None:
            with journal.home.journal_folder().locked():
                margins = Margins(journal.home.save_of(session.story))
                margins.forget(lambda mark: _likeness(mark) in marked - left)
    return _about(journal, "edited" if changed else "unedited", session)


def _edit_plain(journal: Journal, path: Path) -> None:
    try:
        edit_file(path)
    except StillOpen as still_open:  # The page stays where it is, so nothing can be lost.
        journal.warn(journal.book.refused(still_open))


def _edit_encrypted(journal: Journal, path: Path, loop: Loop) -> None:
    book = journal.book

    def edit(copy: Path) -> None:
        try:
            edit_file(copy)
        except StillOpen as still_open:
            if journal.console.front.interactive:
                text = book.say("encryption.edit_done", **still_open.facts)
                done = choice(
                    book, "edit.done", text, [Option("yes", book.say("common.yes"))], "yes"
                )
                with suppress(EOFError):
                    loop.ask(done)
            else:
                journal.warn(book.line("encryption.edit_too_soon", "notice", **still_open.facts))

    edit_copy(journal.home, path, edit, lambda news: journal.warn(book.refused(news)))


def _mark(journal: Journal, session: SessionRow, kind: Kind, texts: Sequence[str]) -> None:
    path, save = journal.folder / session.name, journal.home.save_of(session.story)
    now = datetime.now()
    with journal.home.journal_folder().locked():
        if kind == "note":
            original = add_margin_note(path, save, texts[0], now.date())
        else:
            original = change_tags(path, save, **{"add" if kind == "tag" else "remove": texts})
        time = read_properties(path).word("time")
        with suppress(OSError):  # It is in the page, and this is only the copy.
            Margins(save).add(Mark(now.isoformat(), session.session, time, kind, t) for t in texts)
    if original:
        journal.warn(
            journal.book.line("file.original_kept", "notice", path=path, original=original)
        )


def _marks_on(path: Path) -> set[tuple[int, str, str]] | None:
    """None if the file is no longer a page that can be read."""
    from evensong_journals.pages.parser import read_page

    with suppress(Refusal):
        if (page := read_page(path)).front:
            return set(map(_likeness, marks_on(page, "")))
    return None


def _likeness(mark: Mark) -> tuple[int, str, str]:
    return mark.session, mark.kind, letters(mark.text).casefold()


def _about(journal: Journal, key: str, session: SessionRow, **facts: object) -> Line:
    facts |= {"character": session.character, "session": session.session}
    return journal.book.line(f"review.tending.{key}", **facts)
