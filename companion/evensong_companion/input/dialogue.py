"""Getting a short answer by voice, with doubts confirmed. `taking_down` adds prose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from evensong_companion.console import Console
from evensong_companion.dictation.listener import News, Turn
from evensong_companion.fronts import Backdrop
from evensong_companion.input.agreeing import agreement
from evensong_companion.input.commands import command_in
from evensong_companion.input.draft import Draft
from evensong_companion.input.hearing import Guesses, SpokenMatcher
from evensong_companion.input.intents import (
    Answer,
    BadAnswer,
    Command,
    Doubt,
    Intent,
    Meaning,
    Narration,
)
from evensong_companion.input.interruption import guesses_in
from evensong_companion.input.keys_or_voice import KeysOrVoice, Wanted, is_bare_key
from evensong_companion.input.matcher import Matcher
from evensong_companion.input.sayings import phrasebook
from evensong_prompts.lines import Line, Option, Question

Reply: TypeAlias = str | Intent
"""A line that was typed, and is yet to be matched, or the meaning of what was said."""

PAUSES = {"choice": 0.8, "number": 0.8, "text": 1.2, "picks": 1.8, "dice": 1.8}
"""The seconds of quiet that end each kind of answer. People count dice and picks out slowly."""
OPTIONS, PAUSE = Command("options"), Command("pause")
SECOND_THOUGHTS = 4
"""Seconds in which to say "pause" instead, before the microphone is closed."""
_FAINT = 0.3
"""A guess with less than this share gives way to a plainer reading."""
_MOST_NAMES = 10


@dataclass
class Dialogue:
    """Our own small questions are told and not posed, so a program sees only the game's."""

    console: Console
    inputs: KeysOrVoice
    draft: Draft
    question: Question
    backdrop: Backdrop

    @property
    def hands_free(self) -> bool:
        return self.console.hands_free

    @property
    def names(self) -> list[str]:
        """The character's and the cast's, as hints. Ordinary words need none."""
        cast = (member["name"] for member in self.backdrop.sheet.get("cast") or ())
        names = dict.fromkeys((self.backdrop.called, *cast))
        return [name for name in names if name != name.lower()][:_MOST_NAMES]

    def answer(self) -> Reply:
        reply = self.short(self.question)
        if isinstance(reply, Answer) and self.question.kind == "picks" and reply.words:
            try:
                Matcher(self.console.book, self.question).allowed(reply)
            except BadAnswer as why:
                return Doubt(why=why)
        return reply

    def wait_out_pause(self) -> Reply:
        """Talk in the room does not end a pause."""
        matcher = SpokenMatcher(self.console.book, self.question, Backdrop(commands={"quit": ""}))

        def surely(guesses: Guesses) -> Intent:
            return Doubt() if isinstance(heard := matcher.heard(guesses), Doubt) else heard

        self.console.reply("listening.paused")
        while True:
            typed, guesses = self._hear(self.question, matcher.expected, surely)
            if typed is not None:
                return typed
            if not isinstance(heard := surely(guesses), Doubt):
                return heard

    def would_rather_pause(self) -> bool:
        """A player who cannot press a key must not be shut out unwarned."""
        book = self.console.book
        ways = ["pause", *phrasebook(book).ways("command.pause"), *phrasebook(book).ways("stay")]
        matcher = SpokenMatcher(book, Question("", "text", ""), Backdrop(), {PAUSE: ways})
        heard: list[Intent | None] = []

        def means(news: News, _: bool = True) -> Intent:
            return matcher.heard(guesses_in(news))

        def take(news: News) -> bool:
            heard.append(meant.guess if isinstance(meant := means(news), Doubt) else meant)
            return True

        self.console.reply("listening.closing")
        turn = Turn(PAUSES["choice"], ["pause"])
        wanted = Wanted(turn, take, means, after_silence=lambda quiet: quiet > SECOND_THOUGHTS)
        typed = self.inputs.wait(self.question, self.backdrop, wanted)
        self.draft.typed = self.draft.typed or typed or ""
        return PAUSE in heard

    def short(self, question: Question, *, review: bool = False) -> Reply:
        """At a `review` of a passage, any kind word is the first option, which keeps it."""
        matcher = SpokenMatcher(self.console.book, question, self.backdrop)
        yes_and_no = [each for each in matcher.answers if each.value in ("yes", "no")]
        meaning = matcher.overheard if self.hands_free else matcher.heard
        heard_as = partial(_of_review, matcher) if review else None
        expected = [*(self.names if question.action else ()), *matcher.expected]
        while True:
            typed, guesses = self._hear(question, expected, heard_as or matcher.heard)
            if typed is not None:
                return typed
            if not isinstance(heard := (heard_as or meaning)(guesses), Doubt):
                self.show(matcher.said_back(heard))
                self._read_back(heard)
                return heard
            if heard.why:
                return heard
            guess, limits = heard.guess, {"min": question.min, "max": question.max}
            # Nobody can answer "Did you say no?".
            if not guess or guess in yes_and_no:
                kind = "review" if review else question.kind
                self.console.reply(f"listening.missed.{kind}", **limits)
            elif (settled := self.confirm(guess, matcher, "listening.confirm")) is not None:
                return settled
            else:
                self.console.reply("listening.once_more")

    def confirm(self, guess: Meaning, outer: SpokenMatcher, key: str) -> Reply | None:
        """None for no. Saying an answer clearly, this one or another, also settles it."""
        question = self.own("confirm", "no", "common.yes", "common.no")
        matcher = SpokenMatcher(self.console.book, question, Backdrop(), {})
        said = outer.said_back(guess).rstrip(".?!")

        def yes_or_no(guesses: Guesses) -> Intent:
            heard, afresh = matcher.heard(guesses), outer.overheard(guesses)
            names_another = isinstance(afresh, Answer) and afresh.words and afresh != guess
            if isinstance(heard, Doubt) and not names_another:
                agrees = agreement(matcher.sayings, guesses)
                return Answer(agrees, agrees) if agrees else heard
            return heard

        def either(guesses: Guesses) -> Intent:
            heard = yes_or_no(guesses)
            return outer.overheard(guesses) if isinstance(heard, Doubt) else heard

        self.console.reply(key, heard=said)
        while True:
            typed, guesses = self._hear(question, ["yes", "no", *outer.expected], either)
            chosen = self.chosen(yes_or_no(guesses) if typed is None else typed, question)
            if chosen == "no" and self.inputs.interruption.cut_story_short:
                return OPTIONS  # The voice takes the story up, and comes to the question.
            if chosen:
                return guess if chosen == "yes" else None
            if typed is not None:
                return typed
            if not isinstance(afresh := outer.overheard(guesses), Doubt):
                self._read_back(afresh)
                return afresh
            asked = self.console.book.say(key, heard=said)
            self.console.reply("listening.yes_or_no", asked=asked)

    def own(self, id: str, default: str, *labels: str) -> Question:
        say = self.console.book.say
        options = tuple(Option(key.rpartition(".")[2], say(key)) for key in labels)
        return Question(f"listening.{id}", "choice", "", default, options)

    def chosen(self, reply: Reply, question: Question) -> str:
        """The option that a reply picks, if any. A line from a program answers only the game."""
        if isinstance(reply, str) and self.console.mode != "json":
            reply = Matcher(self.console.book, question).match(reply)
        return str(reply.value) if isinstance(reply, Answer) else ""

    def show(self, heard: str) -> None:
        """On the screen only. A listener can tell from what happens next."""
        line = self.console.book.line("listening.heard", "info", heard=heard.removesuffix("."))
        self.console.front.tell([line])

    def _hear(
        self, question: Question, expected: Sequence[str], meaning: Callable[[Guesses], Intent]
    ) -> tuple[str | None, Guesses]:
        heard: list[Guesses] = []

        def take(news: News) -> bool:
            heard.append(guesses_in(news))
            return True

        # After the dictation key, Enter means "I have said it", and must not take the default.
        one_off = not self.hands_free and question is self.question
        turn = Turn(pause_at(question), expected, names=self.names)
        wanted = Wanted(turn, take, lambda news, _: meaning(guesses_in(news)), one_off)
        while True:
            heard.clear()
            before = self.draft.typed
            typed = self.inputs.wait(question, self.backdrop, wanted)
            if typed is None and self.draft.typed.strip() != before.strip():
                continue  # Someone is typing, and whatever was heard was not meant for us.
            if one_off and typed is not None and is_bare_key(typed):
                return (None, heard[0]) if heard else ("/dictate", ())
            return typed, heard[0] if typed is None else ()

    def _read_back(self, heard: Meaning) -> None:
        """A listener must hear what is about to go in the page."""
        told = heard.narration if isinstance(heard, Answer) else ""
        told = heard.words if isinstance(heard, Narration) else told
        if told and self.console.speaking:
            self.console.voice.tell([Line("listening.read_back", told, "player")])


def _of_review(matcher: SpokenMatcher, guesses: Guesses) -> Intent:
    heard, keep = matcher.overheard(guesses), matcher.answers[0]
    if not isinstance(heard, Doubt):
        return heard
    rival = heard.guess in matcher.answers[1:] and heard.share > _FAINT
    if not rival and agreement(matcher.sayings, guesses) == "yes":
        return keep
    if heard.guess == Answer(keep.value):
        return heard._replace(guess=keep)
    # Any word sounds a little like some command.
    return Doubt() if isinstance(heard.guess, Command) and 0 < heard.share < _FAINT else heard


def pause_at(question: Question) -> float:
    """Someone who tells what a character does stops to think, as they do in a passage."""
    return PAUSES["text" if question.action else question.kind]


def meant_command(reply: Reply) -> Command | None:
    if isinstance(reply, str):
        return command_in(reply)
    return reply if isinstance(reply, Command) else None
