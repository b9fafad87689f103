"""Where a player's files live."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Home:
    """Folders are made when first written to, never by being named here."""

    data: Path
    config: Path
    cache: Path
    """What can be made again. It is outside the folders that people sync."""
    journals: Path

    @property
    def saves(self) -> Path:
        return self.data / "saves"

    @property
    def packs(self) -> Path:
        return self.data / "packs"

    @property
    def models(self) -> Path:
        return self.data / "models"

    @property
    def index(self) -> Path:
        return self.cache / "index.db"

    @property
    def locks(self) -> Path:
        return self.cache / "locks"

    def save_of(self, story: str) -> Path:
        return self.saves / f"{story}.jsonl"


def find_home() -> Home:
    if named := os.environ.get("EVENSONG_HOME"):
        root = Path(named).expanduser().absolute()
        return Home(root, root / "config.toml", root, root / "journals")

    from platformdirs import PlatformDirs

    usual = PlatformDirs("evensong", appauthor=False)
    return Home(
        usual.user_data_path,
        usual.user_config_path / "config.toml",
        usual.user_cache_path,
        usual.user_documents_path / "Evensong",
    )
