"""The Obsidian vault that the journal folder may be in."""

import os
from pathlib import Path


def vault_of(folder: Path) -> tuple[Path, str] | None:
    """Its top folder, and the way from there to this one: empty, or ending with "/"."""
    for path in (folder, Path(os.path.realpath(folder))):
        for top in (path, *path.parents):
            if os.path.isdir(top / ".obsidian"):  # noqa: PTH112 (Path.is_dir can raise)
                return top, "".join(f"{part}/" for part in path.relative_to(top).parts)
    return None
