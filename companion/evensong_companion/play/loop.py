"""The one loop, for stories and menus: put a question, and run commands until it is answered."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, NoReturn

from evensong_companion.console import Console
from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import COMMANDS
from evensong_companion.input.intents import Answer, Command, Doubt, Intent, Meaning, Narration
from evensong_companion.input.matcher import Matcher
from evensong_companion.input.reader import Reader
from evensong_companion.input.sayings import phrasebook
from evensong_companion.play.story import OpenStory
from evensong_companion.text import shortened
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Move
from evensong_prompts.games import GAMES, teller_of
from evensong_prompts.lines import Line, Option, Question
from evensong_prompts.teller import choice, suggesting


class BackToStory(Exception):
    """Give up any question that a command has asked, and put the story's."""


class Loop:
    def __init__(self, console: Console, reader: Reader, group: Callable[[str], object]) -> None:
        """`group` gives whatever has the `do_` functions of a group of commands."""
        self.console, self.reader, self.draft = console, reader, reader.draft
        self.book = console.book
        self.story: OpenStory | None = None
        self.last_said: list[Line] = []
        self.just_asked: Question | None = None
        """A question whose options are still in the player's mind, if it is the next to be put."""
        self._group = group
        self._running: set[str] = set()
        self.help = self._help_by_group()
        self._ended = False
        self._first_guess = Doubt()

    def open(self, story: OpenStory) -> None:
        self.story = story
        self.help = self._help_by_group()
        self.draft.open_beside(story.save.path)

    def ask(self, question: Question) -> Answer:
        """Raises EOFError if the player leaves, and BackToStory if a command changes the story."""
        doubt, self._first_guess = self._first_guess, Doubt()
        while not self._ended:
            self._offer_draft(question)
            asked = self._with_guess(question, doubt)
            backdrop = self.backdrop()._replace(checking=bool(doubt.guess) and not _id(doubt.guess))
            self.console.pose(asked, backdrop, again=question == self.just_asked)
            self.just_asked = None
            try:
                passed, doubt = doubt, Doubt()
                intent = self._read(asked, backdrop, passed.guess, question)
                match intent:
                    case Answer():
                        return intent
                    case Narration():
                        self._narrate(intent)
                    case Doubt(guess=Narration() as told) if not self.console.front.interactive:
                        self._narrate(told)
                    case Command():
                        if answer := self.run(intent, question):
                            return answer
                    case Doubt(words) if self._can_be_put(intent.guess):
                        self._hold(words, question)
                        doubt, self.just_asked = intent, question
                    case Doubt(words, Refusal() as why):
                        self.refuse(why, question)
                        self._hold(words, question)
                    case _:
                        self.just_asked = question
            except Refusal as refusal:
                self.refuse(refusal, question)
        raise EOFError

    def guess_from(self, passage: str, question: Question) -> None:
        """Open the next question with a guess. A program's default stays as the rules give it."""
        if self.console.front.interactive:
            told = Matcher(self.book, question, self.backdrop()).own_words(passage)
            guess = told.guess if isinstance(told, Narration) else None
            self._first_guess = Doubt(guess=guess)

    def confirm(self, id: str, text: str, default: bool = False) -> bool:
        """Yes or no. Leaving is no, and ends the next question too."""
        options = [Option(each, self.book.say(f"common.{each}")) for each in ("yes", "no")]
        try:
            answer = self.ask(choice(self.book, id, text, options, "yes" if default else "no"))
        except EOFError:
            self._ended = True
            return False
        return bool(answer.value == "yes")

    def run(self, command: Command, question: Question) -> Answer | None:
        """Some commands, such as /write, end in an answer to the question."""
        name, story = command.name, self.story
        if story and story.teller.looks_back(name, command.words):
            return self._handle(command, question, "past")
        moves = story and command.words and name in story.teller.moves
        if story and name in story.teller.views and not moves:
            self.console.tell(story.teller.views[name](story.teller, command.words))
            return None
        if story and name in story.teller.moves:
            if self.console.front.interactive:
                name = story.teller.terminal_moves.get(name, name)
            self.back_to_story(story.answer(Move(name, command.words)))
        if name not in self.commands():
            raise self._unavailable(name)
        # A menu does not open inside itself, but a second /quit must still leave.
        if name in self._running and name != "quit" and not command.words:
            raise Refusal("play.not_now", command=name)
        answer = self._handle(command, question, COMMANDS[name].group)
        if COMMANDS[name].brief:
            self.just_asked = question
        return answer

    def tell(self, lines: list[Line]) -> None:
        """Tell a part of the story, which /repeat will say again."""
        self.last_said, self.console.unheard = lines, {}
        self.console.tell(lines)

    def back_to_story(self, lines: list[Line]) -> NoReturn:
        """Tell how a command changed the story, and go on to its question."""
        self.tell(lines)
        raise BackToStory

    def refuse(self, refusal: Refusal, question: Question) -> None:
        facts = {**refusal.facts, **({"typed": "…"} if question.private else {})}
        text = (self.story.teller if self.story else self.book).say(refusal.key, **facts)
        self.console.tell([Line(refusal.key, text, "error")])
        self.just_asked = question

    def is_story_question(self, question: Question) -> bool:
        return bool(self.story and self.story.question == question)

    def backdrop(self) -> Backdrop:
        if not self.story:
            return Backdrop(commands=self.commands())
        teller = self.story.teller
        shown = Backdrop(teller.status(), teller.sheet(), self.commands())
        pace = teller.memory.get("pace", shown.pace)
        return shown._replace(game=teller.game, called=teller.called, pace=pace)

    def commands(self) -> dict[str, str]:
        """The commands at hand, each with its line of help."""
        return {name: text for group in self.help.values() for name, text in group.items()}

    def _handle(self, command: Command, question: Question, group: str) -> Answer | None:
        handler = getattr(self._group(group), f"do_{command.name}")
        self._running.add(command.name)
        try:
            answer: Answer | None = handler(Call(self, command.name, command.words, question))
        finally:
            self._running.discard(command.name)
        return answer

    def _read(
        self, asked: Question, backdrop: Backdrop, guess: Meaning | None, question: Question
    ) -> Intent:
        """Enter takes the guess. A sentence that is neither taken nor turned down is held."""
        intent: Intent | None = None
        try:
            intent = self.reader.read(asked, backdrop)
            if guess and isinstance(intent, Answer) and not intent.words:
                intent = guess
            return intent
        finally:
            if isinstance(guess, Narration) and intent not in (guess, Doubt()):
                self._hold(guess.words, question)

    def _narrate(self, told: Narration) -> NoReturn:
        """The save holds the guess too, so a later matcher never changes the question."""
        assert self.story
        with self.draft.kept_if_refused(told.words):
            lines = self.story.answer(Move("narrate", told.words), Move("suggest", _id(told.guess)))
        self.just_asked = self.story.question
        self.back_to_story(lines)

    def _can_be_put(self, guess: Meaning | None) -> bool:
        """A program is promised that Enter gives the default, so to it no request is guessed."""
        return bool(guess) and (self.console.front.interactive or bool(_id(guess)))

    def _with_guess(self, question: Question, doubt: Doubt) -> Question:
        if id := _id(doubt.guess):
            return suggesting(self.book, question, id, doubt.follow_up)
        if not doubt.guess:
            return question
        if isinstance(doubt.guess, Narration):
            return replace(question, follow_up=self.book.say("play.guess_story"))
        request = phrasebook(self.book).said_back(doubt.guess)
        return replace(question, follow_up=self.book.say("play.guess_request", request=request))

    def _hold(self, words: str, question: Question) -> None:
        if words and self.is_story_question(question) and not question.private:
            self.draft.keep(words, offer=False)
            self.console.say("play.prose_held", "notice")

    def _help_by_group(self) -> dict[str, dict[str, str]]:
        groups: dict[str, dict[str, str]] = {"basics": {}, "game": {}} if self.story else {}
        for name, row in COMMANDS.items():
            if self.story or not row.needs_story:
                groups.setdefault(row.group, {})[name] = self.book.say(f"commands.help.{name}")
        if self.story:
            teller = self.story.teller
            for name in (*teller.views, *teller.moves):
                groups["game"][name] = teller.say(f"{teller.game}.help.{name}")
        return groups

    def _unavailable(self, name: str) -> Refusal:
        from difflib import get_close_matches

        tellers = () if self.story else map(teller_of, GAMES)
        if name in COMMANDS or any(name in (*each.views, *each.moves) for each in tellers):
            return Refusal("commands.needs.story", command=name)
        near = get_close_matches(name[:20], list(self.commands()), 1)
        key = "commands.unknown_near" if near else "commands.unknown"
        return Refusal(key, typed=shortened(name), near="".join(near))

    def _offer_draft(self, question: Question) -> None:
        """With no story open there is nowhere to save the words, so they are always printed."""
        in_line = self.console.mode == "full"
        if unsent := self.draft.offer(question, in_line=in_line):
            words, private = unsent.words, unsent.private
            key = "play.draft_typed" if in_line else "play.draft"
            text = self.book.say(key if self.story else "play.draft_unsaved", words=words)
            id = "play.private_draft" if private and not in_line else key
            self.console.tell([Line(id, text, "notice", private=private)])


