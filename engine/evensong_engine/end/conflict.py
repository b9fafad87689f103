"""The dice of one conflict, and what may be added to them (E11, E12, E14)."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from evensong_engine.end.wizard import Wizard
from evensong_engine.steps import Die

NEEDED = 8
ARENAS = {
    "study": ("intellect", "cunning"),
    "talking": ("intellect", "heart"),
    "physical": ("heart", "body"),
    "fighting": ("body", "will"),
    "murder": ("will", "cunning"),
}
COMPLICATION = Die("complication", 4)
COMPLICATIONS = {"subtle-magic": 1, "subtle-weapon": 1, "overt-weapon": 1, "overt-magic": 2}


@dataclass
class Standing:
    sides: int
    face: int


@dataclass(frozen=True)
class Effort:
    """A beat that adds dice: `tap` or `untap` with an Aspect's id, or `escalate` with an Arena."""

    beat: str
    target: str
    dice: tuple[Die, ...]


@dataclass
class Conflict:
    scene: str
    arena: str
    counters: int
    dice: list[Standing] = field(default_factory=list)
    """In the order rolled."""
    stats_rolled: list[str] = field(default_factory=list)
    aspects_used: list[str] = field(default_factory=list)
    marked: int = 0
    """The 1s that have been pressed through."""

    @property
    def faces(self) -> tuple[int, ...]:
        """Highest first."""
        return tuple(sorted((die.face for die in self.dice), reverse=True))

    @property
    def total(self) -> int:
        return total(self.faces)

    @property
    def ones(self) -> int:
        return self.faces.count(1)

    def remove(self, face: int) -> int:
        """Of dice that show the same face, the earliest rolled goes."""
        self.dice.remove(next(die for die in self.dice if die.face == face))
        return face

    def unrolled(self, arena: str) -> list[str]:
        return [stat for stat in ARENAS[arena] if stat not in self.stats_rolled]

    def entering(self, arena: str, wizard: Wizard) -> Effort:
        dice = tuple(Die("stat", wizard.stats[stat]) for stat in self.unrolled(arena))
        return Effort("escalate", arena, dice)

    def efforts(self, wizard: Wizard) -> list[Effort]:
        """Every way in which he may still add dice."""
        efforts = [self.entering(arena, wizard) for arena in ARENAS if self.unrolled(arena)]
        for aspect in wizard.aspects:
            if aspect.id in self.aspects_used:
                continue
            if aspect.tapped:
                efforts.append(Effort("untap", aspect.id, (COMPLICATION,)))
            else:
                complications = (COMPLICATION,) * COMPLICATIONS.get(aspect.kind, 0)
                dice = (Die("aspect", aspect.sides), *complications)
                efforts.append(Effort("tap", aspect.id, dice))
        return efforts


def total(faces: Iterable[int]) -> int:
    return sum(sorted(faces)[-2:])
