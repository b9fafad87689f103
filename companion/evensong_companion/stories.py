"""Finding a story by what a person would call it."""

import fnmatch
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from evensong_companion.home import Home
from evensong_companion.text import folded, shortened
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.saves.copies import STORY_ID
from evensong_journals.saves.records import Summary
from evensong_journals.saves.save import read_summary
from evensong_prompts.book import Book

_MOST_LISTED = 10


@dataclass(frozen=True)
class Story:
    id: str
    character: str
    game: str


@dataclass(frozen=True)
class SavedStory(Story):
    begun: bool
    finished: bool


class SeveralStories(Refusal):
    """More than one story fits what was typed."""


S = TypeVar("S", bound=Story)


def saved_stories(
    home: Home, unreadable: Callable[[Refusal], None] = lambda _: None
) -> list[SavedStory]:
    """The most recently played first. One that cannot be read is listed under its id alone."""
    stories: dict[str, SavedStory] = {}
    names = fnmatch.filter(store.names_in(home.saves), "[!.]*.jsonl")
    paths = [home.saves / name for name in names if (home.saves / name).is_file()]
    for path in sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path), reverse=True):
        id, game, summary = path.stem, "", Summary()
        try:
            header, summary = read_summary(path)
            id, game = header.story if STORY_ID.fullmatch(header.story) else id, header.game
        except Refusal as refusal:
            unreadable(refusal)
        except OSError as error:
            unreadable(store.Unreadable(path, error))
        story = SavedStory(id, summary.character, game, summary.begun, summary.finished)
        # A sync tool's copies are one story, which is unfinished until `resume` has settled them.
        if (newer := stories.get(id)) and newer.game:
            finished = newer.finished and (story.finished or not story.game)
            story = replace(newer if newer.begun else story, finished=finished)
        stories[id] = story
    return list(stories.values())


def which_story(typed: str, stories: Sequence[S], book: Book) -> S:
    """The one story that fits, of those given newest first. A Refusal lists the candidates."""
    if not stories:
        raise Refusal("save.no_stories", typed=shortened(typed))
    wanted = folded(typed)
    fitting = (
        [story for story in stories if story.id == typed]
        or ([stories[0]] if wanted == "last" else [])
        or [story for story in stories if wanted == folded(story.character)]
        or [story for story in stories if wanted in folded(story.character)]
        or [story for story in stories if wanted in folded(story.id)]
    )
    if len(fitting) == 1:
        return fitting[0]
    candidates = fitting or stories
    lines = [
        book.say("save.candidate", id=each.id, character=each.character or book.say("save.unnamed"))
        for each in candidates[:_MOST_LISTED]
    ]
    if len(candidates) > _MOST_LISTED:
        lines.append(book.say("save.more_candidates", count=len(candidates) - _MOST_LISTED))
    facts = {"typed": shortened(typed), "candidates": "\n".join(lines)}
    if fitting:
        raise SeveralStories("save.ambiguous", **facts)
    raise Refusal("save.no_such_story", **facts)
