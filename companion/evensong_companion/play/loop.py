"""The play loop. It knows no game and no front by name."""

from collections.abc import Sequence
from contextlib import suppress

from evensong_companion.answers import LONGEST_ANSWER, cleaned, shortened, understand
from evensong_companion.console import Console
from evensong_companion.fronts import Backdrop
from evensong_companion.play.commands import command_help, obey
from evensong_companion.play.drafts import Draft, words_kept
from evensong_companion.play.signals import leaving_on_signals, undisturbed
from evensong_companion.play.story import OpenStory
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line, Question


class Session:
    def __init__(self, console: Console, story: OpenStory) -> None:
        self.console = console
        self.story = story
        self.book = story.book
        self.draft = Draft(story.save.path)
        self.last_said: Sequence[Line] = ()
        self._give_back = bool(self.draft.words)
        self._typed_in = False
        """The draft was put in the line for the player to finish, so the line replaces it."""
        console.within_limit = self.within_limit
        self._commands: dict[str, str] = {}

    def play(self, opening: Sequence[Line]) -> None:
        self._commands = command_help(self)
        with leaving_on_signals():
            try:
                self.tell(opening)
                while question := self.story.question:
                    self._one_turn(question)
            except (EOFError, KeyboardInterrupt):
                self.console.hush()
            finally:
                parting = self._close()
            self._part(parting)

    def tell(self, lines: Sequence[Line]) -> None:
        self.last_said = lines
        self.console.tell(lines)

    def backdrop(self, draft: str = "") -> Backdrop:
        teller = self.story.teller
        return Backdrop(teller.status(), teller.sheet(), self._commands, draft)

    def answer(self, typed: str, question: Question) -> None:
        self.tell(self._answered(typed, question))
        if not self._give_back and (self._typed_in or (typed and question.kind == "text")):
            self.draft.clear()

    def keep_draft(self, words: str) -> None:
        """Hold words to be given back, after any that are waiting already."""
        draft, question = self.draft, self.story.question
        private = bool(question and question.private)
        if draft.words not in words and not self._typed_in:
            words, private = f"{draft.words}\n\n{words}", private or draft.private
        draft.keep(words, private)
        self._give_back, self._typed_in = True, False

    def within_limit(self, words: str) -> str:
        if len(words) <= LONGEST_ANSWER:
            return words
        sizes = {"length": f"{len(words):,}", "limit": f"{LONGEST_ANSWER:,}"}
        try:
            path = self.draft.set_aside(words)
        except OSError:
            self.keep_draft(words)
            raise Refusal("answer.too_long", **sizes) from None
        raise Refusal("answer.set_aside", path=path, **sizes)

    def _one_turn(self, question: Question) -> None:
        backdrop = self.backdrop(self._given_back(question))
        self.console.sheet = backdrop.sheet
        self.console.pose(question, backdrop)
        typed = cleaned(self.console.read(question, backdrop))
        try:
            if self.within_limit(typed).startswith("/") and not typed.startswith("//"):
                obey(self, typed, question)
            else:
                with words_kept(typed if question.kind == "text" else ""):
                    self.answer(typed, question)
        except Refusal as refusal:
            unquoted = {"typed": "…"} if question.private else {}
            text = self.story.teller.say(refusal.key, **{**refusal.facts, **unquoted})
            self.console.tell([Line(refusal.key, text, "error")])
            if words := refusal.facts.get("text"):
                self.keep_draft(cleaned(words))
            elif refusal.key.startswith("answer.") and _is_prose(typed, question):
                self.keep_draft(typed)
                self._give_back = False
                self.console.tell([self.book.line("play.prose_held", "notice")])

    def _answered(self, typed: str, question: Question) -> list[Line]:
        try:
            reply = understand(typed, question, self.book)
        except Refusal as refusal:
            if not (question.chains and " " in typed):
                raise
            first, rest = typed.split(" ", 1)
            try:
                reply = understand(first, question, self.book)
            except Refusal:
                raise refusal from None
            try:
                return self.story.answer(reply, lambda next: understand(rest, next, self.book))
            except Refusal as second:
                if not second.key.startswith("answer."):
                    raise
                # Its own message would count the options of a question that was never shown.
                raise Refusal("answer.not_after", first=first, rest=shortened(rest)) from None
        return self.story.answer(reply)

    def _given_back(self, question: Question) -> str:
        """Offer unsent words once. A private draft waits for a private question."""
        draft = self.draft
        fitting = not draft.private or (question.private and question.kind == "text")
        if not (self._give_back and draft.words and fitting):
            return ""
        self._give_back = False
        if self.console.front.interactive and self.console.mode == "full":
            self._typed_in = True
            self.console.tell([self.book.line("play.draft_typed", "notice")])
            return draft.words
        id = "play.private_draft" if draft.private else "play.draft"
        self.console.tell([Line(id, self.book.say("play.draft", words=draft.words), "notice")])
        return ""

    def _close(self) -> list[Line]:
        lines = []
        with suppress(KeyboardInterrupt), undisturbed():
            draft = self.draft
            if unsent := cleaned(self.console.unsent()):
                self.keep_draft(unsent)
            elif not draft.on_disk:
                draft.keep(draft.words, draft.private)
            if not draft.on_disk:
                words = "…" if draft.private else draft.words
                lines.append(self.book.line("play.draft_unsaved", "notice", words=words))
            try:
                lines += self.story.close()
            except OSError as error:
                lines.append(self.book.line("save.close_failed", "notice", cause=error.strerror))
        return lines

    def _part(self, lines: list[Line]) -> None:
        story, teller, console = self.story, self.story.teller, self.console
        id, file = story.save.header.story, story.pages.current.file
        key = "play.finished" if teller.finished else "play.saved"
        lines.append(self.book.line(key))
        if file and not story.page_behind:
            lines.append(self.book.line("play.page_is_at", path=story.pages.folder / file))
        console.tell(lines)
        console.front.finish(id, teller.finished, teller.sheet())
        if console.speaking:
            with suppress(KeyboardInterrupt):
                console.voice.wait()


def _is_prose(typed: str, question: Question) -> bool:
    """Whether a wrong answer is a sentence, written where only a choice or number was wanted."""
    chooses = question.kind in ("choice", "number") and not question.private
    return chooses and len(typed.split()) > 5 and len(typed) <= LONGEST_ANSWER
