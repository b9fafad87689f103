"""The /commands. This one table drives dispatch, help, completion and what can be said aloud.

A command is run by the function `do_<name>` of whatever `cli/app.py` supplies for its group. A
game adds commands of its own, as its teller's `views` and `moves`. /dictate is the reader's.
"""

from typing import Literal, NamedTuple

from evensong_companion.input.intents import Command


class Row(NamedTuple):
    group: str
    aliases: tuple[str, ...] = ()
    needs_story: bool = False
    aloud: Literal["alone", "may_have_words", "needs_phrase", "needs_passage", "never"] = "alone"
    """How it is given by voice. One that needs words asks for them."""
    brief: bool = False
    """It says little, so the question's options are still in mind and are not given again."""


COMMANDS = {
    "help": Row("basics", ("?", ""), aloud="may_have_words"),
    "repeat": Row("basics", ("again",)),
    "options": Row("basics"),
    "undo": Row("basics", ("back",), needs_story=True),
    "why": Row("basics", aloud="may_have_words", brief=True),
    "quit": Row("basics", ("q", "exit")),
    "write": Row("writing", aloud="never"),
    "edit": Row("writing"),
    "tell": Row("writing", needs_story=True, aloud="needs_passage"),
    "note": Row("writing", needs_story=True, aloud="needs_passage"),
    "reflect": Row("writing", needs_story=True, aloud="needs_passage"),
    "draft": Row("writing"),
    "pronouns": Row("writing", needs_story=True, aloud="needs_phrase"),
    "another": Row("scenes", needs_story=True),
    "mine": Row("scenes", needs_story=True),
    "ask": Row("scenes", needs_story=True, aloud="needs_phrase", brief=True),
    "spark": Row("scenes", needs_story=True, brief=True),
    "name": Row("scenes", needs_story=True, brief=True),
    "roll": Row("scenes", needs_story=True, brief=True),
    "x": Row("care", needs_story=True),
    "veil": Row("care", needs_story=True),
    "pause": Row("care"),
    "voice": Row("sound"),
    "slower": Row("sound", brief=True),
    "faster": Row("sound", brief=True),
    "volume": Row("sound", brief=True),
    "dictate": Row("sound", aloud="never"),
    "plain": Row("screen", aloud="never"),
    "journal": Row("past"),
    "search": Row("past", aloud="needs_phrase"),
    "lessons": Row("past"),
    "list": Row("past"),
    "show": Row("past", aloud="may_have_words"),
}
GAMES_OWN = Row("game", needs_story=True)
DICTATE = Command("dictate")

_NAMES = {alias: name for name, row in COMMANDS.items() for alias in row.aliases}


def command_in(line: str) -> Command | None:
    """A line that starts with one slash is a command. Two slashes begin an answer with one."""
    text = line.strip()
    if not text.startswith("/") or text.startswith("//"):
        return None
    name, *words = text[1:].split(maxsplit=1) or [""]
    return Command(_NAMES.get(name.lower(), name.lower()), "".join(words))


def row_of(name: str) -> Row:
    return COMMANDS.get(name, GAMES_OWN)
