"""A passage that grows a phrase at a time, until the player says that it is done."""

import re
from collections.abc import Sequence

from evensong_companion.listening.likeness import words

DONE = "/done"


class Passage:
    def __init__(self) -> None:
        self.text = ""

    def add(self, more: str) -> None:
        self.text = f"{self.text} {more.strip()}".strip()

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


def before_ending(phrase: str, endings: Sequence[str]) -> str | None:
    """What comes before a closing "Done.", or None if there is none. "It is done" is no ending."""
    *_, last = re.finditer(r"^|[.!?,…]['\"”’]?\s+(?=\w)", phrase)
    # After a comma, "finished" may well belong to the sentence.
    allowed = endings[:1] if last[0].startswith(",") else endings
    if words(phrase[last.end() :]) not in [words(ending) for ending in allowed]:
        return None
    return re.sub(",$", ".", phrase[: last.end()].strip())
