"""Telling a page from the copies that sync tools make of it."""

import re

from evensong_journals.store.encryption import SUFFIX, state

_CONFLICT = r"""(?xi)
    (?: [ ]\([^()/]*conflicted[ ]copy[^()/]*\)      # Dropbox, Nextcloud and Obsidian
      | [ ]\(SFConflict[ ][^()/]*\)                 # Seafile
      | [._](?:sync-)?conflict-\d{8}-\d{6}(?:-\w+)? # Syncthing and ownCloud
    )(?=\.[^/]*$)"""


def original_name(name: str) -> str:
    """The name without what a sync tool adds to a conflict copy."""
    return re.sub(_CONFLICT, "", name) if "conflict" in name.lower() else name


def precedence(name: str) -> tuple[bool, bool, int, str]:
    """Of two files that claim one session, the lesser is the original: a copy's name is longer.

    In an encrypted journal, a plain page is one that a sync has brought back.
    """
    plain = state.on and not name.endswith(SUFFIX)
    return plain, original_name(name) != name, len(name.rpartition("/")[2]), name
