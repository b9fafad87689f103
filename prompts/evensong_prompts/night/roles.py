"""Which of her cast takes which role, and which scenes have a role for them."""

from collections.abc import Iterable

from evensong_prompts.book import Entry
from evensong_prompts.cast.members import Cast, Member
from evensong_prompts.template import blanks

KEEPER = "keeper"
"""The part of whoever holds her to the Promise."""
ROLES = {"person": "person", "living": "person", "place": "place", "thing": "thing"}
"""Each blank that a member fills, and their kind."""
CAST_BLANKS = (*ROLES, KEEPER, "breach")


def casting(cast: Cast) -> dict[str, int]:
    """For each role that can be filled, whoever has been in the fewest scenes."""
    found = {}
    for role, kind in ROLES.items():
        able = [each for each in cast if each["kind"] == kind and can_play(each, role)]
        if able:
            found[role] = min(able, key=lambda each: (each["scenes"], KEEPER in each["parts"]))[
                "id"
            ]
    return found


def can_play(member: Member, role: str) -> bool:
    """She does not meet the gone or the keeper in the street, or carry a thing that is gone."""
    if role == "living" and KEEPER in member["parts"]:
        return False
    return not member["gone"] or role in ("person", "place")


def roles_in(entry: Entry, among: Iterable[str] = ROLES) -> set[str]:
    return blanks(" ".join(text for text in entry.values() if isinstance(text, str))) & {*among}
