"""A wizard's cast: a handle for each Regret, and changing them."""

from evensong_engine.end.wizard import Regret
from evensong_prompts.book import Entry
from evensong_prompts.cast import asking, command
from evensong_prompts.cast.members import Member
from evensong_prompts.cast.proposals import handle_for, less_asides, seems_gone, tidied
from evensong_prompts.end.narrator import Narrator
from evensong_prompts.end.shapes import REGRET_LISTS
from evensong_prompts.lines import Option, Telling

_KINDS = {"relationship": "person", "place": "place", "goal": "thing", "avocation": "thing"}
_NONE = "none"


def take(narrator: Narrator, wizard: Entry) -> None:
    narrator.cast.call(wizard.get("called", ""))
    for regret in narrator.wizard.regrets:
        _join(narrator, regret, *_suggested(regret, [wizard]))


def gather(narrator: Narrator) -> Telling[None]:
    yield from asking.called(narrator)
    yield narrator.line("end.cast.why", "guide")
    for regret in narrator.wizard.regrets:
        usual, gone = _suggested(regret, narrator.book.where("end.wizards"))
        usual = _earlier_handle(narrator, regret) or usual
        text = narrator.say("end.cast.handle", regret=narrator.regret(regret.id))
        said = yield from asking.words(narrator, "end.handle", text, usual)
        name = usual if said == usual else less_asides(said, person=regret.kind == "relationship")
        if name and regret.kind == "relationship":
            yield from asking.person(narrator, name, gone or seems_gone(said), regret.id)
        elif name:
            _join(narrator, regret, name, gone=False)
    yield narrator.line("end.cast.gathered", "guide")


def reworded(narrator: Narrator, regret: Regret) -> Telling[None]:
    """A handle stays while the Regret still has its last word. Otherwise it is another Regret."""
    if not (old := narrator.cast.playing(regret.id)):
        return
    name, gone = _suggested(regret, [])
    if _speaks_of(regret, old["name"]):
        old["gone"] |= gone
        return
    narrator.cast.release(regret.id)
    if not old["parts"]:
        narrator.cast.remove(old)
    if tidied(name):
        _join(narrator, regret, name, gone)
        yield narrator.line("end.cast.reworded", handle=narrator.spoken_of(regret.id))


def change(narrator: Narrator, words: str) -> Telling[None]:
    if member := (yield from command.change(narrator, words)):
        yield from _give_regret(narrator, member)


def offer(narrator: Narrator) -> Telling[None]:
    if member := (yield from asking.offer(narrator)):
        yield from _give_regret(narrator, member)


def _give_regret(narrator: Narrator, member: Member) -> Telling[None]:
    """One who is added may stand for a Regret that has no handle."""
    free = [each for each in _regrets_for(narrator, member) if not narrator.cast.playing(each.id)]
    if not free:
        return
    options = [Option(each.id, narrator.regret(each.id)) for each in free]
    options.append(Option(_NONE, narrator.say("end.cast.no_regret")))
    usual = next((each.id for each in free if _speaks_of(each, member["name"])), _NONE)
    text = narrator.say("end.cast.stands_for", member=narrator.handle_of(member))
    if (id := (yield from asking.choose(narrator, "cast.regret", text, options, usual))) != _NONE:
        member["parts"].append(id)


def _regrets_for(narrator: Narrator, member: Member) -> list[Regret]:
    return [each for each in narrator.wizard.regrets if _KINDS[each.kind] == member["kind"]]


def _suggested(regret: Regret, wizards: list[Entry]) -> tuple[str, bool]:
    """Its handle, and whether they are gone: as a ready-made wizard has them, or from its words."""
    for wizard in wizards:
        texts = [text for field in REGRET_LISTS for text in wizard[field]]
        if "handles" in wizard and regret.text in texts:
            name = wizard["handles"][texts.index(regret.text)]
            return name, name.casefold() in map(str.casefold, wizard.get("gone", ()))
    gone = regret.kind == "relationship" and seems_gone(regret.text)
    return handle_for(regret.text, regret.kind), gone


def _earlier_handle(narrator: Narrator, regret: Regret) -> str:
    """What an earlier wizard, whose Regret it was, called it."""
    names: list[str] = (
        narrator.options.get("earlier", {}).get("cast", {}).get(_KINDS[regret.kind], [])
    )
    return next((name for name in names if _speaks_of(regret, name)), "")


def _speaks_of(regret: Regret, handle: str) -> bool:
    return handle.split()[-1].casefold() in regret.text.casefold()


def _join(narrator: Narrator, regret: Regret, name: str, gone: bool) -> None:
    narrator.cast.add(name, _KINDS[regret.kind], gone=gone, part=regret.id)
