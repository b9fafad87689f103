"""Taking prose down by voice, and reading it back."""

import re

from evensong_companion.dictation.listener import News, Turn
from evensong_companion.input.asides import Aside, Asides
from evensong_companion.input.commands import DICTATE, command_in
from evensong_companion.input.dialogue import OPTIONS, PAUSES, Dialogue, Reply, meant_command
from evensong_companion.input.intents import Answer, Command, Doubt, Intent, Narration
from evensong_companion.input.keys_or_voice import Wanted, is_bare_key
from evensong_companion.input.matcher import prose
from evensong_companion.input.sayings import DONE, PARAGRAPH, SCRATCH, before_ending, phrasebook
from evensong_prompts.lines import Line

REPEAT = Command("repeat")
LONG_SILENCE = 30
"""Seconds after which the player is reminded, once, how a passage is ended."""
_FEWEST_WORDS = 3
"""Fewer, said over the voice, are a murmur or were misheard."""


class TakingDown:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue, self._console, self._draft = dialogue, dialogue.console, dialogue.draft
        self._question = question = dialogue.question
        self._passage = self._draft.dictated(question)
        self._ways = phrasebook(self._console.book).ways
        self._asides = Asides(self._console.book, question, dialogue.backdrop)
        self._asked: tuple[Aside, str] | None = None
        """A request, and its words in case they were prose after all."""
        self._reminded = False

    def answer(self) -> Reply:
        """DICTATE if a key ended this with nothing heard."""
        dialogue, passage, question = self._dialogue, self._passage, self._question
        steps = (f"listening.review.{id}" for id in ("keep", "add", "again", "drop", "scratch"))
        review = dialogue.own("review", "keep", *steps)
        more = not passage.text
        while True:
            if more and (instead := self._take_down()) is not None:
                if instead == OPTIONS:
                    self._console.reply(f"listening.how.{self._kind}")
                return instead
            if not question.private:
                self._console.tell([Line("listening.read_back", passage.text.strip(), "player")])
            self._console.reply("listening.review.ask")
            reply = dialogue.short(review, review=True)
            step, command = dialogue.chosen(reply, review), meant_command(reply)
            more = step in ("add", "again", "scratch") or command == DICTATE
            if step == "keep":
                return self._kept()
            if step in ("again", "drop"):
                passage.take()
            if step == "drop":
                return REPEAT if dialogue.hands_free else DICTATE
            if step == "scratch":
                self._scratch()
            elif step:
                self._console.reply("listening.passage" if question.passage else "listening.now")
            elif isinstance(reply, str) and not command:
                passage.add(reply)
                if self._console.mode == "json":
                    return self._kept()
            elif command not in (REPEAT, DICTATE):
                return reply

    @property
    def _kind(self) -> str:
        return "passage" if self._question.passage else "phrase"

    def _take_down(self) -> Reply | None:
        """Add to the passage until it is ready to read back, or return a reply instead of it."""
        dialogue, passage, question = self._dialogue, self._passage, self._question
        while True:
            self._asked, typed_first = None, self._draft.typed
            before = f"{typed_first} {passage.text}".strip()
            names = dialogue.names if question.passage else []
            turn = Turn(PAUSES["text"], self._asides.matcher.expected, before, names)
            wanted = Wanted(turn, self._take, self._means, True, self._remind)
            typed = dialogue.inputs.wait(question, dialogue.backdrop, wanted)
            by_key = typed is not None and is_bare_key(typed)
            if typed is not None and not by_key:
                if not passage.text or command_in(typed):
                    return typed
            elif self._asked and (settled := self._settle(*self._asked)) != DONE:
                if settled is not None:
                    return settled
                if question.passage:
                    continue
            left = self._draft.take_typed()
            parts = [passage.take(), left if by_key or typed is None else typed]
            for part in reversed(parts) if typed_first else parts:  # In the order that they came.
                passage.add(part)
            if passage.text:
                return self._kept() if typed is not None and self._console.mode == "json" else None
            skipped = typed is None or (dialogue.hands_free and command_in(typed) != DICTATE)
            return Answer(question.default) if skipped else DICTATE

    def _take(self, news: News) -> bool:
        passage = self._passage
        if (rest := before_ending(news.text, self._ways("done"))) is not None:
            self._add(rest)
            return True
        if self._question.passage and (rest := before_ending(news.text, self._ways("scratch"))):
            self._add(rest)
            self._asked = Aside(SCRATCH, True), ""
            return True
        aside = self._asides.meant(news, begun=bool(passage.text))
        if aside == (PARAGRAPH, True):
            passage.new_paragraph()  # The microphone stays open: the next words may have begun.
        elif aside:
            self._asked = aside, news.text
            return True
        else:
            self._add(news.text)
        return bool(news.text) and not self._question.passage

    def _add(self, text: str) -> None:
        """A new paragraph may be asked for in the same breath, by a sentence of its own."""
        ways = "|".join(map(re.escape, self._ways("paragraph")))
        between = rf"(?:^|(?<=[.!?,\"”])\s+)(?:{ways})(?:[.!,:]\s*|$)"
        first, *later = re.split(between, text, flags=re.IGNORECASE)
        self._passage.add(re.sub(",$", ".", first) if later else first)
        for part in later:
            self._passage.new_paragraph()
            self._passage.add(part[:1].upper() + part[1:])

    def _means(self, news: News, in_quiet: bool) -> Intent:
        if aside := self._asides.meant(news, begun=bool(self._passage.text)):
            return aside.meaning if aside.sure else Doubt(guess=aside.meaning, share=1)
        enough = len(news.text.split()) >= (1 if in_quiet else _FEWEST_WORDS)
        return Narration(news.text, None) if enough and not news.may_be_echo else Doubt()

    def _settle(self, aside: Aside, said: str) -> Reply | None:
        """None if there is more to take down."""
        dialogue, matcher = self._dialogue, self._asides.matcher
        meant: Reply | None = aside.meaning
        if aside.sure:
            dialogue.show(matcher.said_back(aside.meaning))
        else:
            key = "confirm_command"
            if meant == DONE or isinstance(meant, Answer):
                unsaid = "confirm_default" if self._question.default else "confirm_skip"
                key = "confirm_done" if self._passage.text else unsaid
            meant = dialogue.confirm(aside.meaning, matcher, f"listening.{key}")
        if meant is None:
            self._passage.add(said)
            if self._question.passage:
                self._console.reply("listening.go_on")
        elif meant == SCRATCH:
            self._scratch()
        elif meant == PARAGRAPH:
            self._passage.new_paragraph()
        else:
            return DONE if isinstance(meant, Answer) and self._passage.text else meant
        return None

    def _scratch(self) -> None:
        gone = self._passage.scratch()
        words = "" if self._question.private else gone.strip()
        key = "words" if words else "unsaid" if gone else "nothing"
        self._console.reply(f"listening.scratched.{key}", words=words)

    def _remind(self, quiet: float) -> bool:
        if quiet > LONG_SILENCE and not (self._reminded or self._console.front.unsent()):
            self._reminded = True
            self._console.reply(
                f"listening.reminder.{'begun' if self._passage.text else self._kind}"
            )
        return False

    def _kept(self) -> Answer:
        text = self._passage.take()
        # Whisper ends even a name with a full stop.
        return prose(text if self._question.passage else text.removesuffix("."), self._question)
