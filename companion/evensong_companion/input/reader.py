"""Reading one intent, from the keyboard or the microphone."""

from collections.abc import Callable
from dataclasses import dataclass

from evensong_companion.console import Console
from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import DICTATE
from evensong_companion.input.draft import Draft
from evensong_companion.input.intents import Intent
from evensong_companion.input.matcher import Matcher
from evensong_companion.text import cleaned
from evensong_prompts.lines import Question


@dataclass
class Reader:
    console: Console
    draft: Draft
    listen: Callable[[Question, Backdrop, bool], str | Intent | None]
    """Gives what was said, or a line that was typed first, or None when it stops listening."""
    hands_free: bool = False

    def read(self, question: Question, backdrop: Backdrop) -> Intent:
        console, draft = self.console, self.draft
        reply = self.listen(question, backdrop, True) if self.hands_free else None
        while True:
            if reply is None:
                self.hands_free = False
                reply = console.front.read(question, backdrop._replace(draft=draft.take_typed()))
            if isinstance(reply, str):
                reply = Matcher(console.book, question).match(draft.within_limit(cleaned(reply)))
            else:
                draft.within_limit(reply.words)
            if reply != DICTATE:
                return reply
            draft.typed = console.front.unsent()
            reply = self.listen(question, backdrop, False)
            if reply is None and console.mode == "json":  # Every line sent is followed by an ask.
                console.pose(question, backdrop)
