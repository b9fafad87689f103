"""The front door: go on with a story, start one, or look back."""

from contextlib import suppress

from evensong_companion.console import Console
from evensong_companion.play.opening import resume, start
from evensong_companion.stories import saved_stories
from evensong_prompts.games import GAMES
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

    options = [
        Option(
            story.id,
            book.say("door.go_on", name=story.character or book.say("save.unnamed")),
            book.say("door.in_game", game=book.say(f"common.game.{story.game}")),
        )
        for story in unfinished[:_MOST_OFFERED]
    ]
    options += (
        Option(game, book.say(f"common.game.{game}"), detail=book.say(f"door.about.{game}"))
        for game in GAMES
    )
    if len(unfinished) > _MOST_OFFERED:
        console.tell([book.line("door.more_stories", count=len(unfinished) - _MOST_OFFERED)])
    if has_past:
        options.append(Option("journal", book.say("door.journal")))
    options.append(Option("leave", book.say("door.leave")))
    question = choice(book, "door", book.say("door.question"), options, options[0].id)

    try:
        while (picked := console.ask(question)) == "journal":
            from evensong_companion.review import look_back

            look_back(console)
    except (EOFError, KeyboardInterrupt):
        return
    if picked in GAMES:
        start(console, picked, {})
    elif picked != "leave":
        resume(console, picked)


def ask_how_to_play(console: Console) -> bool:
    """Asked once, before anything is drawn on the screen. Returns whether it was answered."""
    book = console.book
    options = [Option(way, book.say(f"door.way.{way}")) for way in _WAYS_TO_PLAY]
    with suppress(EOFError, KeyboardInterrupt):
        console.tell([book.line("door.welcome")])
        way = console.ask(choice(book, "door.way", book.say("door.how"), options, "spoken"))
        console.change(**_WAYS_TO_PLAY[way])
        return True
    return False
