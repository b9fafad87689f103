"""The draft: all the player's words that are not yet an answer, so that none is lost."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from evensong_companion.text import cleaned, within_limit
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_prompts.lines import Question


@dataclass
class Passage:
    """Words dictated for one question, a phrase at a time."""

    private: bool
    text: str = ""

    def add(self, more: str) -> None:
        self.text = f"{self.text} {more.strip()}".strip()

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


class Draft:
    def __init__(self) -> None:
        self.waiting = ""
        """Words that could not be sent, or were left unsent. They last from session to session."""
        self.private = False
        """Whether those words were meant for a private question."""
        self.on_disk = True
        self.at_private_question = False
        """Whether the story's open question is private, which makes any words kept now private."""
        self.typed = ""
        """What the next line starts with, as if the player had typed it."""
        self._dictated: dict[tuple[str, str], Passage] = {}
        self._path: Path | None = None
        self._to_offer = False
        """The player has not yet been told of the waiting words."""
        self._put_in_line = False
        """They were typed in for the player to finish, so whatever is sent replaces them."""

    def open_beside(self, save: Path) -> None:
        self._path, kind, self.waiting = save.with_suffix(".draft"), "", ""
        with suppress(OSError):
            text = store.read_bytes(self._path).decode(errors="replace")
            kind, _, self.waiting = text.partition("\n")
        self.private, self.on_disk = kind == "private", True
        self._to_offer, self._put_in_line = bool(self.waiting), False
        self._dictated.clear()

    def dictated(self, question: Question) -> Passage:
        return self._dictated.setdefault((question.id, question.text), Passage(question.private))

    def take_typed(self) -> str:
        typed, self.typed = self.typed, ""
        return typed

    # Keeping words.

    def keep(self, words: str, *, offer: bool = True) -> None:
        """Add to the waiting words. They are held in memory even if they cannot be written."""
        if not (words := cleaned(words)):
            return
        private = self.at_private_question
        if self.waiting not in words and not self._put_in_line:
            words, private = f"{self.waiting}\n\n{words}", private or self.private
        self.waiting, self.private = words, private
        self._to_offer, self._put_in_line = offer, False
        self._write()

    @contextmanager
    def kept_if_refused(self, words: str) -> Iterator[None]:
        try:
            yield
        except Refusal:
            self.keep(words)
            raise

    def keep_unsent(self, half_typed: str) -> None:
        """As play ends, keep what was being typed and whatever was dictated and never sent."""
        passages = self._dictated.values()
        said = [each.take() for each in passages if self.at_private_question or not each.private]
        self.keep(" ".join(filter(None, (half_typed, *said))))
        if not self.on_disk:
            self._write()

    def within_limit(self, words: str) -> str:
        """In a story, words too long for an answer are given a file of their own."""
        try:
            return within_limit(words)
        except Refusal as too_long:
            if self._path:
                with suppress(OSError):
                    path = store.set_aside(words.encode(), self._path, ".long-{}.txt")
                    raise Refusal("answer.set_aside", path=path, **too_long.facts) from None
                self.keep(words)
            raise

    # Giving them back.

    def usable_at(self, question: Question) -> str:
        return "" if self.private and not question.private else self.waiting

    def offer(self, question: Question, *, in_line: bool) -> str:
        """The waiting words, once. Private ones wait for a private question that wants words."""
        fitting = not self.private or (question.private and question.kind == "text")
        if not (self._to_offer and self.waiting and fitting):
            return ""
        self._to_offer, self._put_in_line = False, in_line
        self.typed = self.waiting if in_line else ""
        return self.waiting

    def answered(self, *, in_words: bool) -> None:
        """The story's question was answered. Words offered there and passed over are dropped."""
        if not self._to_offer and (self._put_in_line or in_words):
            self.clear()

    def sent(self, words: str, command: str) -> None:
        """These words are now in a page. If they hold the waiting ones, those are done with."""
        if self.waiting.removeprefix(f"/{command} ") in words:
            self.clear()

    def clear(self) -> None:
        if self.waiting and self._path:
            with suppress(OSError):
                store.remove(self._path)
        self.waiting, self.on_disk = "", True

    def _write(self) -> None:
        self.on_disk = False
        if self._path:
            with suppress(OSError):
                kind = "private" if self.private else "draft"
                store.write(self._path, f"{kind}\n{self.waiting}".encode())
                self.on_disk = True
