"""Awkward things to type, for property tests."""

from hypothesis import strategies as st

from evensong_journals.text import printable

PIECES = [
    *"\\*_`[]()<>&#!$~%=^|:-+.\"'{};\t",
    *["\n", "\n", "\n\n", " ", " ", "  ", "    ", "word", "a", "1", "1. ", "2) ", "- ", "> ", "# "],
    *["---", "===", "```", "~~~", "**", "[!lesson] ", "[!note]- ", "[[a]]", "![a](b)", "[a]: b"],
    *["<b>", "<!--", "<%", "%%", "&amp;", "&#32;", "&#27;", "<a@b.c>", "http://a.b/c_d", "{name}"],
    *["\x1b[31m", "\x00", "\r", "\x85", "\xa0", "\u2028", "\u3000", "\u200d", "\ufeff", "\udc80"],
    *["é", "e\u0301", "ß", "İ", "海", "한", "שלום", "🕯️", "“", "’", "#tag", "Now: Grief 2."],
]
TYPED = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join)

_STARTS = [
    "",
    "",
    "",
    "> ",
    "> ",
    "> ",
    ">",
    "> > ",
    "### ",
    "- ",
    "  ",
    "    ",
    "*",
    "> [!quote] ",
]
_LINES = st.tuples(
    st.sampled_from(_STARTS),
    st.lists(st.sampled_from([*PIECES, *["word"] * 30]), max_size=3).map("".join),
    st.sampled_from(["\n", "\n\n", "\n\n", "*\n\n", "\n>\n"]),
)
MARKDOWN = st.lists(_LINES.map("".join), max_size=6).map("".join).map(printable)
