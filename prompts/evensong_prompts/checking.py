"""Checking a player's pack, so that nothing in it can fail in the middle of a story."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from evensong_engine.night.scenes import CHALLENGES
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book, Entry, Pack, built_in_entries, built_in_lines, flattened
from evensong_prompts.games import GAMES
from evensong_prompts.oracle import DETAILS
from evensong_prompts.shapes import LITERAL, PROSE, Field, Shape, one_of
from evensong_prompts.template import CHARACTER_BLANKS, blanks

_OPEN_FAMILIES = (*GAMES, "play", "door")
"""The families of lines that a pack may reword."""
_RETIRED_LINES = (
    "end.echo.recalled.gift",
    "end.echo.recalled.hurt",
    "end.echo.graystead.gift",
    "end.echo.graystead.hurt",
    "end.status.distance",
)
"""These are no longer said. A pack that rewords one must still load."""
_ONCE_QUOTING = (
    *(f"end.faced.{each}" for each in ("overcome", "dream_lost", "reconciled", "refresh_lost")),
    *(f"end.plain.{each}" for each in ("dream.speech", "refresh.scene", "reminder.scene")),
)
"""These use a Regret's handle. A pack that has them quote the whole Regret must still load."""
_ORACLE_SHAPES = {
    "oracle.sparks": Shape({"game": one_of(*GAMES), "text": PROSE}),
    "oracle.twists": Shape({"text": PROSE}),
    "oracle.details": Shape({"kind": one_of(*DETAILS), "text": PROSE}),
    "oracle.names": Shape(
        {"game": one_of(*GAMES), "text": LITERAL, "list": one_of("women", "men")}
    ),
}


class BadEntry(Exception):
    def __init__(self, entry: str, why: Refusal) -> None:
        super().__init__(entry)
        self.entry = entry
        self.why = why


def shapes() -> dict[str, Shape]:
    """Every collection that a pack may add to."""
    modules = [import_module(f"evensong_prompts.{game}.shapes") for game in GAMES]
    own = {name: shape for module in modules for name, shape in module.SHAPES.items()}
    meanings = re.findall(
        r"^sayings\.(?:option\.|command\.|(?=enter$))([a-z ]+)$",
        "\n".join(built_in_lines("sayings")),
        re.M,
    )
    means = one_of(*(each.replace(" ", "-") for each in meanings))
    return (
        own
        | _ORACLE_SHAPES
        | {"sayings.words": Shape({"means": means, "words": Field(list, None)})}
    )


def checked(table: Mapping[str, Any], beneath: Book) -> Pack:
    """The pack that a file's tables make, laid over a book. Raises BadEntry."""
    known = shapes()
    found = flattened({key: value for key, value in table.items() if key not in ("name", "about")})
    pack: dict[str, dict[str, Any]] = {}
    # A lone [night.cards] for [[night.cards]] is flattened with the rest: put it back together.
    for collection in known:
        group, name = collection.split(".")
        entries = table[group].get(name) if isinstance(table.get(group), dict) else None
        if isinstance(entries, dict):
            found = {key: v for key, v in found.items() if not key.startswith(f"{collection}.")}
            found[collection] = [entries]

    for key, value in found.items():
        try:
            if key.startswith("lines."):
                line = key.removeprefix("lines.")
                if line not in _RETIRED_LINES:
                    pack.setdefault("lines", {})[line] = _line(line, value)
            elif key not in known:
                raise _unknown("collection", key, known)
            elif not isinstance(value, list) or not all(isinstance(v, dict) for v in value):
                raise Refusal("packs.not_entries", collection=key)
        except Refusal as refusal:
            raise BadEntry(key[:80], refusal) from None

    ids: dict[str, dict[str, str]] = {}
    for collection, shape in known.items():  # What is referred to comes before what refers to it.
        if collection not in found:
            continue
        added = pack[collection] = {}
        for each in (collection, shape.ids_from, *(f.refers for f in shape.fields.values())):
            if each and each not in ids:
                ids[each] = {id.lower(): id for id in beneath.entries(each)}
        for number, written in enumerate(found[collection], 1):
            try:
                id = _id(written, shape, ids[collection], ids.get(shape.ids_from))
                if id in added:
                    raise Refusal("packs.id_twice")
                ids[collection][id.lower()] = id
                entry = _laid_over(beneath.entries(collection).get(id, {}), written, shape)
                added[id] = _entry(entry, shape, ids) | {"id": id}
                _unmoved(added[id], built_in_entries(collection).get(id, {}), shape)
                if shape.check:
                    shape.check(added[id])
            except Refusal as refusal:
                label = str(written.get("id") or number)[:60]
                raise BadEntry(f"{collection} {label}", refusal) from None
    if "night.cards" in pack:
        _enough_cards({**beneath.entries("night.cards"), **pack["night.cards"]}.values())
    return pack


