"""Getting one question answered by voice, with doubts confirmed and prose read back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from evensong_companion.answers import understand
from evensong_companion.fronts import Backdrop
from evensong_companion.listening.listener import News
from evensong_companion.listening.matching import Guesses, Match, Matcher
from evensong_companion.listening.passage import DONE, Passage, before_ending
from evensong_companion.listening.race import Attention, Race, is_bare_key, is_dictate
from evensong_companion.listening.sayings import (
    WITH_PASSAGES,
    WITH_WORDS,
    chained_sayings,
    command_sayings,
    sayings,
)
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line, Option, Question

if TYPE_CHECKING:
    from evensong_companion.console import Console

PAUSES = {"choice": 0.8, "number": 0.8, "text": 1.2, "picks": 1.8, "dice": 1.8}
"""The seconds of quiet that end each kind of answer. People count dice and picks out slowly."""
STOP = "/stop listening"
PLAINLY_COMMANDS = ("", "/repeat", "/undo", "/help", "/pause", DONE, STOP)
"""Where prose is wanted, any other command is confirmed: "Why?" may begin a passage."""
LIKELY = 0.25


class Dialogue:
    """Our own small questions are told and not posed, so a program sees only the game's."""

    def __init__(
        self,
        console: "Console",
        race: Race,
        question: Question,
        backdrop: Backdrop,
        passage: Passage,
    ) -> None:
        self._console, self._book, self._race = console, console.book, race
        self._question, self._backdrop, self._passage = question, backdrop, passage
        self._others: Mapping[str, Sequence[str]] = {
            "": sayings(self._book, "default"),
            **command_sayings(self._book, backdrop.commands),
            STOP: sayings(self._book, "stop_listening"),
        }

    def answer(self) -> str:
        """The line for the game, STOP, or "/dictate" if a key ended this with nothing heard."""
        question = self._question
        if question.id == "pause":
            return self._rest()
        line, typed = self._prose() if question.kind == "text" else self._short(question)
        if typed or line[1:] not in WITH_WORDS or not line.startswith("/"):
            return line
        wanted = Question(
            f"listening.words.{line[1:]}", "text", "", passage=line[1:] in WITH_PASSAGES
        )
        self._say(wanted.id)
        said = Dialogue(self._console, self._race, wanted, self._backdrop, Passage()).answer()
        if said.startswith("/") and not said.startswith("//"):
            return said
        return f"{line} {said.removeprefix('/')}" if said else "/repeat"

    def _rest(self) -> str:
        """Talk in the room does not end a pause."""
        others = {line: said for line, said in self._others.items() if line in ("", "/quit", STOP)}
        matcher = Matcher(self._book, self._question, others)
        self._say("listening.paused")
        while True:
            typed, guesses = self._hear(self._question, matcher.expected)
            if typed is not None:
                return typed
            if (match := matcher.match(guesses)) and match.sure:
                return match.line

    # Short answers. Each of these returns a line, and whether it was typed.

    def _short(self, question: Question) -> tuple[str, bool]:
        chained = chained_sayings(self._book, self._backdrop.sheet) if question.chains else []
        matcher = Matcher(self._book, question, self._others, chained)
        while True:
            typed, guesses = self._hear(question, matcher.expected)
            if typed is not None:
                return typed, True
            match = matcher.match(guesses)
            if match and match.sure:
                self._show(matcher.named(match.line))
                return match.line, False
            if match and not matcher.is_yes_or_no(match.line):
                if settled := self._confirm(match, matcher, "listening.confirm"):
                    return settled
                self._say("listening.once_more")
            else:
                self._say(f"listening.missed.{question.kind}", min=question.min, max=question.max)

    def _confirm(self, match: Match, outer: Matcher, key: str) -> tuple[str, bool] | None:
        """None for no. Saying an answer clearly, this one or another, also settles it."""
        question = self._own("confirm", "no", "common.yes", "common.no")
        matcher = Matcher(self._book, question, {})
        self._say(key, heard=outer.named(match.line))
        while True:
            typed, guesses = self._hear(question, ["yes", "no", *outer.expected])
            reply = matcher.match(guesses)
            if typed is not None and not (chosen := self._chosen(typed, question)):
                return typed, True
            if typed is not None:
                return (match.line, False) if chosen == "yes" else None
            if reply and reply.sure:
                return (match.line, False) if reply.line == "1" else None
            if (afresh := outer.match(guesses)) and afresh.sure:
                return afresh.line, False
            self._say("listening.yes_or_no", heard=outer.named(match.line))

    def _hear(self, question: Question, expected: Sequence[str]) -> tuple[str | None, Guesses]:
        heard: list[Guesses] = []

        def take(news: News) -> bool:
            heard.append(news.guesses)
            return True

        # After the dictation key, Enter means "I have said it", and must not take the default.
        one_off = not self._console.hands_free and question is self._question
        attention = Attention(PAUSES[question.kind], expected, take, hear_out=one_off)
        while True:
            heard.clear()
            draft = self._race.draft
            typed = self._race.run(question, self._backdrop, attention)
            if typed is None and self._race.draft.strip() != draft.strip():
                continue  # Someone is typing, and whatever was heard was not meant for us.
            if one_off and typed is not None and is_bare_key(typed):
                return (None, heard[0]) if heard else ("/dictate", ())
            return typed, heard[0] if typed is None else ()

    # Prose.

    def _prose(self) -> tuple[str, bool]:
        passage, question = self._passage, self._question
        review = self._own(
            "review", "keep", *(f"listening.review.{id}" for id in ("keep", "add", "again", "drop"))
        )
        more = not passage.text
        while True:
            if more and (instead := self._take_down()):
                return instead
            if not question.private:
                self._console.tell([Line("listening.read_back", passage.text, "player")])
            self._say("listening.review.ask")
            line, typed = self._short(review)
            step = self._chosen(line, review) if typed else self._step(line, review)
            more = step in ("add", "again")
            if step == "keep":
                return self._kept(), True
            if step in ("again", "drop"):
                passage.take()
            if step == "drop":
                return "/dictate" if not self._console.hands_free else "/repeat", True
            if more:
                self._say("listening.passage" if question.passage else "listening.now")
            elif is_dictate(line):
                more = True
            elif line.startswith("/") and not line.startswith("//"):
                if line != "/repeat":
                    return line, typed
            else:
                passage.add(line)
                if self._console.mode == "json":
                    return self._kept(), True

    def _take_down(self) -> tuple[str, bool] | None:
        """Add to the passage until it is ready to read back, or return a line instead of it."""
        passage, question, endings = self._passage, self._question, sayings(self._book, "done")
        matcher = Matcher(self._book, question, {DONE: endings, **self._others})
        commands: list[tuple[Match, str]] = []

        def take(news: News) -> bool:
            match = matcher.match(news.guesses)
            # Whisper leans towards the words it was told to expect, so ask it untold as well.
            untold = matcher.match([(news.text, 1)])
            if match and not (untold and untold.line == match.line):
                match = replace(match, sure=False)
            # "Down" sounds too like "done" to be dropped from a passage unasked.
            if match and match.line == DONE and before_ending(news.guesses[0][0], endings) is None:
                match = replace(match, sure=False)
            if (rest := before_ending(news.text, endings)) is not None:
                passage.add(rest)
                return True
            if match and match.share > LIKELY and (match.line in (DONE, STOP) or not passage.text):
                commands.append((match, news.text))
                return True
            passage.add(news.text)
            return bool(news.text) and not question.passage

        while True:
            commands.clear()
            typed_first = self._race.draft
            before = f"{typed_first} {passage.text}".strip() or self._name()
            attention = Attention(PAUSES["text"], matcher.expected, take, True, before)
            typed = self._race.run(question, self._backdrop, attention)
            by_key = typed is not None and is_bare_key(typed)
            if typed is not None and not by_key:
                if not passage.text or (typed.startswith("/") and not typed.startswith("//")):
                    return typed, True
            elif commands:
                match, said = commands[0]
                settled = self._command(match, matcher)
                if settled and settled[0] != DONE:
                    return settled
                if not settled:
                    passage.add(said)
                if not settled and question.passage:
                    self._say("listening.go_on")
                    continue
            self._gather(typed_first, self._race.draft if by_key or typed is None else typed)
            if passage.text:
                return (self._kept(), True) if typed is not None and self._is_program() else None
            skipped = typed is None or (self._console.hands_free and not is_dictate(typed))
            return "" if skipped else "/dictate", True

    def _command(self, match: Match, matcher: Matcher) -> tuple[str, bool] | None:
        """None if what sounded like a command was meant as prose."""
        if not (match.sure and match.line in PLAINLY_COMMANDS):
            return self._confirm(match, matcher, "listening.confirm_command")
        self._show(matcher.named(match.line))
        return match.line, False

    def _gather(self, typed_first: str, typed: str) -> None:
        """Join what was typed to what was said, in the order that they came."""
        parts = [self._passage.take(), typed]
        for part in reversed(parts) if typed_first else parts:
            self._passage.add(part)
        self._race.draft = ""

    def _kept(self) -> str:
        text = self._passage.take()
        if not self._question.passage:
            text = text.removesuffix(".")  # Whisper ends even a name with a full stop.
        return f"/{text}" if text.startswith("/") else text

    def _name(self) -> str:
        """Whisper spells a name better for having seen it."""
        name = self._backdrop.sheet.get("name")
        return f"{name}." if name and self._question.passage else ""

    # Our own questions.

    def _own(self, id: str, default: str, *labels: str) -> Question:
        options = tuple(Option(key.rpartition(".")[2], self._book.say(key)) for key in labels)
        return Question(f"listening.{id}", "choice", "", default, options)

    def _chosen(self, typed: str, question: Question) -> str:
        """The option that a typed line picks, if any. A program answers only the game."""
        return "" if self._is_program() else self._step(typed, question)

    def _step(self, line: str, question: Question) -> str:
        try:
            return "" if line.startswith("/") else str(understand(line, question, self._book))
        except Refusal:
            return ""

    def _is_program(self) -> bool:
        return self._console.mode == "json"

    def _say(self, key: str, **facts: object) -> None:
        self._console.tell([self._book.line(key, "info", **facts)])

    def _show(self, heard: str) -> None:
        """On the screen only. To the ear, what happens next says the same."""
        self._console.front.tell([self._book.line("listening.heard", "info", heard=heard)])
