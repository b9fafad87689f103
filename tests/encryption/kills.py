"""Killing `encrypt` and `decrypt` before and after each change that they make to a folder."""

import json
import os
import signal
import tempfile
from itertools import count
from multiprocessing import get_context
from pathlib import Path

from tests import encrypted
from tests.encrypted import files, less_old_keys, opened, readable, run
from tests.encryption.test_converting import WORDS, lay_out
from tests.histories import load_everything


def run_until(fuse, way):
    steps = iter(range(fuse))

    def burn():
        if next(steps, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    def fused(change):
        return lambda *given, **named: (burn(), change(*given, **named), burn())[1]

    for name in ("replace", "unlink", "rmdir"):
        setattr(os, name, fused(getattr(os, name)))
    run(way, "-y")


def survives(home, way, fuse):
    """False if the command finished before the kill."""
    os.environ["EVENSONG_HOME"] = os.fspath(home)
    lay_out(home)
    before = files(home)
    if way == "decrypt":
        run("encrypt", "-y")
    (child := get_context("fork").Process(target=run_until, args=(fuse, way))).start()
    child.join()
    assert child.exitcode in (0, -signal.SIGKILL)
    assert set(before.values()) <= {opened(home / name) for name in files(home)}
    if way == "encrypt":
        run("encrypt", "-y")
        assert readable(WORDS, home) == [], (way, fuse)
    run("decrypt", "-y")
    after = less_old_keys(files(home))
    assert after == before, (way, fuse, after.keys() ^ before.keys())
    return bool(child.exitcode)


def main():
    load_everything()
    encrypted.one_key_only()
    os.environ[encrypted.VARIABLE] = os.fspath(encrypted.PASSPHRASE_FILE)
    with tempfile.TemporaryDirectory() as folder:
        kills = {
            way: next(n for n in count() if not survives(Path(folder, f"{way}{n}"), way, n))
            for way in ("encrypt", "decrypt")
        }
    print(json.dumps(kills))


if __name__ == "__main__":
    main()
