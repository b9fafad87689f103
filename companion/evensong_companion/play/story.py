"""An open story. Each change goes to the save first and then to the page, or not at all."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from evensong_companion.input.intents import Answer
from evensong_companion.input.matcher import Matcher
from evensong_companion.play.dealer import Dealer, framing
from evensong_companion.play.private_notes import without
from evensong_companion.play.runner import Diverged, Runner, restored, stored
from evensong_companion.play.signals import undisturbed
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals.pages.live import LivePages
from evensong_journals.saves.records import Sitting, Turn
from evensong_journals.store.folder import FolderAway
from evensong_prompts.book import Book
from evensong_prompts.games import teller_of
from evensong_prompts.lines import Line, Question
from evensong_prompts.teller import Teller


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class OpenStory:
    runner: Runner

    def __init__(
        self, book: Book, pages: LivePages, dealer: Dealer, purge_index: Callable[[], None]
    ) -> None:
        self._purge_index = purge_index
        self.book = book
        self.pages = pages
        self.save = pages.save
        self.dealer = dealer
        self.page_behind = False
        self._marked_behind = False

    @property
    def teller(self) -> Teller:
        return self.runner.teller

    @property
    def question(self) -> Question | None:
        return self.runner.question

    def begin(self) -> list[Line]:
        turn, lines = self._start_scene(None)
        self.save.begin(turn, Sitting(1, self.save.header.started, 0))
        return lines

    def resume(self, after: int = 0) -> list[Line]:
        """The new session's number comes `after` any that another machine has used."""
        lines = self._replay_or_restart()
        turns = self.save.turns
        last = self.pages.current
        if self.question:
            if not last.theirs and not self.pages.renderer.character(last, len(turns)):
                session, first = last.session, last.first  # That one wrote no page.
            else:
                session, first = last.session + 1, len(turns)
            sitting = Sitting(max(session, after + 1), now(), first)
            self.save.record_sitting(replace(sitting, opening=self._opening(len(turns))))
            lines = lines or self.teller.recap()
            if told := self.question.narrated:
                lines.append(self.teller.line("play.told_already", words=told))
        return lines + self.write_pages()

    def answer(self, *replies: Any, then: Answer | None = None) -> list[Line]:
        """Reply to the open question. In "tap staff", the rest `then` answers the next as well."""
        notes = self.teller.private_notes()
        with self.changing():
            for reply in replies:
                self.runner.answer(reply)
            if then and self.question and not self.runner.turn.checkpoint:
                value = Matcher(self.book, self.question).after(then)
                if value is not None:
                    self.runner.answer(value)
            while self._at_veiled_question():
                self.runner.answer("")
            turn, lines = self.runner.take_turn()
            if removed := notes - self.teller.private_notes():
                self._purge_index()  # The new file will not show that anything was undone.
                self.save.rewrite(without([*self.save.turns, turn], removed))
            else:
                self.add(turn)
        return lines + self.write_pages()

    def aside(self, lines: Sequence[Line]) -> list[Line]:
        """Put something in the page that the rules know nothing of."""
        with self.changing():
            self.add(Turn("aside", self.teller.name, lines=stored(lines)))
        return [*lines, *self.write_pages()]

    def close(self) -> list[Line]:
        """Purge the save last: after a crash it is the only record of what remains to purge."""
        sitting = self.pages.current
        if self.teller.name and not sitting.whole:
            sheet = replace(self.teller.sheet_block(), facts={"cast": self.teller.cast.sheet()})
            self.save.record_sitting(replace(sitting, closing=stored([sheet])))
        lines = self.write_pages(closing=True)
        self._purge_index()
        self.save.close(self.teller.finished)
        return lines

    # What undoing and reframing are built from.

    def deals(self) -> list[Facts]:
        return [deal for turn in self.save.turns[self.save.scene_start() :] for deal in turn.deals]

    def replay(self, turns: Sequence[Turn], deals: Sequence[Facts] | None = None) -> list[Turn]:
        """Take up the scene that these turns make, and return them as they are now worded."""
        self.runner = self._runner(turns[0].checkpoint)
        return self.runner.replay(turns, deals)

    def add(self, turn: Turn) -> None:
        if self.pages.full:
            following = Sitting(self.pages.current.session + 1, now(), len(self.save.turns))
            self.save.record_sitting(following)
        self.save.add(turn)
        self._note_seen([turn])

    def retell(
        self, keep: int, turns: Sequence[Turn], cut_from: int, stale: Container[str] = ()
    ) -> None:
        """Keep only so many turns, and put these after them. `stale` texts leave their recaps."""
        self._mark_behind()  # A crash must not hide the player's words that are cut with the rest.
        try:
            self.pages.cut(cut_from)
        except OSError as error:
            raise Refusal("save.page_stuck", cause=self.cause(error)) from None
        self.save.replace_turns(keep, turns)
        self._note_seen(turns)
        with suppress(OSError):  # The change is saved, and a page can do without this.
            for sitting in list(self.save.sittings.values()):
                if sitting.first <= keep and sitting.first < len(self.save.turns):
                    continue  # Its recap is of what came before, even if the words are the same.
                if sitting.session > 1 and sitting.first >= cut_from and not sitting.file:
                    self.save.record_sitting(replace(sitting, opening=self._opening(sitting.first)))
                elif sitting.whole or sitting.theirs:
                    opening = [line for line in sitting.opening if line["text"] not in stale]
                    self.save.record_sitting(replace(sitting, opening=opening))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """If the change is refused or cannot be saved, go back to what the save holds."""
        with undisturbed():
            try:
                yield
            except (Refusal, OSError) as error:
                self.replay(self.save.turns[self.save.scene_start() :])
                if isinstance(error, OSError):
                    cause, path = error.strerror, error.filename or self.save.path
                    raise Refusal("save.failed", cause=cause, path=path) from None
                raise

    def write_pages(self, *, closing: bool = False) -> list[Line]:
        lines = self._catch_up(closing)
        while self.save.displaced:
            lines.append(self.book.line("save.displaced", "notice", path=self.save.displaced.pop()))
        return lines

    def cause(self, error: OSError) -> str:
        """Why a page cannot be reached."""
        away = isinstance(error, FolderAway)
        return self.book.say("save.cause_away") if away else str(error.strerror)

    def _catch_up(self, closing: bool) -> list[Line]:
        was_behind, folder, story = self.page_behind, self.pages.folder, self.save.header.story
        with undisturbed():
            try:
                self.pages.catch_up(closing=closing)
            except OSError as error:
                self.page_behind = True
                self._mark_behind()
                if was_behind and not closing:
                    return []
                key = "save.page_left_behind" if closing else "save.page_behind"
                facts = {"folder": folder.path, "story": story, "cause": self.cause(error)}
                return [self.book.line(key, "notice", **facts)]
            self.page_behind = False
        if self._marked_behind:
            folder.mark_caught_up(story)
            self._marked_behind = False
        return [self.book.line("save.page_caught_up", "notice")] if was_behind else []

    def _mark_behind(self) -> None:
        self.pages.folder.mark_behind(self.save.header.story)
        self._marked_behind = True

    def pass_veiled(self) -> list[Line]:
        """If the open question is one that the veil covers, pass it."""
        return self.answer("") if self._at_veiled_question() else []

    def _at_veiled_question(self) -> bool:
        return bool(self.runner.veiled and self.question and self.question.veils)

    def _replay_or_restart(self) -> list[Line]:
        turns = self.save.turns[self.save.scene_start() :]
        try:
            self.replay(turns)
        except Diverged:
            turn, lines = self._start_scene(turns[0].checkpoint)
            self.save.add(replace(turn, lines=[]))
            return [self.book.line("save.scene_restarts", "notice"), *lines]
        return restored(turns[0].lines) if len(self.save.turns) == 1 else []

    def _start_scene(self, checkpoint: Facts | None) -> tuple[Turn, list[Line]]:
        self.runner = self._runner(checkpoint)
        self.runner.start()
        return self.runner.take_turn()

    def _runner(self, checkpoint: Facts | None) -> Runner:
        teller = teller_of(self.save.header.game)(self.book, self.save.header.options, checkpoint)
        return Runner(teller, self.dealer.deal)

    def _opening(self, first: int) -> list[Facts]:
        """The recap for a session that begins after so many turns, in the open scene."""
        runner = self.runner
        if first < len(self.save.turns):
            turns = self.save.turns[self.save.scene_start() : first]
            runner = self._runner(turns[0].checkpoint)
            runner.replay(turns)
        return stored([line for line in runner.teller.recap() if line.keep])

    def _note_seen(self, turns: Sequence[Turn]) -> None:
        for deal in (deal for turn in turns for deal in turn.deals if "id" in deal):
            self.dealer.seen.note(framing(deal))
