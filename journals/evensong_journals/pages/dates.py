"""Dates as people type them. dateutil reads them, and this finds the span that is meant.

dateparser takes 600 ms to load, and reads "10:30" and the ambiguous "03/04/2025" as plain days.
"""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta

from evensong_engine.refusal import Refusal

_COUNTS = "a one two three four five six seven eight nine ten eleven twelve"
_RELATIVE = r"(?:(this|last)|(\w+)) (day|week|month|year)s?(?(2) ago)"


def days_meant(typed: str, today: date) -> tuple[date, date]:
    """The first and last day of what was typed: "14 March" is one day, and "last week" is seven.

    With no year, it is the latest such day or month that has begun.
    """
    text = " ".join(typed.lower().split())
    try:
        if span := _counted_back(text, today):
            return span
        return _named(text, today)
    except (ValueError, ArithmeticError):
        raise Refusal("review.date.unknown", typed=typed[:40]) from None


def day_written(text: str) -> date:
    """One day, with its year, as front matter gives it."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        pass
    spans = {days_meant(text, today) for today in (date(2049, 12, 31), date(2040, 6, 15))}
    first, last = spans.pop()
    if spans or first != last:
        raise Refusal("review.date.unknown", typed=text[:40])
    return first


def in_words(day: date | str, say: Callable[..., str]) -> str:
    """A day as it is said. Text that is not an ISO date is left as the person wrote it."""
    try:
        day = date.fromisoformat(str(day))
    except ValueError:
        return str(day)
    return say("common.date", day=day.day, month=say(f"common.month.{day.month}"), year=day.year)


def _counted_back(text: str, today: date) -> tuple[date, date] | None:
    text = {"today": "this day", "yesterday": "last day", "last night": "last day"}.get(text, text)
    if not (found := re.fullmatch(_RELATIVE, text)):
        return None
    from dateutil.relativedelta import relativedelta

    which, number, unit = found.groups()
    step = {
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }[unit]
    if number:
        count = int(number) if number.isdecimal() else _COUNTS.split().index(number) or 1
        return today - step * count, today - step * count
    first = {
        "day": today,
        "week": today - timedelta(today.weekday()),
        "month": today.replace(day=1),
        "year": today.replace(month=1, day=1),
    }[unit] - step * (which == "last")
    return first, first + step - timedelta(1)


def _named(text: str, today: date) -> tuple[date, date]:
    from dateutil.parser import parserinfo

    if (weekday := parserinfo().weekday(text.removeprefix("last "))) is not None:
        back = (today.weekday() - weekday) % 7 or 7 * text.startswith("last ")
        return today - timedelta(back), today - timedelta(back)
    if len(text) > 60:
        raise ValueError(text)
    text = re.sub(r"^(?:last|the) ", "", text)
    readings = set()
    for day_first in (False,) if re.match(r"\d{4}", text) else (False, True):
        with suppress(ValueError):
            readings.add(_reading(text, today, day_first))
    one, *others = sorted(readings)
    if others:
        raise Refusal("review.date.two_days", typed=text, one=one[0], other=others[0][0])
    return one


def _reading(text: str, today: date, day_first: bool) -> tuple[date, date]:
    from dateutil.parser import parse

    def filled(year: int, month: int, day: int) -> date:
        with warnings.catch_warnings(action="ignore"):
            missing = datetime(year, month, day)
            return parse(text, default=missing, dayfirst=day_first, ignoretz=True).date()

    # Whatever was left unsaid comes out differently under different defaults.
    early, late = filled(2000, 1, 1), filled(2004, 12, 31)
    if early.month != late.month and (early.year != late.year or early.day == late.day):
        raise ValueError(text)
    if early.year == late.year:
        return early, late
    for year in range(today.year, today.year - 9, -1):
        try:
            if (first := filled(year, 1, 1)) <= today:
                return first, filled(year, 12, 31)
        except ValueError:  # The 29th of February.
            continue
    raise ValueError(text)
