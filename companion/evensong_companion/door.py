"""The front door: go on with a story, start one, or look back."""

from contextlib import suppress
from datetime import date

from evensong_companion.console import Console
from evensong_companion.play.opening import resume, start
from evensong_companion.stories import SavedStory, save_path, saved_stories
from evensong_engine.steps import Facts
from evensong_prompts.games import DICE, GAMES, OWN_OPTIONS
from evensong_prompts.lines import Line, Option
from evensong_prompts.teller import choice

_MOST_OFFERED = 3
_WAYS_TO_PLAY = {
    "spoken": {"plain": False, "speech": "auto"},
    "silent": {"plain": False, "speech": "off"},
    "reader": {"plain": True, "speech": "off"},
}


def front_door(console: Console) -> None:
    book = console.book
    unreadable: list[Line] = []
    stories = saved_stories(
        console.home, lambda why: unreadable.append(Line(why.key, book.explain(why), "notice"))
    )
    unfinished = [story for story in stories if story.begun and not story.finished]
    has_past = bool(stories) or console.home.journals.is_dir()
    console.tell([book.line("door.title", "heading"), *unreadable])
    if has_past and console.settings.on_this_day:
        from evensong_companion.review import on_this_day

        console.tell(on_this_day(console))

    options = [_going_on(console, story) for story in unfinished[:_MOST_OFFERED]]
    options += (
        Option(game, book.say(f"common.game.{game}"), detail=book.say(f"door.about.{game}"))
        for game in GAMES
    )
    options.append(Option("other", book.say("door.other"), detail=book.say("door.about.other")))
    if len(unfinished) > _MOST_OFFERED:
        console.tell([book.line("door.more_stories", count=len(unfinished) - _MOST_OFFERED)])
    if has_past:
        options.append(Option("journal", book.say("door.journal")))
    options.append(Option("leave", book.say("door.leave")))
    question = choice(book, "door", book.say("door.question"), options, options[0].id)

    chosen: Facts = {}
    try:
        while (picked := console.ask(question)) == "journal":
            from evensong_companion.review import look_back

            look_back(console)
        if picked == "other":
            picked, chosen = _another_way(console)
    except (EOFError, KeyboardInterrupt):
        return
    if picked in GAMES:
        start(console, picked, chosen)
    elif picked != "leave":
        resume(console, picked)


def _going_on(console: Console, story: SavedStory) -> Option:
    book = console.book
    days = 0
    with suppress(OSError):
        played = date.fromtimestamp(save_path(console.home, story.id).stat().st_mtime)
        days = (date.today() - played).days
    return Option(
        story.id,
        book.say("door.go_on", name=story.character or book.say("save.unnamed")),
        book.say("door.in_game", game=book.say(f"common.game.{story.game}")),
        book.say("door.last_played", days=days) if days > 1 else "",
    )


def _another_way(console: Console) -> tuple[str, Facts]:
    """A game and its options, for someone who does not know the flags."""
    book = console.book
    games = [Option(game, book.say(f"common.game.{game}")) for game in GAMES]
    game = console.ask(choice(book, "door.game", book.say("door.game"), games, games[0].id))
    chosen = {}
    for name, values in {"dice": DICE, **OWN_OPTIONS.get(game, {})}.items():
        key = f"door.{name}"
        options = [Option(value, book.say(f"{key}.{value}")) for value in values]
        chosen[name] = console.ask(choice(book, key, book.say(f"{key}.ask"), options, values[0]))
    return game, chosen


def ask_how_to_play(console: Console, usual: str) -> bool:
    """Asked once, before anything is drawn on the screen. Returns whether it was answered."""
    book = console.book
    options = [Option(way, book.say(f"door.way.{way}")) for way in _WAYS_TO_PLAY]
    with suppress(EOFError, KeyboardInterrupt):
        console.tell([book.line("door.welcome")])
        way = console.ask(choice(book, "door.way", book.say("door.how"), options, usual))
        console.change(**_WAYS_TO_PLAY[way])
        return True
    return False
