from datetime import date

import pytest

from evensong_engine.refusal import Refusal
from evensong_journals.pages.dates import days_meant

WEDNESDAY = date(2026, 3, 18)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2026-03-04", "2026-03-04", None),
        ("14 March", "2026-03-14", None),
        ("the 20th of march", "2025-03-20", None),
        ("29 Feb", "2024-02-29", None),
        ("14/3", "2026-03-14", None),
        ("4/4/2025", "2025-04-04", None),
        ("Today", "2026-03-18", None),
        ("yesterday", "2026-03-17", None),
        ("Monday", "2026-03-16", None),
        ("last Wednesday", "2026-03-11", None),
        ("two weeks ago", "2026-03-04", None),
        ("a month ago", "2026-02-18", None),
        ("last week", "2026-03-09", "2026-03-15"),
        ("this month", "2026-03-01", "2026-03-31"),
        ("last year", "2025-01-01", "2025-12-31"),
        ("February", "2026-02-01", "2026-02-28"),
        ("June 2024", "2024-06-01", "2024-06-30"),
        ("2025-11", "2025-11-01", "2025-11-30"),
        ("2025", "2025-01-01", "2025-12-31"),
    ],
)
def test_dates_are_taken_as_people_type_them(typed, first, last):
    assert tuple(map(str, days_meant(typed, WEDNESDAY))) == (first, last or first)


def test_a_date_that_could_be_two_days_is_refused_with_both():
    with pytest.raises(Refusal) as refused:
        days_meant("03/04/2025", WEDNESDAY)
    assert (str(refused.value.facts["one"]), str(refused.value.facts["other"])) == (
        "2025-03-04",
        "2025-04-03",
    )


@pytest.mark.parametrize(
    "typed", ["soon", "14", "2026-02-30", "2026-14-03", "31 April", "99999 years ago", "10:30", ""]
)
def test_what_is_not_a_date_is_refused(typed):
    with pytest.raises(Refusal, match=r"review\.date\.unknown"):
        days_meant(typed, WEDNESDAY)
