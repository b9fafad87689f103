"""Whether dictation would work here, for `evensong doctor` and `evensong dictation`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from evensong_companion.findings import Finding
from evensong_companion.listening.listener import trial
from evensong_companion.listening.model import ready_model
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book

if TYPE_CHECKING:
    from evensong_companion.console import Console


def checks(console: "Console") -> Iterator[Finding]:
    """The microphone is really opened, and the model really loaded."""
    book, setting = console.book, console.settings.listen_model
    lacking: Literal["failed", "absent"] = "failed" if console.settings.listen else "absent"
    try:
        folder = ready_model(console.home, setting)
    except Refusal as refusal:
        state = "failed" if refusal.key == "listening.no_folder" else lacking
        dictation = Finding("dictation", state, book.explain(refusal))
    else:
        lacking = "failed"
        dictation = Finding("dictation", "ok", book.say("listening.model_works", model=setting))
        if fault := trial(folder):
            dictation = Finding("dictation", "failed", book.say(fault, path=folder))
    if trial(None):
        fix = microphone_fix(book)
        yield Finding("microphone", lacking, book.say("listening.no_microphone"), fix)
    else:
        yield Finding("microphone", "ok", book.say("listening.microphone_works"))
    yield dictation


def microphone_fix(book: Book) -> str:
    platform = sys.platform if sys.platform in ("darwin", "win32") else "linux"
    return book.say(f"listening.microphone_fix.{platform}")
