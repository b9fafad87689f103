"""The passphrase, the recovery key and the keyring, with the real scrypt unless it is said."""

import os
import shutil
import subprocess
import sys
import unicodedata
from contextlib import contextmanager

import pytest
from pyrage.passphrase import encrypt as protect
from pyrage.x25519 import Identity

from evensong_companion.encryption.passphrases import read_file, recovery_key
from evensong_engine.refusal import Refusal
from evensong_journals.store.encryption import Key
from evensong_journals.store.key_files import KEY
from tests.encrypted import (
    FROZEN,
    PASSPHRASE,
    PASSPHRASE_FILE,
    RECOVERY,
    RECOVERY_FILE,
    VARIABLE,
    encrypted_pages,
    files,
    opened,
    readable,
    run,
)
from tests.scripted import Script, app_with, at_the_menu, play, resume
from tests.support import need, need_unix
from tests.terminal import Terminal


@pytest.fixture
def frozen(home):
    shutil.copytree(FROZEN, home, ignore=shutil.ignore_patterns("passphrase*", "recovery*"))
    return files(home)


@pytest.fixture
def given(tmp_path, monkeypatch):
    def give(text):
        (path := tmp_path / "secret").write_text(text, "utf-8")
        monkeypatch.setenv(VARIABLE, os.fspath(path))
        return path

    return give


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["{}", "{}\n", "\r\n{} \r\n\r\n"])
def test_a_passphrase_file_is_read_however_it_was_saved(tmp_path, encoding, form):
    text = form.format(unicodedata.normalize("NFD", PASSPHRASE))
    (tmp_path / "secret").write_bytes(text.encode(encoding))
    assert read_file(os.fspath(tmp_path / "secret")) == PASSPHRASE


@pytest.mark.parametrize("text", ["", "\n", "one\ntwo", "a" * 5000], ids=len)
def test_a_file_that_is_no_passphrase_is_refused(given, text):
    with pytest.raises(Refusal, match="bad_file"):
        read_file(os.fspath(given(text)))


def test_a_recovery_key_may_be_typed_as_it_was_written_down():
    rest = RECOVERY.partition("1")[2]
    groups = " ".join(rest[at : at + 4] for at in range(0, len(rest), 4))
    typed = f"age secret key 1 {groups.replace('0', 'o').replace('L', '1').lower()}"
    assert recovery_key(typed).secrets == [RECOVERY]
    assert recovery_key(rest).secrets == [RECOVERY]
    assert recovery_key(PASSPHRASE * 3) is None
    with pytest.raises(Refusal, match="mistyped"):
        recovery_key(RECOVERY[:-1])


@pytest.mark.slow
def test_with_no_passphrase_and_no_terminal_a_command_exits_1(evensong, home, frozen):
    for command in ("play night", "search quince", "decrypt -y"):
        done = evensong(*command.split(), status=1)
        assert (done.stdout, done.stderr.count("\n"), VARIABLE in done.stderr) == ("", 1, True)
    assert files(home) == frozen
    assert "160" in evensong("config", "rate").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("secret", "why"), [("heron", "wrong"), (None, "other_journal")], ids=["passphrase", "key"]
)
def test_a_wrong_secret_changes_nothing(home, frozen, given, secret, why):
    given(secret or str(Identity.generate()))
    with pytest.raises(Refusal, match=why):
        run("decrypt", "-y")
    assert files(home) == frozen


@pytest.mark.parametrize(("keep", "why"), [(None, "key_missing"), (100, "key_damaged")])
def test_without_its_key_nothing_is_played_in_the_plain(home, frozen, given, keep, why):
    for path in list(home.glob(f"*/{KEY}")):
        path.write_bytes(path.read_bytes()[:keep]) if keep else path.unlink()
    before = files(home)
    given(PASSPHRASE)
    with pytest.raises(Refusal, match=why):
        run("play", "night")
    assert files(home) == before
    given(RECOVERY)
    assert "quince" in run("search", "quince").stdout


def test_one_damaged_copy_of_the_key_is_named_and_the_other_serves(home, frozen, given, one_key):
    (home / "saves" / KEY).write_bytes(b"")
    given(PASSPHRASE)
    done = run("search", "quince")
    assert "quince" in done.stdout and str(home / "saves" / KEY) in done.stderr


