"""The one way any part of Evensong says no."""

from typing import Any


class Refusal(Exception):
    """Something cannot be done, and nothing has changed.

    It carries facts, not a sentence: `key` names the line of wording that explains it.
    """

    def __init__(self, key: str, /, **facts: Any) -> None:
        super().__init__(key)
        self.key = key
        self.facts = facts
