"""Seeded dice and shuffles."""

from collections import Counter
from hashlib import blake2b

from evensong_engine.steps import Roll, Shuffle


class Chance:
    """The luck of one scene of one story.

    Each result is a hash of the seed, the scene, what is drawn and how many of those came
    before. So spending differently never rerolls the GM, and no Python version changes a story.
    """

    def __init__(self, seed: int, scene: str) -> None:
        self._scene = f"{seed}/{scene}"
        self._drawn: Counter[str] = Counter()

    def answer(self, request: Roll | Shuffle) -> list[int] | list[str]:
        if isinstance(request, Roll):
            return [self.face(die.role, die.sides) for die in request.dice]
        return self.order(request.what, request.items)

    def face(self, role: str, sides: int) -> int:
        return _number(self._next(role)) % sides + 1

    def order(self, what: str, items: tuple[str, ...] | list[str]) -> list[str]:
        """Each item draws its own lot, so adding a card leaves the others in the same order."""
        draw = self._next(what)
        return sorted(items, key=lambda item: _number(f"{draw}/{item}"))

    def _next(self, what: str) -> str:
        self._drawn[what] += 1
        return f"{self._scene}/{what}/{self._drawn[what]}"


def _number(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=16).digest(), "big")
