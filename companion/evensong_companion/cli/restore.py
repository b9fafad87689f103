"""`restore`: writing a story's pages again from its save."""

import json
from dataclasses import replace

import click

from evensong_companion.cli.options import command, open_console
from evensong_companion.play.opening import live_pages, read_save
from evensong_companion.stories import saved_stories, which_story
from evensong_engine.refusal import Refusal
from evensong_journals.files import make_folder
from evensong_journals.index import find_page
from evensong_journals.saves.lock import story_lock


@command("restore", "cli.restore")
@click.argument("story", nargs=-1, required=True)
def restore_command(story: tuple[str, ...]) -> None:
    console = open_console(talks=False)
    home, book = console.home, console.book
    id = which_story(" ".join(story), saved_stories(home), book).id
    with story_lock(home.locks, id):
        save = read_save(home, id)
        if save.damaged:
            raise Refusal("save.mend_first", path=save.path, story=id)
        finished = save.finished
        make_folder(home.journals)
        behind = {session for session, sitting in save.sittings.items() if not sitting.whole}
        for session, sitting in list(save.sittings.items()):
            there = sitting.file and (home.journals / sitting.file).exists()
            if not there and not find_page(home.journals, home.index, save.header.story, session):
                save.note(replace(sitting, file="", whole=False, theirs=None))
                behind.add(session)
        live_pages(home, save).catch_up(closing=True)
        if behind:
            save.close(finished)
    files = [save.sittings[session].file for session in sorted(behind)]
    paths = [str(home.journals / file) for file in files if file]
    if console.mode == "json":
        click.echo(json.dumps([{"story": id, "path": path} for path in paths]))
    else:
        lines = [book.line("save.restored", path=path) for path in paths]
        console.tell(lines or [book.line("save.nothing_to_restore")])
