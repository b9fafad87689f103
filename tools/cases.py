"""Labelled lines, each with the question at which it is said."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evensong_companion.fronts import Backdrop
from evensong_companion.input.commands import COMMANDS
from evensong_engine.steps import Die
from evensong_prompts.book import Book
from evensong_prompts.games import teller_of
from evensong_prompts.lines import Option, Question
from evensong_prompts.template import fill

EXAMPLES = Path(__file__).with_name("examples")
BOOK = Book()
HUMOURS = ("sanguine", "phlegmatic", "choleric", "melancholic")


class Case(NamedTuple):
    question: Question
    backdrop: Backdrop
    label: str
    """An option's id, a number, picks or faces, a /request, `enter`, `story` or `none`."""
    text: str


@cache
def asked(key):
    """One of the questions in `questions.json`, as the games put it when the lines were written."""
    stored = json.loads((EXAMPLES / "questions.json").read_text("utf-8"))[key]
    game, sheet = stored.pop("game"), {"name": stored.pop("name")}
    stored["options"] = tuple(Option(*each) for each in stored.get("options", ()))
    stored["dice"] = tuple(Die("humour", sides) for sides in stored.get("dice", ()))
    names = [name for name, row in COMMANDS.items() if game or not row.needs_story]
    names += [*teller_of(game).views, *teller_of(game).moves] if game else []
    return Question(**stored), Backdrop((), sheet, dict.fromkeys(names, ""), game=game)


def scene(id):
    """The question of what the character does, in one of the built-in scenes."""
    if not (situation := BOOK.entries("night.situations").get(id)):
        question, backdrop = asked("end.arena/1")
        return question, backdrop._replace(sheet={"name": "Orrin"})
    options = tuple(
        Option(each, each.title(), "3 dice", fill(situation[each], {"name": "Ester"}, "she"))
        for each in HUMOURS
    )
    question = Question(
        "night.humour", "choice", "", HUMOURS[0], options, narrates=True, action=True
    )
    return question, asked("night.humour/1")[1]._replace(sheet={"name": "Ester"})


def cases(path):
    """Each row has a question's key or a scene's id, a label, and the words."""
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [Case(*(asked(at) if "/" in at else scene(at)), label, text) for at, label, text in rows]
