"""Answers about the world, sparks, names and loose dice. None touches the game's cards or dice."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evensong_engine.chance import Chance
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Entry
from evensong_prompts.lines import Line
from evensong_prompts.teller import Teller

LIKELIHOODS = {"certain": 90, "likely": 75, "even": 50, "unlikely": 25, "remote": 10}
"""The chance of a yes, in a hundred."""
TWIST_ONE_IN = 6
MOST_DICE, MOST_SIDES = 20, 1000

DETAILS = {
    "why": r"whys?\b|how come|what .*\bfor$|what (made|makes|brought|brings)\b",
    "count": r"how (many|much)\b",
    "colour": r"(what|which) .*\bcolou?r",
    "sounds": r"(what|how) .*\b(sounds?|noise|hears?)\b",
    "smells": r"(what|how) .*\b(smells?|tastes?)\b",
    "looks": r"what .*\b(like|wearing)$|what .*\blooks? like|how .*\b(looks?|dressed)\b|describe",
    "says": r"(what|how) .*\b(says?|said|saying|answers?|reply|tells?|written|shouts?|whispers?)\b",
    "wants": r"what .*\b(wants?|needs?|after$|hopes?|hoping)",
    "feels": r"(what|how) .*\b(feels?|feeling|mood|thinks?|thinking|reacts?|seems?)\b",
    "happens": r"what (if\b|.*\bhappen)",
    "doing": r"what .+\b(do|doing|up to)\b",
    "when": r"whens?\b|what time|how soon",
    "where": r"where(s|abouts)?\b|(which|what) (way|direction)",
    "who": r"who(m|s|se)?\b",
    "which": r"which\b",
    "how": r"how(s| (is|are|was|were|do|does|did|can|could|will|would|might|should|to))\b",
    "extent": r"how\b",
    "what": r"what\b|tell me",
}
"""Each kind of open question, by how it begins. The first that fits is taken."""
_ASKS_A_NAME = re.compile(r"what.*\b(name|called)\b")
_OPENING = re.compile(
    r"^((and|but|so|well|um|er|oh|ok|okay|then|wait|hm+|to|for|from|with|by|in) )+"
)
_EITHER = re.compile(r"(?!\w+ there|.*\bany).* or (?!not\b|no$)")
_DICE = re.compile(r"(\d{0,9}) ?d ?(\d{1,9})(?: ?([+-]) ?(\d{1,4}))?")


class Moment(NamedTuple):
    """Where the story stands."""

    turn: int
    scene: int
    """The turn in which the open scene began."""
    answered: Sequence[Line]
    """What the oracle has said in that scene."""


def ask(teller: Teller, now: Moment, words: str) -> Line:
    first, _, rest = words.partition(" ")
    likelihood = first.lower().strip(",:")
    likelihood, question = (likelihood, rest) if likelihood in LIKELIHOODS else ("even", words)
    if not (question := " ".join(question.split())):
        raise Refusal("commands.needs.ask")
    asked = _plain(question)
    for earlier in now.answered:
        if earlier.id == "oracle.answer" and _plain(earlier.title) == asked:
            return replace(earlier, keep="")
    chance = Chance(teller.options["seed"], f"oracle/{now.scene}/{asked}")
    line = Line("oracle.answer", "", "story", question, "oracle")
    if _ASKS_A_NAME.match(asked):
        lists = _lists_for(teller, asked.split()) or ["women", "men"]
        names = [entry["text"] for each in lists for entry in _names(teller, each)]
        text = teller.say("oracle.names", names=_fresh(chance, names, now))
        return replace(line, text=text, facts={"kind": "name"})
    if kind := next((kind for kind, start in DETAILS.items() if re.match(start, asked)), ""):
        details = [_fill(teller, each) for each in teller.book.where("oracle.details", kind=kind)]
        return replace(line, text=_fresh(chance, details, now), facts={"kind": kind})
    yes = chance.face("answer", 100) <= LIKELIHOODS[likelihood]
    if _EITHER.match(asked):
        text = teller.say("oracle.former" if yes else "oracle.latter")
        return replace(line, text=text, facts={"kind": "either"})
    twisted = chance.face("twist", TWIST_ONE_IN) == 1
    text = teller.say("oracle.yes" if yes else "oracle.no")
    if twisted:
        twists = [_fill(teller, each) for each in teller.book.where("oracle.twists")]
        text += " " + _fresh(chance, twists, now)
    return replace(line, text=text, facts={"yes": yes, "likelihood": likelihood, "twist": twisted})


def spark(teller: Teller, now: Moment, _: str) -> Line:
    entry = _next(teller, now.turn, teller.book.where("oracle.sparks", game=teller.game))
    return Line("oracle.spark", _fill(teller, entry), "story", teller.say("oracle.spark"), "oracle")


def name(teller: Teller, now: Moment, words: str) -> Line:
    if not (lists := _lists_for(teller, [words.lower()]) if words else ["women", "men"]):
        raise Refusal("commands.needs.name")
    names = [_next(teller, now.turn, _names(teller, each))["text"] for each in lists]
    text = teller.say("oracle.names", names=teller.book.listed(names, "or"))
    return Line("oracle.name", text, "story", teller.say("oracle.name"), "oracle", {"names": names})


def roll(teller: Teller, now: Moment, words: str) -> Line:
    if not (found := _DICE.fullmatch(" ".join(words.lower().split()) or "d6")):
        raise Refusal("commands.needs.roll")
    count, sides, sign, amount = int(found[1] or 1), int(found[2]), found[3] or "", found[4] or ""
    if not (1 <= count <= MOST_DICE and 2 <= sides <= MOST_SIDES):
        raise Refusal("commands.needs.fewer_dice", dice=MOST_DICE, sides=MOST_SIDES)
    chance = Chance(teller.options["seed"], f"oracle/{now.turn}")
    faces = [chance.face("roll", sides) for _ in range(count)]
    total = sum(faces) + int(sign + amount or 0)
    key = "oracle.rolled_one" if faces == [total] else "oracle.rolled"
    text = teller.say(key, total=total, faces=teller.book.listed(faces))
    title = teller.say("oracle.roll", dice=f"{count}d{sides}{sign}{amount}")
    return Line("oracle.roll", text, "story", title, "oracle", {"faces": faces, "total": total})


def _plain(question: str) -> str:
    """The same however it was capitalised, punctuated or led up to."""
    words = re.findall(r"\w+", re.sub(r"['’]s\b", " is", question.casefold()))
    return re.sub(r"^whats\b", "what is", _OPENING.sub("", " ".join(words))) or question


def _lists_for(teller: Teller, words: Sequence[str]) -> list[str]:
    lists = ("women", "men")
    return [each for each in lists if set(words) & set(teller.say(f"oracle.{each}").split())]


def _names(teller: Teller, wanted: str) -> list[Entry]:
    entries = teller.book.where("oracle.names", game=teller.game, list=wanted)
    return [entry for entry in entries if entry["text"] != teller.name] or entries


def _fresh(chance: Chance, texts: list[str], now: Moment) -> str:
    """One that has not answered another question in this scene, while any is left."""
    shuffled = chance.order("entries", texts)
    return min(shuffled, key=lambda text: any(text in each.text for each in now.answered))


def _next(teller: Teller, turn: int, entries: list[Entry]) -> Entry:
    """One shuffle for the whole story, so that asking twice running never gives the same."""
    by_id = {entry["id"]: entry for entry in entries}
    order = Chance(teller.options["seed"], "oracle").order("entries", list(by_id))
    return by_id[order[turn % len(order)]]


def _fill(teller: Teller, entry: Entry) -> str:
    return teller.fill(entry["text"], name=teller.name or teller.say("oracle.someone"))


CONSULTATIONS: dict[str, Callable[[Teller, Moment, str], Line]] = {
    "ask": ask,
    "spark": spark,
    "name": name,
    "roll": roll,
}
