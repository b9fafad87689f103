"""The player's side of the table: one front, with the voice and the ears around it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from evensong_companion.answers import understand, within_limit
from evensong_companion.fronts import Backdrop, Front
from evensong_companion.home import Home
from evensong_companion.settings import Settings
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Option, Question
from evensong_prompts.teller import choice

if TYPE_CHECKING:
    from evensong_companion.listening import Ears
    from evensong_companion.speech import Voice

Mode = Literal["full", "plain", "json"]
_MENU_COMMANDS = ("help", "repeat", "voice", "slower", "faster", "quit")


class Console:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        book: Book,
        mode: Mode,
        *,
        hands_free: bool = False,
    ) -> None:
        self.home = home
        self.settings = settings
        self.book = book
        self.mode = mode
        self.speaking = False
        self.hands_free = hands_free
        self.within_limit: Callable[[str], str] = within_limit
        """Refuses too long an answer. A story in play puts in its own, which keeps the words."""
        self.sheet: Facts = {}
        """The sheet of the story in play, which every question of the JSON protocol carries."""

    @cached_property
    def front(self) -> Front:
        front: Front
        if self.mode == "json":
            from evensong_companion.fronts.json_lines import JsonFront

            front = JsonFront()
        elif self.mode == "plain":
            from evensong_companion.fronts.plain import PlainFront

            front = PlainFront(self.book)
        else:
            from evensong_companion.fronts.terminal import TerminalFront

            front = TerminalFront(self.book)
        front.on_key = self.hush
        return front

    @cached_property
    def voice(self) -> "Voice":
        from evensong_companion.speech import Voice

        return Voice(self.home, self.settings, self.book, lambda line: self.front.notice(line))

    @cached_property
    def ears(self) -> "Ears":
        from evensong_companion.listening import Ears

        return Ears(self)

    def show_in(self, mode: Mode) -> None:
        if mode != self.mode:
            self.mode = mode
            vars(self).pop("front", None)

    def tell(self, lines: Iterable[Line]) -> None:
        hidden = ("page", "guide") if self.settings.brief else ("page",)
        shown = [line for line in lines if line.style not in hidden]
        if self.speaking:
            self.voice.tell(shown)
        self.front.tell(shown)

    def pose(self, question: Question, backdrop: Backdrop) -> None:
        if self.settings.brief and not question.default:
            question = replace(question, hint="")
        if self.speaking:
            self.voice.pose(question)
        self.front.pose(question, backdrop)

    def read(self, question: Question, backdrop: Backdrop) -> str:
        """One line, typed or spoken."""
        if self.hands_free:
            return self.ears.read(question, backdrop)
        typed = self.front.read(question, backdrop)
        if typed.strip().lower() == "/dictate":
            return self.ears.dictate(question, backdrop)
        return typed

    def ask(self, question: Question, backdrop: Backdrop | None = None) -> Any:
        """A question outside the rules, put until it is answered. /quit is the end of input."""
        commands = {name: self.book.say(f"commands.help.{name}") for name in _MENU_COMMANDS}
        backdrop = replace(backdrop or Backdrop(), commands=commands, sheet=self.sheet)
        while True:
            self.pose(question, backdrop)
            typed = self.read(question, backdrop).strip()
            try:
                if typed.startswith("/") and not typed.startswith("//"):
                    self._obey(typed[1:])
                    continue
                return understand(self.within_limit(typed), question, self.book)
            except Refusal as refusal:
                self.tell([Line(refusal.key, self.book.explain(refusal), "error")])

    def confirm(self, id: str, text: str, default: bool = False) -> bool:
        """Yes or no. The end of input is no."""
        options = [Option(each, self.book.say(f"common.{each}")) for each in ("yes", "no")]
        try:
            answer = self.ask(choice(self.book, id, text, options, "yes" if default else "no"))
        except EOFError:
            return False
        return bool(answer == "yes")

    def change(self, **changes: Any) -> None:
        """Change settings, for now and in config.toml."""
        from evensong_companion.config import store_settings

        store_settings(self.home, changes)
        self.settings = replace(self.settings, **changes)
        if "voice" in vars(self):
            self.voice.settings = self.settings

    def _obey(self, command: str) -> None:
        name, _, words = command.partition(" ")
        name = name.lower()
        if name == "quit":
            raise EOFError
        if name not in _MENU_COMMANDS or name == "help":
            self.tell([self.book.line("commands.in_menu")])
        elif name != "repeat":
            from evensong_companion.speech.commands import VOICE_COMMANDS

            VOICE_COMMANDS[name](self, words.strip())

    def unsent(self) -> str:
        """What was typed or dictated, and never sent."""
        dictated = self.ears.unsent() if "ears" in vars(self) else ""
        return " ".join(filter(None, (self.front.unsent(), dictated)))

    def hush(self) -> None:
        if "voice" in vars(self):
            self.voice.hush()

    def close(self) -> None:
        for part in ("ears", "voice"):
            if part in vars(self):
                getattr(self, part).close()
