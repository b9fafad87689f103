"""Going on from a save that is damaged in the middle."""

from dataclasses import replace
from pathlib import Path

from evensong_journals.saves.save import Save
from evensong_journals.store import read_bytes, set_aside


def mend(save: Save) -> Path:
    """Set the damaged file aside, byte for byte, and keep all that can be played from.

    Returns where the damaged file now is.
    """
    aside = set_aside(read_bytes(save.path), save.path, ".damaged-{}")
    turns = save.turns
    scene = max(number for number, turn in enumerate(turns) if turn.checkpoint)
    gaps = (number for number in range(scene, len(turns)) if turns[number].kind == "lost")
    del turns[next(gaps, len(turns)) :]
    # The pages hold more than the save now does, so they are never written again.
    theirs = {"size": 0, "hash": "", "turns": len(turns)}
    save.sittings = {
        session: replace(each, first=min(each.first, len(turns)), whole=True, theirs=theirs)
        for session, each in save.sittings.items()
    }
    save.rewrite()
    return aside
