"""What every part of the telling shares: the journey, the open scene, and the names of things."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeAlias

from evensong_engine.end.cards import RANKS, SUITS
from evensong_engine.end.conflict import Conflict, Effort
from evensong_engine.end.journey import Journey
from evensong_engine.end.wizard import Wizard
from evensong_engine.steps import Ask, Facts, Move
from evensong_prompts.book import Entry
from evensong_prompts.cast.members import Member
from evensong_prompts.cast.proposals import seems_gone
from evensong_prompts.lines import Line, Option, Question, Style, Telling
from evensong_prompts.quoting import unstopped
from evensong_prompts.teller import Framing, Teller, Text
from evensong_prompts.template import capitalised

Wording: TypeAlias = Mapping[str, Callable[..., Telling[Any]]]
"""By a step's id, what words it: given the narrator, and then an Ask or an event's facts."""

_PROSPECTS = (0.2, 0.4, 0.6, 0.85)
"""Where each of the words for a chance gives way to the next."""
_MAKES_THE_CAST = ("end.called", "end.handle", "cast.gone")
"""These bear on no rule, but a story replayed from its moves must come to the same sheet."""
_TAKES_ARTICLE = {"goal": r"\w+(?<!ing)", "avocation": r"\w+[^si]s"}
_ASIDE = re.compile(
    r", (?=(?:who|whose|whom|which|where|when|an?|the|my|our|his|her|their|not|for|after"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|\d+)\b)"
)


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
    speeches: int = 0
    """At the Ritual, how many Apostles have spoken."""
    speaking: Framing | None = None
    """And how the last of their speeches was framed."""
    conflict: "OpenConflict | None" = None
    """Its conflict, which is still here once it is over."""
    begged: str = ""
    """A question that an outcome raised. Table pace adds no question, so it closes the scene."""
    setting: str = ""
    """On the road, the id of its place."""
    regret: str = ""
    """The id of the Regret that it is about, if it is about one."""


@dataclass
class OpenConflict:
    """How far the telling of a conflict has got."""

    scene: str
    card: str = ""
    regret: str = ""
    arena: str = ""
    """The last that the player chose."""
    counters_told: int = 0
    turned: bool = False
    complicated: bool = False
    reminded: bool = False
    auto: bool = False
    unsaid: list[tuple[str, str]] = field(default_factory=list)
    """The beats that /auto has yet to sum up, each with its Arena or Aspect."""
    handed_over: bool = False
    """A person has given /auto, which makes no choice that says who the wizard is."""
    passed_over: tuple[str, ...] = ()
    """The questions that it answers as Enter would."""
    to_make: list[Effort] | None = None
    """What is left of the plan that he is following. None before there is one."""
    final: bool = False
    """He has staked everything on that plan."""
    leads: list[str] = field(default_factory=list)
    """The order in which his Aspects come to mind."""
    reached: int = 0
    """How many plans the player has chosen."""
    in_own_words: bool = False
    """They told the last of those themselves."""
    answered: bool = False
    """The foe has answered that plan with a counter."""
    spent: list[str] = field(default_factory=list)
    """The names of the Aspects tapped."""
    declined: set[str] = field(default_factory=set)
    """The moments at which the player has chosen to keep a red card."""

    def hand_back(self) -> None:
        """The end of a person's /auto."""
        self.handed_over, self.passed_over = False, ()

    @property
    def manner(self) -> str:
        return "inward" if self.scene in ("dream", "refresh") else "outward"


