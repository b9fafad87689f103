"""Downloading a model that the player asked for. One that breaks off carries on next time."""

import hashlib
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evensong_companion.models.hub import pieces
from evensong_engine.refusal import Refusal
from evensong_journals.store import make_folder
from evensong_journals.store.disk import private
from evensong_journals.store.lock import held
from evensong_journals.store.syncing import sync_file

_ABANDONED = 30 * 24 * 3600
"""Seconds after which an untouched download is cleared away by another."""


@dataclass(frozen=True)
class ModelFile:
    path: str
    """Its place in the repository."""
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    revision: str
    """The commit at which the files have these digests."""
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
    staging = folder.with_name(f".download-{folder.name}")
    busy = Refusal("models.under_way", model=model.name)
    with held(folder.with_name(f".{folder.name}.lock"), 0, busy):
        _sweep(folder.parent)
        try:
            _require_room(model, make_folder(staging))
            for file in model.files:
                _keep(model, file, staging / file.name, advance)
            if prepare:
                prepare(staging)
            shutil.rmtree(folder, ignore_errors=True)
            staging.rename(folder)
        finally:
            if not _arrived(model, staging):
                shutil.rmtree(staging, ignore_errors=True)


def _arrived(model: Model, staging: Path) -> int:
    paths = (staging / file.name for file in model.files)
    return sum(path.stat().st_size for path in paths if path.exists())


def _require_room(model: Model, staging: Path) -> None:
    needed, free = model.size - _arrived(model, staging), shutil.disk_usage(staging).free
    if free < needed:
        megabytes = -(-needed // 10**6)
        raise Refusal(
            "models.no_room", megabytes=megabytes, free=free // 10**6, path=staging.parent
        )


def _keep(model: Model, file: ModelFile, path: Path, advance: Callable[[int], None]) -> None:
    with open(path, "a+b", opener=private) as kept:
        advance(had := kept.tell())
        rest = pieces(model.repository, model.revision, file.path, had) if had < file.size else ()
        for piece in rest:
            kept.write(piece)
            advance(len(piece))
            if kept.tell() > file.size:
                break
        if kept.tell() < file.size:
            raise Refusal("models.cut_short", file=path.name)
        kept.flush()
        sync_file(kept.fileno())
        kept.seek(0)
        digest = hashlib.file_digest(kept, "sha256").hexdigest()
    if digest != file.sha256:
        path.unlink()
        raise Refusal("models.different", file=path.name)


def _sweep(folder: Path) -> None:
    for left in folder.glob(".download-*"):
        with suppress(OSError):
            touched = max(path.stat().st_mtime for path in (left, *left.iterdir()))
            if touched < time.time() - _ABANDONED:
                shutil.rmtree(left)
