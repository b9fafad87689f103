"""A story's cast, kept in the teller's memory."""

from collections.abc import Iterator
from typing import Any, TypedDict

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_prompts.cast.proposals import LONGEST

KINDS = ("person", "place", "thing")
MOST = 40
CHANGES = ("add", "rename", "remove", "gone", "near", "called", "keeper", "breach")
_ALIASES = {"delete": "remove", "drop": "remove", "call": "called", "dead": "gone", "away": "gone"}


class Member(TypedDict):
    id: int
    name: str
    kind: str
    gone: bool
    """Dead or far away, and so never met in the flesh."""
    parts: list[str]
    """What they stand for in the game: `keeper`, or a Regret's id."""
    scenes: int
    """How many have had a role for them."""


class Cast:
    def __init__(self, memory: dict[str, Any]) -> None:
        blank = {"members": [], "added": 0, "called": "", "mentions": {}, "offered": []}
        self.kept: dict[str, Any] = memory.setdefault("cast", blank)
        self.members: list[Member] = self.kept["members"]

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    @property
    def called(self) -> str:
        """The character's short name, if they have one."""
        return str(self.kept["called"])

    def call(self, name: str) -> None:
        self.kept["called"] = checked(name)

    def add(self, name: str, kind: str, *, gone: bool = False, part: str = "") -> Member:
        """Someone who is named twice is one member, with both parts."""
        if not (member := self.named(name, kind)):
            if len(self.members) >= MOST:
                raise Refusal("cast.full", most=MOST)
            self.kept["added"] += 1
            id = self.kept["added"]
            member = Member(id=id, name=checked(name), kind=kind, gone=gone, parts=[], scenes=0)
            self.members.append(member)
        member["gone"] |= gone
        if part:
            self.release(part)
            member["parts"].append(part)
        return member

    def release(self, part: str) -> None:
        if member := self.playing(part):
            member["parts"].remove(part)

    def remove(self, member: Member) -> None:
        """Their name is not offered again."""
        self.members.remove(member)
        self.kept["offered"].append(member["name"])

    def named(self, name: str, kind: str = "") -> Member | None:
        same = (each for each in self if each["name"].casefold() == name.casefold())
        return next((each for each in same if kind in ("", each["kind"])), None)

    def numbered(self, id: int) -> Member | None:
        return next((each for each in self if each["id"] == id), None)

    def playing(self, part: str) -> Member | None:
        return next((each for each in self if part in each["parts"]), None)

    def sheet(self) -> list[Facts]:
        return [{"name": each["name"], "kind": each["kind"], "gone": each["gone"]} for each in self]


def split_change(words: str) -> tuple[str, str]:
    """What follows /cast: the change to make, and the rest."""
    verb, _, rest = " ".join(words.split()).partition(" ")
    return _ALIASES.get(verb.lower(), verb.lower()), rest


def is_change(words: str) -> bool:
    return split_change(words)[0] in CHANGES


def checked(name: str) -> str:
    if len(name) > LONGEST:
        raise Refusal("cast.too_long", most=LONGEST)
    return name
