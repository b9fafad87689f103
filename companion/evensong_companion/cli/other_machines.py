"""Before a story is resumed: what to do if another machine has played it too."""

from collections.abc import Sequence
from contextlib import suppress

from evensong_companion.cli.app import App
from evensong_companion.story_files import write_fork
from evensong_companion.text import shortened
from evensong_engine.refusal import Refusal
from evensong_journals.pages.dates import in_words
from evensong_journals.pages.facts import PLAYED
from evensong_journals.pages.recognising import is_page_of, played_elsewhere
from evensong_journals.saves import copies
from evensong_journals.saves.save import Save, Unplayable
from evensong_prompts.lines import Option
from evensong_prompts.teller import choice


def settle_saves(app: App, id: str, choose_again: bool) -> bool:
    """Leave the story one save, with the others set aside. False if the player leaves instead."""
    own = app.home.save_of(id)
    saves = copies.copies_of(own, set_aside_too=choose_again)
    if saves:
        with suppress(FileNotFoundError, Unplayable):
            saves.insert(0, Save.read(own))
    forks = copies.forks(saves)
    if choose_again and len(forks) < 2:
        raise Refusal("save.no_fork")
    if not forks:
        return True
    try:
        chosen = forks[0] if len(forks) == 1 else _which(app, forks)
    except (EOFError, KeyboardInterrupt):
        return False
    for fork in forks:
        for other in forks:
            # If the folder is away, `restore` does this later.
            with suppress(OSError):
                if fork is not other and not fork.damaged:
                    write_fork(app.home, fork, other)
    key = "save.fork_set_aside" if len(forks) > 1 else "save.copy_set_aside"
    for path in copies.choose(chosen, saves, own):
        app.console.say(key, "notice", path=path, story=id)
    return True


def warn_if_played_elsewhere(app: App, save: Save) -> int:
    """Returns the last session that another machine has numbered, or 0.

    A program is only told, so that it meets no question which it does not expect.
    """
    pages = played_elsewhere(app.home.journals, save)
    known = copies.copies_of(save.path, set_aside_too=True) if pages else []
    news = [
        front
        for path, front in pages.items()
        if not any(
            (sitting := fork.sittings.get(front.session))
            and front.session in copies.sessions_only_in(fork, save)
            and is_page_of(path, fork, sitting)
            for fork in known
        )
    ]
    if news:
        last = max(news, key=lambda front: (front.session, front.date, front.time))
        facts = {"name": last.character, "date": in_words(last.date, app.book.say)}
        app.console.say("save.played_elsewhere", "notice", session=last.session, **facts)
        asks = app.console.front.interactive
        if asks and not app.loop.confirm("resume.anyway", app.book.say("save.go_on_anyway")):
            raise Refusal("save.waiting_for_sync")
    return max((front.session for front in pages.values()), default=0)


def _which(app: App, forks: Sequence[Save]) -> Save:
    """Enter takes the one that was played last."""
    options = [_described(app, str(number), fork) for number, fork in enumerate(forks, 1)]
    latest = max(range(len(forks)), key=lambda number: forks[number].last_played().began)
    text = app.book.say("save.which_fork", name=forks[0].summary().character, count=len(forks))
    question = choice(app.book, "resume.fork", text, options, options[latest].id)
    return forks[int(app.loop.ask(question).value) - 1]


def _described(app: App, id: str, fork: Save) -> Option:
    say, sitting = app.book.say, fork.last_played()
    day, time = in_words(sitting.began[:10], say), sitting.began[11:16]
    lines = (line for turn in reversed(fork.turns) for line in reversed(turn.lines))
    words = next(
        (line["text"] for line in lines if line.get("keep") in PLAYED and line["text"]), ""
    )
    return Option(
        id,
        say("save.fork", session=sitting.session, date=day, time=time),
        say("save.fork_finished") if fork.finished else "",
        say("save.fork_words", words=shortened(words, 80)) if words else "",
    )
