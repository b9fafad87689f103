"""Telling a page from the copies that sync tools make of it."""

import re

_CONFLICT = r"(?i)[ ._(-]+(?:sync-conflict|(?:[^()]* )?conflict(?:ed)?[ -](?:copy|\d)).*(?=\.\w+$)"


def original_name(name: str) -> str:
    """The name without what Dropbox, Nextcloud, Obsidian or Syncthing add to a conflict copy."""
    return re.sub(_CONFLICT, "", name) if "conflict" in name.lower() else name


def precedence(name: str) -> tuple[bool, int, str]:
    """Of two files that claim one session, the lesser is the original: a copy's name is longer."""
    return original_name(name) != name, len(name.rpartition("/")[2]), name
