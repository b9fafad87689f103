"""The files, other than pages, that hold a player's words."""

import re
from pathlib import Path

from evensong_companion.home import Home
from evensong_journals import store

_BESIDE_A_SAVE = r"\.(?:jsonl|margins|(?:private-)?draft|(?:other|damaged|original|long)-\d+)\b"


def other_files(home: Home) -> list[Path]:
    """Anything else among the saves is a sync tool's."""
    saves = (n for n in store.names_in(home.saves) if n[0] != "." and re.search(_BESIDE_A_SAVE, n))
    seen = (n for n in store.names_in(home.data) if re.match(rf"{home.seen.stem}\W.*jsonl", n))
    names = {*(home.saves / name for name in saves), *(home.data / name for name in seen)}
    return sorted(path for path in names | {home.seen} if path.is_file())