@pytest.mark.slow
def test_a_new_passphrase_rewrites_only_the_key(home, frozen, given, tmp_path):
    need_unix("the time for four rounds of scrypt")
    shutil.copy(home / "saves" / KEY, home / "saves/evensong-key (conflicted copy).age")
    (tmp_path / "new").write_text("owl river salt", "utf-8")
    given(PASSPHRASE)
    run("passphrase", "--new-from", tmp_path / "new")
    after = files(home)
    assert after.keys() == frozen.keys()
    assert {name for name in after if after[name] != frozen[name]} == {
        f"journals/{KEY}",
        f"saves/{KEY}",
    }
    with pytest.raises(Refusal, match="wrong"):
        run("list")
    given("owl river salt")
    assert "Ester" in run("list").stdout


def test_a_key_file_that_was_not_opened_is_kept_when_it_is_replaced(
    home, frozen, with_key, one_key
):
    (home / "saves" / KEY).write_bytes(b"Another machine's key")
    run("passphrase", "--new-from", PASSPHRASE_FILE)
    assert b"Another machine's key" in files(home).values()
    assert (home / "saves" / KEY).read_bytes() == frozen[f"saves/{KEY}"]


@pytest.mark.slow
def test_the_age_tool_opens_a_page_as_the_manual_shows(home, frozen):
    need(shutil.which("age"), "age")
    page, folder = encrypted_pages(home)[0], home / "journals"
    command = ["age", "--decrypt", "--identity"]
    assert f"{' '.join(command)} {KEY} " in (FROZEN.parents[2] / "docs/encryption.md").read_text(
        "utf-8"
    )
    with Terminal([*command, folder / KEY, "--output", home / "out.md", page]) as terminal:
        terminal.wait_for("Enter passphrase")
        terminal.process.waitnoecho()
        terminal.press(PASSPHRASE + "\r")
        assert terminal.wait_for_exit() == 0
    assert (home / "out.md").read_bytes().startswith(b"---\nevensong: 1\n")
    for path in (*encrypted_pages(home), *home.glob("saves/*night*")):
        assert subprocess.check_output([*command, RECOVERY_FILE, path]) == opened(path)


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--plain", "--no-voice"])
def test_a_player_encrypts_at_the_menu_and_is_asked_once_a_run(evensong, home, tmp_path, flag):
    evensong("config", "speech", "off")
    with Terminal.evensong(evensong, flag, rows=60) as terminal:
        terminal.answer("encrypt")
        terminal.press("yes\r")
        terminal.wait_for("Type the new passphrase")
        terminal.press("owl river salt\r")
        terminal.wait_for("once more")
        terminal.press("owl river salt\r")
        terminal.answer("save it in a file")
        terminal.answer(os.fspath(home / "journals"))
        terminal.wait_for("Choose somewhere else")
        terminal.answer("save it in a file")
        terminal.answer(os.fspath(tmp_path))
        assert not (home / "saves").exists()
        for line in ("I have kept it", "night", "", "Marzipan"):
            terminal.answer(line)
        terminal.press("\x04")
        assert terminal.wait_for_exit() == 0
    secret = read_file(os.fspath(tmp_path / "evensong-recovery-key.txt"))
    assert terminal.words.count(secret) == 1 and b"river salt" not in terminal.output

    with Terminal.evensong(evensong, flag, "resume", rows=60) as terminal:
        for times, typed in enumerate((secret[:-1], "owl river salt"), 1):
            terminal.wait_for("Type the journal's passphrase", times)
            terminal.press(typed + "\r")
        terminal.answer("/search marzipan")
        terminal.wait_for("Marzipan")
    assert terminal.words.count("Type the") == 2 and b"river salt" not in terminal.output
    assert flag != "--plain" or b"\x1b" not in terminal.output
    assert readable(["river salt", "Marzipan", secret], home) == []


@pytest.mark.slow
def test_what_is_typed_while_a_wrong_passphrase_is_checked_is_not_shown(evensong, frozen):
    with Terminal.evensong(evensong, "--plain", "list") as terminal:
        terminal.wait_for("Type the journal's passphrase")
        terminal.press("hron\r")
        terminal.wait_until(lambda: terminal.screen.cursor.y and not terminal.process.getecho())
        terminal.press("heron lantern")
        terminal.wait_for("Type the journal's passphrase", 2)
    assert b"lantern" not in terminal.output


