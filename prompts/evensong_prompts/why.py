"""/why: the dice behind the last result, and the rules behind it and the open question."""

from collections.abc import Iterable
from itertools import islice

from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book, Entry
from evensong_prompts.games import GAMES
from evensong_prompts.lines import Line, Question
from evensong_prompts.teller import Teller

_TURNS_RECALLED = 6


def why(teller: Teller, turns: Iterable[list[Line]], question: Question) -> list[Line]:
    """`turns` holds what was said in each turn, the latest first."""
    book = teller.book
    rules = book.entries(f"{teller.game}.rules")
    recent = [line for lines in islice(turns, _TURNS_RECALLED) for line in reversed(lines)]
    latest = next((line for line in recent if line.why), None)
    latest = latest or next((line for line in recent if line.rules), None)
    lines = [Line("play.why", latest.why)] if latest and latest.why else []
    ids = dict.fromkeys([*(latest.rules if latest else ()), *question.rules])
    lines += (_stated(book, rules[id]) for id in ids)
    return lines or [book.line("play.nothing_to_explain")]


def rules_named(book: Book, game: str, topic: str) -> list[Line]:
    """By id, by a term that it explains, or by part of its title. With no game, of any game."""
    wanted, rules = " ".join(topic.lower().split()), rules_of(book, game)
    found = (
        [rule for rule in rules if wanted == rule["id"].lower()]
        or [rule for rule in rules if {wanted, wanted.removesuffix("s")} & set(rule["terms"])]
        or [rule for rule in rules if wanted in rule["title"].lower()]
    )
    if not found:
        titles = book.listed((rule["title"].lower() for rule in rules), "or")
        raise Refusal("play.no_rule", titles=titles)
    return [_stated(book, rule) for rule in found]


def rules_of(book: Book, game: str) -> list[Entry]:
    games = [game] if game else GAMES
    return [rule for each in games for rule in book.entries(f"{each}.rules").values()]


def _stated(book: Book, rule: Entry) -> Line:
    parts = [f"{rule['title']}.", rule.get("text", "")]
    if ruling := rule.get("ruling"):
        parts.append(book.say("play.ruling", ruling=ruling))
    return Line("play.rule", " ".join(filter(None, parts)), facts={"rule": rule["id"]})
