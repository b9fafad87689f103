"""Listening for one answer, and handing back to the keyboard when that fails or is stopped."""

from evensong_companion.console import Console
from evensong_companion.dictation.listener import Fault
from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import DICTATE
from evensong_companion.input.dialogue import Dialogue, Reply, meant_command
from evensong_companion.input.draft import Draft
from evensong_companion.input.keys_or_voice import KeysOrVoice
from evensong_companion.input.sayings import STOP
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line, Question


class Listening:
    def __init__(self, console: Console, draft: Draft, inputs: KeysOrVoice) -> None:
        self._console, self._draft, self._inputs = console, draft, inputs
        self._greeted = False

    def answer(self, question: Question, backdrop: Backdrop, hands_free: bool) -> Reply | None:
        """None leaves the question to the keyboard, with any dictated words typed in."""
        book, passage = self._console.book, self._draft.dictated(question)
        try:
            self._inputs.start()
            reply = self._converse(question, backdrop, hands_free)
        except Refusal as refusal:
            fix = refusal.fix(book) if isinstance(refusal, Fault) else ""
            text = book.say("listening.typing", cause=f"{book.explain(refusal)} {fix}".strip())
            self._console.tell([Line(refusal.key, text, "notice")])
            reply = None
        half_typed = self._draft.take_typed()
        if reply is None:
            passage.add(half_typed)
            self._draft.typed = passage.take()
        elif (command := meant_command(reply)) and command.name in ("x", "veil"):
            passage.take()
        return reply

    def _converse(self, question: Question, backdrop: Backdrop, hands_free: bool) -> Reply | None:
        console = self._console
        if not hands_free:
            console.say("listening.passage" if question.passage else "listening.now")
        elif not self._greeted:
            self._greeted = True
            console.say("listening.hands_free", "guide")
        dialogue = Dialogue(console, self._inputs, self._draft, question, backdrop, hands_free)
        while True:
            command = meant_command(reply := dialogue.answer())
            if command == STOP or (command == DICTATE and not hands_free):
                console.say("listening.off")
                return None
            if command != DICTATE:
                return reply