def _laid_over(usual: Entry, written: Entry, shape: Shape) -> Entry:
    changed = {name for name in written if written[name] != usual.get(name)}
    stale = {name for name, field in shape.fields.items() if changed.intersection(field.follows)}
    return {name: usual[name] for name in usual if name not in stale} | dict(written)


def _unmoved(entry: Entry, usual: Entry, shape: Shape) -> None:
    """Play counts on each deck and table having at least what is built in."""
    for name, field in shape.fields.items():
        if field.one_of and name in usual and entry.get(name, usual[name]) != usual[name]:
            raise Refusal("packs.moved", field=name, value=usual[name])


def _enough_cards(cards: Iterable[Entry]) -> None:
    drawn = Counter(place.deck for place in CHALLENGES.values())
    for deck in drawn - Counter(card["deck"] for card in cards if not card.get("sensitive")):
        raise BadEntry("night.cards", Refusal("packs.deck_short", deck=deck, count=drawn[deck]))


def _id(entry: Entry, shape: Shape, own: Mapping[str, str], only: Mapping[str, str] | None) -> str:
    id = entry.get("id")
    if not isinstance(id, str) or not re.fullmatch(r"[^\W_][\w-]{0,59}", id := id.strip()):
        raise Refusal("packs.needs_id")
    if id.isdecimal():
        raise Refusal("packs.needs_id")
    if only is not None and id.lower() not in only:
        raise Refusal("packs.no_such_id", field="id", value=id, collection=shape.ids_from)
    return (only or own).get(id.lower(), id)


def _entry(entry: Entry, shape: Shape, ids: Mapping[str, Mapping[str, str]]) -> dict[str, Any]:
    for name in entry.keys() - shape.fields.keys() - {"id"}:
        raise _unknown("field", name, shape.fields)
    for name, field in shape.fields.items():
        if name not in entry and not field.optional:
            raise Refusal("packs.lacks", field=name)
    return {
        name: _value(name, entry[name], field, ids)
        for name, field in shape.fields.items()
        if name in entry
    }


def _value(name: str, value: Any, field: Field, ids: Mapping[str, Mapping[str, str]]) -> Any:
    if field.kind is dict:
        if not isinstance(value, dict) or not all(type(v) is int for v in value.values()):
            raise Refusal("packs.needs_numbers", field=name)
        return value
    texts = _texts(name, value, several=field.kind is list)
    if field.blanks is not None:
        _only_blanks(name, texts, {*field.blanks, *CHARACTER_BLANKS})
    if field.kind is list:
        return texts
    text = texts[0]
    if field.one_of:
        if (word := re.sub(r"[\s_]+", "-", text.lower())) not in field.one_of:
            allowed = Book().listed(field.one_of, "or")
            raise Refusal("packs.needs_one_of", field=name, value=text[:40], allowed=allowed)
        return word
    if field.refers:
        if text.lower() not in ids[field.refers]:
            raise Refusal("packs.no_such_id", field=name, value=text[:40], collection=field.refers)
        return ids[field.refers][text.lower()]
    return text


def _line(key: str, value: Any) -> list[str]:
    family = key.partition(".")[0]
    if family not in _OPEN_FAMILIES:
        raise Refusal("packs.fixed_line", families=Book().listed(_OPEN_FAMILIES))
    if key not in (usual := built_in_lines(family)):
        raise _unknown("line", key, usual)
    allowed = {blank for text in _texts(key, usual[key], several=True) for blank in blanks(text)}
    allowed |= {"regret"} if key in _ONCE_QUOTING else set()
    texts = _texts(key, value, several=True)
    _only_blanks(key, texts, allowed | CHARACTER_BLANKS if family in GAMES else allowed)
    return texts


def _texts(name: str, value: Any, *, several: bool) -> list[str]:
    texts = value if several and isinstance(value, list) else [value]
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise Refusal("packs.needs_text", field=name)
    return [text.strip() for text in texts]


def _only_blanks(name: str, texts: Iterable[str], allowed: Collection[str]) -> None:
    for text in texts:
        for blank in sorted(blanks(text).difference(allowed)):
            offered = Book().listed(sorted(allowed), "or")
            key = "packs.bad_blank" if allowed else "packs.no_blanks"
            raise Refusal(key, field=name, blank=blank[:40], allowed=offered)


def _unknown(what: str, name: str, known: Iterable[str]) -> Refusal:
    (nearest,) = get_close_matches(name[:80], list(known), 1, 0)
    return Refusal(f"packs.unknown_{what}", typed=name[:80], nearest=nearest)
