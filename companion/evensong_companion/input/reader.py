"""Reading one intent, from the keyboard or the microphone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evensong_companion.console import Console
from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import DICTATE
from evensong_companion.input.draft import Draft
from evensong_companion.input.intents import Intent
from evensong_companion.input.matcher import Matcher
from evensong_companion.text import cleaned
from evensong_prompts.lines import Question

if TYPE_CHECKING:
    from evensong_companion.input.listening import Listening


@dataclass
class Reader:
    console: Console
    draft: Draft
    listening: Callable[[], "Listening"]
    """Speech is loaded only when it is first wanted."""
    _was_hands_free: bool = False
    """If so, the dictation key brings that back."""

    def read(self, question: Question, backdrop: Backdrop) -> Intent:
        console, draft = self.console, self.draft
        reply = self.listening().answer(question, backdrop) if console.hands_free else None
        while True:
            if reply is None:
                self._was_hands_free |= console.hands_free
                console.hands_free = False
                reply = console.front.read(question, backdrop._replace(draft=draft.take_typed()))
            if isinstance(reply, str):
                matcher = Matcher(console.book, question, backdrop)
                reply = matcher.match(draft.within_limit(cleaned(reply)))
            else:
                draft.within_limit(reply.words)
            if reply != DICTATE:
                return reply
            draft.typed = console.front.unsent()
            console.hands_free = self._was_hands_free
            reply = self.listening().answer(question, backdrop)
            if reply is None and console.mode == "json":  # Every line sent is followed by an ask.
                console.pose(question, backdrop)
