"""Telling the Ritual, the wizard's death, and the close of the story."""

from collections.abc import Iterator

from evensong_prompts.end import echoes, morning
from evensong_prompts.end.narrator import Narrator, OpenScene, Wording
from evensong_prompts.end.regrets import introduction, last_time
from evensong_prompts.lines import Line, Telling
from evensong_prompts.teller import Framing
from evensong_prompts.template import capitalised

COUNTERS = 6
AS_LEFT = ("carried", "struggled", "overcome", "reconciled", "overcome_reconciled")
_SPEECHES = {
    "overcome": "ritual_overcome",
    "reconciled": "ritual_reconciled",
    "dream_lost": "ritual_lost",
    "refresh_lost": "ritual_lost",
}


def graystead(narrator: Narrator) -> Telling[None]:
    place = narrator.setting(narrator.state.settings[-1].id)
    counters = [narrator.book.template("end.ritual.counter", turn) for turn in range(COUNTERS)]
    framing = Framing({**narrator.plain("ritual", "won lost"), "counters": counters})
    narrator.open_scene = OpenScene(place["name"], place["at"], framing)
    yield narrator.part("ritual")
    yield narrator.heading(place["name"])
    yield narrator.told("end.place", narrator.fill(place["description"]))
    yield from echoes.at_graystead(narrator)
    yield narrator.told("end.scene", narrator.say("end.ritual.they_come"))
    yield from narrator.teach("end.teach.ritual")


def voiced(narrator: Narrator, apostle: str, regret: str) -> Telling[None]:
    verdict = narrator.memory["faced"].get(regret, {}).get("verdict")
    speech = yield from _speech(narrator, apostle, regret, _SPEECHES.get(verdict, "ritual"))
    if speech:
        yield from last_time(narrator, regret, verdict_told=speech != "ritual")
    question = narrator.vary("end.ritual.answer", apostle=narrator.apostle(apostle)[1])
    yield from _answered(narrator, apostle, question)


def dark_dreamer(narrator: Narrator, apostle: str) -> Telling[None]:
    yield from _speech(narrator, apostle, "", "ritual")
    yield from _answered(narrator, apostle, narrator.say("end.ritual.last_answer"))


def _speech(narrator: Narrator, apostle: str, regret: str, field: str) -> Telling[str]:
    """Each speech is dealt, so that /x, /veil and /mine reach it. Returns which was made."""
    entry, here = narrator.book.entries("end.apostles")[apostle], narrator.here
    plain = narrator.plain("regret" if regret else "dreamer", "ritual")
    here.speaking = framing = yield from narrator.deal("end.apostles", [entry], plain)
    here.opening, here.regret = "", regret
    if framing.mine or framing.veiled:
        yield narrator.frame("end.speech", framing, "")
        here.speeches += 1
        return ""
    field = field if field in framing.entry else "ritual"
    here.opening = narrator.fill(framing.entry[field], **narrator.blanks(spoken_to=True))
    speaker = capitalised(narrator.apostle(apostle)[0])
    if framing.entry is entry:
        yield from introduction(narrator, apostle, named=True)
    yield Line("end.speech", here.opening, "speech", speaker, "speech")
    here.speeches += 1
    return field


def _answered(narrator: Narrator, apostle: str, question: str) -> Telling[None]:
    answer, speaking = (yield from narrator.invite("end.answer", question)), narrator.here.speaking
    if answer and speaking and (retort := speaking.entry.get("retort")):
        speaker = capitalised(narrator.apostle(apostle)[1])
        yield Line("end.reply", narrator.fill(retort), "speech", speaker, "speech")


def death(narrator: Narrator, ending: str) -> Telling[None]:
    yield narrator.mechanics()
    yield _all_eight(narrator, ending)
    question = narrator.say(f"end.death.{ending}.ask")
    yield from narrator.invite("end.last_moment", question)
    yield narrator.told("end.death", narrator.say(f"end.death.{ending}.told"))

    narrator.here.heading, narrator.here.opening = narrator.say("end.death.heading"), ""
    yield narrator.heading(narrator.here.heading)
    yield from morning.afterwards(narrator, ending)
    yield narrator.told("end.stone", narrator.say(f"end.death.{ending}.stone"))
    usual = narrator.vary(f"end.death.{ending}.epitaph", name=narrator.name)
    epitaph = yield from narrator.ask(
        narrator.phrase("end.epitaph", narrator.say("end.death.ask"), usual)
    )
    if epitaph == usual:
        yield narrator.told("end.epitaph", epitaph)
    else:
        yield Line("end.epitaph", narrator.say("end.death.ask"), "page", keep="narration")
        yield Line("end.epitaph", epitaph, "player", keep="player")

    yield from _as_left(narrator)
    yield narrator.line("end.debrief.out")
    yield from narrator.reflect()
    yield narrator.line("end.debrief.close")


def _all_eight(narrator: Narrator, ending: str) -> Line:
    """The record that they were faced, folded away. His answers stand under the speeches."""
    wizard = narrator.wizard
    lines = (narrator.say(f"page.regret.{each.kind}", regret=each.text) for each in wizard.regrets)
    title = narrator.say(f"page.regret.{ending}", grief=wizard.grief)
    # As paragraphs, which no formatter will run together.
    return Line("end.regret", "\n\n".join(lines), "page", title, "mechanics")


def _as_left(narrator: Narrator) -> Iterator[Line]:
    groups: dict[str, list[str]] = {how: [] for how in AS_LEFT}
    for regret in narrator.wizard.regrets:
        marks = [mark for mark in ("overcome", "reconciled") if getattr(regret, mark)]
        how = "_".join(marks) or ("struggled" if regret.times_faced else "carried")
        groups[how].append(narrator.spoken_of(regret.id))
    yield narrator.told("end.as_left", narrator.say("end.death.left"))
    for how, regrets in groups.items():
        if regrets:
            text = narrator.say(f"end.death.as_left.{how}", regrets=narrator.book.listed(regrets))
            yield narrator.told("end.as_left", text)


EVENTS: Wording = {
    "end.graystead": graystead,
    "end.voiced": voiced,
    "end.dark_dreamer": dark_dreamer,
    "end.death": death,
}
