"""Tidying text, to compare it, quote it or print it."""

import re
import sys
import unicodedata

from evensong_journals.text import printable


def cleaned(text: str) -> str:
    """Text as typed, less control characters and the space around it."""
    return printable(text).strip()


def warn(message: str) -> None:
    print(cleaned(message), file=sys.stderr)


def shortened(text: str, length: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rstrip() + "…"


def folded(text: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", bare.casefold()))) or text
