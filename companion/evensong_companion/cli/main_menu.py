"""The main menu: go on with a story, start one, or look back."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from evensong_companion.cli.app import App
from evensong_companion.cli.first_run import welcome
from evensong_companion.cli.opening import resume, start, usual_pace
from evensong_companion.config import Settings
from evensong_companion.input.intents import Command
from evensong_companion.review.anniversary import recalled
from evensong_companion.stories import SavedStory, saved_stories
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_prompts.games import DICE, GAMES, OWN_OPTIONS, REGRETS_GAME
from evensong_prompts.lines import Option
from evensong_prompts.teller import choice

_MOST_OFFERED = 3


def main_menu(app: App) -> None:
    if not welcome(app, at_menu=True):
        return
    book = app.book
    app.catch_up()
    unreadable: list[Refusal] = []
    stories = saved_stories(app.home, unreadable.append)
    unfinished = [story for story in stories if story.begun and not story.finished]
    has_past = bool(stories) or app.home.journals.is_dir()
    app.console.say("door.title", "heading")
    app.console.tell(map(book.refused, unreadable))
    if has_past and app.config.settings.on_this_day:
        app.console.tell(recalled(app.home, book, date.today()))

    options = [_going_on(app, story) for story in unfinished[:_MOST_OFFERED]]
    options += (
        Option(game, book.say(f"common.game.{game}"), detail=book.say(f"door.about.{game}"))
        for game in GAMES
    )
    options.append(Option("other", book.say("door.other"), detail=book.say("door.about.other")))
    if len(unfinished) > _MOST_OFFERED:
        app.console.say("door.more_stories", count=len(unfinished) - _MOST_OFFERED)
    if has_past:
        options.append(Option("journal", book.say("door.journal")))
    options.append(Option("leave", book.say("door.leave")))

    chosen: Facts = {}
    try:
        picked = _way_in(app, options)
        if picked == "other":
            picked, chosen = _another_way(app)
    except (EOFError, KeyboardInterrupt):
        return
    if picked in GAMES:
        start(app, picked, chosen)
    elif picked != "leave":
        resume(app, picked)


def _way_in(app: App, options: list[Option]) -> str:
    """Stay at the menu until the player chooses to play or leave."""
    while True:
        label = app.book.say("door.encrypted" if app.home.key_files.on else "door.encrypt")
        # For a program it comes last, so that every other option keeps its number.
        place = len(options) - app.console.front.interactive
        offered = [*options[:place], Option("encryption", label), *options[place:]]
        question = choice(app.book, "door", app.book.say("door.question"), offered, options[0].id)
        if (picked := app.loop.ask(question).value) == "journal":
            app.loop.run(Command("journal"), question)
        elif picked == "encryption":
            from evensong_companion.cli.encryption import at_the_menu

            try:
                at_the_menu(app)
            except Refusal as refusal:
                app.console.tell([app.book.refused(refusal, "error")])
        else:
            return str(picked)


def _going_on(app: App, story: SavedStory) -> Option:
    book = app.book
    days = 0
    with suppress(OSError):
        played = date.fromtimestamp(app.home.save_of(story.id).stat().st_mtime)
        days = (date.today() - played).days
    return Option(
        story.id,
        book.say("door.go_on", name=story.character or book.say("save.unnamed")),
        book.say("door.in_game", game=book.say(f"common.game.{story.game}")),
        book.say("door.last_played", days=days) if days > 1 else "",
    )


def _another_way(app: App) -> tuple[str, Facts]:
    """A game and its options, for someone who does not know the flags."""

    def pick(id: str, asked: str, values: Iterable[str], labels: str) -> str:
        options = [Option(each, app.book.say(f"{labels}.{each}")) for each in values]
        if id == "door.length":
            takes = (app.book.say(f"common.takes.{usual_pace(app)}.{each.id}") for each in options)
            options = [replace(each, note=note) for each, note in zip(options, takes, strict=True)]
        question = choice(app.book, id, app.book.say(asked), options, options[0].id)
        return str(app.loop.ask(question).value)

    game = pick("door.game", "door.game", GAMES, "common.game")
    options = {
        name: pick(f"door.{name}", f"door.{name}.ask", values, f"door.{name}")
        for name, values in {"dice": DICE, **OWN_OPTIONS.get(game, {})}.items()
        if name not in Settings._fields
    }
    # A program is not asked, so that it meets no question which it does not expect.
    asks = game == REGRETS_GAME and app.console.front.interactive
    return game, {**options, "earlier": _earlier_regrets(app) if asks else None}


def _earlier_regrets(app: App) -> Facts | None:
    from evensong_companion.review.regrets import earlier_wizards, legacy

    book, earlier = app.book, {}
    for story in earlier_wizards(app.journal)[:_MOST_OFFERED]:
        with suppress(Refusal):
            earlier[story.id] = legacy(app.journal, story)
    if not earlier:
        return None
    options = [Option("new", book.say("door.regrets.new"))]
    options += (
        Option(id, book.say("door.regrets.of", name=e["name"])) for id, e in earlier.items()
    )
    question = choice(book, "door.regrets", book.say("door.regrets.ask"), options, "new")
    return earlier.get(app.loop.ask(question).value)
