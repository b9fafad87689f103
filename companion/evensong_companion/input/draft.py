"""The draft: all the player's words that are not yet an answer, so that none is lost."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from evensong_companion.text import cleaned, within_limit
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store.scratch import discard, files_left
from evensong_prompts.lines import Question


@dataclass
class Passage:
    """Words dictated for one question, a phrase at a time."""

    private: bool
    text: str = ""
    _starts: list[int] = field(default_factory=list)
    """Where each phrase and each paragraph break begins."""

    def add(self, more: str) -> None:
        gap = " " if self.text[-1:].strip() else ""
        self._append(gap + more.strip() if more.strip() else "")

    def new_paragraph(self) -> None:
        self._append("\n\n" if self.text[-1:].strip() else "")

    def scratch(self) -> str:
        """Take out the last sentence or the last phrase, whichever is shorter, and return it."""
        sentences = [found.end() for found in re.finditer(r"[.!?…][\"”’']?(?=\s+\S)", self.text)]
        start = max([0, *self._starts, *sentences])
        self._starts = [each for each in self._starts if each < start]
        self.text, gone = self.text[:start], self.text[start:]
        return gone

    def take(self) -> str:
        text, self.text, self._starts = self.text, "", []
        return text.strip()

    def _append(self, more: str) -> None:
        if more:
            self._starts.append(len(self.text))
            self.text += more


@dataclass
class Unsent:
    """Words that could not be sent, or were left unsent. They last from session to session."""

    private: bool
    path: Path | None = None
    words: str = ""
    on_disk: bool = True
    to_offer: bool = False
    """The player has not yet been told of them."""
    put_in_line: bool = False
    """They were typed in for the player to finish, so whatever is sent replaces them."""

    def add(self, words: str, *, offer: bool = True) -> None:
        """They are held in memory even if they cannot be written."""
        if self.words not in words and not self.put_in_line:
            words = f"{self.words}\n\n{words}"
        self.words, self.to_offer, self.put_in_line = words, offer, False
        self.write()

    def write(self) -> None:
        self.on_disk = False
        if self.path:
            with suppress(OSError):
                kind = "private" if self.private else "draft"
                store.write(self.path, f"{kind}\n{self.words}".encode())
                self.on_disk = True

    def clear(self) -> None:
        if self.words and self.path:
            with suppress(OSError):
                store.remove(self.path)
        self.words, self.on_disk = "", True


class Draft:
    """Real-life words wait apart from the story's, so that neither is treated as the other."""

    def __init__(self, editing: Path) -> None:
        """`editing` is the folder for the files that are handed to an editor."""
        self.ordinary, self.private = Unsent(False), Unsent(True)
        self.at_private_question = False
        """Whether the story's open question is private, which makes any words kept now private."""
        self.typed = ""
        """What the next line starts with, as if the player had typed it."""
        self.editing = editing / "menu"
        self._dictated: dict[tuple[str, str], Passage] = {}

    def open_beside(self, save: Path) -> None:
        self.editing = self.editing.with_name(save.stem)
        self.ordinary = _read(save.with_suffix(".draft"))
        self.private = _read(save.with_suffix(".private-draft"), private=True)
        if self.ordinary.private:  # The first release had one file for either kind.
            older, self.ordinary = self.ordinary, Unsent(False, self.ordinary.path)
            self.private.add(older.words)
            if self.private.on_disk:
                older.clear()
        self._dictated.clear()
        self.collect_edited()

    def dictated(self, question: Question) -> Passage:
        return self._dictated.setdefault((question.id, question.text), Passage(question.private))

    def take_typed(self) -> str:
        typed, self.typed = self.typed, ""
        return typed

    # Keeping words.

    def keep(self, words: str, *, offer: bool = True) -> None:
        if words := cleaned(words):
            self._unsent(self.at_private_question).add(words, offer=offer)

    def collect_edited(self) -> None:
        """Take in whatever has been saved in a file that an editor was left with."""
        for private in (False, True):
            for path in files_left(self.editing, private=private):
                with suppress(OSError, Refusal):
                    if words := cleaned(store.read_text(path)):
                        (unsent := self._unsent(private)).add(words)
                        if unsent.on_disk or not unsent.path:
                            discard(path)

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
        for unsent in self.unsaved():
            unsent.write()

    def unsaved(self) -> list[Unsent]:
        return [unsent for unsent in (self.ordinary, self.private) if not unsent.on_disk]

    def within_limit(self, words: str) -> str:
        """In a story, words too long for an answer are given a file of their own."""
        try:
            return within_limit(words)
        except Refusal as too_long:
            if beside := self.ordinary.path:
                with suppress(OSError):
                    path = store.set_aside(words.encode(), beside, ".long-{}.txt")
                    raise Refusal("answer.set_aside", path=path, **too_long.facts) from None
                self.keep(words)
            raise

    # Giving them back.

    def asked_for(self, question: Question) -> str:
        """The waiting words, which need not be offered after this."""
        self.collect_edited()
        unsent = self._unsent(question.private)
        unsent.to_offer = False
        return unsent.words

    def narrow(self, question: Question, words: str) -> None:
        """The player has gone through the waiting words, and wants only these."""
        unsent = self._unsent(question.private)
        unsent.words = words
        unsent.write()

    def offer(self, question: Question, *, in_line: bool) -> Unsent | None:
        """The waiting words, once. Private ones wait for a private question that wants words."""
        unsent = self._unsent(question.private)
        if not (unsent.to_offer and unsent.words) or (question.private and question.kind != "text"):
            return None
        unsent.to_offer, unsent.put_in_line = False, in_line
        self.typed = unsent.words if in_line else ""
        return unsent

    def answered(self, question: Question, words: str) -> None:
        """The story's question was answered. Words offered there and passed over are dropped."""
        unsent = self._unsent(question.private)
        sent = unsent.words in words
        if sent or (not unsent.to_offer and (unsent.put_in_line or words)):
            unsent.clear()

    def sent(self, words: str, command: str) -> None:
        """These words are now in a page. If they hold the waiting ones, those are done with."""
        if self.ordinary.words.removeprefix(f"/{command} ") in words:
            self.ordinary.clear()

    def _unsent(self, private: bool) -> Unsent:
        return self.private if private else self.ordinary


def _read(path: Path, private: bool = False) -> Unsent:
    with suppress(OSError):
        kind, _, words = store.read_if_it_opens(path).decode(errors="replace").partition("\n")
        return Unsent(kind == "private", path, words, to_offer=bool(words))
    return Unsent(private, path)
