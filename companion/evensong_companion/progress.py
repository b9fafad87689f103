"""Showing how far a long job has come: a bar in the full REPL, and words everywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from evensong_companion.console import Console

_QUIET_SECONDS = 5
"""A screen reader reads every line, so words come no oftener than this between the quarters."""


@contextmanager
def progress(console: Console, label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each amount done. Nothing goes to standard output."""
    total = max(total, 1)
    drawn = console.mode == "full" and sys.stderr.isatty()
    with click.progressbar(length=total, label=label, hidden=not drawn, file=sys.stderr) as bar:
        done = told = 0
        told_at = time.monotonic()

        def advance(amount: int) -> None:
            nonlocal done, told, told_at
            done += amount
            percent = min(done * 100 // total, 100)
            bar.update(amount)
            slow = percent >= told + 5 and time.monotonic() > told_at + _QUIET_SECONDS
            if slow or percent // 25 > told // 25:
                told, told_at = percent, time.monotonic()
                line = console.book.line("models.progress", label=label, percent=percent)
                if not drawn:
                    print(line.text, file=sys.stderr, flush=True)
                if console.speaking and percent < 100 and not console.voice.busy:
                    console.voice.tell([line])

        yield advance
