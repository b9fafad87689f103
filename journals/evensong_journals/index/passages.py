"""Each story's cast, and the passages that speak of one of them."""

import re
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from evensong_journals.index.folding import fold, words
from evensong_journals.index.listing import OLDEST_FIRST, Filters
from evensong_journals.index.query import Query, Term, any_of
from evensong_journals.index.scenes import Source, read
from evensong_journals.index.searching import FILES_WITH, Scope
from evensong_journals.index.snippets import Span, matches
from evensong_journals.index.stored import unpacked
from evensong_journals.pages.facts import OWN_WORDS, with_scenes
from evensong_journals.pages.page import Block

_OWNERS = {"a", "an", "the", "my", "our", "your", "his", "her", "their"}
_JOINTS = {"of", "at", "in", "on", "by", "for", "from", "to", "with", "under", "that", "where"}
_TITLES = {"aunt", "uncle", "cousin", "mr", "mrs", "miss", "dr", "sir", "lady", "old", "little"}
_NOT_PASSAGES = ("title", "part", "scene", "card", "sheet", "mechanics", "property")


class CastMember(NamedTuple):
    name: str
    kind: str
    story: str
    character: str


class Passage(NamedTuple):
    source: Source
    position: int
    scene: int
    heading: str
    block: Block
    marked: tuple[Span, ...]


def members(db: Connection, filters: Filters) -> list[CastMember]:
    """Each story's, as its last page to have a cast gives them. The oldest story is first."""
    where, values = filters.sql()
    rows = db.execute(
        "select members.name, kind, story, title, id from files cross join members on file = id"
        f" where {where} order by {OLDEST_FIRST}, position",
        values,
    ).fetchall()
    last = {story: id for _, _, story, _, id in rows}
    return [CastMember._make(row[:4]) for row in rows if last[row[2]] == row[4]]


def passages(db: Connection, name: str, filters: Filters) -> list[Passage]:
    """In the order they were played. The name need not be in any cast."""
    if not (wanted := _bare(name)):
        return []
    # In a story whose cast has it, the player may call it by less: "the knife", or "Edric".
    short: dict[str, list[Term]] = {}
    proper = False
    cast = members(db, filters)
    for each in (each for each in cast if _bare(each.name) == wanted):
        others = [other.name for other in cast if other.story == each.story and other != each]
        taken = set(words(" ".join([each.character, *others])))
        short[each.story] = [Term((word,)) for word in _short(each) if word not in taken]
        proper |= len(wanted) == 1 and each.name.split()[-1].istitle()
    terms = {Term(wanted), *(term for each in short.values() for term in each)}
    scope = Scope.of(db, Query(), filters, False)
    files = scope.files(
        f"story is not null and id in ({FILES_WITH})",
        any_of(form for term in terms for form in _forms(term)),
    )
    pages = [read(db, file) for file in reversed(list(files))]
    told = _patterns([Term(wanted)])
    # Will is a word too, and Jago is not. The companion never slips into lower case.
    ambiguous = proper and any(
        block.text[start].islower()
        for _, _, text in pages
        for block in unpacked(text)
        if block.kind not in OWN_WORDS
        for start, _ in matches(block.text, told)
    )
    found: list[Passage] = []
    for source, _, text in pages:
        own = _patterns([Term(wanted), *short.get(source.story or "", ())])
        found += _in_page(source, unpacked(text), told, own, ambiguous)
    # A session that is taken up in mid-scene sets the scene again.
    firsts = {(each.source.story, each.heading, each.block): each for each in reversed(found)}
    return [
        each
        for each in found
        if each.block.kind in OWN_WORDS
        or firsts[each.source.story, each.heading, each.block] is each
    ]


def _in_page(
    source: Source,
    blocks: Sequence[Block],
    told: Sequence[re.Pattern[str]],
    own: Sequence[re.Pattern[str]],
    ambiguous: bool,
) -> Iterator[Passage]:
    """The answer to a question about them is about them too."""
    asked = False
    played = (block for block in blocks if block.kind != "property")
    for position, (scene, heading, block) in enumerate(with_scenes(played)):
        if block.kind in _NOT_PASSAGES or not block.text:
            asked = False
            continue
        spans = matches(block.text, own if block.kind in OWN_WORDS else told)
        links = " | ".join(re.findall(r"\[\[[^][|]*", block.source))
        elsewhere = any(each.search(fold(f"{block.title} | {links}")) for each in told)
        if ambiguous and not block.text.islower():
            spans = [span for span in spans if not block.text[span[0]].islower()]
        if spans or elsewhere or (asked and block.kind in OWN_WORDS):
            yield Passage(source, position, scene, heading, block, tuple(spans))
        asked = bool(spans) and block.kind not in OWN_WORDS and block.text.endswith("?")


def _bare(name: str) -> tuple[str, ...]:
    """The page says "her gran" for "my gran"."""
    found = words(name)
    return tuple(found[1:] if len(found) > 1 and found[0] in _OWNERS else found)


def _short(member: CastMember) -> list[str]:
    if member.kind == "person":
        names = (word for word in member.name.split() if word.istitle() and word.isalpha())
        return [word for word in map(fold, names) if word not in _TITLES | _OWNERS]
    found = _bare(member.name)
    end = next((at for at, word in enumerate(found) if at and word in _JOINTS), len(found))
    return [word for word in found[end - 1 : end] if len(word) > 2]


def _forms(term: Term) -> list[Term]:
    *first, last = term.words
    return [term, Term((*first, f"{last}s"))] if len(last) > 3 else [term]


def _patterns(terms: Sequence[Term]) -> list[re.Pattern[str]]:
    return [re.compile(form.pattern) for term in terms for form in _forms(term)]
