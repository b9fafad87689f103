"""Windows voices. pyttsx3 gives up on them all if one has two languages, or raises a COM error."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def pass_over_broken_voices() -> None:
    """Call this before pyttsx3.init(), which already goes through the voices."""
    from pyttsx3.drivers.sapi5 import SAPI5Driver

    usual = SAPI5Driver.getProperty

    def get_property(driver: Any, name: str) -> Any:
        if name == "voices":
            return list(_of_each(driver, driver._toVoice))
        try:
            return usual(driver, name)
        except Exception:  # The system's own choice is the broken one.
            return next(_of_each(driver, driver._toVoice)).id

    def token_with(driver: Any, id: str) -> Any:
        return dict(_of_each(driver, lambda token: (token.Id, token)))[id]

    SAPI5Driver.getProperty, SAPI5Driver._tokenFromId = get_property, token_with


def _of_each(driver: Any, read: Callable[[Any], T]) -> Iterator[T]:
    for token in driver._tts.GetVoices():
        with suppress(Exception):
            yield read(token)