class Narrator(Teller):
    state: Journey
    open_scene: OpenScene | None = None
    open_conflict: OpenConflict | None = None
    open_ask = ""
    """The engine's question that is being answered, if one is."""
    agreed: dict[str, Any]
    """Answers to the engine's next questions that one choice has settled. None is the default."""
    pronouns_chosen = False
    """In creation: whether the player has given pronouns, by a flag or by /pronouns."""

    @property
    def wizard(self) -> Wizard:
        return self.state.wizard

    @property
    def auto(self) -> bool:
        return bool(self.open_conflict and self.open_conflict.auto)

    @property
    def story_pace(self) -> bool:
        return bool(self.memory["pace"] == "story")

    @property
    def quiet(self) -> bool:
        """Whether the beats go unsaid."""
        handed_over = self.open_conflict and self.open_conflict.handed_over
        return bool(self.story_pace or self.auto or handed_over)

    @property
    def telling(self) -> OpenConflict:
        """The open scene's conflict."""
        assert self.here.conflict
        return self.here.conflict

    @property
    def dice(self) -> Conflict:
        assert self.state.conflict
        return self.state.conflict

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

    def handle(self, id: str) -> str:
        """An Aspect's short name, as a label: "Edric", for "Edric, who brings the coal"."""
        if member := self.cast.playing(id):
            return capitalised(self.handle_of(member).strip("“”"))
        return _ASIDE.split(self.trait(id))[0] or self.trait(id)

    def brief(self, id: str) -> str:
        """An Aspect's name, or a Regret's handle."""
        return self.handle(id) if self.cast.playing(id) else self.trait(id)

    def spoken_of(self, id: str, *, spoken_to: bool = False) -> str:
        """An Aspect inside a sentence. Only a handle can go there without quotation marks."""
        if member := self.cast.playing(id):
            return self.handle_of(member, spoken_to=spoken_to)
        return self.say("end.quoted", text=self.handle(id))

    def drawn_on(self, id: str) -> str:
        """An Aspect as something to be spent, which a person is not."""
        member, handle = self.cast.playing(id), self.spoken_of(id)
        is_person = member and member["kind"] == "person"
        return self.say("end.thought_of", handle=handle) if is_person else handle

    def handle_of(self, member: Member, *, spoken_to: bool = False) -> str:
        """We say "the bees" and "the dictionary", but not "the chess" or "the finding Pim"."""
        kind = self.wizard.regret(member["parts"][0]).kind if member["parts"] else ""
        if kind in _TAKES_ARTICLE and not re.fullmatch(_TAKES_ARTICLE[kind], member["name"]):
            return self.worded(member["name"], spoken_to=spoken_to)
        return super().handle_of(member, spoken_to=spoken_to)

    def suited(self, collection: str, regret: str) -> list[Entry]:
        """The scenes for this kind of Regret, and for one who is gone or near as the case is."""
        member, of = self.cast.playing(regret), self.wizard.regret(regret)
        when = "gone" if (member["gone"] if member else seems_gone(of.text)) else "near"
        entries = self.book.where(collection, kind=of.kind)
        return [entry for entry in entries if entry.get("when", when) == when]

    def arena(self, id: str) -> str:
        """In a dream or a rest, an Arena goes by its inner name."""
        inward = self.open_conflict and self.open_conflict.manner == "inward"
        return self.say(f"end.inner_arena.{id}" if inward else f"end.arena.{id}")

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

    def prospect(self, chance: Fraction) -> str:
        """A chance in a word or two."""
        if chance in (0, 1):
            return self.say("end.prospect.sure" if chance else "end.prospect.none")
        return self.book.template("end.prospect.between", bisect(_PROSPECTS, chance))

    # Lines.

    def told(self, id: str, text: str) -> Line:
        """Narration, kept in the page."""
        return Line(id, text, "story", keep="narration")

    def ruled(self, key: str, rules: str, style: Style = "result", /, **facts: object) -> Line:
        """A line that /why explains by these rules, given as "E1 E2"."""
        return Line(key, self.say(key, **facts), style, rules=tuple(rules.split()))

    def tabled(self, line: Line) -> Line:
        """Cards and sums, which are said only at table pace."""
        return replace(line, style="record") if self.story_pace else line

    def workings(self) -> str:
        """The ledger so far, for /why."""
        return " ".join(self.memory["ledger"])

    def noted(self, line: Line) -> Line:
        """Enter a line in the ledger, which becomes the page's next block of mechanics."""
        self.memory["ledger"].append(line.text)
        return line

    def ask(self, question: Question) -> Telling[Any]:
        reply = yield from super().ask(question)
        if question.id in _MAKES_THE_CAST and not self.under_way:
            yield from self.moved(question.id, reply)
        return reply

    def moved(self, ask: str, reply: Any) -> Iterator[Line]:
        """For a program at story pace: the line that would do the same at table pace."""
        if not self.story_pace:
            return
        if isinstance(reply, Move):
            reply = f"/{reply.name} {reply.argument}".strip()
        elif isinstance(reply, list):
            reply = ", ".join(map(str, reply))
        elif reply.startswith("/"):
            reply = f"/{reply}"
        yield Line("end.move", f"{ask}: {reply}", "record", facts={"ask": ask, "answer": reply})

    @property
    def at_the_table(self) -> str:
        """The question that table pace would have open, where a command could be given too."""
        assert self.question
        return self.open_ask or self.question.id.replace("end.sequel", "end.closing")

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

    def blanks(self, *, spoken_to: bool = False) -> Facts:
        """The open scene's. A handle is looked up each time, since /cast may have changed it."""
        if not (id := self.here.regret):
            return self.here.blanks
        names = {"regret": self.regret(id), "handle": self.spoken_of(id, spoken_to=spoken_to)}
        return {**self.here.blanks, **names}

    def framed(self, field: str, *, spoken_to: bool = False) -> str:
        """One of the texts of the open scene's framing."""
        return self.fill(self.here.framing.entry[field], **self.blanks(spoken_to=spoken_to))

    def plain(self, sort: str, fields: str) -> Entry:
        """The framing of a scene that the player set, or veiled."""
        texts = {each: self.book.template(f"end.plain.{sort}.{each}") for each in fields.split()}
        return {**texts, "counters": []}

    def teach(self, key: str, /, **facts: object) -> Telling[None]:
        if not (self.auto or (self.quiet and not self.story_pace)):
            yield from super().teach(key, **facts)

    def teach_at_table(self, key: str) -> Telling[None]:
        if not self.story_pace:
            yield from self.teach(key)

    # Questions.

    def put(self, question: Question) -> Telling[Any]:
        if self.auto or (self.open_conflict and question.id in self.open_conflict.passed_over):
            return question.default
        return (yield from super().put(question))

    def invite(
        self, id: str, text: Text, *, asked: bool = True, keep: bool = True, action: bool = False
    ) -> Telling[str]:
        """In this game the page keeps every question above its answer."""
        return super().invite(id, text, asked=asked, keep=keep, action=action)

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
        if self.story_pace:
            question = replace(question, above=text)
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