@pytest.mark.slow
def test_two_machines_that_each_made_a_key_are_decrypted_once_with_each(home, frozen, given):
    need_unix("the time for four rounds of scrypt")
    other = Key.generate()
    (home / "journals/2026-12-30-0123456789ab.md.age").write_bytes(other.encrypt(b"Marzipan"))
    (home / "saves/evensong-key (conflicted copy).age").write_bytes(
        protect(other.text.encode(), "owl")
    )
    given(RECOVERY)
    assert "once with each" in run("list").stderr
    with pytest.raises(Refusal, match="some_left"):
        run("decrypt", "-y")
    given("owl")
    run("decrypt", "-y")
    assert encrypted_pages(home) == [] and b"Marzipan" in files(home).values()


def test_enter_alone_never_encrypts_and_spells_the_key_out(home, one_key, given):
    given(PASSPHRASE)
    assert at_the_menu("encrypt", "").said("encryption.stays_plain")
    script = at_the_menu("encrypt", "yes", *[""] * 16, "stop")
    signs = [each.partition(": ")[2] for each in script.texts("encryption.recovery.group")]
    assert "".join(word[0] for group in signs for word in group.split()) == RECOVERY[16:]
    assert files(home) == {}


def test_no_secret_is_spoken_and_the_microphone_is_shut_first(home, one_key, monkeypatch):
    from evensong_companion.cli.main_menu import main_menu

    app, events = app_with(Script(["encrypt", "yes", "kept"]), voice=True), []
    for name in ("say", "tell", "pose"):
        monkeypatch.setattr(app.console.voice, name, lambda *said: events.append(repr(said)))
    app._shut_microphone = lambda: events.append("shut")
    monkeypatch.setattr("getpass.getpass", lambda _: events.append("typing") or PASSPHRASE)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    main_menu(app)
    spoken = " ".join(events)
    assert (home / "saves" / KEY).exists() and "Type the new passphrase" in spoken
    assert "heron" not in spoken and RECOVERY not in spoken
    assert [each for each in events if each in ("shut", "typing")] == ["shut", "typing"] * 2


def test_the_first_real_life_note_mentions_it_once():
    assert len(play("end", "", "/private", "1", "One", "/private", "2").said("encryption.tip")) == 1
    assert not resume("Two").said("encryption.tip")
    assert not play("end", "", "/private", "1", "Three").said("encryption.tip")


@contextmanager
def desktop(tmp_path):
    """A session bus of its own, with GNOME's keyring on it."""
    variables = {"HOME": str(tmp_path), "XDG_DATA_HOME": "", "XDG_RUNTIME_DIR": str(tmp_path)}
    script = (
        "printf secret | gnome-keyring-daemon --unlock --components=secrets >/dev/null;"
        "dbus-send --session --print-reply --dest=org.freedesktop.secrets /"
        " org.freedesktop.DBus.Peer.Ping >/dev/null; echo $DBUS_SESSION_BUS_ADDRESS; read _"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = ["dbus-run-session", "sh", "-c", script]
    with subprocess.Popen(command, env=os.environ | variables, text=True, **pipes) as session:
        yield {"DBUS_SESSION_BUS_ADDRESS": session.stdout.readline().strip()}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it would use the player's own keyring")
def test_the_keyring_opens_it_only_while_the_player_wishes(evensong, frozen, tmp_path):
    need(shutil.which("gnome-keyring-daemon"), "gnome-keyring")
    key = {VARIABLE: os.fspath(RECOVERY_FILE)}
    nowhere = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/no-bus"}
    assert "no keyring" in evensong("passphrase", "--remember", status=1, **key, **nowhere).stderr
    with desktop(tmp_path) as bus:
        evensong("list", status=1, **bus)
        evensong("passphrase", "--remember", **key, **bus)
        assert "Ester" in evensong("list", **bus).stdout
        assert VARIABLE in evensong("list", status=1, **nowhere).stderr
        assert readable([RECOVERY], tmp_path) == []
        evensong("passphrase", "--forget", **bus)
        (evensong.home / "keyring").touch()
        evensong("list", status=1, **bus)
