"""What the entries of a pack's collections must hold. Each game lists its own shapes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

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


@dataclass(frozen=True)
class Shape:
    fields: Mapping[str, Field] = field(default_factory=dict)
    check: Callable[[Entry], object] | None = None
    """Raises Refusal if an entry with the right fields still breaks a rule of the game."""
    ids_from: str = ""
    """The collection whose ids these must be. A collection that names itself cannot be added to."""


LITERAL = Field(blanks=None)
PROSE = Field()


def prose(*blanks: str) -> Field:
    return Field(blanks=blanks)


def several(*blanks: str) -> Field:
    return Field(list, blanks)


def one_of(*values: str) -> Field:
    return Field(blanks=None, one_of=values)


def id_in(collection: str) -> Field:
    return Field(blanks=None, refers=collection)
