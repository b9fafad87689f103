"""Real-life notes that the player has removed or replaced leave the save at once."""

from collections.abc import Collection
from dataclasses import replace

from evensong_journals.saves.records import Turn
from evensong_journals.saves.save import Save


def forget(save: Save, notes: Collection[str]) -> None:
    save.turns[:] = [_without(turn, notes) for turn in save.turns]
    save.holds_undone = True  # If the file cannot be written now, closing tries again.
    save.rewrite()


def _without(turn: Turn, notes: Collection[str]) -> Turn:
    answers = [
        {**answer, "value": ""}
        if answer.get("private") and answer.get("value") in notes
        else answer
        for answer in turn.answers
    ]
    if not (checkpoint := turn.checkpoint):
        return replace(turn, answers=answers)
    memory = checkpoint["memory"]
    kept = {key: note for key, note in memory.get("private", {}).items() if note not in notes}
    checkpoint = {**checkpoint, "memory": {**memory, "private": kept}}
    return replace(turn, answers=answers, checkpoint=checkpoint)
