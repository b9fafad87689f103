"""Optional parts: downloading a model that the player asked for, and adding a missing extra.

This is the only code in Evensong that uses the network.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from evensong_engine.refusal import Refusal
from evensong_journals.store import make_folder, private

if TYPE_CHECKING:
    from evensong_companion.console import Console

HUB = "https://huggingface.co"
EXTRAS = {"piper": "piper", "listen": "faster_whisper"}
"""Each extra, and a module that shows it is installed."""

_PATIENCE = 120
"""Seconds to wait for a server that has gone quiet."""
_ABANDONED = 3600
"""Seconds after which an untouched download is taken to belong to a killed process."""


@dataclass(frozen=True)
class ModelFile:
    path: str
    """Its place in the repository. It is kept under the last part of this."""
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    files: tuple[ModelFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def megabytes(self) -> int:
        return max(round(self.size / 1e6), 1)


def download(
    console: "Console",
    model: Model,
    folder: Path,
    *,
    prepare: Callable[[Path], None] | None = None,
    ask: bool = True,
) -> bool:
    """Say the size, ask, and `install` with progress shown. False if the player said no."""
    from urllib.parse import urlsplit

    from evensong_companion.progress import progress

    book = console.book
    facts = {"model": model.name, "megabytes": model.megabytes, "host": urlsplit(_hub()).hostname}
    console.tell([book.line("models.size", "info", **facts)])
    if ask and not console.confirm("models.download", book.say("models.download")):
        console.tell([book.line("models.declined")])
        return False
    with progress(console, book.say("models.downloading"), model.size) as advance:
        install(model, folder, prepare=prepare, advance=advance)
    return True


def install(
    model: Model,
    folder: Path,
    *,
    prepare: Callable[[Path], None] | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> None:
    """Fill `folder`, which appears only when every file is whole and `prepare` has run on them."""
    import tempfile

    _sweep(make_folder(folder.parent))
    staging = Path(tempfile.mkdtemp(prefix=".download-", dir=folder.parent))
    try:
        if (free := shutil.disk_usage(staging).free) < model.size:
            raise Refusal(
                "models.no_room", megabytes=model.megabytes, free=free // 10**6, path=folder.parent
            )
        for file in model.files:
            _keep(model, file, staging / file.path.rpartition("/")[2], advance)
        if prepare:
            prepare(staging)
        # Another process may have finished first. What it left is the same.
        shutil.rmtree(folder, ignore_errors=True)
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def has_extra(extra: str) -> bool:
    return find_spec(EXTRAS[extra]) is not None


def require_extra(extra: str) -> None:
    if not has_extra(extra):
        raise Refusal(f"models.needs_{extra}", command=install_command(extra))


def install_command(extra: str) -> str:
    """The command that adds an extra to this copy, however this copy was installed."""
    prefix = Path(sys.prefix)
    source, editable = _source()
    if editable and (script := Path(source, "run.py")).is_file() and prefix.parent == script.parent:
        python = "py" if sys.platform == "win32" else "python3"
        near = script.parent == Path.cwd()
        return _shell(python, script.name if near else str(script), "install", extra)

    # uv makes a tool's environment afresh, dropping any extra that is not named again.
    wanted = ",".join(each for each in EXTRAS if each == extra or has_extra(each))
    named = f"evensong[{wanted}] @ {source}" if "://" in source else f"{source}[{wanted}]"
    what = ["--editable", named] if editable else [named]
    if (prefix / "uv-receipt.toml").exists():
        return _shell("uv", "tool", "install", "--force", *what)
    if (prefix / "pipx_metadata.json").exists():
        return _shell("pipx", "install", "--force", *what)
    if find_spec("pip") is None:
        return _shell("uv", "pip", "install", "--python", sys.executable, *what)
    return _shell(sys.executable, "-m", "pip", "install", *what)


def _source() -> tuple[str, bool]:
    """The path or address that this copy came from, and whether it runs from there."""
    import json
    from importlib.metadata import distribution
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    origin = json.loads(distribution("evensong").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if control := origin.get("vcs_info"):
        revision = control.get("requested_revision")
        return f"{control['vcs']}+{url}" + (f"@{revision}" if revision else ""), False
    if url.startswith("file:"):
        return url2pathname(urlsplit(url).path), origin.get("dir_info", {}).get("editable", False)
    # With no record it must not be the bare name, which on PyPI could be a stranger's package.
    return url or ".", False


def _shell(*words: str) -> str:
    import shlex
    import subprocess

    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _hub() -> str:
    return (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")


def _keep(model: Model, file: ModelFile, path: Path, advance: Callable[[int], None]) -> None:
    import hashlib

    digest = hashlib.sha256()
    with open(path, "wb", opener=private) as kept:
        for piece in _pieces(f"{_hub()}/{model.repository}/resolve/main/{file.path}"):
            if kept.tell() + len(piece) > file.size:
                raise Refusal("models.different", file=path.name)
            kept.write(piece)
            digest.update(piece)
            advance(len(piece))
        if kept.tell() < file.size:
            raise Refusal("models.cut_short", file=path.name)
        kept.flush()
        os.fsync(kept.fileno())
    if digest.hexdigest() != file.sha256:
        raise Refusal("models.different", file=path.name)


def _pieces(url: str) -> Iterator[bytes]:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_PATIENCE) as response:
            while piece := response.read(1 << 17):
                yield piece
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        cause = getattr(cause, "strerror", None) or cause
        raise Refusal("models.unreachable", url=url, cause=cause) from error


def _sweep(folder: Path) -> None:
    for left in folder.glob(".download-*"):
        try:
            touched = max(path.stat().st_mtime for path in (left, *left.iterdir()))
        except OSError:
            continue
        if touched < time.time() - _ABANDONED:
            shutil.rmtree(left, ignore_errors=True)
