"""Choosing a framing: the least seen, and never one that the player dropped."""

from collections import Counter

from evensong_engine.chance import Chance
from evensong_engine.steps import Facts
from evensong_journals.saves.save import Save
from evensong_journals.saves.seen import Seen
from evensong_prompts.lines import Deal, Dealt


class Dealer:
    def __init__(self, save: Save, seen: Seen) -> None:
        self._save = save
        self.seen = seen

    def deal(self, deal: Deal, other_than: str = "") -> Dealt:
        """This story counts only its standing turns, so undoing and going on deals the same."""
        here = Counter(
            framing(each)
            for turn in self._save.turns
            if turn.deals or turn.replaced
            for each in (*turn.deals, turn.replaced)
            if each
        )
        keys = {id: f"{deal.collection}/{id}" for id in deal.among if id != other_than}
        allowed = [id for id, key in keys.items() if key not in self.seen.dropped]
        order = Chance(self._save.header.options["seed"], "framing").order(deal.collection, allowed)

        def staleness(id: str) -> tuple[int, int, bool]:
            return here[keys[id]], self.seen.elsewhere[keys[id]], id not in deal.first

        return Dealt(min(order, key=staleness, default=""))


def framing(deal: Facts) -> str:
    return f"{deal['from']}/{deal.get('id', '')}"
