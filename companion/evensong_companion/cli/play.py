"""`play` and `resume`."""

import click

from evensong_companion.cli.first_run import welcome
from evensong_companion.cli.opening import resume, start
from evensong_companion.cli.options import F, command, open_app
from evensong_companion.text import warn
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say
from evensong_prompts.games import DICE, GAMES, OWN_OPTIONS, REGRETS_GAME
from evensong_prompts.template import PRONOUNS

_GAME_OF = {option: game for game, own in OWN_OPTIONS.items() for option in own}
_VALUES = {option: OWN_OPTIONS[game][option] for option, game in _GAME_OF.items()}


def _one_of(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def _games_own_options(function: F) -> F:
    for name in reversed(_VALUES):
        values, help = _one_of(*_VALUES[name]), say(f"cli.option.{name}")
        function = click.option(f"--{name}", type=values, help=help)(function)
    return function


@command("play", "cli.play")
@click.argument("game", type=_one_of(*GAMES))
@click.option("--seed", type=int, help=say("cli.option.seed"))
@click.option("--dice", type=_one_of(*DICE), help=say("cli.option.dice"))
@click.option("--pronouns", type=_one_of(*PRONOUNS), help=say("cli.option.pronouns"))
@_games_own_options
@click.option("--regrets-from", metavar="STORY", help=say("cli.option.regrets_from"))
def play_command(game: str, regrets_from: str | None, **options: object) -> None:
    for option, only in _GAME_OF.items():
        if options[option] and game != only:
            raise click.UsageError(say("cli.only_for", option=option, game=only))
    if regrets_from is not None and game != REGRETS_GAME:
        raise click.UsageError(say("cli.only_for", option="regrets-from", game=REGRETS_GAME))
    app = open_app()
    if regrets_from is not None:
        from evensong_companion.review.regrets import legacy, wizard_named

        options["earlier"] = legacy(app.journal, wizard_named(app.journal, regrets_from))
    if welcome(app):
        start(app, game, options)


@command("resume", "cli.resume")
@click.argument("story", nargs=-1)
@click.option("--other", is_flag=True, help=say("cli.option.other"))
@click.option("--pace", type=_one_of(*_VALUES["pace"]), help=say("cli.option.pace"))
def resume_command(story: tuple[str, ...], other: bool, pace: str | None) -> None:
    from evensong_companion.stories import SeveralStories, saved_stories, which_story

    app = open_app()
    app.unlock()
    book, typed = app.book, " ".join(story)
    refusals: list[Refusal] = []
    stories = saved_stories(app.home, refusals.append)
    unfinished = [each for each in stories if each.game and (other or not each.finished)]
    if typed:
        try:
            chosen = which_story(typed, [s for s in unfinished if s.begun or s.id == typed], book)
        except SeveralStories:
            raise
        except Refusal:
            if not stories:
                raise Refusal("save.nothing_to_resume") from None
            if not any(typed == each.id for each in stories):
                for unreadable in refusals:  # It may be the one that is meant.
                    warn(book.explain(unreadable))
            chosen = which_story(typed, stories, book)
    elif unfinished:
        chosen = next((each for each in unfinished if each.begun), unfinished[0])
        for unreadable in refusals:
            warn(book.explain(unreadable))
    else:
        raise refusals[0] if refusals else Refusal("save.nothing_to_resume")
    if welcome(app):
        resume(app, chosen.id, choose_again=other, pace=pace or "")
