"""Giving the recovery key, which is spoken only if the player asks to hear it."""

import os
from pathlib import Path

from evensong_companion.fronts import Backdrop
from evensong_companion.home import Home
from evensong_companion.play.loop import Loop
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store.encryption import Key
from evensong_prompts.lines import Line, Option, Question
from evensong_prompts.teller import choice

_GROUP = 4


def is_kept(loop: Loop, home: Home, key: Key) -> bool:
    """Enter does not say that it is, until it has been saved in a file."""
    console, book, secret = loop.console, loop.book, key.secrets[0]
    console.say("encryption.recovery.about")
    console.front.tell([Line("encryption.recovery_key", secret, private=True)])
    ways = ("spell", "file", "kept", "stop")
    options = [Option(way, book.say(f"encryption.recovery.way.{way}")) for way in ways]
    question = choice(
        book, "encryption.kept", book.say("encryption.recovery.ask"), options, "spell"
    )
    while (way := loop.ask(question).value) not in ("kept", "stop"):
        try:
            if way == "spell":
                _spell(loop, secret)
            elif _save(loop, home, key):
                question = choice(book, question.id, question.text, options, "kept")
        except Refusal as refusal:
            console.tell([book.refused(refusal, "error")])
    return bool(way == "kept")


def _spell(loop: Loop, secret: str) -> None:
    """A group at a time, as words, since B, D, P and T sound alike."""
    book, rest = loop.book, secret.partition("1")[2]
    words = {word[0].upper(): word for word in book.say("encryption.recovery.alphabet").split()}
    groups = [rest[at : at + _GROUP] for at in range(0, len(rest), _GROUP)]
    ways = ("next", "again", "back")
    options = [Option(way, book.say(f"encryption.recovery.step.{way}")) for way in ways]
    onward = choice(
        book, "encryption.spelling", book.say("encryption.recovery.on"), options, "next"
    )
    loop.console.reply("encryption.recovery.opening", count=len(groups))
    number = 0
    while number < len(groups):
        said = ", ".join(words.get(sign, sign) for sign in groups[number])
        loop.console.reply("encryption.recovery.group", number=number + 1, signs=said)
        loop.just_asked = onward if number else None
        if (step := loop.ask(onward).value) == "back":
            return
        number += step == "next"


def _save(loop: Loop, home: Home, key: Key) -> bool:
    say = loop.book.say
    text, hint = say("encryption.recovery.where"), say("encryption.recovery.where_hint")
    # It is read as it stands, since the loop would take a path for a /command.
    loop.console.pose(question := Question("encryption.where", "text", text, hint=hint), Backdrop())
    if not (typed := loop.console.front.read(question, Backdrop()).strip()):
        return False
    path = Path(os.path.expanduser(typed.strip("\"'"))).absolute()  # noqa: PTH111
    try:
        if path.is_dir():
            path /= "evensong-recovery-key.txt"
        if any(
            path.resolve().is_relative_to(each.resolve()) for each in (home.journals, home.data)
        ):
            raise Refusal("encryption.recovery.beside")
        if os.path.lexists(path):
            raise Refusal("encryption.recovery.taken", path=path)
        store.write_raw(path, f"# {say('encryption.recovery.remark')}\n{key.text}".encode())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise Refusal("cli.file_failed", path=path, cause=cause) from None
    loop.console.say("encryption.recovery.saved", path=path)
    return True
