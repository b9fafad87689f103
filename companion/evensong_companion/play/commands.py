"""The /commands. One table drives dispatch, help and completion."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from evensong_companion.answers import chosen, cleaned, shortened
from evensong_companion.play import second_thoughts
from evensong_companion.play.drafts import words_kept
from evensong_companion.play.run import restored
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Move
from evensong_prompts import oracle
from evensong_prompts.lines import Line, Option, Question
from evensong_prompts.teller import reflection
from evensong_prompts.template import PRONOUNS
from evensong_prompts.why import why

if TYPE_CHECKING:
    from evensong_companion.play.loop import Session


@dataclass(frozen=True)
class Call:
    session: "Session"
    name: str
    words: str
    question: Question

    def say(self, key: str, /, **facts: object) -> Line:
        return self.session.story.teller.line(key, **facts)

    def needs_words(self) -> str:
        if not self.words:
            raise Refusal(f"commands.needs.{self.name}")
        return self.words

    def sent(self, words: str) -> None:
        if self.session.draft.words.removeprefix(f"/{self.name} ") in words:
            self.session.draft.clear()

    def in_the_open(self) -> None:
        """Nothing typed at a private question goes in the page."""
        if self.question.private:
            raise Refusal("play.not_now", command=self.name)

    def keep(self, id: str, kind: str, words: str, title: str = "") -> None:
        """Put the player's words in the page, between answers."""
        self.in_the_open()
        with words_kept(words):
            lines = self.session.story.aside([Line(id, words, "page", title, kind)])
        self.sent(words)
        self.session.console.tell([*lines, self.say("play.kept")])


def obey(session: "Session", typed: str, question: Question) -> None:
    name, *rest = typed[1:].split(maxsplit=1) or ["help"]
    call = Call(session, ALIASES.get(name.lower(), name.lower()), "".join(rest), question)
    teller = session.story.teller
    if call.name in teller.views:
        session.console.tell(teller.views[call.name](teller, call.words))
    elif call.name in teller.moves:
        session.tell(session.story.answer(Move(call.name, call.words)))
    elif call.name in _BY_NAME:
        _BY_NAME[call.name](call)
    else:
        from difflib import get_close_matches

        near = get_close_matches(call.name[:20], list(command_help(session)), 1)
        key = "commands.unknown_near" if near else "commands.unknown"
        raise Refusal(key, typed=shortened(name), near="".join(near))


def command_help(session: "Session") -> dict[str, str]:
    return {name: text for group in _groups(session).values() for name, text in group.items()}


def _groups(session: "Session") -> dict[str, dict[str, str]]:
    teller, say = session.story.teller, session.book.say
    groups = {
        group: {name: say(f"commands.help.{name}") for name in commands}
        for group, commands in COMMANDS.items()
    }
    own = {
        name: teller.say(f"{teller.game}.help.{name}") for name in (*teller.views, *teller.moves)
    }
    return {"basics": groups.pop("basics"), "game": own, **groups}


def _help(call: Call) -> None:
    """The whole list is too long to hear, so it comes a group at a time."""
    groups, topic = _groups(call.session), call.words.lower().removeprefix("/")
    say, every = call.session.book.say, command_help(call.session)
    if topic in groups or topic == "all":
        shown = every if topic == "all" else groups[topic]
    elif topic in every:
        shown = {topic: every[topic]}
    elif topic:
        topics = call.session.book.listed([*groups, "all"], "or")
        raise Refusal("commands.no_topic", typed=shortened(topic), topics=topics)
    else:
        shown = groups.pop("basics") | groups.pop("game")
    rows = [say("commands.row", name=name, help=text) for name, text in shown.items()]
    lines = [Line("commands.help", "\n".join(rows), facts={"commands": list(shown)})]
    if not topic:
        more = [
            say("commands.more", topic=group, names=", ".join(f"/{name}" for name in names))
            for group, names in groups.items()
        ]
        lines += [Line("commands.more", "\n".join(more)), call.say("commands.answering")]
    call.session.console.tell(lines)


def _repeat(call: Call) -> None:
    """The last thing said or, if the question came alone, the last thing said before it."""
    session = call.session
    heard = [line for line in session.last_said if line.style != "page"]
    for turn in reversed(session.story.save.turns[session.story.scene_start() :]):
        heard = heard or [line for line in restored(turn.lines) if line.style != "page"]
    session.console.tell(line for line in heard if not line.private)


def _undo(call: Call) -> None:
    session = call.session
    if call.words and not (call.words.isdecimal() and int(call.words[:6]) > 0):
        raise Refusal("commands.needs.undo")
    lines, count = second_thoughts.undo(session.story), 1
    try:
        while count < int(call.words[:6] or 1):
            lines, count = second_thoughts.undo(session.story) or lines, count + 1
    except Refusal as refusal:
        lines.append(Line(refusal.key, session.book.explain(refusal), "notice"))
    session.tell([call.say("play.undone", count=count), *lines])


def _why(call: Call) -> None:
    story = call.session.story
    recent = (restored(turn.lines) for turn in reversed(story.save.turns))
    call.session.console.tell(why(story.teller, call.words, recent, call.question))


def _quit(call: Call) -> None:
    """Only a person is asked to reflect: a program that sends /quit expects the end."""
    session, story = call.session, call.session.story
    played = len(story.save.turns) > story.pages.current.first and story.teller.name
    if played and session.console.front.interactive and not call.question.private:
        question = reflection(session.book, len(story.save.turns))
        if words := session.console.ask(question):
            call.keep(question.id, "reflection", words, question.text)
    raise EOFError


