"""An encrypted journal for tests. They share one key, since a new one takes seconds to protect."""

import os
import re
import shutil
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

import pyrage
from click.testing import CliRunner

from evensong_companion.cli import evensong
from evensong_journals.store.encryption import PIECES, Key, is_encrypted
from evensong_journals.store.key_files import KEY, NOTICE

FROZEN = Path(__file__).with_name("formats") / "encrypted-1"
PASSPHRASE_FILE, RECOVERY_FILE = FROZEN / "passphrase.txt", FROZEN / "recovery-key.txt"
PASSPHRASE, RECOVERY = (
    each.read_text("utf-8").strip() for each in (PASSPHRASE_FILE, RECOVERY_FILE)
)
VARIABLE = "EVENSONG_PASSPHRASE_FILE"


def give_key(home):
    """The journal is now encrypted, though no file that is already there has been."""
    (home / "saves").mkdir(parents=True, exist_ok=True)
    for name in (KEY, NOTICE):
        shutil.copy(FROZEN / "saves" / name, home / "saves")


def one_key_only(patch=setattr):
    """`encrypt` makes the frozen key again, and what scrypt made of it is taken as read."""
    protected, usual = (FROZEN / "saves" / KEY).read_bytes(), pyrage.passphrase.decrypt

    def decrypt(raw, passphrase):
        known = (raw, passphrase) == (protected, PASSPHRASE)
        return RECOVERY.encode() if known else usual(raw, passphrase)

    patch(Key, "generate", lambda: Key(RECOVERY))
    patch(pyrage.passphrase, "encrypt", lambda *_: protected)
    patch(pyrage.passphrase, "decrypt", decrypt)


def opened(path):
    """A file's words, whichever form it is in."""
    raw = path.read_bytes()
    with suppress(PermissionError):
        return Key(RECOVERY).decrypt(raw, path) if is_encrypted(path, raw) else raw
    return raw


def rewrite(path, content):
    """As someone would with the age tool."""
    path.write_bytes(Key(RECOVERY).encrypt(content) if path.suffix == ".age" else content)


def readable(words, *folders):
    """Each file or folder that shows any of these words, in its name or in what it holds."""
    assert min(map(len, words), default=6) >= 6, "a shorter word turns up in ciphertext by chance"
    found = []
    for folder in folders:
        for path in folder.rglob("*"):
            raw = path.read_bytes() if path.is_file() else b""
            if raw.startswith(PIECES):  # Base64 hides nothing, and spells words by chance.
                raw = b"".join(map(b64decode, raw.split(b"\n")[:-1]))
            raw = re.sub(rb"(?s)age-encryption\.org/v1\n-> .{40,400}?\n--- .{43}\n", b"", raw)
            shown = (os.fsencode(path.relative_to(folder)) + raw).replace(b"\0", b"").lower()
            found += [(path, word) for word in words if word.lower().encode() in shown]
    return found


def run(*words, typed=""):
    """A command in this process, where it can be tripped. A refusal is raised."""
    done = CliRunner().invoke(evensong, list(map(str, words)), typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def files(folder):
    """All that is the player's. Locks and the index are made again."""
    paths = (*folder.glob("journals/**/*"), *folder.glob("saves/*"), *folder.glob("seen*"))
    return {
        each.relative_to(folder).as_posix(): each.read_bytes() for each in paths if each.is_file()
    }


def less_old_keys(found):
    return {name: raw for name, raw in found.items() if "evensong-old-key" not in name}


def encrypted_pages(home):
    return sorted(home.glob("journals/*.md.age"))
