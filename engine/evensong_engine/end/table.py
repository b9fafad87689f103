"""Laying out the decks and the Matrix, and keeping them up (E4 to E8, E18)."""

from evensong_engine.end.cards import ACES, KINGS, NUMBER_CARDS, QUEENS, is_number
from evensong_engine.end.journey import Journey
from evensong_engine.end.matrix import raise_count
from evensong_engine.steps import Event, Scene, shuffled

FIRST_HAND = 5
PILES = (9, 9, 9, 8)
FIRST_COUNTS = (3, 3, 3, 2, 2, 2, 1, 1, 1)
RECYCLED = 10


def set_out(journey: Journey) -> Scene[None]:
    yield from _stack_scene_deck(journey)
    journey.opposition.cards = yield from shuffled("opposition", NUMBER_CARDS)
    for count in FIRST_COUNTS:
        card = yield from journey.opposition.draw()
        journey.matrix[card] = count
        journey.opposition.discards.append(card)
    yield Event("end.set_out", {"setting": journey.settings[0].id})
    journey.stage = "turn"


def _stack_scene_deck(journey: Journey) -> Scene[None]:
    numbers = yield from shuffled("scene", NUMBER_CARDS)
    journey.hand, numbers = numbers[:FIRST_HAND], numbers[FIRST_HAND:]
    aces = yield from shuffled("scene", ACES)
    queens = yield from shuffled("scene", QUEENS)
    kings = yield from shuffled("scene", KINGS)
    journey.scene_deck.cards = []
    for size, *added in zip(PILES, aces, queens, kings, strict=True):
        pile, numbers = [*numbers[:size], *added], numbers[size:]
        journey.scene_deck.cards += yield from shuffled("scene", pile)


def escalate(journey: Journey, draws: int, amount: int, *, from_bottom: bool) -> Scene[Event]:
    """Each card starts a chain of its own, and is discarded as it is counted."""
    cards, criticals = [], []
    for _ in range(draws):
        card = yield from journey.opposition.draw(from_bottom=from_bottom)
        cards.append(card)
        criticals += raise_count(journey.matrix, card, amount)
        journey.opposition.discards.append(card)
    return Event("end.escalation", {"cards": cards, "amount": amount, "criticals": criticals})


def after_an_ace(journey: Journey) -> Scene[None]:
    """E18."""
    journey.escalation += 1
    escalation = yield from escalate(journey, 1, 3, from_bottom=True)
    yield from journey.opposition.shuffle_discards_on_top()
    yield escalation


def recycle(journey: Journey) -> Scene[None]:
    """E6."""
    deck = journey.scene_deck
    ranks = [[card for card in deck.discards if card in each] for each in (ACES, QUEENS, KINGS)]
    numbers = [card for card in deck.discards if is_number(card)]
    if len(numbers) < RECYCLED or any(len(cards) < 2 for cards in ranks):
        return
    pile = (yield from shuffled("recycled", numbers))[:RECYCLED]
    for cards in ranks:
        pile += (yield from shuffled("recycled", cards))[:1]
    deck.cards += yield from shuffled("recycled", pile)
    deck.discards = [card for card in deck.discards if card not in pile]
