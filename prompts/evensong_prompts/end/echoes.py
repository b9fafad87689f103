"""What happened earlier and comes back: Resolution picks, Fallout, and the player's own words."""

from collections.abc import Iterator
from typing import Any

from evensong_prompts.end.narrator import Narrator, quotation
from evensong_prompts.lines import Line

SORTS = ("pick", "words", "aspect")
KEPT_OF_EACH = 8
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
    """One thing from an earlier turn that has not come back yet. The sorts take turns."""
    first = narrator.state.turn % len(SORTS)
    for sort in SORTS[first:] + SORTS[:first]:
        for echo in _still_true(narrator, sort):
            waited = narrator.state.turn - echo["turn"]
            if not echo["heard"] and waited >= (2 if sort == "words" else 1):
                echo["heard"] = True
                yield _recalled(narrator, sort, echo, "recalled")
                return


def at_graystead(narrator: Narrator) -> Iterator[Line]:
    """A few picks, those not yet recalled first, then the last of his Fallout and of his words."""
    picks = {echo["what"]: echo for echo in _still_true(narrator, "pick")}.values()
    chosen = sorted(picks, key=lambda echo: echo["heard"])[:PICKS_AT_GRAYSTEAD]
    echoes = [("pick", echo) for echo in sorted(chosen, key=lambda echo: echo["turn"])]
    echoes += [("aspect", echo) for echo in _still_true(narrator, "aspect")[-1:]]
    for sort, echo in echoes:
        yield _recalled(narrator, sort, echo, "graystead")
    if parting := narrator.memory["parting"]:
        yield narrator.told("end.echo", narrator.say("end.echo.parting", words=parting))
    else:
        for echo in _still_true(narrator, "words")[-1:]:
            yield _recalled(narrator, "words", echo, "graystead")


def _still_true(narrator: Narrator, sort: str) -> list[dict[str, Any]]:
    """An Aspect may have been lost since, and a pick may have left with its pack."""
    known = {
        "pick": narrator.book.entries("end.outcomes"),
        "aspect": [aspect.id for aspect in narrator.wizard.aspects],
    }
    echoes = narrator.memory["echoes"][sort]
    return [echo for echo in echoes if sort not in known or echo["what"] in known[sort]]


def _recalled(narrator: Narrator, sort: str, echo: dict[str, Any], where: str) -> Line:
    what, at = echo["what"], echo["at"]
    if sort == "pick":
        text = narrator.fill(narrator.book.entries("end.outcomes")[what][where], at=at)
    elif sort == "words":
        text = narrator.vary("end.echo.words", words=what, at=at)
    else:
        aspect = narrator.wizard.aspect(what)
        key = f"end.echo.{where}.{'gift' if aspect.sides > 4 else 'hurt'}"
        text = narrator.vary(key, aspect=aspect.name, at=at)
    return narrator.told("end.echo", text)
