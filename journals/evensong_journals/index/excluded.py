"""What a search passes over: Obsidian's excluded files, and the folders that a setting names."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store.encryption import state
from evensong_journals.store.page_names import ENDING, earlier_names
from evensong_journals.store.vault import vault_of


def exclusion(
    journals: Path, setting: str, warn: Callable[[Refusal], None]
) -> Callable[[str], bool] | None:
    """A test of a file's name within the journal folder, or None if nothing is left out."""
    top, way = vault_of(journals) or (None, "")
    rules = _obsidians(top / ".obsidian" / "app.json", warn) if top else []
    # Someone who hides the whole journal from Obsidian's search still wants ours.
    rules = [rule for rule in rules if not (way and rule.search(_spelled(way)))]
    for typed in filter(None, map(str.strip, setting.split(","))):
        path = Path(os.path.expanduser(typed.replace("\\", "/")))  # noqa: PTH111 (Path's can raise)
        folder = (path.relative_to(journals) if path.is_relative_to(journals) else path).as_posix()
        start = f"^(?:{re.escape(_spelled(way))})?{re.escape(_composed(folder.strip('/')))}"
        rules.append(re.compile(rf"{start}(?:/|$|\.md$)", re.IGNORECASE))
    if not rules:
        return None
    # An encrypted page has left its folder, and is still passed over.
    was = {stem + ENDING: n for stem, n in (earlier_names(journals) if state.on else {}).items()}
    return lambda name: any(rule.search(_spelled(way + was.get(name, name))) for rule in rules)


def _obsidians(path: Path, warn: Callable[[Refusal], None]) -> list[re.Pattern[str]]:
    """Each is how a path within the vault begins or, between slashes, a regular expression."""
    try:
        settings = json.loads(store.read_text(path).strip() or "{}")
        texts = [_composed(rule).strip() for rule in settings.get("userIgnoreFilters") or []]
    except FileNotFoundError:
        return []
    except (OSError, Refusal, ValueError, TypeError, AttributeError, RecursionError):
        warn(Refusal("review.search.no_rules", path=path))
        return []
    rules = []
    for text in filter(None, texts):
        found = re.fullmatch("/(.+)/", text)
        try:
            rules.append(re.compile(found[1] if found else f"^{re.escape(text)}", re.IGNORECASE))
        except re.error as error:
            warn(Refusal("review.search.bad_rule", path=path, rule=text[:60], cause=error))
    return rules


def _spelled(name: str) -> str:
    """A file's name is UTF-8, whatever the locale."""
    return _composed(name.encode(errors="surrogateescape").decode(errors="replace"))


def _composed(text: str) -> str:
    """macOS may spell an accent in a file's name as two characters."""
    return unicodedata.normalize("NFC", text)
