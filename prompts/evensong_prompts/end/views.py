"""The commands that look and change nothing."""

from fractions import Fraction

from evensong_engine.end.cards import NUMBER_CARDS, RED_CARDS, SUITS, rank
from evensong_engine.end.matrix import LINKS, difficulty, on_the_brink
from evensong_engine.end.odds import chance_after, pressing_wins
from evensong_engine.refusal import Refusal
from evensong_prompts.end.conflict import effort_name, standing
from evensong_prompts.end.narrator import Narrator
from evensong_prompts.end.sheet import how_far, regret_line, sheet_lines
from evensong_prompts.lines import Line


def sheet(narrator: Narrator, _: str) -> list[Line]:
    if not narrator.name:
        return [narrator.line("end.view.no_wizard")]
    lines = [
        narrator.say("end.view.sheet", name=narrator.name, grief=narrator.wizard.grief),
        *sheet_lines(narrator),
    ]
    return [Line("end.sheet", "\n".join(lines), rules=("E1", "E2", "E3"))]


def odds(narrator: Narrator, _: str) -> list[Line]:
    if not (conflict := narrator.state.conflict):
        return [narrator.line("end.odds.no_dice")]
    chances = {
        each: chance_after(conflict, each.dice) for each in conflict.efforts(narrator.wizard)
    }
    alike: dict[tuple[str, Fraction], list[str]] = {}
    for effort in sorted(filter(chances.get, chances), key=chances.__getitem__, reverse=True):
        name = effort_name(narrator, effort)
        name = name if effort.beat == "escalate" else narrator.say("end.quoted", text=name)
        alike.setdefault((effort.beat, chances[effort]), []).append(name)
    lines = [standing(narrator), narrator.say("end.odds.after")] if alike else [standing(narrator)]
    for (beat, chance), names in alike.items():
        figures = {"wins": chance.numerator, "rolls": chance.denominator}
        key = "end.odds.certain" if chance == 1 else "end.odds.some"
        said = narrator.say(key, odds=narrator.odds(chance), **figures)
        either = narrator.book.listed(names, "or")
        lines.append(narrator.say(f"end.odds.{beat}", names=either, chance=said))
    if not all(chances.values()):
        lines.append(narrator.say("end.odds.others" if alike else "end.odds.none"))
    facts = {
        "pressing_wins": pressing_wins(conflict.faces, conflict.counters),
        "choices": [
            {"beat": each.beat, "id": each.target, "chance": str(chance)}
            for each, chance in chances.items()
        ],
    }
    return [Line("end.odds", "\n".join(lines), facts=facts, rules=("E12", "E14"))]


def hand(narrator: Narrator, _: str) -> list[Line]:
    _need_the_table(narrator)
    journey = narrator.state
    lines = [narrator.say("end.view.hand", count=len(journey.hand))]
    for card in sorted(journey.hand, key=rank):
        if card in RED_CARDS:
            key, use = "end.view.red_card", narrator.say(f"end.power.{card}")
        else:
            key, use = "end.view.card", narrator.setting(journey.counted(rank(card)).id)["name"]
        lines.append(narrator.say(key, card=narrator.card(card), use=use, id=card))
    return [Line("end.hand", "\n".join(lines), rules=("E9", "E19"))]


def regrets(narrator: Narrator, _: str) -> list[Line]:
    if not narrator.wizard.regrets:
        raise Refusal("end.refuse.no_regrets")
    lines = [narrator.say("end.view.regrets", grief=narrator.wizard.grief)]
    for regret in narrator.wizard.regrets:
        line, before = regret_line(narrator, regret.id), narrator.memory["faced"].get(regret.id)
        if before and before["answer"]:
            line += " " + narrator.say("end.view.answered", answer=before["answer"])
        lines.append(line)
    return [Line("end.regrets", "\n".join(lines), rules=("E2", "E17", "E20"))]


def road(narrator: Narrator, _: str) -> list[Line]:
    _need_the_table(narrator)
    first, *others = narrator.state.settings
    behind = [first, *(each for each in others if each.crossed)]
    ahead = [each for each in others if not each.crossed]
    places = narrator.book.listed(narrator.setting(each.id)["name"] for each in behind)
    lines = [how_far(narrator), narrator.say("end.view.behind", places=places)]
    for count, each in enumerate(ahead, 2):
        lines.append(
            narrator.say("end.view.ahead", count=count, place=narrator.setting(each.id)["name"])
        )
    return [Line("end.road", "\n".join(lines), rules=("E9",))]


def matrix(narrator: Narrator, words: str) -> list[Line]:
    _need_the_table(narrator)
    if words:
        return [_one_entry(narrator, words)]
    counts = narrator.state.matrix
    lines = [narrator.say("end.matrix.intro")]
    for suit in SUITS:
        raised = [card for card in NUMBER_CARDS if card[-1] == suit and counts[card]]
        foes = "; ".join(
            narrator.say("end.matrix.foe", foe=narrator.foe(card), count=counts[card])
            for card in sorted(raised, key=counts.__getitem__, reverse=True)
        )
        key = "quiet" if not raised else "all" if len(raised) == 10 else "some"
        faction = narrator.say(f"end.faction.{suit}")
        suit_name = narrator.say(f"end.suit.{suit}")
        lines.append(narrator.say(f"end.matrix.{key}", faction=faction, suit=suit_name, foes=foes))
    brink = [card for card in NUMBER_CARDS if on_the_brink(counts[card])]
    key = "end.matrix.brink" if brink else "end.matrix.calm"
    lines.append(narrator.say(key, foes=narrator.foes(brink)))
    drawn = "\n".join([*_grid(narrator), "", lines[-1], narrator.say("end.matrix.key")])
    return [Line("end.matrix", "\n".join(lines), rules=("E7", "E8"), drawn=drawn)]


def _grid(narrator: Narrator) -> list[str]:
    """A suit to a column, narrow enough for a window of forty."""
    counts = narrator.state.matrix
    rows = ["  " + "".join(narrator.say(f"end.suit.{suit}").rjust(9) for suit in SUITS)]
    for name in dict.fromkeys(card[:-1] for card in NUMBER_CARDS):
        cells = (counts[name + suit] for suit in SUITS)
        marked = (f"{count or '·'}{'!' if on_the_brink(count) else ' '}" for count in cells)
        rows.append((name.rjust(2) + "".join(cell.rjust(9) for cell in marked)).rstrip())
    return rows


def _one_entry(narrator: Narrator, words: str) -> Line:
    named = [card for card in NUMBER_CARDS if narrator.foe(card).casefold() == words.casefold()]
    if (card := named[0] if named else narrator.card_meant(words)) not in NUMBER_CARDS:
        raise Refusal("end.refuse.no_such_foe")
    return narrator.ruled(
        "end.matrix.entry",
        "E7 E8",
        "info",
        foe=narrator.foe(card),
        card=narrator.card(card),
        count=narrator.state.matrix[card],
        difficulty=difficulty(narrator.state.matrix, card),
        links=narrator.foes(LINKS[card]),
    )


def guide(narrator: Narrator, _: str) -> list[Line]:
    topics = ("game", "plans" if narrator.story_pace else "dice", "framing", "grief")
    return [narrator.line(f"end.guide.{topic}") for topic in topics]


def _need_the_table(narrator: Narrator) -> None:
    if narrator.state.stage == "creation":
        raise Refusal("end.refuse.not_set_out")
