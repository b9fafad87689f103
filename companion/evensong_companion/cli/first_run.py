"""Asking a new player how they want to play, and setting that up."""

from evensong_companion.cli.app import App
from evensong_prompts.lines import Option
from evensong_prompts.teller import choice

_WAYS_TO_PLAY: dict[str, dict[str, object]] = {
    "spoken": {"plain": False, "speech": "auto"},
    "silent": {"plain": False, "speech": "off"},
    "reader": {"plain": True, "speech": "off"},
    "hands_free": {"plain": False, "speech": "auto"},
}


def welcome(app: App, *, at_menu: bool = False) -> bool:
    """Ask, unless a setting or a flag has answered. False if the player leaves.

    `--no-voice` is half an answer, and at the menu the other half is still asked for.
    """
    if not app.console.front.interactive or app.config.given & {"plain", "speech", "listen"}:
        return True
    flags = app.flags
    silent = "voice" in flags and not at_menu
    if flags.get("plain") or flags.get("listen") or flags.get("voice") or silent:
        if app.mode == "full":
            app.console.say("door.plain_tip")
        return True
    try:
        _ask_how_to_play(app)
    except (EOFError, KeyboardInterrupt):
        return False
    return True


def _ask_how_to_play(app: App) -> None:
    """Nothing is known of this player yet, so it is asked aloud and in plain text."""
    book = app.book
    options = [Option(way, book.say(f"door.way.{way}")) for way in _WAYS_TO_PLAY]
    # Enter must not turn the voice on for someone who has just asked to be without it.
    usual = "spoken" if app.flags.get("voice", True) else "silent"
    app.show_in("plain")
    app.console.say("door.welcome")
    way = app.loop.ask(choice(book, "door.way", book.say("door.how"), options, usual)).value
    app.console.voice.hush()
    _keep(app, **_WAYS_TO_PLAY[way])
    if way in ("spoken", "hands_free"):
        from evensong_companion.cli import setting_up

        if way == "hands_free" and setting_up.dictation(app):
            _keep(app, listen=True)
        if app.console.speaking and (voice := setting_up.natural_voice(app)):
            _keep(app, voice=voice)
            app.console.say("door.piper.ready")


def _keep(app: App, **settings: object) -> None:
    app.keep(**settings)
    app.follow_settings()
