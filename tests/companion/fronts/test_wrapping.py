import pytest
from hypothesis import given
from hypothesis import strategies as st

from evensong_companion.fronts.wrapping import clipped, columns, wrapped


def test_wide_characters_take_two_columns_and_accents_none():
    assert [columns(text) for text in ("abc", "夜の森", "e\u0301", "🕯🌙")] == [3, 6, 1, 3]


def test_clipping_counts_columns():
    assert [clipped("夜の森", room) for room in (6, 5, 4, 0)] == ["夜の森", "夜の…", "夜…", ""]


@given(st.text("ab 夜é\u0301🌙", max_size=60), st.integers(2, 12))
def test_rows_fit_and_leave_nothing_out(text, room):
    rows = [text[start:end] for start, end in wrapped(text, room, room)]
    assert "".join(rows) == text
    assert all(columns(row.rstrip()) <= room for row in rows)


@pytest.mark.parametrize(
    ("text", "width"), [("👍🏽", 2), ("👩‍👩‍👧", 2), ("🇬🇧", 2), ("夜の森", 6), ("e\u0301\t“a”", 5)]
)
def test_a_character_is_as_wide_as_it_is_seen(text, width):
    assert columns(text) == width


def test_a_row_never_ends_inside_a_character():
    assert wrapped("👍🏽" * 3, 5, 5) == [(0, 4), (4, 6)]
