"""Where a player's files live."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from evensong_journals.store.folder import JournalFolder
from evensong_journals.store.key_files import KeyFiles


@dataclass(frozen=True)
class Home:
    """Folders are made when first written to, never by being named here."""

    data: Path
    config: Path
    cache: Path
    """What can be made again. It is outside the folders that people sync."""
    journals: Path
    journals_chosen: bool = False
    """Whether the player has named the journal folder."""

    @property
    def saves(self) -> Path:
        return self.data / "saves"

    @property
    def seen(self) -> Path:
        return self.data / "seen.jsonl"

    @property
    def key_files(self) -> KeyFiles:
        return KeyFiles(self.saves, self.journals)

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

    @property
    def editing(self) -> Path:
        return self.cache / "editing"

    def save_of(self, story: str) -> Path:
        """An id may come from an edited page, so it never chooses the folder."""
        return self.saves / (re.sub(r"[/\\:]", "_", story)[:200] + ".jsonl")

    def journal_folder(self) -> JournalFolder:
        return JournalFolder(self.journals, self.cache, self.saves, chosen=self.journals_chosen)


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
