"""An encrypted journal against a plain one, and against jrnl's. Whole processes are timed.

python -m tests.benchmarks.encrypted [PAGES...]

Evensong is given the recovery key, so that the time for the passphrase is a figure of its own.
"""

import os
import shutil
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

import pexpect

from evensong_prompts.end import PACES
from tests.benchmarks.journal import NEAR, RARE, RUNS, run, write_journal
from tests.benchmarks.jrnl_peer import jrnl_command
from tests.benchmarks.play import answers
from tests.encrypted import PASSPHRASE, PASSPHRASE_FILE, RECOVERY_FILE, VARIABLE, give_key
from tests.support import COMMAND, Evensong


def answering(folder, pace):
    """The second halves of eight long games, played in each journal by turns."""
    seconds = {"plain": [], "encrypted": []}
    give_key(folder / "encrypted")
    for seed in range(8):
        for form, taken in seconds.items():
            game = answers(Evensong(folder / form), seed, "long", pace=pace)
            taken += game[len(game) // 2 :]
    row(f"an answer, {pace} pace: median", *map(median, seconds.values()))
    row("the same, 99th percentile", *(quantiles(each, n=100)[98] for each in seconds.values()))


def jrnl(command, *replies):
    """It takes a password only from a terminal."""
    began = time.perf_counter()
    environment = {**os.environ, "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    with closing(pexpect.spawn(command[0], command[1:], env=environment, timeout=600)) as child:
        child.delaybeforesend = child.delayafterread = None
        for prompt, reply in replies:
            child.expect(prompt)
            child.waitnoecho() if reply == PASSPHRASE and child.getecho() else None
            child.sendline(reply)
        output = child.read()
        seconds = time.perf_counter() - began
    assert child.exitstatus == 0, output
    return seconds, output.decode()


def searching(folder, pages):
    plain, encrypted, hits = folder / "plain", folder / "encrypted", len(range(7, pages, 100))
    write_journal(plain, pages)
    shutil.copytree(plain / "journals", encrypted / "journals")
    give_key(encrypted)
    row(f"{pages:,} pages: `encrypt`", None, run([*COMMAND, "encrypt"], encrypted)[0])
    built = [run([*COMMAND, "reindex"], home) for home in (plain, encrypted)]
    row(
        "indexing from nothing",
        *(each[0] for each in built),
        f"{built[0][1]:.0f}, {built[1][1]:.0f} MB",
    )
    assert run([*COMMAND, "search", RARE, "--limit", "0"], encrypted)[2].count(RARE) == hits

    for name, words in {"`search`": RARE, "a near search": NEAR[0]}.items():
        command = [*COMMAND, "search", words]
        rounds = [[run(command, home) for home in (plain, encrypted)] for _ in range(RUNS)]
        memory = ", ".join(f"{each[1]:.0f}" for each in rounds[0]) + " MB"
        row(name, *(median(each[n][0] for each in rounds) for n in (0, 1)), memory)

    def after_a_change(home):
        (home / "journals/Note.md").write_text(f"{time.time()}", "utf-8")
        time.sleep(0.05)
        return run([*COMMAND, "search", RARE], home)[0]

    rounds = [[after_a_change(home) for home in (plain, encrypted)] for _ in range(RUNS)]
    row("the first `search` after a change", *map(median, zip(*rounds, strict=True)))
    os.environ[VARIABLE] = os.fspath(PASSPHRASE_FILE)
    typed = median(run([*COMMAND, "search", RARE], encrypted)[0] for _ in range(3))
    os.environ[VARIABLE] = os.fspath(RECOVERY_FILE)
    row("`search`, with the passphrase to check", None, typed)

    peer = jrnl_command(plain)
    search = [*peer, "-contains", RARE, "--short"]
    before = median(jrnl(search)[0] for _ in range(3))
    jrnl([*peer, "--encrypt"], *[("(?i)password.*:", PASSPHRASE)] * 2, ("keychain", "n"))
    assert RARE.encode() not in (plain / "diary.txt").read_bytes()
    searches = [jrnl(search, ("(?i)password.*:", PASSPHRASE)) for _ in range(3)]
    assert searches[0][1].count("Heroine") == hits
    row("jrnl's search, with its password to check", before, median(each[0] for each in searches))
    row("`decrypt`", None, run([*COMMAND, "decrypt", "-y"], encrypted)[0])


def row(name, plain, encrypted, more=""):
    cells = [f"{1000 * each:,.1f} ms" if each else "" for each in (plain, encrypted)]
    ratio = f"{encrypted / plain:.2f}" if plain else ""
    print("| " + " | ".join([name, *cells, ratio, more]) + " |", flush=True)


def main():
    os.environ[VARIABLE] = os.fspath(RECOVERY_FILE)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| | Plain | Encrypted | Ratio | Peak memory |\n|---|---|---|---|---|")
    for pace in PACES:
        with tempfile.TemporaryDirectory() as folder:
            answering(Path(folder), pace)
    for pages in [int(word) for word in sys.argv[1:]] or [1_000, 10_000]:
        with tempfile.TemporaryDirectory() as folder:
            searching(Path(folder), pages)


if __name__ == "__main__":
    main()
