"""What she takes home: the Power's answer, her lessons, and the Epilogue."""

from evensong_engine.steps import Ask, Event
from evensong_prompts.lines import Line, Question, Telling
from evensong_prompts.night import audience
from evensong_prompts.night.roles import KEEPER
from evensong_prompts.night.table import Table


def verdict(table: Table, event: Event) -> Telling[None]:
    ending = event.facts["ending"]
    yield from table.set_scene(*audience.answer(table, ending))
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
    written = enumerate(filter(None, heroine.changes))
    changes = [told("further_change" if n else "change", words=words) for n, words in written]
    if heroine.changes and not changes:
        changes = [told("unwritten_change")]
    paragraphs = (
        " ".join(
            filter(None, (table.vary(f"night.epilogue.dawn.{heroine.ending}"), _token(table)))
        ),
        " ".join(learned),
        " ".join(changes),
        told("forsworn" if heroine.forsworn else "kept") + " " + told(f"wish.{heroine.ending}"),
        audience.at_dawn(table),
    )
    yield from table.set_scene(*(table.narrate(event.id, text) for text in paragraphs if text))

    whom = KEEPER if table.cast.playing(KEEPER) else "family"
    family = told(f"{whom}_forsworn" if heroine.forsworn else f"{whom}_kept")
    free = heroine.ending == "granted" and table.memory["bargain"].get("terms") == "refuse"
    a_year_on = told("ask.free" if free else f"ask.{heroine.ending}")
    yield from table.player_tells("night.family", family, asked=True)
    yield from table.player_tells("night.epilogue", a_year_on, asked=True)
    yield table.narrate("night.close", told("close"))
    yield from table.reflect()


def _token(table: Table) -> str:
    token, offered = table.memory["token"], table.memory["bargain"].get("offered", "")
    if not token or token["what"].split()[-1] in offered:  # She may have traded it.
        return ""
    return table.say(f"night.token.dawn.{'held' if token['held'] else 'lost'}", token=table.token())
