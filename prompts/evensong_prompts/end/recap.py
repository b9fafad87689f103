"""Who, where and what now, for a player who may have been away a month. It changes nothing."""

from collections.abc import Iterator
from dataclasses import replace

from evensong_prompts.end.narrator import Narrator
from evensong_prompts.end.sheet import how_far, stops_left
from evensong_prompts.lines import Line


def recap(narrator: Narrator) -> Iterator[Line]:
    journey, last_at = narrator.state, narrator.memory["last_at"]
    if journey.stage == "creation":
        yield narrator.part("letter")
        yield narrator.told("end.recap", narrator.say("end.recap.letter"))
        return
    at_the_end = journey.stage in ("ritual", "over")
    key = "graystead" if at_the_end else "road" if last_at else "setting_out"
    yield narrator.part("ritual" if at_the_end else "road")
    where = narrator.say(f"end.recap.{key}", at=last_at)
    yield narrator.told("end.recap", f"{_who(narrator)} {where}")
    if not journey.ending:
        for echo in narrator.memory["echoes"]["words"][-1:]:
            yield narrator.line("end.recap.words", words=echo["what"], at=echo["at"])
        about_to_be_said = narrator.question and narrator.question.id == "end.setting"
        far = stops_left if narrator.story_pace else how_far
        distance = "" if at_the_end or about_to_be_said else far(narrator)
        grief = narrator.wizard.grief
        standing = narrator.say("end.recap.standing", grief=grief, distance=distance)
        yield Line("end.standing", standing.strip())
        yield narrator.line("end.recap.regrets")
    yield from open_scene(narrator)


def open_scene(narrator: Narrator) -> Iterator[Line]:
    if here := narrator.open_scene:
        yield narrator.heading(here.heading)
        if here.opening and not here.framing.veiled:
            yield Line("end.recap_scene", here.framing.mine or here.opening, "story")
            if here.regret:
                # The page names it again, since the answer may be the first thing there.
                names = narrator.blanks()
                facing = narrator.told(
                    "end.recap.facing", narrator.say("end.recap.facing", **names)
                )
                heard = any(names[each] in here.opening for each in ("regret", "handle"))
                yield replace(facing, style="page" if heard else "info")


def _who(narrator: Narrator) -> str:
    """A wizard of the player's own may share a ready-made one's name, but not their Regrets."""
    regrets = {regret.text for regret in narrator.wizard.regrets}
    for entry in narrator.book.where("end.wizards", name=narrator.name):
        if regrets & set(entry["relationships"]):
            return narrator.say("end.recap.ready_made", about=narrator.fill(entry["about"]))
    return narrator.say("end.recap.own", name=narrator.name)
