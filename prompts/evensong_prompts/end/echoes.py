"""What happened earlier and comes back: Resolution picks, Fallout, and the player's own words."""

from collections.abc import Iterator
from typing import Any

from evensong_prompts.cast.members import Member
from evensong_prompts.end.narrator import Narrator
from evensong_prompts.lines import Line
from evensong_prompts.quoting import quotation

SORTS = ("pick", "words", "aspect")
KEPT_OF_EACH = 16
PICKS_AT_GRAYSTEAD = 3


def remember(narrator: Narrator, sort: str, what: str) -> None:
    """`what` is the id of a pick or an Aspect, or a passage."""
    if what:
        what = quotation(what) if sort == "words" else what
        echo = {"what": what, "at": narrator.here.at, "turn": narrator.state.turn, "heard": False}
        echoes = narrator.memory["echoes"][sort]
        echoes[:] = [*echoes, echo][-KEPT_OF_EACH:]


def origin(narrator: Narrator, aspect: str) -> str:
    """Where an Aspect was come by, if Fallout brought it."""
    echoes = narrator.memory["echoes"]["aspect"]
    return next((echo["at"] for echo in echoes if echo["what"] == aspect), "")


def on_the_road(narrator: Narrator) -> Iterator[Line]:
    """Every other turn, a pick that has not come back yet, if there is room for it at the end."""
    picks = _picks(narrator)
    waiting = [echo for echo in picks if not echo["heard"]]
    if waiting and narrator.state.turn % 2 and len(picks) - len(waiting) < PICKS_AT_GRAYSTEAD:
        waiting[0]["heard"] = True
        yield _recalled(narrator, waiting[0], "recalled")


def of_the_cast(narrator: Narrator) -> Iterator[Line]:
    """One whom no Regret will bring up comes to mind at the next stop."""
    unheard: Iterator[Member] = (
        each for each in narrator.cast if not (each["parts"] or each["scenes"])
    )
    if member := next(unheard, None):
        member["scenes"] += 1
        key = f"end.comes_to_mind.{member['kind']}"
        yield narrator.told("end.echo", narrator.vary(key, handle=narrator.handle_of(member)))


def at_graystead(narrator: Narrator) -> Iterator[Line]:
    """A few picks, first those recalled on the road, so that each leads somewhere. His words."""
    picks = {echo["what"]: echo for echo in _picks(narrator)}.values()
    chosen = sorted(picks, key=lambda echo: not echo["heard"])[:PICKS_AT_GRAYSTEAD]
    for echo in sorted(chosen, key=lambda echo: echo["turn"]):
        yield _recalled(narrator, echo, "graystead")
    if parting := narrator.memory["parting"]:
        yield narrator.told("end.echo", narrator.say("end.echo.parting", words=parting))
    else:
        for echo in narrator.memory["echoes"]["words"][-1:]:
            text = narrator.vary("end.echo.words", words=echo["what"], at=echo["at"])
            yield narrator.told("end.echo", text)


def _picks(narrator: Narrator) -> list[dict[str, Any]]:
    """A pick may have left with its pack."""
    known = narrator.book.entries("end.outcomes")
    return [echo for echo in narrator.memory["echoes"]["pick"] if echo["what"] in known]


def _recalled(narrator: Narrator, pick: dict[str, Any], where: str) -> Line:
    outcome = narrator.book.entries("end.outcomes")[pick["what"]]
    return narrator.told("end.echo", narrator.fill(outcome[where], at=pick["at"]))
