"""`restore`: writing a story's pages again from its save."""

import click

from evensong_companion.cli.opening import live_pages, purge_index, read_save
from evensong_companion.cli.options import command, open_app
from evensong_companion.stories import saved_stories, which_story
from evensong_engine.refusal import Refusal
from evensong_journals.store import make_folder
from evensong_journals.store.lock import story_lock


@command("restore", "cli.restore")
@click.argument("story", nargs=-1, required=True)
def restore_command(story: tuple[str, ...]) -> None:
    app = open_app(talks=False)
    home, book = app.home, app.book
    id = which_story(" ".join(story), saved_stories(home), book).id
    with story_lock(home.locks, id):
        save = read_save(home, id)
        if save.damaged:
            raise Refusal("save.mend_first", path=save.path, story=id)
        finished = save.finished
        make_folder(home.journals)
        pages = live_pages(home, save)
        pages.mark_lost_pages()
        behind = {session for session, sitting in save.sittings.items() if not sitting.whole}
        last = pages.current.session
        pages.catch_up(closing=True)
        behind |= {session for session in save.sittings if session > last}
        if behind:
            purge_index(home, pages)
            save.close(finished)
    files = [save.sittings[session].file for session in sorted(behind)]
    paths = [str(home.journals / file) for file in files if file]
    lines = [book.line("save.restored", path=path) for path in paths]
    rows = ({"story": id, "path": path} for path in paths)
    app.report(rows, lines or [book.line("save.nothing_to_restore")])