def _id(guess: Meaning | None) -> str:
    """The one option or number that a guess names, if it does."""
    if not (isinstance(guess, Answer) and guess.words):
        return ""
    values = guess.value if isinstance(guess.value, list) else [guess.value]
    return str(values[0]) if len(values) == 1 else ""


class Call(NamedTuple):
    """One use of a command, at one question."""

    loop: Loop
    name: str
    words: str
    question: Question

    @property
    def story(self) -> OpenStory:
        if not self.loop.story:
            raise Refusal("commands.needs.story", command=self.name)
        return self.loop.story

    def line(self, key: str, /, **facts: object) -> Line:
        return (self.loop.story.teller if self.loop.story else self.loop.book).line(key, **facts)

    def needed_words(self) -> str:
        if not self.words:
            raise Refusal(f"commands.needs.{self.name}")
        return self.words

    def refuse_if_private(self) -> None:
        """No command may add to the page while the story's question is a private one."""
        if self.story.question and self.story.question.private:
            raise Refusal("play.not_now", command=self.name)

    def put_in_page(self, id: str, kind: str, words: str, title: str = "") -> None:
        self.refuse_if_private()
        with self.loop.draft.kept_if_refused(words):
            lines = self.story.aside([Line(id, words, "page", title, kind)])
        self.loop.draft.sent(words, self.name)
        kept = self.line("play.kept")
        if self.story.page_behind:
            kept = replace(kept, text=self.line("play.kept_for_later").text)
        self.loop.console.tell([*lines, kept])
