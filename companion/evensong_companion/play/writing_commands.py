"""The commands with which a player adds words of their own."""

from dataclasses import replace

from evensong_companion.input.intents import Answer, BadAnswer
from evensong_companion.input.matcher import option_named, prose
from evensong_companion.play.loop import Call
from evensong_companion.text import cleaned
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Move
from evensong_prompts.lines import Line, Option
from evensong_prompts.teller import choice
from evensong_prompts.template import PRONOUNS


def do_write(call: Call) -> Answer | None:
    if not _wants_words(call):
        call.refuse_if_private()
    call.loop.console.tell([call.line("play.write")])
    passage = call.loop.console.front.read_passage(call.loop.backdrop())
    return _send(call, f"{call.words}\n{passage}")


def do_edit(call: Call) -> Answer | None:
    from evensong_companion.input.editor import edit_text

    console, draft = call.loop.console, call.loop.draft
    if not console.front.interactive:
        raise Refusal("commands.needs.terminal")
    if not _wants_words(call):
        call.refuse_if_private()
    console.voice.hush()
    initial = call.words or draft.asked_for(call.question)
    return _send(call, edit_text(initial, draft.editing, call.question.private, draft.keep))


def do_draft(call: Call) -> Answer | None:
    """The words may have gathered over many questions, so they are shown before they are sent."""
    loop, private = call.loop, call.question.private
    if not (words := loop.draft.asked_for(call.question)):
        raise Refusal("commands.needs.draft")
    if not _wants_words(call):
        call.refuse_if_private()
    loop.console.tell([replace(call.line("play.draft_preview", words=words), private=private)])
    if loop.console.front.interactive:
        if not (words := _approved(call, words)):
            loop.console.tell([call.line("play.draft_left")])
            return None
        loop.draft.narrow(call.question, words)
    return _send(call, words)


def do_tell(call: Call) -> None:
    call.put_in_page("play.told", "player", call.needed_words())


def do_note(call: Call) -> None:
    call.put_in_page("play.note", "aside", call.needed_words(), call.line("page.aside").text)


def do_reflect(call: Call) -> None:
    title = call.line("page.reflection").text
    call.put_in_page("reflection", "reflection", call.needed_words(), title)


def do_pronouns(call: Call) -> None:
    book = call.loop.book
    options = [Option(each, book.say(f"play.pronouns.{each}")) for each in PRONOUNS]
    first = call.needed_words().replace("/", " ").split() or [call.words]
    try:
        pronouns = option_named(book, first[0], options)
    except BadAnswer:
        raise Refusal("commands.needs.pronouns") from None
    call.loop.back_to_story(call.story.answer(Move("pronouns", pronouns)))


def _approved(call: Call, words: str) -> str:
    def ask(key: str, *ways: str) -> str:
        options = [Option(way, call.line(f"play.draft_way.{way}").text) for way in ways]
        question = choice(call.loop.book, key, call.line(key).text, options, "yes")
        return str(call.loop.ask(question).value)

    paragraphs = words.split("\n\n")
    way = ask("play.draft_send", "yes", "no", *(["some"] if paragraphs[1:] else []))
    if way != "some":
        return words if way == "yes" else ""
    chosen = []
    for each in paragraphs:
        line = Line("play.draft_part", each, "player", private=call.question.private)
        call.loop.console.tell([line])
        if ask("play.draft_this", "yes", "no") == "yes":
            chosen.append(each)
    return "\n\n".join(chosen)


def _wants_words(call: Call) -> bool:
    return call.question.kind == "text" and not call.question.waits


def _send(call: Call, words: str) -> Answer | None:
    """A passage answers a question that wants words. At any other it joins the story."""
    words = call.loop.draft.within_limit(cleaned(words))
    if not words:
        call.loop.console.tell([call.line("play.nothing_written")])
    elif _wants_words(call):
        return prose(words, call.question)
    else:
        call.put_in_page("play.told", "player", words)
    return None
