"""/cast: listing the cast, and changing it. Whatever the command leaves out is asked for."""

import re
from collections.abc import Iterator

from evensong_engine.refusal import Refusal
from evensong_prompts.cast import asking
from evensong_prompts.cast.members import KINDS, Member, checked, split_change
from evensong_prompts.cast.proposals import less_asides, seems_gone, tidied
from evensong_prompts.lines import Line, Option, Telling
from evensong_prompts.teller import Teller

_NONE = "none"
_SORTED = re.compile(
    rf"(?i)(?:an? )?(?P<first>{'|'.join(KINDS)})(?:[: ] ?|$)(?P<after>.*)"
    rf"|(?P<before>.*?),? (?:as )?(?:an? )(?P<last>{'|'.join(KINDS)})"
)


def show(teller: Teller, _: str) -> list[Line]:
    rows = list(listing(teller)) or [teller.say("cast.empty")]
    text = "\n".join([*rows, teller.say(f"{teller.game}.cast.changes")])
    return [Line("cast.list", text, facts={"cast": teller.cast.sheet()})]


def listing(teller: Teller) -> Iterator[str]:
    if teller.cast.called:
        yield teller.say("cast.called", full=teller.name)
    for member in teller.cast:
        how = "gone" if member["gone"] else "near"
        notes = [teller.say(f"cast.kind.{member['kind']}.{how}")]
        notes += map(teller.part_played, member["parts"])
        yield teller.say("cast.row", member=teller.handle_of(member), notes=", ".join(notes))
    yield from teller.more_of_cast()


def change(teller: Teller, words: str) -> Telling[Member | None]:
    """Returns whoever was added."""
    if not teller.under_way:
        raise Refusal("cast.not_yet")
    verb, rest = split_change(words)
    if verb == "add":
        return (yield from _add(teller, rest))
    if verb == "called":
        text = teller.say("cast.ask_called", full=teller.name)
        if name := tidied(rest or (yield from asking.words(teller, "cast.name", text))):
            teller.cast.call(name)
        yield teller.line("cast.called", full=teller.name)
    elif verb == "rename":
        yield from _rename(teller, rest)
    elif verb not in ("remove", "gone", "near"):
        raise Refusal(f"{teller.game}.cast.changes")
    elif member := (yield from _which(teller, rest, verb)):
        if verb == "remove":
            teller.cast.remove(member)
        else:
            member["gone"] = verb == "gone"
        yield teller.line(f"cast.done.{verb}", member=teller.handle_of(member))
    return None


def _add(teller: Teller, words: str) -> Telling[Member | None]:
    sort = ""
    if found := _SORTED.fullmatch(words):
        sort, words = (found["first"] or found["last"]).lower(), found["after"] or found["before"]
    words = words or (yield from asking.words(teller, "cast.name", teller.say("cast.ask_name")))
    if not (name := less_asides(checked(tidied(words).partition(",")[0]))):
        return None
    member, gone = teller.cast.named(name), seems_gone(words)
    if sort == "person":
        member = yield from asking.person(teller, name, gone)
    elif sort:
        member = teller.cast.add(name, sort)
    elif not member:
        member = yield from asking.any_sort(teller, name, gone)
    yield teller.line("cast.added", member=teller.handle_of(member))
    return member


def _rename(teller: Teller, words: str) -> Telling[None]:
    """Either name may have "to" in it, so each is tried for the join."""
    cuts = [(words[: to.start()], words[to.end() :]) for to in re.finditer(" (?:to|as) ", words)]
    old, new = next((cut for cut in reversed(cuts) if _meant(teller, cut[0])), (words, ""))
    if not (member := (yield from _which(teller, old, "rename"))):
        return
    text = teller.say("cast.ask_new_name", member=teller.handle_of(member))
    if new := tidied(new or (yield from asking.words(teller, "cast.name", text))):
        if teller.cast.named(new) not in (None, member):
            raise Refusal("cast.name_taken", member=new)
        teller.cast.kept["offered"].append(member["name"])
        member["name"] = checked(new)
        yield teller.line("cast.done.rename", member=teller.handle_of(member))


def _which(teller: Teller, words: str, verb: str) -> Telling[Member | None]:
    if not teller.cast.members:
        raise Refusal("cast.empty")
    among = _meant(teller, words) if words else teller.cast.members
    if not among:
        names = teller.book.listed(each["name"] for each in teller.cast)
        raise Refusal("cast.unknown", typed=words[:60], names=names)
    if words and len(among) == 1:
        return among[0]
    by_id = {f"member-{each['id']}": each for each in among}
    options = [Option(id, each["name"]) for id, each in by_id.items()]
    options.append(Option(_NONE, teller.say("cast.back")))
    text = teller.say(f"cast.which.{verb}")
    return by_id.get((yield from asking.choose(teller, "cast.which", text, options, _NONE)))


def _meant(teller: Teller, words: str) -> list[Member]:
    """Those with this name, as it was typed or as we say it, or else with these words in theirs."""
    wanted = tidied(words).casefold()
    names = [(m, (m["name"].casefold(), teller.handle_of(m).casefold())) for m in teller.cast]
    exact = [member for member, forms in names if wanted in forms]
    return exact or [member for member, forms in names if f" {wanted} " in f" {forms[0]} "]
