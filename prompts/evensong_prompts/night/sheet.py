"""Her sheet and her odds, in words."""

from fractions import Fraction

from evensong_engine.night.dice import challenge_odds, holding_odds
from evensong_engine.night.scenes import CHALLENGES
from evensong_prompts.lines import Line
from evensong_prompts.night.table import Table


def humour_name(table: Table, humour: str) -> str:
    return table.say(f"page.humour.{humour}")


def describe_pools(table: Table) -> str:
    pools = table.heroine.humours.items()
    return ", ".join(f"{humour_name(table, humour)} {dice}" for humour, dice in pools)


def tally(table: Table) -> str:
    return table.say("page.now", tally=describe_pools(table))


def where(table: Table) -> str:
    place = CHALLENGES.get(table.state.scene)
    return table.say(f"night.where.{place.deck if place else table.state.scene}")


def status(table: Table) -> list[str]:
    if not table.heroine.humours:
        return [where(table)]
    promise = table.say("night.status.forsworn" if table.heroine.forsworn else "night.status.kept")
    return [where(table), describe_pools(table), promise, table.called]


def likelihood(table: Table, chance: Fraction) -> str:
    tenths = round(chance * 10)
    return table.say("night.nearly_always" if tenths == 10 else "night.in_ten", tenths=tenths)


def sheet_block(table: Table) -> Line:
    title = table.say("page.sheet")
    return Line("night.sheet", "\n".join(_entries(table)), "page", title, "sheet")


def show_sheet(table: Table, _: str) -> list[Line]:
    if not table.name:
        return [table.line("night.sheet.blank")]
    head = table.say("night.sheet.head", name=table.name, where=where(table))
    return [Line("night.sheet", "\n".join([head, *_entries(table)]), facts=table.sheet())]


def show_odds(table: Table, _: str) -> list[Line]:
    question, heroine = table.question, table.heroine
    if question and question.id in ("night.forswear", "night.paying"):
        chances = {held: _percent(chance) for held, chance in holding_odds().items()}
        exact = {str(held): str(chance) for held, chance in holding_odds().items()}
        return [Line("night.odds", table.say("night.odds.holding", **chances), facts=exact)]
    spending = question and question.id == "night.spend"
    most = question.max if question and spending else max(heroine.humours.values(), default=5)
    odds = [challenge_odds(spent, heroine.forsworn) for spent in range(most + 1)]
    rows = [
        table.say(
            "night.odds.row",
            dice=spent,
            chance=_percent(1 - row["fail"]),
            resounding=_percent(row["resounding"]),
        )
        for spent, row in enumerate(odds)
    ]
    head = table.say("night.odds.forsworn" if heroine.forsworn else "night.odds.kept")
    facts = {"odds": [{outcome: str(chance) for outcome, chance in row.items()} for row in odds]}
    return [Line("night.odds", "\n".join([head, *rows]), facts=facts)]


def _percent(chance: Fraction) -> int:
    """Rounded, but never up to a certainty."""
    return min(round(chance * 100), 99)


def _entries(table: Table) -> list[str]:
    def entry(key: str, words: str) -> str:
        text = " ".join(words.split()) or table.say("night.sheet.unwritten")
        return table.say(f"night.sheet.{key}", words=text)

    heroine = table.heroine
    facts = [
        ("desire", heroine.desire),
        ("forsworn" if heroine.forsworn else "promise", heroine.promise),
        *((f"lesson.{about}", words) for about, words in heroine.lessons.items()),
        *(("change", words) for words in heroine.changes),
    ]
    entries = [entry(key, words) for key, words in facts if words is not None]
    if heroine.ending:
        entries.append(table.say(f"night.sheet.ending.{heroine.ending}"))
    if names := [
        table.say("night.sheet.gone", member=each["name"]) if each["gone"] else each["name"]
        for each in table.cast
    ]:
        entries.append(entry("cast", "; ".join(names)))
    return [*entries, tally(table)] if heroine.humours else entries
