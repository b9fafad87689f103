"""Help for a player who is stuck: a yes or no, a detail, a name. None touches cards or dice."""

from collections.abc import Callable

from evensong_engine.chance import Chance
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Entry
from evensong_prompts.lines import Line
from evensong_prompts.teller import Teller

LIKELIHOODS = {"certain": 90, "likely": 75, "even": 50, "unlikely": 25, "remote": 10}
"""The chance of a yes, in a hundred."""
TWIST_ONE_IN = 6


def ask(teller: Teller, turn: int, words: str) -> Line:
    first, _, rest = words.partition(" ")
    likelihood = first.lower().strip(",:")
    likelihood, question = (likelihood, rest) if likelihood in LIKELIHOODS else ("even", words)
    if not (question := " ".join(question.split())):
        raise Refusal("commands.needs.ask")
    chance = Chance(teller.options["seed"], f"oracle/{turn}")
    yes = chance.face("answer", 100) <= LIKELIHOODS[likelihood]
    twisted = chance.face("twist", TWIST_ONE_IN) == 1
    text = teller.say("oracle.yes" if yes else "oracle.no")
    if twisted:
        text += " " + _fill(teller, _next(teller, turn, teller.book.where("oracle.twists")))
    facts = {"yes": yes, "likelihood": likelihood, "twist": twisted}
    return Line("oracle.answer", text, "story", question, "oracle", facts)


def spark(teller: Teller, turn: int, _: str) -> Line:
    entry = _next(teller, turn, teller.book.where("oracle.sparks", game=teller.game))
    return Line("oracle.spark", _fill(teller, entry), "story", teller.say("oracle.spark"), "oracle")


def name(teller: Teller, turn: int, words: str) -> Line:
    wanted = words.lower()
    lists = ["women", "men"]
    if wanted:
        lists = [each for each in lists if wanted in teller.say(f"oracle.{each}").split()]
    if not lists:
        raise Refusal("commands.needs.name")
    names = []
    for each in lists:
        entries = teller.book.where("oracle.names", game=teller.game, list=each)
        others = [entry for entry in entries if entry["text"] != teller.name]
        names.append(_next(teller, turn, others or entries)["text"])
    text = teller.say("oracle.names", names=teller.book.listed(names, "or"))
    return Line("oracle.name", text, "story", teller.say("oracle.name"), "oracle", {"names": names})


def _next(teller: Teller, turn: int, entries: list[Entry]) -> Entry:
    """One shuffle for the whole story, so that asking twice running never gives the same."""
    by_id = {entry["id"]: entry for entry in entries}
    order = Chance(teller.options["seed"], "oracle").order("entries", list(by_id))
    return by_id[order[turn % len(order)]]


def _fill(teller: Teller, entry: Entry) -> str:
    return teller.fill(entry["text"], name=teller.name or teller.say("oracle.someone"))


CONSULTATIONS: dict[str, Callable[[Teller, int, str], Line]] = {
    "ask": ask,
    "spark": spark,
    "name": name,
}
