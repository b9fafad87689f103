"""The teller of The Night: which part of the game master words which step."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, ClassVar

from evensong_engine.night.heroine import Heroine, Night
from evensong_engine.night.scenes import CHALLENGES, next_scene
from evensong_engine.steps import Ask, Event, Facts, Move
from evensong_prompts.cast import asking, command
from evensong_prompts.lines import Line, Telling
from evensong_prompts.night import challenge, creation, gathering, homecoming, promise, sheet
from evensong_prompts.night.table import Table

_WORDING: Mapping[str, Callable[[Table, Any], Telling[Any]]] = {
    "night.creation": creation.opening,
    "night.heroine": creation.which_way,
    "night.ready_made": creation.which_heroine,
    "night.taken": creation.taken,
    "night.name": creation.name,
    "night.desire": creation.phrase,
    "night.promise": creation.phrase,
    "night.pool": creation.pool,
    "night.made": creation.made,
    "night.prologue": creation.prologue,
    "night.card": challenge.card,
    "night.humour": challenge.humour,
    "night.spend": challenge.spend,
    "night.reroll": challenge.reroll,
    "night.result": challenge.result,
    "night.bonus": challenge.bonus,
    "night.settled": challenge.settled,
    "night.forswear": promise.offer,
    "night.forsworn": promise.forsworn,
    "night.cost": promise.cost,
    "night.held": promise.held,
    "night.change": promise.change,
    "night.verdict": homecoming.verdict,
    "night.lesson": homecoming.lesson,
    "night.epilogue": homecoming.epilogue,
}


class NightTeller(Table):
    game = "night"
    usual_pronouns = "she"
    views: ClassVar = {"sheet": sheet.show_sheet, "odds": sheet.show_odds, "cast": command.show}
    moves = ("cast",)

    def restore(self, state: Facts | None) -> None:
        blank: dict[str, Any] = {
            "breach": "",  # what breaking the Promise would be
            "heroine": "",  # a ready-made one's id, while her own Promise Scenes still fit
            "cast_scenes": 0,
            "token": {},
            "bargain": {},
        }
        self.memory = blank | self.memory
        self.clear()
        if state:
            self.state = Night(state["decks"], Heroine(**state["heroine"]), state["scene"])
            return
        self.state = Night({})
        for id, card in self.book.entries("night.cards").items():
            if self.options.get("lucrece") or not card.get("sensitive"):
                self.state.decks.setdefault(card["deck"], []).append(id)

    def stored(self) -> Facts:
        return asdict(self.state)

    def scene_id(self) -> str:
        return self.state.scene

    def scene(self) -> Telling[None]:
        self.clear()
        yield from asking.offer(self)
        heroines = self.book.entries("night.heroines") if self.state.scene == "creation" else {}
        yield from self.relay(next_scene(self.state, heroines))
        if self.state.scene in CHALLENGES:
            asking.prepare_offer(self)

    def move(self, move: Move) -> Telling[None]:
        return gathering.change(self, move.argument)

    def part_played(self, part: str) -> str:
        return self.say("night.cast.part")

    def more_of_cast(self) -> list[str]:
        return [self.say("night.cast.breach_is")] if self.memory["breach"] else []

    def word(self, step: Event | Ask) -> Telling[Any]:
        return _WORDING[step.id](self, step)

    @property
    def name(self) -> str:
        return self.heroine.name or ""

    @property
    def under_way(self) -> bool:
        return self.state.scene != "creation"

    @property
    def finished(self) -> bool:
        return self.state.scene == "over"

    def sheet(self) -> Facts:
        return asdict(self.heroine) | {
            "humours": dict(self.heroine.humours) or None,
            "cast": self.cast.sheet(),
        }

    def status(self) -> list[str]:
        return sheet.status(self)

    def recap(self) -> list[Line]:
        if not self.heroine.humours:
            return []
        recap = self.say("night.recap", name=self.name, where=sheet.where(self), **self.quotes)
        lines = [Line("night.recap", recap, "story", keep="narration")]
        if self.heroine.forsworn:
            lines.append(self.line("night.recap_forsworn", "story"))
        return [*lines, replace(challenge.act_heading(self), style="page"), *self.backdrop]

    def open_scene_again(self) -> list[Line]:
        return list(self.backdrop)

    def sheet_block(self) -> Line:
        return sheet.sheet_block(self)
