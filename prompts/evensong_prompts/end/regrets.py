"""Telling dreams and Refreshes, and remembering how each Regret went."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evensong_engine.steps import Ask, Facts
from evensong_prompts.end.narrator import Narrator, OpenScene, Wording
from evensong_prompts.end.reminders import unwritten
from evensong_prompts.end.sheet import regret_option
from evensong_prompts.lines import Line, Option, Telling
from evensong_prompts.quoting import quotation, title_of
from evensong_prompts.teller import Framing
from evensong_prompts.template import capitalised

VERDICTS = {
    ("dream", True): "overcome",
    ("dream", False): "dream_lost",
    ("refresh", True): "reconciled",
    ("refresh", False): "refresh_lost",
}
REGRETS_OFFERED = 3
FEW_WORDS = 4
_TAUNTS = {"overcome": "overcome", "dream_lost": "lost"}


def dream(narrator: Narrator, card: str, reopened: bool) -> Telling[None]:
    narrator.open_scene = None
    text = narrator.vary("end.dream.comes", card=narrator.card(card))
    yield narrator.tabled(Line("end.dream", text, "result", rules=("E17",)))
    yield from narrator.teach("end.teach.dream")
    if reopened:
        yield narrator.ruled("end.dream.reopened", "E17")


def which_regret(narrator: Narrator, ask: Ask) -> Telling[Any]:
    scene = ask.facts["scene"]
    options = [regret_option(narrator, id) for id in ask.options]
    text, rules = narrator.say(f"end.{scene}.which"), "E17" if scene == "dream" else "E20"
    return (yield from narrator.decide(ask, text, options, rules))


def a_few_regrets(narrator: Narrator, ask: Ask) -> Telling[Any]:
    """Story pace turns first to the Regrets that have not come up yet."""
    fresh, wizard = unwritten(narrator), narrator.wizard
    in_order = sorted(
        narrator.chance.order("regrets", list(ask.options)),
        key=lambda id: (wizard.regret(id).reconciled, id not in fresh, id != ask.default),
    )
    if ask.facts["scene"] == "dream":
        return in_order[0]
    options = [Option(id, narrator.brief(id), known_by=narrator.regret(id)) for id in in_order]
    ask, text = replace(ask, default=in_order[0]), narrator.say("end.refresh.which")
    unlisted = len(options) - REGRETS_OFFERED
    yield from narrator.teach("end.teach.any_regret")
    return (yield from narrator.decide(ask, text, options, "E20", unlisted=unlisted))


def tempted(narrator: Narrator, regret: str, lord: str, setting: str) -> Telling[None]:
    plain = narrator.plain("dream", "title scene speech question won lost")
    among = narrator.suited("end.temptations", regret)
    framing = yield from narrator.deal("end.temptations", among, plain)
    introduced, called = narrator.apostle(lord)
    speaker = capitalised(introduced)
    blanks = {"lord": called, "at": narrator.setting(setting)["at"]}
    yield from _set_scene(narrator, "dream", framing, regret, blanks)
    if not framing.veiled:
        if not framing.mine:
            yield from introduction(narrator, lord)
        speeches = [narrator.framed("speech", spoken_to=True)]
        if taunt := _taunt(narrator, regret, lord):
            speeches.insert(0, taunt)
        else:
            yield from last_time(narrator, regret)
        yield Line("end.speech", "\n\n".join(speeches), "speech", speaker, "speech")
    yield from _first_answer(narrator)
    if not framing.veiled and (reply := _reply(narrator, lord)):
        yield Line("end.reply", reply, "speech", speaker, "speech")


def rested(narrator: Narrator, regret: str) -> Telling[None]:
    plain = narrator.plain("refresh", "title scene question won lost")
    among = narrator.suited("end.refreshes", regret)
    framing = yield from narrator.deal("end.refreshes", among, plain)
    yield from _set_scene(narrator, "refresh", framing, regret, {})
    if not framing.veiled:
        yield from last_time(narrator, regret)
    yield from _first_answer(narrator)


def _set_scene(
    narrator: Narrator, scene: str, framing: Framing, regret: str, blanks: Facts
) -> Iterator[Line]:
    title = title_of(framing.mine) or narrator.fill(framing.entry["title"])
    heading, at = narrator.say(f"end.{scene}.heading", title=title), narrator.say(f"end.{scene}.at")
    narrator.open_scene = here = OpenScene(heading, at, framing, blanks, regret=regret)
    here.opening = "" if framing.veiled else narrator.framed("scene")
    yield narrator.heading(heading)
    yield narrator.frame("end.scene", framing, here.opening)


def _reply(narrator: Narrator, lord: str) -> str:
    """We cannot tell what an answer means, so he goes by what was asked and by its shape."""
    answer = narrator.here.answer.rstrip("\"'”’ ")
    if answer.endswith(("?", "？")):
        shape = "question"
    elif len(answer.split()) <= FEW_WORDS and len(answer.encode()) < 30:
        shape = "few" if answer else "silence"
    elif "reply" in narrator.here.framing.entry:
        return narrator.framed("reply", spoken_to=True)
    else:
        shape = "words"
    said, key = narrator.memory["said"], f"{lord}.{shape}"
    said[key] = said.get(key, -1) + 1
    replies = narrator.book.entries("end.apostles")[lord].get(f"to_{shape}") or [""]
    return narrator.fill(replies[(narrator.options["seed"] + said[key]) % len(replies)])


def _first_answer(narrator: Narrator) -> Telling[None]:
    yield from narrator.teach("end.teach.playing_grief")
    narrator.here.answer = yield from narrator.invite(
        "end.answer", lambda: narrator.framed("question"), action=narrator.story_pace
    )


def faced(narrator: Narrator, scene: str, regret: str, won: bool, before: Facts) -> Telling[None]:
    wizard, verdict = narrator.wizard, VERDICTS[scene, won]
    facts = {
        **narrator.blanks(),
        "grief": wizard.grief,
        "sides": wizard.sides(regret),
    }
    keys = [f"end.faced.{verdict}"]
    if wizard.sides(regret) != before["sides"]:
        keys.append("end.faced.grows" if won else "end.faced.shrinks")
    if wizard.grief != before["grief"]:
        keys.append("end.grief.falls" if won else "end.grief.rises")
    if scene == "refresh":
        keys.append("end.faced.ready")
    text = " ".join(narrator.say(key, **facts) for key in keys)
    rules = ("E17",) if scene == "dream" else ("E20",)
    line = narrator.noted(Line("end.faced", text, "result", rules=rules))
    if narrator.story_pace:
        keys = [key for key in keys if key not in ("end.faced.grows", "end.faced.shrinks")]
        line = replace(line, text=" ".join(narrator.say(key, **facts) for key in keys))
    yield line
    if not won:
        yield from teach_grief(narrator)
    yield narrator.mechanics()

    question = narrator.vary(f"end.last_word.{verdict}")
    last_word = yield from narrator.invite("end.last_word", question, keep=False)
    yield _regret_block(narrator, regret, verdict, last_word)
    answer = quotation(narrator.here.answer or last_word)
    narrator.memory["faced"][regret] = {"verdict": verdict, "answer": answer}


def teach_grief(narrator: Narrator) -> Telling[None]:
    return narrator.teach("end.teach.story.grief" if narrator.story_pace else "end.teach.grief")


def _regret_block(narrator: Narrator, id: str, verdict: str, answer: str) -> Line:
    regret = narrator.wizard.regret(id)
    title = narrator.say(f"page.regret.{verdict}", grief=narrator.wizard.grief)
    text = narrator.say(f"page.regret.{regret.kind}", regret=regret.text)
    return Line("end.regret", f"{text}\n\n{answer}" if answer else text, "page", title, "regret")


def introduction(narrator: Narrator, apostle: str, *, named: bool = False) -> Iterator[Line]:
    """An Apostle is described on first appearing, and not again."""
    sentences = []
    if named:
        key = "end.ritual.again" if apostle in narrator.memory["met"] else "end.ritual.stranger"
        key = key if narrator.here.speeches else "end.ritual.first"
        sentences.append(narrator.vary(key, apostle=narrator.apostle(apostle)[1]))
    if apostle not in narrator.memory["met"]:
        narrator.memory["met"].append(apostle)
        sentences.append(narrator.fill(narrator.book.entries("end.apostles")[apostle]["manner"]))
    if sentences:
        yield narrator.told("end.manner", " ".join(sentences))


def last_time(narrator: Narrator, regret: str, *, verdict_told: bool = False) -> Iterator[Line]:
    """How this Regret went before, and what he said then."""
    handle, before = narrator.spoken_of(regret), narrator.memory["faced"].get(regret)
    if before and not verdict_told:
        text = narrator.vary(f"end.last_time.{before['verdict']}", handle=handle)
        if before["answer"]:
            text += " " + narrator.vary("end.last_time.answer", answer=before["answer"])
        yield narrator.told("end.last_time", text)
    elif before and before["answer"]:
        key = "dream" if before["verdict"] in _TAUNTS else "refresh"
        text = narrator.vary(f"end.last_time.said.{key}", answer=before["answer"])
        yield narrator.told("end.last_time", text)
    elif (raised := narrator.memory["raised"].get(regret)) and raised["answer"]:
        text = narrator.vary("end.last_time.raised", handle=handle, **raised)
        yield narrator.told("end.last_time", text)


def _taunt(narrator: Narrator, regret: str, lord: str) -> str:
    """The Lord's own reminder, if he has tempted with this before and was answered."""
    before = narrator.memory["faced"].get(regret)
    if not (before and before["answer"] and before["verdict"] in _TAUNTS):
        return ""
    template = narrator.book.entries("end.apostles")[lord].get(_TAUNTS[before["verdict"]], "")
    return narrator.fill(template, answer=before["answer"])


EVENTS: Wording = {
    "end.dream": dream,
    "end.tempted": tempted,
    "end.rested": rested,
    "end.faced": faced,
}
ASKS: Wording = {"end.regret": which_regret}
STORY_ASKS: Wording = {"end.regret": a_few_regrets}
