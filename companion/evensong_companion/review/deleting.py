"""Deleting a story: all of it, or none."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from evensong_companion.review.journal import Journal
from evensong_companion.review.page_lines import game_name
from evensong_companion.stories import Story, saved_stories
from evensong_companion.story_files import live_pages
from evensong_companion.text import folded
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.index import forget_stale_words, listing
from evensong_journals.pages.front_matter import story_claimed
from evensong_journals.pages.recognising import has_words_of
from evensong_journals.saves import copies
from evensong_journals.saves.save import Save
from evensong_journals.store.converting import sweep_folder
from evensong_journals.store.lock import story_lock
from evensong_journals.store.page_names import forget_names, is_named_by_us
from evensong_journals.store.removing import files_under, obstacles, remove_all
from evensong_journals.store.survey import survey


def story_to_delete(journal: Journal, typed: str) -> Story:
    """“last” goes by the pages, so it is refused if the last story played has none to read."""
    story = journal.story(typed, saved_too=True)
    if folded(typed) == "last":
        paged = {id for id, _, _ in journal.consult(listing.stories)}
        last = next((each for each in saved_stories(journal.home) if each.character), story)
        if last.id != story.id and last.id not in paged:
            facts = {"one": last.character, "one_id": last.id}
            raise Refusal("review.tending.which_last", other=story.character, id=story.id, **facts)
    return story


def delete(journal: Journal, story: Story, confirm: Callable[[str, str], bool] | None) -> bool:
    """Whether the story was deleted. A Refusal names whatever would remain, or does."""
    home, book = journal.home, journal.book
    folder, own = home.journal_folder(), home.save_of(story.id)
    if folder.away:
        raise Refusal("review.tending.folder_away", folder=folder.path)
    if locked := survey(folder.path).locked:  # Any of them may be this story's.
        raise Refusal("encryption.cannot_delete", path=folder.path / min(locked))
    if confirm:
        count, game = len(_pages(journal, story)[0]), game_name(book, story.game)
        facts = {"character": story.character, "story": story.id, "count": count}
        if not confirm("review.delete", book.say("review.tending.sure", game=game, **facts)):
            return False
    with story_lock(home.locks, own.stem), folder.locked():
        pages, doubtful = _pages(journal, story)
        # A link is a page's name, and its words are at the other end.
        paths = [
            each for page in pages for each in (page.resolve(), *store.half_written(page), page)
        ]
        paths = list(dict.fromkeys([*paths, *files_under(home.editing / own.stem)]))
        saves = sorted(copies.files_of(own), key=lambda path: path == own)
        if stuck := obstacles([*paths, *saves]):
            raise Refusal("review.tending.cannot_delete", files=_listed(journal, stuck))
        # The save goes last: while it is there, the story can be restored or deleted again.
        left = remove_all(paths)
        left |= dict.fromkeys(saves, book.say("review.tending.held")) if left else remove_all(saves)
        sweep_folder(journal.folder, is_named_by_us)  # `encrypt` may have been cut short.
        forget_names(journal.folder, pages)
        forget_stale_words(journal.folder, home.index, pages)
        folder.mark_caught_up(story.id)
    if left := left | dict.fromkeys(doubtful, book.say("review.tending.doubtful")):
        raise Refusal("review.tending.remain", files=_listed(journal, left))
    return True


def _pages(journal: Journal, story: Story) -> tuple[list[Path], list[Path]]:
    """Every page, and each file in a page's place that has words of it but may be another's."""
    names = journal.consult(lambda db: listing.files_of(db, story.id))
    pages, doubtful = [journal.folder / name for name in names], []
    own = journal.home.save_of(story.id)
    saves = copies.copies_of(own, set_aside_too=True)
    with suppress(Refusal, OSError):
        saves.append(Save.read(own))
    for save in saves:
        live = live_pages(journal.home, save)
        for sitting in (each for each in save.sittings.values() if each.file):
            with suppress(ValueError):  # A name from another locale.
                pages += live.reader.every_page_of(sitting)
                if has_words_of(path := live.path(sitting), save, sitting) or _is_closed(path):
                    doubtful.append(path)
    pages = list(dict.fromkeys(pages))
    return pages, [path for path in doubtful if path not in pages and not story_claimed(path)]


def _is_closed(path: Path) -> bool:
    """Whether a file may be there that the system will not let us read."""
    try:
        store.read_start(path, 1)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _listed(journal: Journal, causes: Mapping[Path, str]) -> str:
    say = journal.book.say
    return "\n".join(say("review.tending.file", path=p, cause=why) for p, why in causes.items())
