"""/help, /repeat, /options, /undo, /why and /quit."""

from evensong_companion.input.commands import COMMANDS
from evensong_companion.play.loop import BackToStory, Call
from evensong_companion.play.replay import undo
from evensong_companion.play.runner import restored
from evensong_companion.text import shortened
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import UNSEEN, Line
from evensong_prompts.teller import reflection
from evensong_prompts.why import rules_named, why


def do_help(call: Call) -> None:
    """The whole list is too long to hear, so it comes a group at a time."""
    loop, topic = call.loop, call.words.lower().removeprefix("/")
    say, every = loop.book.say, loop.commands()
    if topic == "stuck":
        loop.console.tell([call.line("commands.stuck")])
        loop.just_asked = call.question
        return
    if topic in loop.help or topic == "all":
        shown = every if topic == "all" else loop.help[topic]
    elif topic in every:
        shown = {topic: every[topic]}
    elif topic in COMMANDS:
        raise Refusal("commands.needs.story", command=topic)
    elif topic:
        topics = loop.book.listed([*loop.help, "all"], "or")
        raise Refusal("commands.no_topic", typed=shortened(topic), topics=topics)
    else:
        shown = loop.help["basics"] | loop.help.get("game", {})
    rows = [say("commands.row", name=name, help=text) for name, text in shown.items()]
    lines = [Line("commands.help", "\n".join(rows), facts={"commands": list(shown)})]
    if not topic:
        more = [
            say("commands.more", topic=group, names=", ".join(f"/{name}" for name in names))
            for group, names in loop.help.items()
            if not names.keys() & shown
        ]
        last = "commands.answering" if loop.is_story_question(call.question) else "commands.in_menu"
        lines += [Line("commands.more", "\n".join(more)), call.line(last)]
    loop.console.tell(lines)


def do_repeat(call: Call) -> None:
    """The loop puts the question again. In a story, what last led up to it comes first."""
    do_options(call)
    if call.loop.is_story_question(call.question):
        heard = [line for line in call.loop.last_said if line.style not in UNSEEN]
        for turn in reversed(call.story.save.turns[call.story.save.scene_start() :]):
            heard = heard or [line for line in restored(turn.lines) if line.style not in UNSEEN]
        call.loop.console.tell(line for line in heard if not line.private)


def do_options(call: Call) -> None:
    """The loop puts the question again, and the voice then leaves nothing out."""
    call.loop.console.heard_before.discard(call.question.id)


def do_undo(call: Call) -> None:
    """At a question that a command has asked, the step to take back is that command."""
    if call.words and not (call.words.isdecimal() and int(call.words[:6]) > 0):
        raise Refusal("commands.needs.undo")
    if not (call.loop.is_story_question(call.question) or call.question.waits):
        raise BackToStory
    lines, count = undo(call.story), 1
    try:
        while count < int(call.words[:6] or 1):
            lines, count = undo(call.story) or lines, count + 1
    except Refusal as refusal:
        lines.append(call.loop.book.refused(refusal))
    call.loop.back_to_story([call.line("play.undone", count=count), *lines])


def do_why(call: Call) -> None:
    """A rule can be asked for by name even at a menu."""
    loop = call.loop
    if call.words:
        game = loop.story.teller.game if loop.story else ""
        loop.console.tell(rules_named(loop.book, game, call.words))
        return
    story = call.story
    recent = (restored(turn.lines) for turn in reversed(story.save.turns))
    loop.console.tell(why(story.teller, recent, story.question or call.question))


def do_quit(call: Call) -> None:
    """Only a person is asked to reflect: a program that sends /quit expects the end."""
    loop = call.loop
    if loop.console.front.interactive and loop.is_story_question(call.question):
        story, turns = call.story, len(call.story.save.turns)
        if turns > story.pages.current.first and story.teller.name and not call.question.private:
            question = reflection(story.book, turns)
            if words := loop.ask(question).value:
                call.put_in_page(question.id, "reflection", words, question.text)
    raise EOFError
