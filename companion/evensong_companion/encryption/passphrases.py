"""Getting a passphrase: from the keyboard, unseen, or from a file. It never goes to a front."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evensong_companion.console import Console
from evensong_companion.system.keys import terminal_keys
from evensong_companion.text import warn
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store.encryption import Key

VARIABLE = "EVENSONG_PASSPHRASE_FILE"

_SHORT = 12
_KEY_LENGTH = 58
_LONGEST = 1000


@dataclass
class Asker:
    console: Console
    shut_microphone: Callable[[], None]

    @property
    def can_ask(self) -> bool:
        return sys.stdin.isatty()

    def require_terminal(self) -> None:
        if not self.can_ask:
            raise Refusal("encryption.no_terminal", variable=VARIABLE)

    def ask(self, key: str) -> str:
        """Empty if the player leaves. It is the same in every front, with no escape sequence."""
        from getpass import getpass

        self.shut_microphone()
        self._speak(key)
        try:
            return _tidied(getpass(f"{self.console.book.say(key)} "))
        except (EOFError, KeyboardInterrupt):
            warn("")
            return ""
        except UnicodeError:
            raise Refusal("encryption.not_text") from None
        finally:
            self.console.voice.hush()

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Whoever has noticed a slip may begin again at once. That is neither shown nor kept."""
        keys = terminal_keys()
        with keys.key_by_key():
            try:
                yield
            except (Refusal, KeyboardInterrupt):
                keys.take(0)
                raise

    def tell(self, key: str, /, **facts: object) -> None:
        """Beside the question, and not in output that may be piped."""
        self._speak(key, **facts)
        warn(self.console.book.say(key, **facts))

    def choose(self, file: str = "") -> str:
        """A new passphrase, from the file if one is named. Empty if the player leaves."""
        if file:
            if recovery_key(passphrase := read_file(file)):
                raise Refusal("encryption.key_for_passphrase")
            return passphrase
        self.require_terminal()
        self.tell("encryption.advice")
        while passphrase := self.ask("encryption.ask_new"):
            if recovery_key(passphrase):
                self.tell("encryption.key_for_passphrase")
                continue
            if len(passphrase) < _SHORT:
                self.tell("encryption.short")
            if (again := self.ask("encryption.ask_again")) == passphrase:
                break
            if again:
                self.tell("encryption.differ")
        return passphrase

    def _speak(self, key: str, /, **facts: object) -> None:
        if self.console.speaking:
            self.console.voice.say([self.console.book.line(key, **facts)])


def named_file() -> str:
    return os.environ.get(VARIABLE, "")


def read_file(name: str) -> str:
    """It may be a pipe, as from a password manager."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's can raise)
    try:
        raw = store.read_raw(path, 4 * _LONGEST + 4)
    except OSError as error:
        raise store.Unreadable(path, error) from None
    # In a file as `age-keygen` writes one, the other lines are remarks.
    text = store.decode(raw, path)
    found = re.search(r"(?im)^\s*AGE-SECRET-KEY-1.*", text)
    passphrase = _tidied(found[0] if found else text)
    if not passphrase or "\n" in passphrase or len(passphrase) > _LONGEST:
        raise Refusal("encryption.bad_file", path=path, limit=f"{_LONGEST:,}")
    return passphrase


def recovery_key(typed: str) -> Key | None:
    """None unless it was meant for one. It may be in lower case, in groups, or lack its start."""
    start, bare = "AGESECRETKEY1", re.sub(r"[\W_]", "", typed).upper()
    if len(bare) < _KEY_LENGTH and not bare.startswith(start):
        return None
    # The key's alphabet has no O, I or 1, so that handwriting cannot be misread.
    rest = bare.removeprefix(start).translate(str.maketrans("OI1", "0LL"))
    try:
        return Key(f"AGE-SECRET-KEY-1{rest}")
    except ValueError:
        if bare.startswith(start):
            raise Mistyped("encryption.mistyped") from None
        return None


class Mistyped(Refusal):
    """A recovery key has a checksum."""


def _tidied(passphrase: str) -> str:
    """Another keyboard may spell an accent in two parts."""
    return unicodedata.normalize("NFC", passphrase.encode(errors="replace").decode()).strip()
