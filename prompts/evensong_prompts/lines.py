"""Worded output: what a teller hands to the screen, the voice and the page."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:  # A search never loads the engine's steps.
    from evensong_engine.steps import Die, Facts, Kind

T = TypeVar("T")

Style: TypeAlias = Literal[
    "heading",  # an Act, a scene, or the top of a listing
    "verse",  # a card: its line breaks matter, and `title` is its source
    "story",  # the companion, narrating
    "speech",  # a Power or an Apostle: `title` is who speaks
    "player",  # the player's own words, read back
    "result",  # how the dice fell
    "guide",  # a rule or a tip, left out in brief mode
    "info",  # anything else the player asked for or needs; each of its lines stands alone
    "notice",  # something is amiss, and play goes on
    "error",  # a wrong answer or command
    "page",  # never shown or spoken: for the page alone
    "record",  # never shown or spoken: for programs, and for /why
]
UNSEEN = ("page", "record")


@dataclass(frozen=True)
class Line:
    """One thing said. Its text is always plain text, never markup."""

    id: str
    text: str
    style: Style = "info"
    title: str = ""
    keep: str = ""
    """The kind of page block that this becomes, with the same title and text. Empty for none."""
    facts: Facts = field(default_factory=dict)
    rules: tuple[str, ...] = ()
    why: str = ""
    """The faces and sums behind it, which /why gives along with the `rules`."""
    drawn: str = ""
    """The same thing as a table or chart, for the full REPL to show in place of the text."""
    marked: tuple[tuple[int, int], ...] = ()
    """Spans of the text to highlight, such as the words that a search found."""
    private: bool = False
    """It holds real-life words. It is said once, and is never saved, repeated or put in a page."""


@dataclass(frozen=True)
class Option:
    """Shown as "label, note: detail". It is picked by its number, id or label."""

    id: str
    label: str
    note: str = ""
    detail: str = ""
    facts: Facts = field(default_factory=dict)
    known_by: str = ""
    """More words by which a player may speak of it. They are never shown."""

    def __str__(self) -> str:
        head = f"{self.label}, {self.note}" if self.note else self.label
        return f"{head}: {self.detail}" if self.detail else head


@dataclass(frozen=True)
class Question:
    """One thing asked. An empty line answers with the default."""

    id: str
    kind: Kind
    text: str
    default: Any = ""
    options: tuple[Option, ...] = ()
    hint: str = ""
    """Said last: what Enter does, and any command worth knowing here."""
    min: int = 0
    max: int = 0
    dice: tuple[Die, ...] = ()
    facts: Facts = field(default_factory=dict)
    extra: Facts = field(default_factory=dict)
    """More keys for the JSON protocol, such as `odds`."""
    rules: tuple[str, ...] = ()
    passage: bool = False
    """A text that may run to paragraphs, as against a name or a phrase."""
    veils: bool = False
    """An invitation to narrate, which /veil passes over."""
    gm: Literal["", "frames", "tells"] = ""
    """It is put to a human GM. /x and /veil answer one that `frames` again, with a Dealt."""
    chains: bool = False
    """Words after the option answer the next question too, as in "tap staff"."""
    private: bool = False
    """The answer stays in the save: it is in no page, input history or log."""
    waits: bool = False
    """Nothing is asked. Play waits for Enter, and takes no talk in the room for an answer."""
    aside: bool = False
    """It is about how the story is told, so nothing said at it is part of the story."""
    narrates: bool = False
    """A sentence given in place of an answer is part of the story, and is kept in the page."""
    action: bool = False
    """It asks what the character does, so such a sentence is expected."""
    guesses: Facts = field(default_factory=dict)
    """By an option's id, how to say that a sentence sounds like it. Under "", like none."""
    narrated: str = ""
    """The last such sentence, if one has been given."""
    follow_up: str = ""
    """What was made of the player's sentence. It is said in place of asking again."""
    unlisted: int = 0
    """So many of the last options are not read out and have no number, but can be named."""
    sounds: Facts = field(default_factory=dict)
    """For each sort of action, such as `fighting`, the option to guess. Empty for its namesake."""
    coins: str = ""
    """The option to guess for words that name none. It takes them for its name."""
    otherwise: str = ""
    """The option to suggest for a sentence that sounds like none."""
    above: str = ""
    """What goes in the page above the player's sentence, so that it does not stand alone."""

    @property
    def listed(self) -> tuple[Option, ...]:
        return self.options[: len(self.options) - self.unlisted]


class Deal(NamedTuple):
    """A request for a framing: one of these entries of a collection, the least seen first."""

    collection: str
    among: tuple[str, ...]
    first: tuple[str, ...] = ()
    """Of those that have been seen equally often, these are preferred."""


class Dealt(NamedTuple):
    """The answer to a Deal. With no `id`, the player framed it, veiled it, or none was left."""

    id: str = ""
    mine: str = ""
    veiled: bool = False


Telling: TypeAlias = Generator[Line | Question | Deal, Any, T]
