"""Everything on the table in one story."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from evensong_engine.end.cards import NUMBER_CARDS, PACK, RANKS, Deck, is_number, rank
from evensong_engine.end.conflict import Conflict
from evensong_engine.end.matrix import Matrix
from evensong_engine.end.wizard import Aspect, Regret, Wizard
from evensong_engine.steps import Facts

LENGTHS = {"short": 14, "standard": 18, "long": 30}

Stage: TypeAlias = Literal["creation", "setting-out", "turn", "between", "ritual", "over"]


@dataclass
class Setting:
    id: str
    crossed: bool = False


class Stops(NamedTuple):
    fewest: int
    most: int


@dataclass
class Journey:
    wizard: Wizard = field(default_factory=Wizard)
    stage: Stage = "creation"
    turn: int = 0
    """How many turns have been begun."""
    settings: list[Setting] = field(default_factory=list)
    scene_deck: Deck = field(default_factory=lambda: Deck("scene", list(PACK)))
    opposition: Deck = field(default_factory=lambda: Deck("opposition", list(NUMBER_CARDS)))
    hand: list[str] = field(default_factory=list)
    drawn: list[str] = field(default_factory=list)
    """The Scene cards in play this turn."""
    foes: list[str] = field(default_factory=list)
    """The Opposition cards in play this turn."""
    removed: list[str] = field(default_factory=list)
    matrix: Matrix = field(default_factory=lambda: dict.fromkeys(NUMBER_CARDS, 0))
    escalation: int = 4
    conflict: Conflict | None = None
    red_card: str = ""
    """The red Queen or King whose questions are being asked."""
    grief_has_risen: bool = False
    """Since the last Refresh."""
    last_faced: int = 0
    """The turn on which a Regret was last faced."""
    ending: str | None = None

    @classmethod
    def restored(cls, stored: Facts) -> Self:
        """The reverse of `dataclasses.asdict`, between scenes, when no conflict is open."""
        wizard = stored["wizard"] | {
            "aspects": [Aspect(**each) for each in stored["wizard"]["aspects"]],
            "regrets": [Regret(**each) for each in stored["wizard"]["regrets"]],
        }
        parts: dict[str, Any] = {
            "wizard": Wizard(**wizard),
            "settings": [Setting(**each) for each in stored["settings"]],
            "scene_deck": Deck(**stored["scene_deck"]),
            "opposition": Deck(**stored["opposition"]),
        }
        return cls(**{**stored, **parts})

    def begin(self, settings: Sequence[str]) -> None:
        """With the wizard made, take the Setting List: the midnight road first, Graystead last."""
        self.settings = [Setting(id) for id in settings]
        self.stage = "setting-out"

    def grieve(self) -> None:
        self.wizard.grief += 1
        self.grief_has_risen = True

    @property
    def distance(self) -> int:
        """The lowest count that reaches Graystead."""
        return sum(not setting.crossed for setting in self.settings)

    @property
    def stops(self) -> Stops:
        """Before Graystead is in reach, if he keeps his best card."""
        best = max(map(rank, filter(is_number, self.hand + self.drawn)), default=2)
        return Stops(max(self.distance - RANKS["J"], 0), max(self.distance - best, 0))

    def counted(self, count: int) -> Setting:
        """E9: the place that a count comes to, skipping what is crossed out."""
        open_places = [setting for setting in self.settings if not setting.crossed]
        return open_places[min(count, len(open_places)) - 1]
