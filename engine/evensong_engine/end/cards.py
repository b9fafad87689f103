"""Playing cards, written as rank and suit: 7S, 10D, JC, QH, AS."""

from dataclasses import dataclass, field

from evensong_engine.steps import Scene, shuffled

SUITS = "SDCH"
RANKS = {"A": 1, **{str(number): number for number in range(2, 11)}, "J": 11, "Q": 12, "K": 13}

NUMBER_CARDS = tuple(name + suit for suit in SUITS for name in RANKS if name not in "AQK")
ACES, QUEENS, KINGS = (tuple(name + suit for suit in SUITS) for name in "AQK")
PACK = NUMBER_CARDS + ACES + QUEENS + KINGS
RED_CARDS = ("QD", "QH", "KD", "KH")


def rank(card: str) -> int:
    return RANKS[card[:-1]]


def is_number(card: str) -> bool:
    return 2 <= rank(card) <= 11


@dataclass
class Deck:
    name: str
    cards: list[str]
    """From the top down."""
    discards: list[str] = field(default_factory=list)

    def draw(self, *, from_bottom: bool = False) -> Scene[str]:
        """E6: an empty deck is made anew from its discards."""
        if not self.cards:
            yield from self.shuffle_discards_on_top()
        return self.cards.pop(-1 if from_bottom else 0)

    def shuffle_discards_on_top(self) -> Scene[None]:
        self.cards[:0] = yield from shuffled(self.name, self.discards)
        self.discards.clear()

    def discard(self, card: str, out_of: list[str]) -> None:
        out_of.remove(card)
        self.discards.append(card)
