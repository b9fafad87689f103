"""What the entries of a pack's collections must hold. Each game lists its own shapes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from evensong_engine.refusal import Refusal
from evensong_prompts.book import Entry


@dataclass(frozen=True)
class Field:
    kind: type = str
    """str, dict for names with whole numbers, or list for a list of texts."""
    blanks: tuple[str, ...] | None = ()
    """Blanks allowed besides the name and pronouns. None marks text that is not a template."""
    one_of: tuple[str, ...] = ()
    refers: str = ""
    """The collection in which this must be an id."""
    optional: bool = False
    follows: tuple[str, ...] = ()
    """The fields that it is written to go with. It is dropped if a pack replaces one without it."""


@dataclass(frozen=True)
class Shape:
    fields: Mapping[str, Field] = field(default_factory=dict)
    check: Callable[[Entry], object] | None = None
    """Raises Refusal if an entry with the right fields still breaks a rule of the game."""
    ids_from: str = ""
    """The collection whose ids these must be. A collection that names itself cannot be added to."""


LITERAL = Field(blanks=None)
PROSE = Field()
NAMES = Field(list, None)


def prose(*blanks: str) -> Field:
    return Field(blanks=blanks)


def several(*blanks: str) -> Field:
    return Field(list, blanks)


def one_of(*values: str) -> Field:
    return Field(blanks=None, one_of=values)


def optional(usual: Field, *follows: str) -> Field:
    return replace(usual, optional=True, follows=follows)


def id_in(collection: str) -> Field:
    return Field(blanks=None, refers=collection)


def check_gone(character: Entry, cast: Iterable[str]) -> None:
    """A slip in a name would bring someone who is dead on stage."""
    known = {name.casefold() for name in cast}
    for name in character.get("gone", ()):
        if name.casefold() not in known:
            raise Refusal("packs.not_in_cast", value=name[:40])
