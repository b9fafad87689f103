"""What she takes home: the Power's answer, her lessons, and the Epilogue."""

from evensong_engine.steps import Ask, Event
from evensong_prompts.lines import Line, Question, Telling
from evensong_prompts.night.challenge import power_speaks
from evensong_prompts.night.table import Table


def verdict(table: Table, event: Event) -> Telling[None]:
    ending = event.facts["ending"]
    yield from table.set_scene(*power_speaks(table, "grants" if ending == "granted" else "denies"))
    text = table.say(f"night.verdict.{ending}")
    yield Line(event.id, text, "result", facts=event.facts, rules=("N12",))


def lesson(table: Table, ask: Ask) -> Telling[str]:
    about = ask.facts["about"]
    text = table.to_player(table.say(f"night.lesson.{about}", **table.quotes))
    hint = table.say("night.unwritten_hint")
    words: str = yield from table.ask(
        Question(ask.id, "text", text, hint=hint, facts=ask.facts, rules=("N11",), passage=True)
    )
    yield Line(ask.id, words, "page", table.say(f"page.lesson.{about}"), "lesson")
    return words


def epilogue(table: Table, event: Event) -> Telling[None]:
    heroine = table.heroine
    yield Line(event.id, table.say("night.where.epilogue"), "heading", keep="part")

    def told(key: str, **facts: object) -> str:
        return table.say(f"night.epilogue.{key}", **table.quotes, **facts)

    learned = [told(about, words=words) for about, words in heroine.lessons.items() if words]
    changes = [told("change", words=words) for words in heroine.changes if words]
    if heroine.changes and not changes:
        changes = [told("unwritten_change")]
    paragraphs = (
        table.vary(f"night.epilogue.dawn.{heroine.ending}"),
        " ".join(learned),
        " ".join(changes),
        told("forsworn" if heroine.forsworn else "kept") + " " + told(f"wish.{heroine.ending}"),
    )
    yield from table.set_scene(*(table.narrate(event.id, text) for text in paragraphs if text))

    family = told("family_forsworn" if heroine.forsworn else "family_kept")
    yield from table.player_tells("night.family", family, asked=True)
    yield from table.player_tells("night.epilogue", told(f"ask.{heroine.ending}"), asked=True)
    yield table.narrate("night.close", told("close"))
    yield from table.reflect()
