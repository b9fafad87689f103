"""The Master Wizard's sheet (E1 to E3)."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from evensong_engine.refusal import Refusal

SIZES = (4, 6, 8, 10, 12)
STATS = ("intellect", "heart", "body", "will", "cunning")
REGRET_KINDS = ("goal", "relationship", "avocation", "place")
STARTING_SIDES = {
    "regret": 4,
    "plain": 6,
    "subtle-magic": 8,
    "subtle-weapon": 8,
    "overt-magic": 12,
    "overt-weapon": 10,
}


@dataclass
class Aspect:
    id: str
    name: str
    sides: int
    kind: str = "plain"
    tapped: bool = False
    temporary: bool = False


@dataclass
class Regret:
    """Its Aspect has the same id."""

    id: str
    kind: str
    text: str
    overcome: bool = False
    reconciled: bool = False
    times_faced: int = 0


@dataclass
class Wizard:
    name: str = ""
    stats: dict[str, int] = field(default_factory=dict)
    aspects: list[Aspect] = field(default_factory=list)
    regrets: list[Regret] = field(default_factory=list)
    grief: int = 2
    aspects_made: int = 0
    """Numbers the Aspects, so that the id of a lost one is never given to another."""

    def take_stats(self, stats: Mapping[str, int]) -> None:
        check_stats(stats)
        self.stats = {stat: stats[stat] for stat in STATS}

    def take_aspect(
        self, name: str, kind: str = "plain", sides: int = 0, *, temporary: bool = False
    ) -> Aspect:
        self.aspects_made += 1
        sides = sides or STARTING_SIDES[kind]
        aspect = Aspect(f"aspect-{self.aspects_made}", name, sides, kind, temporary=temporary)
        self.aspects.append(aspect)
        return aspect

    def take_regret(self, kind: str, text: str) -> None:
        id = f"{kind}-{sum(regret.kind == kind for regret in self.regrets) + 1}"
        self.regrets.append(Regret(id, kind, text))
        self.aspects.append(Aspect(id, text, STARTING_SIDES["regret"], "regret"))

    def aspect(self, id: str) -> Aspect:
        return next(aspect for aspect in self.aspects if aspect.id == id)

    def regret(self, id: str) -> Regret:
        return next(regret for regret in self.regrets if regret.id == id)

    def reword(self, id: str, text: str) -> None:
        self.regret(id).text = self.aspect(id).name = text

    def sides(self, trait: str) -> int:
        """The die of a trait: a Stat, or an Aspect by its id."""
        return self.stats[trait] if trait in self.stats else self.aspect(trait).sides

    def can_step(self, trait: str, steps: int) -> bool:
        """Nothing passes d12. A Stat or a Regret's Aspect never falls below d4."""
        if steps > 0:
            return self.sides(trait) < SIZES[-1]
        can_be_lost = trait not in self.stats and self.aspect(trait).kind != "regret"
        return can_be_lost or self.sides(trait) > SIZES[0]

    def steppable(self, steps: int) -> list[str]:
        every = [*self.stats, *(aspect.id for aspect in self.aspects)]
        return [trait for trait in every if self.can_step(trait, steps)]

    def step(self, trait: str, steps: int) -> int:
        """Step a trait up (1) or down (-1) if it can be. Returns its sides: 0 if it is lost."""
        if not self.can_step(trait, steps):
            return self.sides(trait)
        sides = self.sides(trait) + 2 * steps
        if trait in self.stats:
            self.stats[trait] = sides
        elif sides in SIZES:
            self.aspect(trait).sides = sides
        else:
            self.aspects.remove(self.aspect(trait))
            return 0
        return sides


def check_stats(stats: Mapping[str, object]) -> None:
    """E1, which binds only at creation."""
    if set(stats) != set(STATS) or any(size not in stats.values() for size in SIZES):
        raise Refusal("end.refuse.one_of_each")
    if stats["body"] in (10, 12):
        raise Refusal("end.refuse.body")
    if stats["will"] == 12:
        raise Refusal("end.refuse.best_stat")
