"""Downloading a model that the player asked for.

This is the only code in Evensong that uses the network.
"""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals.store import make_folder, private

HUB = "https://huggingface.co"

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


def install(
    model: Model,
    folder: Path,
    *,
    prepare: Callable[[Path], None] | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> None:
    """Fill `folder`, which appears only when every file is whole and `prepare` has run on them."""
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


def hub() -> str:
    return (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")


def _keep(model: Model, file: ModelFile, path: Path, advance: Callable[[int], None]) -> None:
    digest = hashlib.sha256()
    with open(path, "wb", opener=private) as kept:
        for piece in _pieces(f"{hub()}/{model.repository}/resolve/main/{file.path}"):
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
