"""The questions by which a cast is gathered."""

from dataclasses import replace

from evensong_prompts.cast import noticing
from evensong_prompts.cast.members import KINDS, MOST, Member
from evensong_prompts.cast.proposals import name_in, short_name, tidied
from evensong_prompts.lines import Option, Question, Telling
from evensong_prompts.teller import Teller


def words(teller: Teller, id: str, text: str, default: str = "") -> Telling[str]:
    """A few words, which Enter skips unless there is a default."""
    hint = teller.say("cast.enter_for", default=default) if default else teller.say("cast.skip")
    said: str = yield from teller.ask(Question(id, "text", text, default, hint=hint))
    return said


def choose(teller: Teller, id: str, text: str, options: list[Option], default: str) -> Telling[str]:
    return teller.ask(replace(teller.choice(id, text, options, default), aside=True))


def called(teller: Teller) -> Telling[None]:
    if len(teller.name.split()) > 1:
        text = teller.say("cast.ask_called", full=teller.name)
        said = yield from words(teller, f"{teller.game}.called", text, short_name(teller.name))
        teller.cast.call(tidied(name_in(said)))


def person(teller: Teller, name: str, gone: bool, part: str = "") -> Telling[Member]:
    """Add a person, asking whether they are gone. `gone` is the guess."""
    if not teller.cast.named(name, "person"):
        options = [Option(id, teller.say(f"cast.is.{id}")) for id in ("near", "gone")]
        text = teller.say("cast.ask_gone", member=teller.worded(name))
        usual = "gone" if gone else "near"
        gone = (yield from choose(teller, "cast.gone", text, options, usual)) == "gone"
        if gone:
            yield from teller.teach("cast.teach_gone")
    return teller.cast.add(name, "person", gone=gone, part=part)


def any_sort(teller: Teller, name: str, gone: bool) -> Telling[Member]:
    """Add a name, asking what it is the name of."""
    options = [Option(id, teller.say(f"cast.sort.{id}")) for id in ("near", "gone", *KINDS[1:])]
    text = teller.say("cast.ask_sort", member=teller.worded(name))
    sort = yield from choose(teller, "cast.sort", text, options, "gone" if gone else "near")
    return teller.cast.add(name, sort if sort in KINDS else "person", gone=sort == "gone")


def prepare_offer(teller: Teller) -> None:
    """Settled as a scene ends, so that the next replays alike however names come to be noticed."""
    teller.cast.kept["offer"] = noticing.due(teller.cast, teller.game, teller.name)


def offer(teller: Teller) -> Telling[Member | None]:
    if not (name := teller.cast.kept.pop("offer", "")) or len(teller.cast.members) >= MOST:
        return None
    teller.cast.kept["offered"].append(name)
    options = [Option(id, teller.say(f"common.{id}")) for id in ("yes", "no")]
    text = teller.say("cast.offer", member=name)
    if (yield from choose(teller, "cast.offer", text, options, "no")) == "no":
        return None
    member = yield from any_sort(teller, name, gone=False)
    yield teller.line("cast.added", member=name)
    return member
