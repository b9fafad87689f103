"""What every part of the telling shares: the journey, the open scene, and the names of things."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeAlias

from evensong_engine.end.cards import RANKS, SUITS
from evensong_engine.end.journey import Journey
from evensong_engine.end.wizard import Wizard
from evensong_engine.steps import Ask, Facts, Move
from evensong_prompts.book import Entry
from evensong_prompts.lines import Line, Option, Question, Style, Telling
from evensong_prompts.teller import Framing, Teller

Wording: TypeAlias = Mapping[str, Callable[..., Telling[Any]]]
"""By a step's id, what words it: given the narrator, and then an Ask or an event's facts."""

LONGEST_QUOTATION = 200


@dataclass
class OpenScene:
    """A scene that leads to a conflict. It is rebuilt by replay, so it is in no checkpoint."""

    heading: str
    at: str
    """Where it happens, as a phrase: "at the Hillshire ferry"."""
    framing: Framing
    blanks: Facts = field(default_factory=dict)
    opening: str = ""
    """What set the scene, for a player who comes back to it."""
    answer: str = ""
    """What the player first wrote in it."""
    answers: dict[str, str] = field(default_factory=dict)
    """At the Ritual, the answer to each Regret."""


@dataclass
class OpenConflict:
    """How far the telling of a conflict has got."""

    scene: str
    counters_told: int = 0
    turned: bool = False
    complicated: bool = False
    reminded: bool = False
    auto: bool = False
    unsaid: list[tuple[str, str]] = field(default_factory=list)
    """The beats that /auto has yet to sum up, each with its Arena or Aspect."""

    @property
    def manner(self) -> str:
        return "inward" if self.scene in ("dream", "refresh") else "outward"


class Narrator(Teller):
    state: Journey
    open_scene: OpenScene | None = None
    open_conflict: OpenConflict | None = None
    pronouns_chosen = False
    """In creation: whether the player has given pronouns, by a flag or by /pronouns."""

    @property
    def wizard(self) -> Wizard:
        return self.state.wizard

    @property
    def auto(self) -> bool:
        return bool(self.open_conflict and self.open_conflict.auto)

    @property
    def here(self) -> OpenScene:
        assert self.open_scene
        return self.open_scene

    # The names of things.

    def card(self, card: str) -> str:
        rank, suit = self.say(f"end.rank.{card[:-1]}"), self.say(f"end.suit.{card[-1]}")
        return self.say("end.card", rank=rank, suit=suit)

    def cards(self, cards: Iterable[str]) -> str:
        return self.book.listed(self.say("end.the_card", card=self.card(card)) for card in cards)

    def card_meant(self, typed: str) -> str:
        """The card that "qd" or "the Queen of Diamonds" names. Anything else is left as typed."""
        for card in (rank + suit for rank in RANKS for suit in SUITS):
            names = (card, self.card(card), self.cards([card]))
            if " ".join(typed.casefold().split()) in map(str.casefold, names):
                return card
        return typed

    def foe(self, card: str) -> str:
        return str(self.book.entries("end.foes")[card]["name"])

    def setting(self, id: str) -> Entry:
        """A place on the list. One whose pack has gone keeps its name and is plainly described."""
        if entry := self.book.entries("end.settings").get(id):
            return entry
        name = self.memory["places"][id]
        description = self.book.template("end.plain.description")
        return {
            "name": name,
            "at": self.say("end.plain.at", place=name),
            "description": description,
        }

    def apostle(self, id: str) -> tuple[str, str]:
        """How an Apostle is introduced, and what they are called afterwards."""
        entry = self.book.entries("end.apostles")[id]
        if self.options.get("apostles") == "titles":
            return entry["title"], entry["title"]
        return self.say("end.apostle", called=entry["name"], title=entry["title"]), entry["name"]

    def trait(self, id: str) -> str:
        """The name of a Stat or an Aspect."""
        if id in self.wizard.stats:
            return self.say(f"end.stat.{id}")
        return unstopped(self.wizard.aspect(id).name)

    def regret(self, id: str) -> str:
        """A Regret's text, ready to go between quotation marks."""
        return unstopped(self.wizard.regret(id).text)

    def foes(self, cards: Iterable[str]) -> str:
        """Some foes have "and" or "or" in their names, so a list of them has neither."""
        return "; ".join(map(self.foe, dict.fromkeys(cards)))

    def number(self, count: int) -> str:
        """In words, for beside the face of a die: "two 1s"."""
        return self.book.template("end.number", count - 1) if count <= 10 else str(count)

    def odds(self, chance: Fraction) -> str:
        """A chance as it is said. Only a certainty is called 100 per cent, and only none is 0."""
        percent = round(chance * 100)
        return self.say("end.percent", percent=min(max(percent, chance > 0), 99 + (chance == 1)))

    # Lines.

    def told(self, id: str, text: str) -> Line:
        """Narration, kept in the page."""
        return Line(id, text, "story", keep="narration")

    def ruled(self, key: str, rules: str, style: Style = "result", /, **facts: object) -> Line:
        """A line that /why explains by these rules, given as "E1 E2"."""
        return Line(key, self.say(key, **facts), style, rules=tuple(rules.split()))

    def noted(self, line: Line) -> Line:
        """Enter a line in the ledger, which becomes the page's next block of mechanics."""
        self.memory["ledger"].append(line.text)
        return line

    def tally(self) -> str:
        return self.say("page.now", tally=self.say("page.regret.tally", grief=self.wizard.grief))

    def mechanics(self) -> Line:
        facts = [*self.memory["ledger"], self.tally()]
        self.memory["ledger"] = []
        return Line("end.mechanics", "\n".join(facts), "page", self.memory["outcome"], "mechanics")

    def part(self, name: str) -> Line:
        title = self.say(f"end.part.{name}")
        return Line("end.part", title, "heading", title, "part")

    def heading(self, title: str) -> Line:
        return Line("end.heading", title, "heading", title, "scene")

    def framed(self, field: str) -> str:
        """One of the texts of the open scene's framing."""
        return self.fill(self.here.framing.entry[field], **self.here.blanks)

    def plain(self, sort: str, fields: str) -> Entry:
        """The framing of a scene that the player set, or veiled."""
        texts = {each: self.book.template(f"end.plain.{sort}.{each}") for each in fields.split()}
        return {**texts, "counters": []}

    def teach(self, key: str, /, **facts: object) -> Telling[None]:
        if not self.auto:
            yield from super().teach(key, **facts)

    # Questions.

    def put(self, question: Question) -> Telling[Any]:
        if self.auto:
            return question.default
        return (yield from super().put(question))

    def picks(
        self, id: str, text: str, options: Iterable[Option], default: list[str], most: int = 0
    ) -> Question:
        """Pick as many as the default has or, given `most`, from one to that many."""
        listed = tuple(options)
        labels = {option.id: option.label for option in listed}
        hint = self.say("end.enter_for", labels=self.book.listed(labels[id] for id in default))
        least, most = (1, most) if most else (len(default), len(default))
        return Question(id, "picks", text, default, listed, hint, least, most)

    def decide(
        self, ask: Ask, text: str, options: Iterable[Option], rules: str, **more: Any
    ) -> Telling[Any]:
        """Put one of the engine's questions. A move goes back to it, so that it asks afresh."""
        if ask.kind == "picks":
            question = self.picks(ask.id, text, options, ask.default)
            question = replace(question, min=ask.min, max=ask.max)
        else:
            question = self.choice(ask.id, text, options, ask.default)
        question = replace(question, facts=ask.facts, rules=tuple(rules.split()), **more)
        reply = yield from self.put(question)
        if isinstance(reply, Move) and reply.name == "play":
            return Move("play", self.card_to_play(reply.argument))
        if isinstance(reply, Move):
            yield from self.move(reply)
        return reply

    def card_to_play(self, typed: str) -> str:
        """With one red card in the Hand, /play alone means that one."""
        held = [card for card in self.state.hand if card[0] in "QK"]
        return held[0] if len(held) == 1 and not typed else self.card_meant(typed)

    def phrase(self, id: str, text: str, default: str, rules: str = "") -> Question:
        hint = self.say("end.enter_for_phrase", phrase=default)
        return Question(id, "text", text, default, hint=hint, rules=tuple(rules.split()))


def quotation(passage: str) -> str:
    """As many of a passage's first sentences as are short enough to quote, less the full stop."""
    text = " ".join(passage.split())
    if len(text) > LONGEST_QUOTATION:
        head = text[: LONGEST_QUOTATION + 1]
        sentences = re.match(r".{30,}[.!?]['\"’”]?(?= )", head)
        text = sentences[0] if sentences else head.rsplit(" ", 1)[0] + "…"
    if text[:1] in '"“' and text[-1:] in '"”' and not set(text[1:-1]) & set('"“”'):
        text = text[1:-1]
    return text if text.endswith("..") else text.removesuffix(".")


def unstopped(phrase: str) -> str:
    """A phrase that was typed as a sentence, ready to go inside another."""
    return phrase.rstrip(".") or phrase


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
