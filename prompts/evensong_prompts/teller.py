"""The part of a game master that is the same for every game.

A teller runs a game's engine and words what it yields. It is all that the play loop knows of a
game. Given the same checkpoint, deals and answers it must ask the same questions, whatever the
wording, because resuming, undoing and reframing all replay the open scene.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import groupby
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar

from evensong_engine.chance import Chance
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Ask, Die, Event, Facts, Move, Roll, Scene, Shuffle
from evensong_prompts.book import Book, Entry
from evensong_prompts.cast.grammar import with_article, worded
from evensong_prompts.cast.members import Cast, Member, is_change
from evensong_prompts.cast.noticing import notice
from evensong_prompts.lines import Deal, Dealt, Line, Option, Question, Style, Telling
from evensong_prompts.template import PRONOUNS, fill

T = TypeVar("T")

Text: TypeAlias = str | Callable[[], str]
"""A question's words, or how to get them if they name the cast."""

_TIMES_HINTED = 3
_NAME_OPENS = re.compile(r"(^|[.!?]”? |\n)\{name\}")


class Framing(NamedTuple):
    """A dealt entry, or the collection's plain entry when the scene is the player's or veiled."""

    entry: Entry
    mine: str = ""
    veiled: bool = False


class Teller(ABC):
    game: ClassVar[str]
    usual_pronouns: ClassVar[str]
    views: ClassVar[Mapping[str, Callable[[Any, str], list[Line]]]] = {}
    """This game's commands that change nothing, each given the teller and the words after it.

    Every game has `sheet` and `odds`. The help for /hand is the line `<game>.help.hand`.
    """
    moves: ClassVar[tuple[str, ...]] = ()
    """This game's commands that change something. Each reaches the open question as a Move.

    One that is a view as well is a Move only when it has words after it.
    """
    terminal_moves: ClassVar[Mapping[str, str]] = {}
    """For a command that does something else for a person than for a program, that Move's name."""

    def __init__(self, book: Book, options: Facts, checkpoint: Facts | None) -> None:
        """`options` holds `seed`, `dice`, `pronouns`, `gm`, `length`, `lucrece` and `apostles`."""
        self.book = book
        self.options = options
        self.memory: dict[str, Any] = (
            deepcopy(checkpoint["memory"])
            if checkpoint
            else {"pronouns": options.get("pronouns") or self.usual_pronouns, "said": {}}
        )
        """What the teller remembers from scene to scene, as JSON values."""
        self.cast = Cast(self.memory)
        self.question: Question | None = None
        self.chance = Chance(options["seed"], "")
        self.restore(deepcopy(checkpoint["state"]) if checkpoint else None)

    # What each game provides.

    @abstractmethod
    def restore(self, state: Facts | None) -> None:
        """Take up the engine's state from a checkpoint, or begin with a blank one."""

    @abstractmethod
    def stored(self) -> Facts:
        """The engine's state between scenes, as JSON values."""

    @abstractmethod
    def scene_id(self) -> str:
        """A stable name for the scene about to be played. Its chance is derived from this."""

    @abstractmethod
    def scene(self) -> Telling[None]:
        """Tell the next scene."""

    @abstractmethod
    def word(self, step: Event | Ask) -> Telling[Any]:
        """Tell one event of the engine's, or put one of its questions and return the answer."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The character's name. It is empty until there is one, and no page is written."""

    @property
    @abstractmethod
    def under_way(self) -> bool:
        """Whether the character has been made, so that there is a story to tell."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether the last scene has been told."""

    @abstractmethod
    def sheet(self) -> Facts:
        """The sheet of the JSON protocol."""

    @abstractmethod
    def status(self) -> list[str]:
        """The parts of the status line, the most needed first."""

    @abstractmethod
    def recap(self) -> list[Line]:
        """What opens a later session, aloud and at the top of its page. It changes nothing."""

    @abstractmethod
    def open_scene_again(self) -> list[Line]:
        """The end of the recap: what set the open scene. It changes nothing."""

    @abstractmethod
    def sheet_block(self) -> Line:
        """The sheet as it now stands, for the page. It changes nothing."""

    @abstractmethod
    def part_played(self, part: str) -> str:
        """What a member of the cast stands for, in a few words."""

    def more_of_cast(self) -> list[str]:
        """Anything else for /cast to list."""
        return []

    # What the play loop calls.

    @property
    def called(self) -> str:
        return self.cast.called or self.name

    def looks_back(self, command: str, words: str) -> bool:
        """Whether a command is a question for the journal: /cast with a name, and no change."""
        return command == "cast" and bool(words) and not is_change(words)

    def checkpoint(self) -> Facts:
        return deepcopy({"state": self.stored(), "memory": self.memory})

    def private_notes(self) -> set[str]:
        """Real-life notes live in `memory["private"]`. Only a private Line may show them."""
        return set(self.memory.get("private", {}).values())

    def private_subject(self, key: str) -> str:
        """What the note with this key is about."""
        return key

    def tell(self) -> Telling[None]:
        self.chance = Chance(self.options["seed"], self.scene_id())
        yield from self.scene()

    # Wording.

    def fill(self, template: str, /, **facts: object) -> str:
        template = _NAME_OPENS.sub(r"\1{Name}", template)
        return fill(template, {"name": self.called, **facts}, self.memory["pronouns"])

    def say(self, key: str, /, **facts: object) -> str:
        return self.fill(self.book.template(key), **facts)

    def vary(self, key: str, /, **facts: object) -> str:
        """The next of a line's wordings. This is remembered, so it is not for a view."""
        said = self.memory["said"]
        said[key] = said.get(key, -1) + 1
        return self.fill(self.book.template(key, self.options["seed"] + said[key]), **facts)

    def line(self, key: str, style: Style = "info", /, **facts: object) -> Line:
        return Line(key, self.say(key, **facts), style)

    def teach(self, key: str, /, **facts: object) -> Telling[None]:
        """Say this the first time it matters in a story, and not again."""
        if key not in self.memory["said"]:
            yield Line(key, self.vary(key, **facts), "guide")

    # The cast.

    @property
    def has_cast_questions(self) -> bool:
        """A story begun without them may be saved just where one would come, and must replay."""
        return bool(self.options.get("cast"))

    def worded(self, handle: str, *, spoken_to: bool = False) -> str:
        return worded(handle, self.memory["pronouns"], spoken_to=spoken_to)

    def handle_of(self, member: Member, *, spoken_to: bool = False) -> str:
        """From a player who uses no capitals, "harbour" might as well be "london"."""
        common = member["kind"] == "thing" or (member["kind"] == "place" and self.name[0].isupper())
        name = with_article(member["name"]) if common else member["name"]
        return self.worded(name, spoken_to=spoken_to)

    # Asking.

    def put(self, question: Question) -> Telling[Any]:
        """Put a question once. The reply is its answer, or one of this game's moves."""
        usual = question.default
        if self.under_way and question.kind != "text" and not (question.private or question.aside):
            question = replace(question, narrates=True)
        while True:
            self.question = question
            match reply := (yield question):
                case Move("pronouns", pronouns):
                    self.memory["pronouns"] = pronouns
                    yield self.line("play.pronouns_set")
                case Move("narrate", words):
                    if question.above and not question.narrated:
                        yield Line(question.id, question.above, "page", keep="narration")
                    question = replace(question, narrated=words)
                    yield self.players_words("play.narration", words)
                case Move("suggest", guess):
                    question = suggesting(self.book, replace(question, default=usual), guess)
                case _:
                    return reply

    @property
    def narrated(self) -> bool:
        """Whether the player told some of the story at the last question."""
        return bool(self.question and self.question.narrated)

    def players_words(self, id: str, words: str) -> Line:
        notice(self.cast, words)
        return Line(id, words, "page", keep="player")

    def ask(self, question: Question) -> Telling[Any]:
        """Put a question until it is answered, making any moves that come first."""
        return self.ask_afresh(lambda: question)

    def ask_afresh(self, worded: Callable[[], Question]) -> Telling[Any]:
        """The same, for one that names the cast, which a move may change."""
        while isinstance(reply := (yield from self.put(worded())), Move):
            yield from self.move(reply)
        return reply

    def move(self, move: Move) -> Telling[None]:
        """Make a move, or raise Refusal: the play loop then puts everything back as it was."""
        raise Refusal("play.not_now", command=move.name)

    def choice(self, id: str, text: str, options: Iterable[Option], default: str) -> Question:
        return choice(self.book, id, text, options, default)

    def invite(
        self, id: str, text: Text, *, asked: bool = False, keep: bool = True, action: bool = False
    ) -> Telling[str]:
        """Invite a passage and keep it in the page; with `asked`, the question before it."""
        hint = self.vary("play.passage_hint")
        if self.memory["said"]["play.passage_hint"] >= _TIMES_HINTED:
            hint = ""
        question = Question(id, "text", "", hint=hint, passage=True, veils=True, action=action)
        passage: str = yield from self.ask_afresh(lambda: replace(question, text=now(text)))
        if passage and asked:
            yield Line(id, now(text), "page", keep="narration")
        if passage and keep:
            yield self.players_words(id, passage)
        return passage

    def ask_pronouns(self) -> Telling[None]:
        options = [Option(each, self.say(f"play.pronouns.{each}")) for each in PRONOUNS]
        text = self.say("play.ask_pronouns")
        question = self.choice("pronouns", text, options, self.memory["pronouns"])
        self.memory["pronouns"] = yield from self.ask(question)

    def reflect(self) -> Telling[None]:
        """The moment out of character with which a story closes."""
        question = reflection(self.book, self.options["seed"])
        if passage := (yield from self.ask(question)):
            yield Line(question.id, passage, "page", question.text, "reflection")

    def deal(
        self, collection: str, among: Sequence[Entry], plain: Entry, first: Sequence[Entry] = ()
    ) -> Telling[Framing]:
        """Deal a framing, which /another, /mine, /veil and /x can then replace.

        `plain` has the same fields, worded to suit a scene that the companion did not frame.
        """
        entries = {entry["id"]: entry for entry in among}
        dealt: Dealt = yield Deal(collection, tuple(entries), tuple(each["id"] for each in first))
        return Framing(entries.get(dealt.id, plain), dealt.mine, dealt.veiled)

    def frame(self, id: str, framing: Framing, text: str) -> Line:
        """The line that sets a scene: `text`, unless the player framed it or veiled it."""
        if framing.mine:
            notice(self.cast, framing.mine)
            return Line(id, framing.mine, "player", keep="player")
        return Line(
            id, self.say("play.veiled") if framing.veiled else text, "story", "", "narration"
        )

    # Running the engine.

    def relay(self, scene: Scene[T]) -> Telling[T]:
        """Run part of the engine to its end, wording each step and answering for chance."""
        reply: Any = None
        while True:
            try:
                step = scene.send(reply)
            except StopIteration as done:
                result: T = done.value
                return result
            if isinstance(step, Roll):
                reply = yield from self.roll(step)
            elif isinstance(step, Shuffle):
                reply = self.chance.answer(step)
            else:
                reply = yield from self.word(step)

    def roll(self, roll: Roll) -> Telling[list[int]]:
        seeded = [self.chance.face(die.role, die.sides) for die in roll.dice]
        if self.options["dice"] != "own" or not roll.dice:
            return seeded
        yield from self.teach("play.teach_roll")
        key = "play.roll" if len(set(roll.dice)) == 1 else "play.roll_in_order"
        text = self.say(key, dice=self._named(roll.dice), count=len(roll.dice))
        question = Question("roll", "dice", text, None, dice=roll.dice)
        faces = yield from self.ask(replace(question, hint=self.say("play.roll_hint")))
        return faces or seeded

    def _named(self, dice: Iterable[Die]) -> str:
        """Dice as they are asked for, from the lines `<game>.die.<role>`."""
        return self.book.listed(
            self.say(f"{self.game}.die.{die.role}", count=len(list(same)), sides=die.sides)
            for die, same in groupby(dice)
        )


