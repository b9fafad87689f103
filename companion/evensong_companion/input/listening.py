"""Listening for one answer, and handing back to the keyboard when that fails or is stopped."""

from dataclasses import replace

from evensong_companion.console import Console
from evensong_companion.dictation.listener import Fault
from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import DICTATE, row_of
from evensong_companion.input.dialogue import PAUSE, Dialogue, Reply, meant_command
from evensong_companion.input.draft import Draft
from evensong_companion.input.intents import Answer, Command
from evensong_companion.input.keys_or_voice import KeysOrVoice
from evensong_companion.input.matcher import Matcher
from evensong_companion.input.sayings import STOP
from evensong_companion.input.taking_down import REPEAT, TakingDown
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line, Question


class Listening:
    def __init__(self, console: Console, draft: Draft, inputs: KeysOrVoice) -> None:
        self._console, self._draft, self._inputs = console, draft, inputs
        self._greeted = False

    def answer(self, question: Question, backdrop: Backdrop) -> Reply | None:
        """None leaves the question to the keyboard, with any dictated words typed in."""
        book, passage = self._console.book, self._draft.dictated(question)
        try:
            self._inputs.start()
            reply = self._converse(question, backdrop)
        except Refusal as refusal:
            fix = refusal.fix(book) if isinstance(refusal, Fault) else ""
            text = book.say("listening.typing", cause=f"{book.explain(refusal)} {fix}".strip())
            self._console.tell([Line(refusal.key, text, "notice")])
            reply = None
        half_typed = self._draft.take_typed()
        story = self._inputs.interruption.take_set_aside()
        if reply is None:
            self._inputs.shut_microphone()
            passage.add(half_typed)
            self._draft.typed = passage.take()
        elif (command := meant_command(reply)) and command.name in ("x", "veil"):
            passage.take()
        elif command and command != REPEAT and story:
            self._console.unheard[question.id] = story
            self._console.heard_before.discard(question.id)
        return reply

    def _converse(self, question: Question, backdrop: Backdrop) -> Reply | None:
        console, hands_free = self._console, self._console.hands_free
        if not hands_free:
            console.reply("listening.passage" if question.passage else "listening.now")
        elif not self._greeted:
            self._greeted = True
            way = "over_voice" if self._inputs.interruption.allowed() else "in_turn"
            text = console.book.say(f"listening.hands_free.{way}")
            console.tell([Line("listening.hands_free", text, "guide")])
        dialogue = Dialogue(console, self._inputs, self._draft, question, backdrop)
        while True:
            command = meant_command(reply := _answer(dialogue))
            if command == STOP and hands_free and dialogue.would_rather_pause():
                if not question.waits:
                    return PAUSE
            elif command == STOP or (command == DICTATE and not hands_free):
                console.reply("listening.off")
                return None
            elif command != DICTATE:
                return reply


def _answer(dialogue: Dialogue) -> Reply:
    """DICTATE if a key ended this with nothing heard."""
    question = dialogue.question
    if question.waits:
        return dialogue.wait_out_pause()
    reply = TakingDown(dialogue).answer() if question.kind == "text" else dialogue.answer()
    return _with_its_words(dialogue, reply) if isinstance(reply, Command) else reply


def _with_its_words(dialogue: Dialogue, command: Command) -> Reply:
    aloud = row_of(command.name).aloud
    if command.words or aloud not in ("needs_phrase", "needs_passage"):
        return command
    key, private = f"listening.words.{command.name}", dialogue.question.private
    wanted = Question(key, "text", "", passage=aloud == "needs_passage", private=private)
    dialogue.console.reply(key)
    said = _answer(replace(dialogue, question=wanted))
    if isinstance(said, str):
        said = Matcher(dialogue.console.book, wanted).match(said)
    if not isinstance(said, Answer):
        return said
    return replace(command, words=said.words) if said.words else REPEAT
