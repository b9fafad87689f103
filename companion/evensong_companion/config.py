"""The settings, and reading and writing them in config.toml."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from evensong_companion.home import Home
from evensong_companion.toml_files import FORMAT, plain_key, read_toml
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_prompts.book import Book, flattened, say


class Settings(NamedTuple):
    journal_dir: str = ""
    plain: bool = False
    paging: bool = True
    brief: bool = False
    speech: Literal["auto", "on", "off"] = "auto"
    spoken: Literal["everything", "scenes"] = "everything"
    voice: str = ""
    rate: int = 160
    volume: int = 100
    listen: bool = False
    listen_model: str = "base"
    interruptions: bool = True
    chimes: bool = True
    on_this_day: bool = True
    lucrece: bool = False
    apostles: Literal["names", "titles"] = "names"
    pace: Literal["story", "table"] = "story"
    exclude: str = ""


RANGES = {"rate": (80, 400), "volume": (0, 100)}
_TYPES = Settings.__annotations__
_TRUTHS = dict.fromkeys(("true", "yes", "on", "y", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "n", "0"), False
)


class Config:
    """The settings in force, and the home whose journal folder they name."""

    def __init__(self, home: Home, warn: Callable[[str], None]) -> None:
        """A wrong setting costs one warning, and the rest still hold."""
        values, path = {}, home.config
        for key, value in (flattened(read_toml(path)) if path.exists() else {}).items():
            try:
                name = setting_named(key)
                values[name] = understood(name, value)
            except Refusal as refusal:
                warn(say("config.ignored", path=path, why=Book().explain(refusal)))
        self.settings = Settings(**values)
        self.given = set(values)
        """The names of the settings that the file held."""
        self.home, self._warn = home, warn
        if folder := self.settings.journal_dir:
            self.home = replace(home, journals=path.parent / expanded(folder), journals_chosen=True)

    def change(self, **changes: Any) -> None:
        """For now and in the file, which keeps its remarks and order. None removes a line."""
        import tomlkit

        path = self.home.config
        document = tomlkit.parse(store.read_text(path) if path.exists() else "")
        written = {plain_key(key): key for key in document}
        for name, value in {"evensong": FORMAT, **changes}.items():
            if value is None:
                document.pop(written.get(name, name), None)
            else:
                document[written.get(name, name)] = value
        store.make_folder(path.parent)
        if path.exists() and (original := store.keep_original(store.read_bytes(path), path)):
            self._warn(say("file.original_kept", path=path, original=original))
        store.write(path, tomlkit.dumps(document).encode(errors="replace"))
        given = {name: value for name, value in changes.items() if value is not None}
        self.settings = self.settings._replace(**given)


def setting_named(typed: str) -> str:
    if (name := plain_key(typed)) in _TYPES:
        return name
    from difflib import get_close_matches

    (nearest,) = get_close_matches(name.rpartition(".")[2][:40], list(_TYPES), 1, 0)
    raise Refusal("config.unknown", name=name[:40], nearest=nearest)


def understood(name: str, value: object) -> Any:
    """A setting's value, from TOML or as it was typed."""
    if name == "exclude" and isinstance(value, list):
        value = ", ".join(map(str, value))
    kind, text = _TYPES[name], str(value).strip()
    word = text.lower()
    if kind is str and isinstance(value, str):
        return text
    if kind is bool and word in _TRUTHS:
        return _TRUTHS[word]
    if kind is int:
        least, most = RANGES[name]
        number = text.removesuffix("%").removesuffix(".0").strip()
        if number.isdecimal() and len(number) < 9 and least <= int(number) <= most:
            return int(number)
        raise Refusal("config.needs_number", name=name, value=text[:40], least=least, most=most)
    words = get_args(kind)
    for meant in (word, {True: "on", False: "off", None: ""}[_TRUTHS.get(word)]):
        if meant in words:
            return meant
    if kind is str:
        raise Refusal("config.needs_text", name=name, value=text[:40])
    allowed = Book().listed(words or ("on", "off"), "or")
    raise Refusal("config.needs_one_of", name=name, value=text[:40], allowed=allowed)


def expanded(folder: str) -> Path:
    try:
        os.fsencode(folder)
    except UnicodeEncodeError:  # This locale cannot spell it, so its name on disk is UTF-8.
        folder = os.fsdecode(folder.encode())
    # Path.expanduser raises for a name that is no user's; this leaves it as it is.
    return Path(os.path.expanduser(os.path.expandvars(folder)))  # noqa: PTH111