def now(text: Text) -> str:
    return text if isinstance(text, str) else text()


def choice(book: Book, id: str, text: str, options: Iterable[Option], default: str) -> Question:
    """A choice whose hint says what Enter takes."""
    listed = tuple(options)
    number, option = next((n, each) for n, each in enumerate(listed, 1) if each.id == default)
    hint = book.say("common.enter_for", number=number, label=option.label)
    return Question(id, "choice", text, default, listed, hint)


def suggesting(book: Book, question: Question, guess: str, said: str = "") -> Question:
    """The question again, with a guess as its default: an option's id, a number, or "" for none."""
    labels = {option.id: option.label for option in question.options}
    if question.kind == "number" and guess:
        default: Any = int(guess)
        said = book.say("play.guess_number", number=guess)
    elif guess in labels:
        default = [guess] if question.kind == "picks" else guess
        said = said or question.guesses.get(guess) or book.say("play.guess", label=labels[guess])
    elif question.otherwise:
        default, said = question.otherwise, question.guesses[""]
    elif question.action:
        default, names = question.default, book.listed((o.label for o in question.listed), "or")
        usual = book.say("play.no_guess", labels=names, label=labels[default])
        said = question.guesses.get("", usual)
    else:
        return replace(question, follow_up=book.say("play.kept_and_asked", question=question.text))
    return replace(question, default=default, hint=said, follow_up=said)


def reflection(book: Book, turn: int) -> Question:
    text = fill(book.template("play.reflection", turn), {})
    return Question("reflection", "text", text, hint=book.say("play.reflection_hint"), passage=True)
