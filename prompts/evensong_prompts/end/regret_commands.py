"""/reword and /private: looking at the Regrets again, in the story and out of it (E2)."""

from dataclasses import replace

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Move
from evensong_prompts.end import gathering
from evensong_prompts.end.narrator import Narrator
from evensong_prompts.end.sheet import regret_option
from evensong_prompts.lines import Line, Option, Question, Telling

NONE = "none"


def reword(narrator: Narrator) -> Telling[None]:
    given_at = narrator.at_the_table
    if (id := (yield from _which(narrator, "end.reword"))) == NONE:
        return
    old = narrator.wizard.regret(id).text
    question = narrator.phrase("end.reword_text", narrator.say("end.reword.how"), old, "E2")
    if (new := (yield from narrator.ask(question))) != old:
        narrator.wizard.reword(id, new)
        for move in (given_at, Move("reword")), ("end.reword_which", id), (question.id, new):
            yield from narrator.moved(*move)
        yield narrator.noted(narrator.ruled("end.reword.done", "E2", old=old, new=new))
        yield from gathering.reworded(narrator, narrator.wizard.regret(id))


def private(narrator: Narrator) -> Telling[None]:
    """The notes appear in one private line, and in no question, option or default."""
    notes = narrator.memory["private"]
    shown = [
        narrator.say("end.private.note", regret=narrator.regret(regret.id), note=notes[regret.id])
        for regret in narrator.wizard.regrets
        if regret.id in notes
    ]
    yield Line("end.private", "\n".join(shown) or narrator.say("end.private.empty"), private=True)
    if (id := (yield from _which(narrator, "end.private", private=True))) == NONE:
        return
    text = narrator.say("end.private.what", regret=narrator.regret(id))
    forget = narrator.say("end.private.forget")
    hint = narrator.say(
        "end.private.hint" if id in notes else "end.private.first_hint", word=forget
    )
    question = Question("end.private_note", "text", text, hint=hint, passage=True, private=True)
    note = yield from narrator.ask(question)
    if note.casefold() == forget.casefold():
        notes.pop(id, None)
        yield narrator.line("end.private.forgotten")
    elif note:
        notes[id] = note
        yield narrator.line("end.private.kept")


def _which(narrator: Narrator, key: str, *, private: bool = False) -> Telling[str]:
    if not narrator.wizard.regrets:
        raise Refusal("end.refuse.no_regrets")
    options = [regret_option(narrator, regret.id) for regret in narrator.wizard.regrets]
    options.append(Option(NONE, narrator.say("end.back_to_story")))
    question = narrator.choice(f"{key}_which", narrator.say(f"{key}.which"), options, NONE)
    id: str = yield from narrator.ask(replace(question, rules=("E2",), private=private))
    return id
