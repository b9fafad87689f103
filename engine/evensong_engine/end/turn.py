"""A turn on the road (E10), and the order in which scenes follow one another."""

from evensong_engine.end import advice
from evensong_engine.end.beats import resolve
from evensong_engine.end.cards import ACES, RED_CARDS, is_number, rank
from evensong_engine.end.journey import Journey, Setting
from evensong_engine.end.matrix import difficulty
from evensong_engine.end.red_cards import decide
from evensong_engine.end.regrets import between_turns, dream, ritual
from evensong_engine.end.table import after_an_ace, escalate, recycle, set_out
from evensong_engine.steps import Ask, Event, Scene

HAND_LIMIT = 7
TWO_PICKS = 10


def next_scene(journey: Journey) -> Scene[None]:
    """Any scene after creation."""
    scenes = {"setting-out": set_out, "turn": turn, "between": between_turns, "ritual": ritual}
    return scenes[journey.stage](journey)


def scene_id(journey: Journey) -> str:
    return f"{journey.stage}-{journey.turn}"


def turn(journey: Journey) -> Scene[None]:
    journey.turn += 1
    for _ in range(2):
        journey.drawn.append((yield from journey.scene_deck.draw()))
        journey.foes.append((yield from journey.opposition.draw()))
    cards = {"scene_cards": list(journey.drawn), "opposition_cards": list(journey.foes)}
    yield Event("end.turn", cards)
    yield (yield from escalate(journey, journey.escalation // 2, 1, from_bottom=False))

    for card in list(journey.drawn):
        yield from _take(journey, card)
    while not any(map(is_number, journey.drawn + journey.hand)):
        journey.drawn.append(card := (yield from journey.scene_deck.draw()))
        yield Event("end.drawn_on", {"card": card})
        yield from _take(journey, card)

    setting = yield from _choose_setting(journey)
    if setting is journey.settings[-1]:
        _discard_what_was_played(journey)
        journey.stage = "ritual"
        return
    setting.crossed = True
    foe = yield from _choose_foe(journey)
    yield from _discard_to_seven(journey)
    yield from _road_scene(journey, setting, foe)
    _discard_what_was_played(journey)
    yield from recycle(journey)
    journey.stage = "between"


def _take(journey: Journey, card: str) -> Scene[None]:
    if card in RED_CARDS:
        journey.drawn.remove(card)
        journey.hand.append(card)
        yield Event("end.red_card", {"card": card})
    elif not is_number(card):
        yield from dream(journey, card)
        if card in ACES:
            yield from after_an_ace(journey)
        journey.scene_deck.discard(card, journey.drawn)


def _choose_setting(journey: Journey) -> Scene[Setting]:
    cards = sorted(filter(is_number, journey.drawn + journey.hand), key=rank)
    options = {
        card: {
            "setting": journey.counted(rank(card)).id,
            "graystead": rank(card) >= journey.distance,
        }
        for card in cards
    }
    ask = Ask("end.setting", "choice", advice.setting(journey, cards), options)
    played = yield from decide(journey, lambda: ask)
    journey.hand += journey.drawn
    journey.hand.remove(played)
    journey.drawn = [played]
    return journey.counted(rank(played))


def _choose_foe(journey: Journey) -> Scene[str]:
    options = {card: {"difficulty": difficulty(journey.matrix, card)} for card in journey.foes}
    easier = min(options, key=lambda card: options[card]["difficulty"])
    ask = Ask("end.opposition", "choice", easier, options)
    foe: str = yield from decide(journey, lambda: ask)
    journey.opposition.discard(next(card for card in options if card != foe), journey.foes)
    return foe


def _discard_to_seven(journey: Journey) -> Scene[None]:
    def question() -> Ask | None:
        if (over := len(journey.hand) - HAND_LIMIT) <= 0:
            return None
        options = {card: dict[str, int]() for card in sorted(journey.hand, key=rank)}
        return Ask("end.discard", "picks", advice.discards(journey.hand, over), options, over, over)

    for card in (yield from decide(journey, question)) or ():
        journey.scene_deck.discard(card, journey.hand)


def _road_scene(journey: Journey, setting: Setting, foe: str) -> Scene[None]:
    yield Event("end.encounter", {"setting": setting.id, "card": foe})
    outcome = yield from resolve(journey, "road", difficulty(journey.matrix, foe), card=foe)
    if outcome.won:
        picks = 2 if outcome.total >= TWO_PICKS else 1
        yield Event("end.resolution", {"arena": outcome.arena, "picks": picks})
    else:
        journey.grieve()
    yield Event("end.road_over", {"won": outcome.won})


def _discard_what_was_played(journey: Journey) -> None:
    journey.scene_deck.discards += journey.drawn
    journey.opposition.discards += journey.foes
    journey.drawn, journey.foes = [], []
