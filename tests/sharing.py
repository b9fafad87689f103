"""A pytest plug-in by which separate runs share the tests out: each takes the next that is free.

    python -m pytest -p tests.sharing --taken=FOLDER

xdist cannot do it under Wine, where each run needs a server of its own to be quick.
"""

from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path


def pytest_addoption(parser):
    parser.addoption("--taken", type=Path, help="an empty folder, the same for every run")


def pytest_runtestloop(session):
    def taken():
        for number, test in enumerate(session.items):
            with suppress(FileExistsError):
                (session.config.option.taken / str(number)).touch(exist_ok=False)
                yield test

    if session.testsfailed:
        raise session.Interrupted("errors during collection")
    for test, following in pairwise(chain(taken(), [None])):
        test.config.hook.pytest_runtest_protocol(item=test, nextitem=following)
    return True
