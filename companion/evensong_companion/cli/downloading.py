"""Asking before a download, and showing how it goes."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from evensong_companion.console import Console
from evensong_companion.models.downloads import Model, install
from evensong_companion.models.hub import hub
from evensong_companion.play.loop import Loop
from evensong_companion.progress import progress


def download(
    loop: Loop,
    model: Model,
    folder: Path,
    *,
    prepare: Callable[[Path], None] | None = None,
    ask: bool = True,
) -> bool:
    """Say the size, ask, and `install` with progress shown. False if the player said no."""
    console, book = loop.console, loop.book
    facts = {"model": model.name, "megabytes": model.megabytes, "host": urlsplit(hub()).hostname}
    console.say("models.size", "info", **facts)
    if ask and not loop.confirm("models.download", book.say("models.download")):
        console.say("models.declined")
        return False
    fetch(console, model, folder, prepare)
    return True


def fetch(
    console: Console, model: Model, folder: Path, prepare: Callable[[Path], None] | None
) -> None:
    with progress(console, console.book.say("models.downloading"), model.size) as advance:
        install(model, folder, prepare=prepare, advance=advance)
