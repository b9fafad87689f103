"""Plans: runs of beats, each of which can be put to the player as one choice. None is a rule.

Following a plan, he presses whenever he may, and otherwise makes its next effort.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from evensong_engine.end import advice, odds
from evensong_engine.end.conflict import ARENAS, Conflict, Effort
from evensong_engine.end.journey import Journey
from evensong_engine.end.wizard import Wizard

OTHER, FORCE, EVERYTHING, SHORT_OF_FORCE = "other", "force", "everything", "short-of-force"
YIELD = "yield"
MOST_ASKED = 3
MOST_OFFERED = 4
EVEN, LIKELY, SLIM = Fraction(1, 2), Fraction(3, 5), Fraction(1, 4)

_FORCEFUL = ("fighting", "murder", "subtle-weapon", "overt-weapon", "overt-magic")
_USING_FORCE = "5S 7S 8S 9S JC 3H 4H 6H"
"""The foes who have laid hands on him, or are about to, however the scene is framed."""


@dataclass(frozen=True)
class Plan:
    id: str
    efforts: tuple[Effort, ...]
    conflict: Conflict
    final: bool = False
    """It is offered as his last try, so if it fails he lets go."""

    @property
    def chance(self) -> Fraction:
        """That it wins from where the conflict now stands, with nothing more."""
        throws = tuple(tuple(die.sides for die in each.dice) for each in self.efforts)
        return odds.chance_with(self.conflict.faces, self.conflict.counters, throws)


class Plans:
    """What is open to him as a conflict stands, when he has been `asked` so many times already."""

    def __init__(self, conflict: Conflict, wizard: Wizard, asked: int = 0) -> None:
        self._conflict, self._wizard = conflict, wizard
        self._last = asked + 1 >= MOST_ASKED
        self._to_come = conflict.counters + conflict.ones
        self.aspects = sorted(
            (each for each in conflict.efforts(wizard) if each.beat != "escalate"), key=self._worth
        )
        self._gentle = [each for each in self.aspects if not self._is_force(each)]
        self._force = [
            *self._arenas(["fighting"]),
            *(each for each in self.aspects if self._is_force(each)),
        ]
        # Will is rolled only in Fighting and Murder, which on the road only the player can choose.
        self.withheld = bool(
            self._force and conflict.scene == "road" and "will" not in conflict.stats_rolled
        )
        """Whether there is force left that he has not chosen to use."""
        barred = ("murder", "fighting") if self.withheld else ("murder",)
        self._ways = [arena for arena in ARENAS if arena not in barred]

    def offered(self, leads: Sequence[str]) -> list[Plan]:
        """Of `leads`, the first Aspects that could be enough are offered. Yielding comes last."""
        rest, give_up = self.rest(), Plan(YIELD, (), self._conflict, final=True)
        if self._last or not rest.efforts:
            plans = [rest, self.force()] if self.withheld else [rest]
            return [*(plan for plan in plans if plan.chance), give_up]
        other = self.other()
        plans = [other if other.chance >= SLIM else rest]
        if self._conflict.scene != "refresh" and (force := self.force()).chance:
            plans.append(force)
        gentle = {each.target: each for each in self._gentle}
        in_turn = sorted(filter(gentle.get, leads), key=lambda id: gentle[id].beat == "untap")
        room = MOST_OFFERED - 1 - len(plans)
        led = (self.led_by(gentle[id]) for id in in_turn[:room])
        return [*(plan for plan in led if plan.chance), *plans, give_up]

    def unlisted(self) -> list[Plan]:
        """Whatever else he could name: any Arena with a Stat to give, and any Aspect."""
        wizard, conflict = self._wizard, self._conflict
        arenas = [conflict.entering(each, wizard) for each in ARENAS if conflict.unrolled(each)]
        plans = [self.other(), self.force(), self.rest(), *map(self.led_by, arenas + self.aspects)]
        return [plan for plan in plans if plan.efforts]

    def led_by(self, lead: Effort) -> Plan:
        """Other Aspects back it up, since a d4 alone seldom wins. It stops as soon as it has."""
        if self._last:
            chose_force = lead.target in ("fighting", "murder")
            return self._all(lead.target, [lead], with_force=chose_force or not self.withheld)
        backing = [each for each in self._gentle if each != lead]
        return self._plan(lead.target, [lead, *backing[: 2 * self._to_come + 3]])

    def other(self) -> Plan:
        arenas = self._arenas(self._ways)
        if self._last and arenas:
            return self._all(OTHER, [], with_force=not self.withheld)
        return self._plan(OTHER, arenas)

    def force(self) -> Plan:
        if self._force and (self._last or not self.rest().efforts):
            return self._all(FORCE, self._force, with_force=True)
        return self._plan(FORCE, self._force and [*self._force, *self._gentle[: self._to_come]])

    def rest(self) -> Plan:
        """All that he can do without a choice of force."""
        if self.withheld:
            return replace(self._all(SHORT_OF_FORCE, [], with_force=False), final=self._last)
        return self._all(EVERYTHING, [], with_force=True)

    def _all(self, id: str, first: Sequence[Effort], *, with_force: bool) -> Plan:
        entered = [each.target for each in first if each.beat == "escalate"]
        ways = {*self._ways, "fighting"} if with_force else self._ways
        aspects = self.aspects if with_force else self._gentle
        then = [
            *self._arenas(ways, after=entered),
            *(each for each in aspects if each not in first),
        ]
        return replace(self._plan(id, [*first, *then]), final=True)

    def _plan(self, id: str, efforts: Iterable[Effort]) -> Plan:
        return Plan(id, tuple(efforts), self._conflict)

    def _arenas(self, among: Iterable[str], after: Iterable[str] = ()) -> list[Effort]:
        """The biggest dice first, until none of these has a Stat left to give."""
        rolled = [*self._conflict.stats_rolled, *(stat for each in after for stat in ARENAS[each])]
        ahead, efforts = replace(self._conflict, stats_rolled=rolled), list[Effort]()
        while left := [each for each in ARENAS if each in among and ahead.unrolled(each)]:
            entering = (ahead.entering(each, self._wizard) for each in left)
            efforts.append(max(entering, key=lambda each: sum(die.sides for die in each.dice)))
            rolled += ARENAS[efforts[-1].target]
        return efforts

    def _worth(self, effort: Effort) -> tuple[int, bool, int]:
        """The biggest die first. Among d4s an untap, which makes something ready for later."""
        return -effort.dice[0].sides, effort.beat == "tap", -self._wizard.sides(effort.target)

    def _is_force(self, effort: Effort) -> bool:
        return effort.beat == "tap" and self._wizard.aspect(effort.target).kind in _FORCEFUL


def meets_force(scene: str, card: str = "") -> bool:
    return scene == "ritual" or card in _USING_FORCE.split()


def opening(scene: str, card: str = "", *, may_fight: bool = True) -> str:
    """The Arena that suits the foe, unless that would be to strike first."""
    suited = advice.opening_arena(scene, card)
    peaceful = suited != "fighting" or (may_fight and meets_force(scene, card))
    return suited if peaceful else "talking"


def suggested(plans: Sequence[Plan], scene: str, card: str = "") -> str:
    """Another way, which spends nothing. Else the first at even odds, or the likeliest."""
    fitting = [each for each in plans if each.id != FORCE or meets_force(scene, card)]
    best = max(fitting, key=lambda each: each.chance)
    if best.chance <= (0 if scene == "ritual" else advice.LITTLE_HOPE):
        return YIELD
    free = [each for each in fitting if each.id == OTHER]
    return [*free, *(each for each in fitting if each.chance >= EVEN), best][0].id


def chance_of_refresh(wizard: Wizard) -> Fraction:
    """If he opens by talking, and goes on to everything that he has."""
    conflict = Conflict("refresh", opening("refresh"), wizard.grief)
    return Plans(conflict, wizard, MOST_ASKED).led_by(conflict.entering("talking", wizard)).chance


def between(journey: Journey, chance: Fraction) -> str:
    """A Refresh that is likely to be won, when one is due or Grief is above where it began."""
    if chance < LIKELY:
        return "travel"
    return "refresh" if journey.wizard.grief > Wizard.grief else advice.between(journey)


def chance_of_reroll(conflict: Conflict) -> Fraction:
    """That the King of Hearts, played on the low dice, wins with nothing more."""
    again = advice.rerolls(conflict)
    kept = (die.face for at, die in enumerate(conflict.dice) if at not in again)
    throw = tuple(conflict.dice[at].sides for at in again)
    return odds.chance(tuple(kept), conflict.counters, throw)
