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
