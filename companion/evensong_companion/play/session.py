"""One session of a story, from its opening lines to its last. It knows no game or front by name."""

from contextlib import suppress

from evensong_companion.input.sayings import phrasebook
from evensong_companion.play.loop import BackToStory, Loop
from evensong_companion.play.signals import leaving_on_signals, undisturbed
from evensong_companion.play.story import OpenStory
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Move
from evensong_journals.store import encryption
from evensong_prompts.lines import Line, Question


def play(loop: Loop, story: OpenStory, opening: list[Line]) -> None:
    loop.open(story)
    with leaving_on_signals():
        try:
            loop.tell(opening)
            while question := story.question:
                with suppress(BackToStory):
                    _take_turn(loop, story, question)
        except (EOFError, KeyboardInterrupt):
            loop.console.voice.hush()
        finally:
            lines = _close(loop, story)
        _say_goodbye(loop, story, lines)


def _take_turn(loop: Loop, story: OpenStory, question: Question) -> None:
    loop.draft.at_private_question = question.private
    real_life = question.private and question.kind == "text"
    if real_life and not encryption.state.on and story.dealer.seen.first_time("tip/encrypt"):
        loop.console.say("encryption.tip", "notice")
    answer = loop.ask(question)
    written = answer.words if question.kind == "text" else ""
    told = [Move("narrate", answer.narration)] if answer.narration else []
    try:
        with loop.draft.kept_if_refused(written or answer.narration):
            then = answer if answer.rest or answer.hint else None
            lines = story.answer(*told, answer.value, then=then)
    except Refusal as refusal:
        loop.refuse(refusal, question)
    else:
        watched = written and story.question and loop.console.front.interactive
        if watched and phrasebook(loop.book).is_steering(written):
            loop.console.say("play.taken_as_prose", "notice")
        loop.tell(lines)
        loop.draft.answered(question, written)
        if question.action and written and story.question and story.question.action:
            loop.guess_from(written, story.question)


def _close(loop: Loop, story: OpenStory) -> list[Line]:
    lines, draft, book = [], loop.draft, story.book
    with suppress(KeyboardInterrupt), undisturbed():
        draft.keep_unsent(loop.console.front.unsent())
        for unsent in draft.unsaved():
            words = "…" if unsent.private else unsent.words
            lines.append(book.line("play.draft_unsaved", "notice", words=words))
        try:
            lines += story.close()
        except OSError as error:
            lines.append(book.line("save.close_failed", "notice", cause=error.strerror))
    return lines


def _say_goodbye(loop: Loop, story: OpenStory, lines: list[Line]) -> None:
    console, teller, sitting = loop.console, story.teller, story.pages.current
    lines.append(story.book.line("play.finished" if teller.finished else "play.saved"))
    if sitting.file and not story.page_behind:
        lines.append(story.book.line("play.page_is_at", path=story.pages.path(sitting)))
    console.tell(lines)
    console.front.finish(story.save.header.story, teller.finished, teller.sheet())
    with suppress(KeyboardInterrupt):
        console.finish_speaking()
