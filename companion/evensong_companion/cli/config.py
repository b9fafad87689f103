"""`config`: showing and changing the settings."""

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.options import command, open_app
from evensong_companion.config import Config, expanded, setting_named, understood
from evensong_companion.home import find_home
from evensong_engine.refusal import Refusal
from evensong_journals.store import names_in
from evensong_journals.store.page_names import ENDING
from evensong_prompts.book import say


@command("config", "cli.config")
@click.argument("setting", required=False)
@click.argument("value", nargs=-1)
@click.option("--reset", is_flag=True, help=say("cli.option.reset"))
def config_command(setting: str | None, value: tuple[str, ...], reset: bool) -> None:
    app = open_app(talks=False)
    if setting in ("set", "get") and value:  # As other programs have it.
        setting, value = value[0], value[1:]
    if reset and (value or not setting):
        raise click.UsageError(say("config.reset_alone"))
    name = setting_named(setting) if setting else None
    if name and (value or reset):
        new = None if reset else understood(name, " ".join(value))
        if name == "journal_dir" and new:
            new = _folder(app, new)
        app.config.change(**{name: new})
        if name == "journal_dir":
            Config(find_home(), lambda _: None).home.journal_folder().remember()
    _show(app, name)


def _folder(app: App, typed: str) -> str:
    folder = expanded(typed).absolute()
    if folder.exists() and not folder.is_dir():
        raise Refusal("config.not_a_folder", path=folder)
    old = app.home.journals
    has_pages = any(name.endswith((".md", ENDING)) for name in names_in(old))
    if app.mode != "json" and old != folder and has_pages:
        app.console.say("config.pages_stay", "notice", old=old)
        if app.home.key_files.on:
            app.console.say("encryption.move_all", "notice")
    return str(folder)


def _show(app: App, only: str | None) -> None:
    book = app.book
    stored = Config(find_home(), lambda _: None)
    home = stored.home
    values = stored.settings._asdict() | {"journal_dir": str(home.journals)}
    shown = {only: values[only]} if only else values
    lines = []
    for name, value in shown.items():
        if isinstance(value, bool):
            value = "on" if value else "off"
        value = book.say("config.unset") if value == "" else value
        about = book.say(f"config.about.{name}")
        lines.append(book.line("config.row", name=name, value=value, about=about))
    rows = ({"name": name, "value": value} for name, value in shown.items())
    app.report(rows, lines if only else [*lines, book.line("config.where", path=home.config)])
