"""Reading and writing config.toml."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from evensong_companion.home import Home
from evensong_companion.settings import Settings
from evensong_journals.files import make_folder, replacing


def load_settings(home: Home, warn: Callable[[str], None]) -> tuple[Home, Settings]:
    if not home.config.exists():
        return home, Settings()
    settings = Settings(**tomllib.loads(home.config.read_text(encoding="utf-8")))
    if settings.journal_dir:
        home = replace(home, journals=Path(settings.journal_dir).expanduser())
    return home, settings


def store_settings(home: Home, changes: Mapping[str, Any]) -> None:
    document = tomlkit.parse(home.config.read_text("utf-8") if home.config.exists() else "")
    document.update(changes)
    make_folder(home.config.parent)
    with replacing(home.config) as file:
        file.write(tomlkit.dumps(document).encode())
