"""The settings in config.toml."""

from typing import Literal, NamedTuple


class Settings(NamedTuple):
    journal_dir: str = ""
    plain: bool = False
    brief: bool = False
    speech: Literal["auto", "on", "off"] = "auto"
    spoken: Literal["everything", "scenes"] = "everything"
    voice: str = ""
    rate: int = 160
    volume: int = 100
    listen: bool = False
    listen_model: str = "base"
    on_this_day: bool = True
    lucrece: bool = False
    apostles: Literal["names", "titles"] = "names"


RANGES = {"rate": (80, 400), "volume": (0, 100)}
