"""Real-life notes that the player has removed or replaced leave the save at once."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from evensong_journals.saves.records import Turn


def without(turns: Iterable[Turn], notes: Collection[str]) -> list[Turn]:
    return [_without(turn, notes) for turn in turns]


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
