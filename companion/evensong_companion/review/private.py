"""Reading and removing a story's real-life notes outside play, as when it is finished."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from evensong_companion.play.loop import Loop
from evensong_companion.play.private_notes import without
from evensong_companion.play.runner import Diverged, Runner
from evensong_companion.review.journal import Journal
from evensong_companion.stories import Story
from evensong_companion.story_files import peek_save, read_undamaged_save
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.saves.copies import files_of
from evensong_journals.store.lock import story_lock
from evensong_prompts.games import teller_of
from evensong_prompts.lines import Dealt, Line, Question


class Note(NamedTuple):
    about: str
    text: str


def notes_of(journal: Journal, story: Story) -> list[Note]:
    """A note written in the open scene is in no checkpoint yet, so that scene is replayed."""
    if not journal.home.save_of(story.id).exists():
        raise Refusal("review.private.no_save", character=story.character)
    save = peek_save(journal.home, story.id)
    header, scene = save.header, save.turns[save.scene_start() :]
    book = journal.book.over(header.packs)
    teller = teller_of(header.game)(book, header.options, scene[0].checkpoint)
    with suppress(Diverged):
        Runner(teller, lambda _: Dealt()).replay(scene)
    notes = teller.memory.get("private", {})
    return [Note(teller.private_subject(key), text) for key, text in notes.items()]


def note_lines(journal: Journal, story: Story, notes: Sequence[Note]) -> list[Line]:
    say = journal.book.say
    shown = [
        say("review.private.note", number=number, about=note.about, note=note.text)
        for number, note in enumerate(notes, 1)
    ]
    text = "\n".join(shown) or say("review.private.none", character=story.character)
    return [Line("review.private", text, private=True)]


def forget(journal: Journal, story: Story, notes: Sequence[Note]) -> list[Line]:
    home, book, texts = journal.home, journal.book, {note.text for note in notes}
    with story_lock(home.locks, story.id):
        save = read_undamaged_save(home, story.id)
        save.rewrite(without(save.turns, texts))
        save.close(save.finished)
    forms = [
        form.encode() for text in texts for form in (text, json.dumps(text, ensure_ascii=False))
    ]
    others = (path for path in files_of(save.path) if path != save.path)
    return [
        book.line("review.private.forgotten", count=len(notes)),
        *(
            book.line("review.private.elsewhere", "notice", path=path)
            for path in others
            if any(map(store.read_if_it_opens(path).__contains__, forms))
        ),
    ]


def tend(journal: Journal, story: Story, loop: Loop) -> None:
    """Show the notes, and offer to remove one."""
    console, say, notes = journal.console, journal.book.say, notes_of(journal, story)
    console.tell(note_lines(journal, story, notes))
    text, hint = say("review.private.which"), say("review.private.hint")
    which = Question("review.private_which", "number", text, 0, hint=hint, max=len(notes))
    if notes and (number := loop.ask(which).value):
        console.tell(forget(journal, story, [notes[number - 1]]))
