"""The last morning: what becomes of his people, places and things."""

from collections.abc import Iterator

from evensong_prompts.cast.members import Member
from evensong_prompts.end.narrator import Narrator
from evensong_prompts.lines import Line

_PEOPLE_LAST = ("place", "thing", "person")


def afterwards(narrator: Narrator, ending: str) -> Iterator[Line]:
    """No two are given the same line. Any who are left over are remembered together."""
    entries = narrator.book.entries("end.mornings")
    unused = [entries[id] for id in narrator.chance.order("mornings", list(entries))]
    told, others = {}, []
    for member in narrator.cast:
        kind, mood = _standing(narrator, member)
        when = "gone" if member["gone"] else "near"
        suited = [
            entry
            for entry in unused
            if (entry["kind"], entry["ending"], entry.get("when", when)) == (kind, ending, when)
        ]
        if entry := min(suited, key=lambda entry: entry["mood"] != mood, default=None):
            unused.remove(entry)
            told[member["id"]] = narrator.fill(entry["text"], handle=narrator.handle_of(member))
        else:
            others.append(narrator.handle_of(member))
    for member in sorted(narrator.cast, key=lambda each: _PEOPLE_LAST.index(each["kind"])):
        if member["id"] in told:
            yield narrator.told("end.morning", told[member["id"]])
    if others:
        names = narrator.book.listed(others)
        yield narrator.told("end.morning", narrator.say("end.death.others", names=names))


def _standing(narrator: Narrator, member: Member) -> tuple[str, str]:
    if not member["parts"]:
        return "relationship" if member["kind"] == "person" else member["kind"], "peace"
    regret = narrator.wizard.regret(member["parts"][0])
    return regret.kind, "peace" if regret.overcome or regret.reconciled else "unsettled"
