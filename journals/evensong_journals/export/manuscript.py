"""A story's pages made ready to be read as one, which is where every format starts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeAlias

from evensong_journals.pages.dates import in_words
from evensong_journals.pages.page import Block, Member, Page

Say: TypeAlias = Callable[..., str]
"""Gives a line of wording as plain text, from its key and facts."""

SETTING = ("part", "scene", "card", "narration", "speech")
"""The kinds of block that the companion sets a scene with."""


@dataclass(frozen=True)
class Chapter:
    """What one session adds to the story."""

    number: int
    date: date
    blocks: tuple[Block, ...]
    """None is a title, and no heading is blank."""


@dataclass(frozen=True)
class Manuscript:
    title: str
    character: str
    game: str
    sessions: tuple[Chapter, ...]
    cast: tuple[Member, ...]

    @property
    def begun(self) -> date:
        return min(session.date for session in self.sessions)

    @property
    def last_played(self) -> date:
        return max(session.date for session in self.sessions)

    def game_name(self, say: Say) -> str:
        try:
            return say(f"common.game.{self.game}")
        except KeyError:  # The front matter is the player's to edit.
            return self.game

    def flow(self, say: Say) -> Iterator[Block]:
        """Every block, with a `dateline` before each session if there was more than one."""
        for session in self.sessions:
            if len(self.sessions) > 1:
                date = in_words(session.date, say)
                yield Block("dateline", say("export.dateline", number=session.number, date=date))
            yield from session.blocks


def gather(pages: Sequence[Page]) -> Manuscript:
    played = [(page.front, page.blocks) for page in pages if page.front]
    first = played[0][0]
    titles = (block.title for _, blocks in played for block in blocks if block.kind == "title")
    title = next(filter(None, titles), first.character or first.story)
    sessions: list[Chapter] = []
    told: list[Block] = []
    last = None
    for front, blocks in played:
        kept = tuple(_unrepeated(_untitled(blocks, title), _open_scene(told)))
        told += kept
        # Two machines that went on from one save have each played a session of the same number.
        if last and (last.session, last.date, last.time) == (front.session, front.date, front.time):
            sessions[-1] = replace(sessions[-1], blocks=sessions[-1].blocks + kept)
        else:
            sessions.append(Chapter(front.session, front.date, kept))
        last = front
    cast = next((page.cast for page in reversed(pages) if page.cast), ())
    return Manuscript(title, first.character, first.game, tuple(sessions), cast)


def told_once(pages: Sequence[Page]) -> list[Page]:
    """The manuscript as pages again, one a session, for reading aloud."""
    manuscript = gather(pages)
    firsts = {page.front.session: page for page in reversed(pages) if page.front}
    opening, *later = (firsts[s.number]._replace(blocks=s.blocks) for s in manuscript.sessions)
    return [opening._replace(blocks=(Block("title", manuscript.title), *opening.blocks)), *later]


def _untitled(blocks: Sequence[Block], title: str) -> Iterator[Block]:
    for block in blocks:
        if block.kind in ("title", "part", "scene") and not block.title.strip():
            continue
        if block.kind != "title":
            yield block
        elif block.title != title:
            yield Block("part", block.title)


def _open_scene(told: Sequence[Block]) -> set[Block]:
    """The blocks of the scene that the story has got to, and the heading of its part."""
    found: set[Block] = set()
    in_scene = True
    for block in reversed(told):
        if in_scene or block.kind == "part":
            found.add(block)
        if block.kind == "part":
            break
        in_scene = in_scene and block.kind != "scene"
    return found


def _unrepeated(blocks: Iterable[Block], open_scene: set[Block]) -> Iterator[Block]:
    """A page taken up in mid-scene sets that scene again, which a whole story need do only once."""
    opening = True
    for block in blocks:
        repeated = block in open_scene
        opening = opening and block.kind in SETTING and (repeated or block.kind == "narration")
        if not (opening and repeated):
            yield block
