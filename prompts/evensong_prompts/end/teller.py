"""The game master for Facing the End."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, ClassVar

from evensong_engine.end.creation import create
from evensong_engine.end.journey import Journey
from evensong_engine.end.red_cards import play
from evensong_engine.end.turn import next_scene, scene_id
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Ask, Event, Facts, Move, Roll
from evensong_prompts.cast import asking, command
from evensong_prompts.end import (
    PACES,
    conflict,
    creation,
    fallout,
    gathering,
    reach,
    red_cards,
    regrets,
    ritual,
    road,
    route,
    views,
)
from evensong_prompts.end.echoes import SORTS
from evensong_prompts.end.narrator import Narrator, Wording
from evensong_prompts.end.recap import open_scene, recap
from evensong_prompts.end.regret_commands import private, reword
from evensong_prompts.end.sheet import protocol_sheet, sheet_lines
from evensong_prompts.lines import Line, Telling

_BOTH = (creation, conflict, fallout, red_cards, regrets)
_EVENTS: Wording = {id: word for part in (*_BOTH, road, ritual) for id, word in part.EVENTS.items()}
_ASKS: Wording = {id: word for part in (*_BOTH, route) for id, word in part.ASKS.items()}
_STORY_ASKS: Wording = {
    id: word for part in (route, reach, fallout, regrets) for id, word in part.STORY_ASKS.items()
}
_AUTO_AT_A_TERMINAL = "auto-at-a-terminal"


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
        "cast": command.show,
    }
    moves = ("play", "auto", "pace", "reword", "private", "cast")
    terminal_moves: ClassVar[Mapping[str, str]] = {"auto": _AUTO_AT_A_TERMINAL}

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
            "raised": {},  # where the road brought up each other one, and what he answered
            "pace": self.options.get("pace") or "table",
            "met": [],  # Apostles
            "reminded": {},  # the turn on which each red card was last mentioned
            "private": {},  # real-life notes, by Regret
        }
        self.memory = blank | self.memory
        self.agreed = {}

    def stored(self) -> Facts:
        return asdict(self.state)

    def scene_id(self) -> str:
        return scene_id(self.state)

    def scene(self) -> Telling[None]:
        if self.state.stage == "creation":
            wizards, places = self.book.entries("end.wizards"), self.book.entries("end.settings")
            length = self.options.get("length") or "standard"
            regrets = self.options.get("earlier", {}).get("regrets")
            yield from self.relay(create(self.state, wizards, places, length, regrets))
        else:
            yield from gathering.offer(self)
            yield from self.relay(next_scene(self.state))
            if self.state.stage == "turn":
                asking.prepare_offer(self)
        self.open_scene = None

    def word(self, step: Event | Ask) -> Telling[Any]:
        if isinstance(step, Event):
            self.agreed = {}
            return (yield from _EVENTS[step.id](self, **step.facts))
        outer, self.open_ask = self.open_ask, step.id
        if step.id in self.agreed:
            reply = self.agreed.pop(step.id) or step.default
        else:
            reply = yield from self._wording(step.id)(self, step)
        if not isinstance(reply, Move) or reply.name == "play":
            yield from self.moved(step.id, reply)
        self.open_ask = outer
        return reply

    def _wording(self, ask: str) -> Callable[..., Telling[Any]]:
        if self.auto:
            return _ASKS[ask]
        if self.story_pace:
            return _STORY_ASKS.get(ask, _ASKS[ask])
        return reach.AUTO_ASKS.get(ask, _ASKS[ask]) if self.quiet else _ASKS[ask]

    def roll(self, roll: Roll) -> Telling[list[int]]:
        faces = yield from super().roll(roll)
        if self.options["dice"] == "own":
            yield from self.moved("roll", faces)
        return faces

    def move(self, move: Move) -> Telling[None]:
        if move.name == "play":
            if self.question and self.question.kind == "dice":
                raise Refusal("end.refuse.dice_first")
            card = self.card_to_play(move.argument)
            yield from self.moved(self.at_the_table, Move("play", card))
            yield from self.relay(play(self.state, card))
        elif move.name == "pace":
            yield from self._change_pace(move.argument.lower().removesuffix(" pace"))
        elif move.name == "cast":
            yield from gathering.change(self, move.argument)
        elif move.argument:
            name = "auto" if move.name == _AUTO_AT_A_TERMINAL else move.name
            raise Refusal("end.refuse.alone", command=name)
        elif move.name in ("auto", _AUTO_AT_A_TERMINAL):
            self._hand_over(by_a_person=move.name == _AUTO_AT_A_TERMINAL)
        else:
            yield from {"reword": reword, "private": private}[move.name](self)

    def _change_pace(self, pace: str) -> Telling[None]:
        if pace not in ("", *PACES):
            raise Refusal("end.refuse.no_such_pace")
        self.memory["pace"] = pace = pace or ("table" if self.story_pace else "story")
        if telling := self.open_conflict:
            telling.to_make, telling.final, telling.unsaid = None, False, []
            telling.hand_back()
        yield self.line(f"end.pace.{pace}")

    def _hand_over(self, *, by_a_person: bool) -> None:
        if not (telling := self.open_conflict):
            raise Refusal("end.refuse.no_conflict")
        if self.state.red_card:
            raise Refusal("end.refuse.red_card_open")
        if not by_a_person:
            telling.auto = True
        elif not telling.final:
            telling.handed_over, telling.to_make, telling.in_own_words = True, None, False
        turning = self.question and self.question.id == "end.turning"
        telling.passed_over = ("roll", "end.turning") if turning else ("roll",)

    def part_played(self, part: str) -> str:
        return self.say("end.cast.part", regret=self.regret(part))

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
        if (dice := journey.conflict) and not self.story_pace:
            parts.insert(0, self.say("end.status.conflict", total=dice.total, count=dice.counters))
        if journey.stage in ("ritual", "over"):
            parts.append(self.say("end.part.ritual"))
        elif most := journey.stops.most:
            parts.append(self.say("end.status.stops", count=most))
        else:
            parts.append(self.say("end.status.in_reach"))
        return [*parts, *(self.card(card) for card in journey.hand if card[0] in "QK"), self.called]

    def recap(self) -> list[Line]:
        return list(recap(self))

    def open_scene_again(self) -> list[Line]:
        return list(open_scene(self))

    def sheet_block(self) -> Line:
        text = "\n".join([*sheet_lines(self), self.tally()])
        return Line("end.sheet", text, "page", self.say("page.sheet"), "sheet")