def _pause(call: Call) -> None:
    console, backdrop = call.session.console, call.session.backdrop()
    console.hush()
    question = Question("pause", "text", call.say("play.paused").text)
    console.front.pose(question, backdrop)
    if console.read(question, backdrop).strip().lower() == "/quit":
        raise EOFError


def _send(call: Call, words: str) -> None:
    """A passage answers a question that wants words. At any other it joins the story."""
    words = call.session.within_limit(cleaned(words))
    if not words:
        call.session.console.tell([call.say("play.nothing_written")])
    elif call.question.kind != "text":
        call.keep("play.told", "player", words)
    else:
        try:
            call.session.answer(f"/{words}" if words.startswith("/") else words, call.question)
        except Refusal as refusal:
            raise Refusal(refusal.key, **refusal.facts, text=words) from None


def _write(call: Call) -> None:
    if call.question.kind != "text":
        call.in_the_open()
    console = call.session.console
    console.tell([call.say("play.write")])
    passage = console.front.read_passage(call.session.backdrop())
    _send(call, f"{call.words}\n{passage}")


def _edit(call: Call) -> None:
    from evensong_companion.editor import EditingCutShort, edit_text

    if not call.session.console.front.interactive:
        raise Refusal("commands.needs.terminal")
    if call.question.kind != "text":
        call.in_the_open()
    call.session.console.hush()
    try:
        words = edit_text(call.words or _draft_words(call))
    except EditingCutShort as cut_short:
        call.session.keep_draft(cut_short.text)
        raise
    _send(call, words)


def _draft(call: Call) -> None:
    if not (words := _draft_words(call)):
        raise Refusal("commands.needs.draft")
    _send(call, words)
    call.session.draft.clear()


def _draft_words(call: Call) -> str:
    draft = call.session.draft
    return "" if draft.private and not call.question.private else draft.words


def _note(call: Call) -> None:
    call.keep("play.note", "aside", call.needs_words(), call.say("page.aside").text)


def _tell(call: Call) -> None:
    call.keep("play.told", "player", call.needs_words())


def _reflect(call: Call) -> None:
    call.keep("reflection", "reflection", call.needs_words(), call.say("page.reflection").text)


def _pronouns(call: Call) -> None:
    book = call.session.book
    options = [Option(each, book.say(f"play.pronouns.{each}")) for each in PRONOUNS]
    first = call.needs_words().replace("/", " ").split() or [call.words]
    try:
        pronouns = chosen(first[0], options, book).id
    except Refusal:
        raise Refusal("commands.needs.pronouns") from None
    call.session.tell(call.session.story.answer(Move("pronouns", pronouns)))


def _another(call: Call) -> None:
    call.session.tell(second_thoughts.another(call.session.story))


def _mine(call: Call) -> None:
    call.in_the_open()
    session, words = call.session, call.words
    if not words and second_thoughts.can_reframe(session.story):
        text, hint = call.say("play.mine").text, call.say("play.mine_hint").text
        question = Question("play.mine", "text", text, hint=hint, passage=True)
        if not (words := session.console.ask(question, session.backdrop())):
            return
    with words_kept(words):
        session.tell(second_thoughts.mine(session.story, words))
    call.sent(words)


def _drop(call: Call) -> None:
    call.session.console.hush()
    call.session.tell([call.say("play.dropped"), *second_thoughts.drop(call.session.story)])


def _veil(call: Call) -> None:
    call.session.console.hush()
    call.session.tell(second_thoughts.veil(call.session.story))


def _consult(call: Call) -> None:
    call.in_the_open()
    story = call.session.story
    line = oracle.CONSULTATIONS[call.name](story.teller, len(story.save.turns), call.words)
    call.session.tell(story.aside([line]))


def _dictate(call: Call) -> None:
    raise Refusal("commands.needs.dictate")


def _supplied_by(module: str, table: str) -> Callable[[Call], None]:
    def run(call: Call) -> None:
        commands = getattr(import_module(f"evensong_companion.{module}"), table)
        commands[call.name](call.session.console, call.words)

    return run


_voice = _supplied_by("speech.commands", "VOICE_COMMANDS")
_review = _supplied_by("review", "REVIEW_COMMANDS")

COMMANDS: dict[str, dict[str, Callable[[Call], None]]] = {
    "basics": {"help": _help, "repeat": _repeat, "undo": _undo, "why": _why, "quit": _quit},
    "writing": {
        "write": _write,
        "edit": _edit,
        "tell": _tell,
        "note": _note,
        "reflect": _reflect,
        "draft": _draft,
        "pronouns": _pronouns,
    },
    "scenes": {"another": _another, "mine": _mine} | dict.fromkeys(oracle.CONSULTATIONS, _consult),
    "care": {"x": _drop, "veil": _veil, "pause": _pause},
    "sound": {"voice": _voice, "slower": _voice, "faster": _voice, "dictate": _dictate},
    "past": dict.fromkeys(("journal", "search", "lessons", "list", "show"), _review),
}
ALIASES = {"?": "help", "exit": "quit", "q": "quit", "back": "undo", "again": "repeat"}

_BY_NAME = {name: run for commands in COMMANDS.values() for name, run in commands.items()}
