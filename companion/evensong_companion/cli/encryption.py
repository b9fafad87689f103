"""`encrypt`, `decrypt` and `passphrase`, which the main menu offers too."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import click

from evensong_companion.cli.app import App
from evensong_companion.cli.options import command, open_app
from evensong_companion.encryption import leftovers, recovery, remembering
from evensong_companion.encryption.converting import Conversion, require_all_closed
from evensong_companion.encryption.other_files import other_files
from evensong_companion.encryption.passphrases import named_file
from evensong_companion.encryption.unlocking import open_key
from evensong_companion.progress import progress
from evensong_companion.text import warn
from evensong_engine.refusal import Refusal
from evensong_journals.store import database
from evensong_journals.store.converting import is_plain
from evensong_journals.store.encryption import Key, state
from evensong_journals.store.key_files import KEY
from evensong_journals.store.lock import held
from evensong_journals.store.page_names import remove_lists
from evensong_journals.store.survey import survey
from evensong_prompts.book import say
from evensong_prompts.lines import Line, Option
from evensong_prompts.teller import choice

_MANY_FILES = 200
_MOST_NAMED = 10

yes_option = click.option("-y", "--yes", is_flag=True, help=say("encryption.option.yes"))


@command("encrypt", "encryption.help.encrypt")
@yes_option
def encrypt_command(yes: bool) -> None:
    encrypt(open_app(talks=False, reads_out=True), yes)


@command("decrypt", "encryption.help.decrypt")
@yes_option
def decrypt_command(yes: bool) -> None:
    decrypt(open_app(talks=False, reads_out=True), yes)


@command("passphrase", "encryption.help.passphrase")
@click.option("--new-from", metavar="FILE", default="", help=say("encryption.option.new_from"))
@click.option("--remember", is_flag=True, help=say("encryption.option.remember"))
@click.option("--forget", is_flag=True, help=say("encryption.option.forget"))
def passphrase_command(new_from: str, remember: bool, forget: bool) -> None:
    if bool(new_from) + remember + forget > 1:
        raise click.UsageError(say("encryption.one_at_a_time"))
    app = open_app(talks=False, reads_out=True)
    if remember or forget:
        _remember(app) if remember else _forget(app)
    else:
        _change_passphrase(app, new_from)


def at_the_menu(app: App) -> None:
    if not app.home.key_files.on:
        encrypt(app, False)
        return
    keyring = ("forget", _forget) if remembering.is_asked_for(app.home) else ("remember", _remember)
    actions: dict[str, Callable[[App], None]] = {
        "change": _change_passphrase,
        keyring[0]: keyring[1],
        "finish": lambda app: encrypt(app, False),
        "decrypt": lambda app: decrypt(app, False),
        "back": lambda app: None,
    }
    if not any(leftovers.plain_files(app.home, pages_too=True)):
        del actions["finish"]
    options = [Option(id, app.book.say(f"encryption.menu.{id}")) for id in actions]
    question = choice(
        app.book, "encryption.menu", app.book.say("encryption.ask_what"), options, "back"
    )
    actions[app.loop.ask(question).value](app)


def encrypt(app: App, yes: bool) -> None:
    home, facts = app.home, {}
    with _alone(app):
        if home.key_files.on:
            app.unlock(quietly=True)
            home.journal_folder().make()
        elif key := _first_key(app, yes):
            facts["recovery_key"] = key.secrets[0]
        else:
            _report(app, "encryption.stays_plain")
            return
        assert state.key
        home.key_files.write_notices(state.key, say("encryption.notice", key=KEY))
        work = Conversion(home, lambda total: _progress(app, "encryption.encrypting", total))
        _finish(app, work, work.encrypt, "encrypt")
    app.catch_up()  # A page that was plain has had to wait for its words.
    done = "encryption.encrypted" if work.done or facts else "encryption.already"
    _report(app, done, files=work.done, **facts)


def decrypt(app: App, yes: bool) -> None:
    home, files = app.home, app.home.key_files
    with _alone(app):
        if not files.on and not _any_encrypted(app):
            remove_lists(home.journals)
            _report(app, "encryption.not_encrypted", files=0)
            return
        if not state.key:
            state.key = open_key(home, app.asker, app.refused, old_too=True).key
        if not yes and not _agrees(app, "decrypt.sure", "encryption.sure_decrypt"):
            _report(app, "encryption.stays_encrypted")
            return
        require_all_closed(home)
        state.on = True  # Words that a crash left in an editor go back to where they came from.
        for news in leftovers.clear(home):
            app.refused(news)
        files.retire()
        state.on = False
        try:
            database.discard(home.index)
            work = Conversion(home, lambda total: _progress(app, "encryption.decrypting", total))
            _finish(app, work, work.decrypt, "decrypt")
        finally:
            state.key = None
    app.catch_up()
    if remembering.is_asked_for(home):
        try:
            remembering.forget(home)
        except Refusal as refusal:
            app.refused(refusal)
    _report(app, "encryption.decrypted", files=work.done)


def _first_key(app: App, yes: bool) -> Key | None:
    """Nothing is written until the player has the recovery key."""
    home, book = app.home, app.book
    if _any_encrypted(app):
        raise Refusal("encryption.unfinished", name=KEY)
    for warning in ("obsidian", "lost", "backups"):
        line = book.line(f"encryption.warning.{warning}")
        app.notice(line) if app.mode == "json" else app.console.tell([line])
    if not named_file():
        app.asker.require_terminal()
    if not yes and not _agrees(app, "encrypt.sure", "encryption.sure"):
        return None
    if not (passphrase := app.asker.choose(named_file())):
        return None
    key = Key.generate()
    if yes:
        text = f"{book.say('encryption.recovery.about')}\n{key.secrets[0]}"
        line = Line("encryption.recovery_key", text, private=True)
        warn(text) if app.mode == "json" else app.console.front.tell([line])
    else:
        try:
            if not recovery.is_kept(app.loop, home, key):
                return None
        except (EOFError, KeyboardInterrupt):
            return None
    require_all_closed(home)
    home.journal_folder().make()
    home.key_files.write(key, passphrase)
    app.use_key(key, quietly=True)
    return key


def _change_passphrase(app: App, file: str = "") -> None:
    home = app.home
    with _alone(app):
        _require_encrypted(app)
        if not file and not app.asker.can_ask:
            raise Refusal("encryption.no_new_passphrase")
        # It is asked for even if the key is open, to learn which key files it may replace.
        key, opened = open_key(home, app.asker, lambda _: None, remembered=False)
        if not (passphrase := app.asker.choose(file)):
            _report(app, "encryption.unchanged")
            return
        home.key_files.write(key, passphrase, opened)
    _report(app, "encryption.changed")


def _remember(app: App) -> None:
    _require_encrypted(app)
    remembering.require_keyring()
    app.unlock()
    assert state.key
    remembering.remember(app.home, state.key)
    _report(app, "encryption.remembered")


def _forget(app: App) -> None:
    remembering.forget(app.home)
    _report(app, "encryption.forgotten")


@contextmanager
def _alone(app: App) -> Iterator[None]:
    """With the journal folder to hand, and no other window changing how it is kept."""
    home = app.home
    if home.journal_folder().away:
        raise Refusal("encryption.folder_away", folder=home.journals)
    with held(home.locks / "encryption.lock", 0, Refusal("encryption.busy")):
        require_all_closed(home)
        yield


def _finish(app: App, work: Conversion, run: Callable[[], None], name: str) -> None:
    try:
        run()
    except OSError as error:
        facts = {"path": error.filename or app.home.journals, "cause": error.strerror}
        raise Refusal("encryption.stopped", command=name, **facts) from None
    except KeyboardInterrupt:
        raise Refusal("encryption.interrupted", command=name) from None
    if left := list(work.left.items()):
        named = (app.book.say("review.tending.file", path=p, cause=why) for p, why in left)
        files = "\n".join(list(named)[:_MOST_NAMED])
        form = app.book.say(f"encryption.still.{name}")
        raise Refusal("encryption.some_left", command=name, count=len(left), form=form, files=files)


def _agrees(app: App, id: str, key: str) -> bool:
    """A script that has not said yes must not take its exit status for success."""
    agrees = app.loop.confirm(id, app.book.say(key))
    if not (agrees or app.talks or app.console.front.interactive):
        raise Refusal("encryption.needs_yes")
    return agrees


def _any_encrypted(app: App) -> bool:
    home = app.home
    return bool(survey(home.journals).locked) or not all(map(is_plain, other_files(home)))


def _require_encrypted(app: App) -> None:
    if not app.home.key_files.on:
        raise Refusal("encryption.no_passphrase")


def _progress(app: App, key: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    if total < _MANY_FILES:
        return nullcontext(lambda done: None)
    return progress(app.console, app.book.say(key), total)


def _report(app: App, key: str, **facts: object) -> None:
    line = app.book.line(key, **facts)
    row = {"encrypted": app.home.key_files.on, **facts, "text": line.text}
    app.console.tell([line]) if app.talks else app.report([row], [line])
