"""Opening the packs in the player's folder."""

from collections.abc import Callable

from evensong_companion.home import Home
from evensong_prompts.book import Pack


def open_packs(home: Home, warn: Callable[[str], None]) -> list[Pack]:
    return []
