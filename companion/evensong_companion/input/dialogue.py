"""Getting one question answered by voice, with doubts confirmed and prose read back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from evensong_companion.console import Console
from evensong_companion.dictation.listener import News
from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import DICTATE, command_in, row_of
from evensong_companion.input.draft import Draft
from evensong_companion.input.hearing import Guesses, SpokenMatcher, spoken_requests
from evensong_companion.input.intents import (
    Answer,
    BadAnswer,
    Command,
    Doubt,
    Intent,
    Meaning,
    Narration,
)
from evensong_companion.input.keys_or_voice import KeysOrVoice, Wanted, is_bare_key
from evensong_companion.input.matcher import Matcher, prose
from evensong_companion.input.sayings import DONE, STOP, before_ending, phrasebook
from evensong_prompts.lines import Line, Option, Question

Reply: TypeAlias = str | Intent
"""A line that was typed, and is yet to be matched, or the meaning of what was said."""

PAUSES = {"choice": 0.8, "number": 0.8, "text": 1.2, "picks": 1.8, "dice": 1.8}
"""The seconds of quiet that end each kind of answer. People count dice and picks out slowly."""
REPEAT = Command("repeat")
PLAINLY_COMMANDS = (REPEAT, Command("undo"), Command("help"), Command("pause"), DONE, STOP)
"""Where prose is wanted, any other command is confirmed: "Why?" may begin a passage."""
LIKELY = 0.25


@dataclass
class Dialogue:
    """Our own small questions are told and not posed, so a program sees only the game's."""

    console: Console
    inputs: KeysOrVoice
    draft: Draft
    question: Question
    backdrop: Backdrop
    hands_free: bool

    def __post_init__(self) -> None:
        self._book, self._passage = self.console.book, self.draft.dictated(self.question)

    def answer(self) -> Reply:
        """DICTATE if a key ended this with nothing heard."""
        question = self.question
        if question.waits:
            return self._wait_out_pause()
        reply = self._prose() if question.kind == "text" else self._short(question)
        if isinstance(reply, Command) and not reply.words:
            return self._with_its_words(reply)
        if isinstance(reply, Answer) and question.kind == "picks" and reply.words:
            try:
                Matcher(self._book, question).allowed(reply)
            except BadAnswer as why:
                return Doubt(why=why)
        return reply

    def _with_its_words(self, command: Command) -> Reply:
        if (aloud := row_of(command.name).aloud) not in ("needs_phrase", "needs_passage"):
            return command
        key, private = f"listening.words.{command.name}", self.question.private
        wanted = Question(key, "text", "", passage=aloud == "needs_passage", private=private)
        self.console.say(key)
        said = replace(self, question=wanted).answer()
        if isinstance(said, str):
            said = Matcher(self._book, wanted).match(said)
        if not isinstance(said, Answer):
            return said
        return replace(command, words=said.words) if said.words else REPEAT

    def _wait_out_pause(self) -> Reply:
        """Talk in the room does not end a pause."""
        matcher = SpokenMatcher(self._book, self.question, Backdrop(commands={"quit": ""}))
        self.console.say("listening.paused")
        while True:
            typed, guesses = self._hear(self.question, matcher.expected)
            if typed is not None:
                return typed
            if not isinstance(heard := matcher.heard(guesses), Doubt):
                return heard

    # Short answers.

    def _short(self, question: Question) -> Reply:
        matcher = SpokenMatcher(self._book, question, self.backdrop)
        yes_and_no = [each for each in matcher.answers if each.value in ("yes", "no")]
        while True:
            typed, guesses = self._hear(question, matcher.expected)
            if typed is not None:
                return typed
            heard = matcher.overheard(guesses) if self.hands_free else matcher.heard(guesses)
            if not isinstance(heard, Doubt):
                self._show(matcher.said_back(heard))
                self._read_back(heard)
                return heard
            if heard.why:
                return heard
            guess, limits = heard.guess, {"min": question.min, "max": question.max}
            # Nobody can answer "Did you say no?".
            if not guess or guess in yes_and_no:
                self.console.say(f"listening.missed.{question.kind}", **limits)
            elif (settled := self._confirm(guess, matcher, "listening.confirm")) is not None:
                return settled
            else:
                self.console.say("listening.once_more")

    def _confirm(self, guess: Meaning, outer: SpokenMatcher, key: str) -> Reply | None:
        """None for no. Saying an answer clearly, this one or another, also settles it."""
        question = self._own("confirm", "no", "common.yes", "common.no")
        matcher = SpokenMatcher(self._book, question, Backdrop(), {})
        said = outer.said_back(guess).rstrip(".?!")
        self.console.say(key, heard=said)
        while True:
            typed, guesses = self._hear(question, ["yes", "no", *outer.expected])
            if chosen := self._chosen(matcher.heard(guesses) if typed is None else typed, question):
                return guess if chosen == "yes" else None
            if typed is not None:
                return typed
            if not isinstance(afresh := outer.overheard(guesses), Doubt):
                self._read_back(afresh)
                return afresh
            self.console.say("listening.yes_or_no", heard=said)

    def _hear(self, question: Question, expected: Sequence[str]) -> tuple[str | None, Guesses]:
        heard: list[Guesses] = []

        def take(news: News) -> bool:
            heard.append(news.guesses or [(news.text, 1)])
            return True

        # After the dictation key, Enter means "I have said it", and must not take the default.
        one_off = not self.hands_free and question is self.question
        wanted = Wanted(pause_at(question), expected, take, hear_out=one_off)
        while True:
            heard.clear()
            before = self.draft.typed
            typed = self.inputs.wait(question, self.backdrop, wanted)
            if typed is None and self.draft.typed.strip() != before.strip():
                continue  # Someone is typing, and whatever was heard was not meant for us.
            if one_off and typed is not None and is_bare_key(typed):
                return (None, heard[0]) if heard else ("/dictate", ())
            return typed, heard[0] if typed is None else ()

    # Prose.

    def _prose(self) -> Reply:
        passage, question = self._passage, self.question
        steps = (f"listening.review.{id}" for id in ("keep", "add", "again", "drop"))
        review = self._own("review", "keep", *steps)
        more = not passage.text
        while True:
            if more and (instead := self._take_down()) is not None:
                return instead
            if not question.private:
                self.console.tell([Line("listening.read_back", passage.text, "player")])
            self.console.say("listening.review.ask")
            reply = self._short(review)
            step, command = self._chosen(reply, review), meant_command(reply)
            more = step in ("add", "again") or command == DICTATE
            if step == "keep":
                return self._kept()
            if step in ("again", "drop"):
                passage.take()
            if step == "drop":
                return REPEAT if self.hands_free else DICTATE
            if step:
                self.console.say("listening.passage" if question.passage else "listening.now")
            elif isinstance(reply, str) and not command:
                passage.add(reply)
                if self.console.mode == "json":
                    return self._kept()
            elif command not in (REPEAT, DICTATE):
                return reply

    def _take_down(self) -> Reply | None:
        """Add to the passage until it is ready to read back, or return a reply instead of it."""
        passage, question = self._passage, self.question
        endings = phrasebook(self._book).ways("done")
        others = spoken_requests(self._book, question, self.backdrop.commands)
        matcher = SpokenMatcher(self._book, question, self.backdrop, {DONE: endings, **others})
        asked: list[tuple[Meaning, bool, str]] = []

        def take(news: News) -> bool:
            if (rest := before_ending(news.text, endings)) is not None:
                passage.add(rest)
                return True
            meant = _likely(heard := matcher.heard(news.guesses), LIKELY)
            if not meant or (passage.text and meant not in (DONE, STOP)):
                passage.add(news.text)
                return bool(news.text) and not question.passage
            # Whisper leans towards the words it was told to expect, so ask it untold as well.
            sure = heard == meant == _likely(matcher.heard([(news.text, 1)]), 0)
            # "Down" sounds too like "done" to be dropped from a passage unasked.
            sure &= meant != DONE or before_ending(news.guesses[0][0], endings) is not None
            asked.append((meant, sure, news.text))
            return True

        while True:
            asked.clear()
            typed_first = self.draft.typed
            before = f"{typed_first} {passage.text}".strip() or self._name()
            wanted = Wanted(PAUSES["text"], matcher.expected, take, True, before)
            typed = self.inputs.wait(question, self.backdrop, wanted)
            by_key = typed is not None and is_bare_key(typed)
            if typed is not None and not by_key:
                if not passage.text or command_in(typed):
                    return typed
            elif asked:
                meant, sure, said = asked[0]
                if (settled := self._request(meant, sure, matcher)) is None:
                    passage.add(said)
                    if question.passage:
                        self.console.say("listening.go_on")
                        continue
                elif settled != DONE:
                    return settled
            left = self.draft.take_typed()
            parts = [passage.take(), left if by_key or typed is None else typed]
            for part in reversed(parts) if typed_first else parts:  # In the order that they came.
                passage.add(part)
            if passage.text:
                return self._kept() if typed is not None and self.console.mode == "json" else None
            skipped = typed is None or (self.hands_free and command_in(typed) != DICTATE)
            return Answer(question.default) if skipped else DICTATE

    def _request(self, meant: Meaning, sure: bool, matcher: SpokenMatcher) -> Reply | None:
        """None if what sounded like a request was meant as prose."""
        if not (sure and (isinstance(meant, Answer) or meant in PLAINLY_COMMANDS)):
            return self._confirm(meant, matcher, "listening.confirm_command")
        self._show(matcher.said_back(meant))
        return meant

    def _kept(self) -> Answer:
        text = self._passage.take()
        # Whisper ends even a name with a full stop.
        return prose(text if self.question.passage else text.removesuffix("."), self.question)

    def _name(self) -> str:
        """Whisper spells a name better for having seen it."""
        name = self.backdrop.called
        return f"{name}." if name and self.question.passage else ""

    # Our own questions.

    def _own(self, id: str, default: str, *labels: str) -> Question:
        options = tuple(Option(key.rpartition(".")[2], self._book.say(key)) for key in labels)
        return Question(f"listening.{id}", "choice", "", default, options)

    def _chosen(self, reply: Reply, question: Question) -> str:
        """The option that a reply picks, if any. A line from a program answers only the game."""
        if isinstance(reply, str) and self.console.mode != "json":
            reply = Matcher(self._book, question).match(reply)
        return str(reply.value) if isinstance(reply, Answer) else ""

    def _show(self, heard: str) -> None:
        """On the screen only. A listener can tell from what happens next."""
        line = self._book.line("listening.heard", "info", heard=heard.removesuffix("."))
        self.console.front.tell([line])

    def _read_back(self, heard: Meaning) -> None:
        """A listener must hear what is about to go in the page."""
        told = heard.narration if isinstance(heard, Answer) else ""
        told = heard.words if isinstance(heard, Narration) else told
        if told and self.console.speaking:
            self.console.voice.tell([Line("listening.read_back", told, "player")])


def pause_at(question: Question) -> float:
    """Someone who tells what a character does stops to think, as they do in a passage."""
    return PAUSES["text" if question.action else question.kind]


def meant_command(reply: Reply) -> Command | None:
    if isinstance(reply, str):
        return command_in(reply)
    return reply if isinstance(reply, Command) else None


def _likely(heard: Intent, least: float) -> Meaning | None:
    if isinstance(heard, Doubt):
        return heard.guess if heard.share > least else None
    return heard
