"""Making a heroine (N1)."""

from collections.abc import Mapping
from math import ceil

from evensong_engine.night.heroine import HUMOURS, STARTING_DICE, Heroine, shared_out
from evensong_engine.steps import Ask, Event, Facts, Scene, shuffled


def create(heroine: Heroine, ready_made: Mapping[str, Facts]) -> Scene[None]:
    """`ready_made` holds sheets by id, each with a `name`, `desire`, `promise` and `humours`."""
    yield Event("night.creation")
    first, *others = yield from shuffled("heroine", ready_made)
    ways: dict[str, Facts] = {"ready": {"heroine": first}, "own": {}, "others": {}}
    way = yield Ask("night.heroine", "choice", "ready", ways)
    if way == "own":
        yield from _make_own(heroine, ready_made[first], ready_made[others[0]])
        return
    if way == "others":
        listed: dict[str, Facts] = {id: {} for id in (*others, first)}
        first = yield Ask("night.ready_made", "choice", others[0], listed)
    sheet = ready_made[first]
    heroine.name, heroine.desire, heroine.promise = sheet["name"], sheet["desire"], sheet["promise"]
    heroine.humours = shared_out(sheet["humours"])
    yield Event("night.taken", {"heroine": first})


def _make_own(heroine: Heroine, usual: Facts, other: Facts) -> Scene[None]:
    """Enter takes the Desire and Promise of one ready-made heroine. Another's are the examples."""
    taken = {"taken": usual["desire"] + usual["promise"]}
    heroine.name = yield Ask("night.name", "text", "", facts=taken)
    for part in ("desire", "promise"):
        ask = Ask(f"night.{part}", "text", usual[part], facts={"example": other[part]})
        setattr(heroine, part, (yield ask))

    pools: dict[str, int] = {}
    for humour in HUMOURS[:-1]:
        left = STARTING_DICE - sum(pools.values())
        even = ceil(left / (len(HUMOURS) - len(pools)))
        ask = Ask("night.pool", "number", even, max=left, facts={"humour": humour})
        pools[humour] = (yield ask) if left else 0
    heroine.humours = shared_out({**pools, HUMOURS[-1]: STARTING_DICE - sum(pools.values())})
    yield Event("night.made")
