"""Tidying text, to compare it, quote it or print it."""

import re
import sys
import unicodedata

from evensong_engine.refusal import Refusal
from evensong_journals.text import printable

LONGEST_ANSWER = 100_000


def cleaned(text: str) -> str:
    """Text as typed, less control characters and the space around it."""
    return printable(text).strip()


def within_limit(text: str) -> str:
    if len(text) > LONGEST_ANSWER:
        raise Refusal("answer.too_long", length=f"{len(text):,}", limit=f"{LONGEST_ANSWER:,}")
    return text


def warn(message: str) -> None:
    print(cleaned(message), file=sys.stderr)


def shortened(text: str, length: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rstrip() + "…"


def folded(text: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", bare.casefold()))) or text
