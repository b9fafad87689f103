"""Showing how far a long job has come: a bar in the full REPL, and words everywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from evensong_companion.console import Console

Advance = Callable[[int], None]

_QUIET_SECONDS = 5
"""A screen reader reads every line, so words come no oftener than this between the quarters."""


@contextmanager
def progress(console: Console, label: str, total: int) -> Iterator[Advance]:
    """Yields a function to call with each amount done. Nothing goes to standard output."""
    total = max(total, 1)
    with _bar(console, label, total) as draw:
        done = told = 0
        told_at = time.monotonic()

        def advance(amount: int) -> None:
            nonlocal done, told, told_at
            done += amount
            percent = min(done * 100 // total, 100)
            if draw:
                draw(amount)
            slow = percent >= told + 5 and time.monotonic() > told_at + _QUIET_SECONDS
            if slow or percent // 25 > told // 25:
                told, told_at = percent, time.monotonic()
                line = console.book.line("models.progress", label=label, percent=percent)
                if not draw:
                    print(line.text, file=sys.stderr, flush=True)
                if console.speaking and percent < 100 and not console.voice.busy:
                    console.voice.tell([line])

        yield advance


@contextmanager
def _bar(console: Console, label: str, total: int) -> Iterator[Advance | None]:
    if console.mode != "full" or not sys.stderr.isatty():
        yield None
        return

    import rich.console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    name = TextColumn("{task.description}", markup=False)
    screen = rich.console.Console(stderr=True)
    with Progress(name, BarColumn(), TaskProgressColumn(), console=screen) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)
