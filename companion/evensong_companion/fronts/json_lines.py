"""The front for programs: typed lines in, one JSON object a line out."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from evensong_companion.fronts import Backdrop, Front
from evensong_companion.fronts.piped import PipedLines
from evensong_engine.steps import Facts
from evensong_prompts.lines import Line, Question


class JsonFront(Front):
    mode = "json"
    whole_questions = True

    def __init__(self) -> None:
        self._input = PipedLines()

    def tell(self, lines: Sequence[Line]) -> None:
        for line in lines:
            if line.style == "error":
                _emit({"type": "error", "id": line.id, "text": line.text})
            else:
                said = {"type": "say", "id": line.id, "text": line.text, "facts": line.facts}
                _emit(said | {"style": line.style} | ({"title": line.title} if line.title else {}))

    def pose(self, question: Question, backdrop: Backdrop) -> None:
        ask: dict[str, Any] = {
            "type": "ask",
            "id": question.id,
            "kind": question.kind,
            "text": question.text,
            "hint": question.hint,
            "default": question.default,
            "facts": question.facts,
        }
        if question.kind in ("choice", "picks"):
            ask["options"] = [asdict(option) for option in question.options]
        if question.kind in ("number", "picks"):
            ask |= {"min": question.min, "max": question.max}
        if question.kind == "dice":
            ask["dice"] = [asdict(die) for die in question.dice]
        _emit({**ask, **question.extra, "sheet": dict(backdrop.sheet)})

    def read(self, question: Question, backdrop: Backdrop) -> str:
        return self._input.line()

    def read_passage(self, backdrop: Backdrop) -> str:
        return self._input.passage()

    def interrupt(self) -> None:
        self._input.interrupt()

    def unsent(self) -> str:
        return self._input.unsent()

    def finish(self, story: str, finished: bool, sheet: Facts) -> None:
        _emit({"type": "end", "story": story, "finished": finished, "sheet": sheet})


def _emit(message: Facts) -> None:
    # Escaping all but ASCII keeps an object on one line, whatever a reader takes for a line end.
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()
