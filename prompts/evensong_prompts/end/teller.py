"""The game master for Facing the End."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, ClassVar

from evensong_engine.end.creation import create
from evensong_engine.end.journey import Journey
from evensong_engine.end.red_cards import play
from evensong_engine.end.turn import next_scene, scene_id
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Ask, Event, Facts, Move
from evensong_prompts.end import (
    conflict,
    creation,
    fallout,
    red_cards,
    regrets,
    ritual,
    road,
    views,
)
from evensong_prompts.end.echoes import SORTS
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.recap import recap
from evensong_prompts.end.regret_commands import private, reword
from evensong_prompts.end.sheet import protocol_sheet, sheet_lines
from evensong_prompts.lines import Line, Telling

_ASKING = (creation, road, conflict, fallout, red_cards, regrets)
_EVENTS: Wording = {id: word for part in (*_ASKING, ritual) for id, word in part.EVENTS.items()}
_ASKS: Wording = {id: word for part in _ASKING for id, word in part.ASKS.items()}


class EndTeller(Narrator):
    game = "end"
    usual_pronouns = "he"
    views: ClassVar[Mapping[str, Callable[[Any, str], list[Line]]]] = {
        "sheet": views.sheet,
        "odds": views.odds,
        "hand": views.hand,
        "regrets": views.regrets,
        "road": views.road,
        "matrix": views.matrix,
        "guide": views.guide,
    }
    moves = ("play", "auto", "reword", "private")

    def restore(self, state: Facts | None) -> None:
        self.state = Journey.restored(state) if state else Journey()
        blank: dict[str, Any] = {
            "places": {},  # the name of each place on the list, should its pack go
            "ledger": [],  # mechanics that are not yet in the page
            "outcome": "",  # the title that they will have
            "parting": "",  # what he said on the road at midnight
            "last_at": "",
            "echoes": {sort: [] for sort in SORTS},
            "picked": [],  # from the Resolution Tables, so that fresh ones are offered first
            "faced": {},  # how each Regret last went, and what he answered
            "met": [],  # Apostles
            "reminded": {},  # the turn on which each red card was last mentioned
            "private": {},  # real-life notes, by Regret
        }
        self.memory = blank | self.memory

    def stored(self) -> Facts:
        return asdict(self.state)

    def scene_id(self) -> str:
        return scene_id(self.state)

    def scene(self) -> Telling[None]:
        if self.state.stage == "creation":
            wizards, places = self.book.entries("end.wizards"), self.book.entries("end.settings")
            length = self.options.get("length") or "standard"
            yield from self.relay(create(self.state, wizards, places, length))
        else:
            yield from self.relay(next_scene(self.state))
        self.open_scene = None

    def word(self, step: Event | Ask) -> Telling[Any]:
        if isinstance(step, Ask):
            return _ASKS[step.id](self, step)
        return _EVENTS[step.id](self, **step.facts)

    def move(self, move: Move) -> Telling[None]:
        if move.name == "play":
            if self.question and self.question.kind == "dice":
                raise Refusal("end.refuse.dice_first")
            yield from self.relay(play(self.state, self.card_to_play(move.argument)))
        elif move.argument:
            raise Refusal("end.refuse.alone", command=move.name)
        elif move.name == "auto":
            if not self.open_conflict:
                raise Refusal("end.refuse.no_conflict")
            if self.state.red_card:
                raise Refusal("end.refuse.red_card_open")
            self.open_conflict.auto = True
        else:
            yield from {"reword": reword, "private": private}[move.name](self)

    def private_subject(self, key: str) -> str:
        return self.wizard.regret(key).text

    @property
    def name(self) -> str:
        return self.wizard.name

    @property
    def under_way(self) -> bool:
        return self.state.stage != "creation"

    @property
    def finished(self) -> bool:
        return self.state.stage == "over"

    def sheet(self) -> Facts:
        return protocol_sheet(self)

    def status(self) -> list[str]:
        journey = self.state
        if journey.stage == "creation":
            return [self.say("common.game.end")]
        parts = [self.say("end.status.grief", grief=self.wizard.grief)]
        if dice := journey.conflict:
            parts.insert(0, self.say("end.status.conflict", total=dice.total, count=dice.counters))
        if journey.stage in ("ritual", "over"):
            parts.append(self.say("end.part.ritual"))
        else:
            parts.append(self.say("end.status.distance", distance=journey.distance))
        return [*parts, *(self.card(card) for card in journey.hand if card[0] in "QK"), self.name]

    def recap(self) -> list[Line]:
        return list(recap(self))

    def sheet_block(self) -> Line:
        text = "\n".join([*sheet_lines(self), self.tally()])
        return Line("end.sheet", text, "page", self.say("page.sheet"), "sheet")
