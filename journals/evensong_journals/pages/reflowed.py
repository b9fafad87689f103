"""Reading a page whose lines a formatter, such as Prettier or mdformat, has broken afresh."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

_SOFT_BREAK = r"(?<!  )(?<!\\)\n"
_WIDEST = 125
"""No formatter is set to wrap later than this."""
_SLACK = 8
"""For the marks in front of a quote's lines, and a width that is only estimated."""

# The first release set a folded block or a card directly under its title, so a formatter runs the
# two together. These are the titles that it wrote, and how the lines beneath them began.
_RUN_ON = {
    "card": r"(.*?(?:Dream|Like It|Hamlet|Lear|Macbeth|Part 2|Pericles|Juliet|Windsor|Tempest"
    r"|Andronicus|Lucrece))",
    "mechanics": r"(Forsworn|Won through|Changed|Stymied"
    r"|[A-Za-z ]+, (?:\w+ )?-?\d+(?: against \d+)?|(?=.*\bNow: ))",
    "sheet": r"(\w+ sheet|(?=.*\bNow: ))",
}
_NEXT_FACT = r"(?<=\.) (?=[A-Z“\d])| (?=Now: |Promise(?:, broken)?: |Learned about |Ending: )"


def unwrap(tokens: Sequence[Token]) -> None:
    """Join the lines that a formatter broke. The player's own breaks are written as hard ones."""
    if not (width := _wrapped_at(tokens)):
        return
    for token in tokens:
        if token.type == "inline" and "\n" in token.content:
            first, *rest = lines = re.split(_SOFT_BREAK, token.content)
            joints = (
                " " if _is_full(line, following, width) else "\n"
                for line, following in zip(lines, rest, strict=False)
            )
            token.content = first + "".join(map(str.__add__, joints, rest))


def parted(kind: str, title: str, text: str) -> tuple[str, str]:
    """The title and text of a callout that is a single paragraph."""
    found = kind in _RUN_ON and re.match(rf"{_RUN_ON[kind]}(?: |^)(?=[A-Z“'’\d])", title)
    if not found:
        return title, text
    body = title[found.end() :]
    if kind == "card":
        return found[1], f"{body}\n{text}".strip()
    return found[1], re.sub(_NEXT_FACT, "\n", f"{body} {text}".replace("\n", " ").strip())


def _wrapped_at(tokens: Sequence[Token]) -> int:
    """The page's width, or 0. Narration is written on one line, so it shows any wrapping."""
    narration = [
        token.content
        for token in tokens
        if token.level == 1 and token.content[:1] in ("*", "_") and token.content[-1] in "*_"
    ]
    broken = [each for each in narration if "\n" in each and re.search(_SOFT_BREAK, each)]
    width = max((len(line) for each in broken for line in each.split("\n")), default=0)
    longer = sum(len(each) > width + _SLACK and "\n" not in each for each in narration)
    return width if width <= _WIDEST and len(broken) > longer else 0


def _is_full(line: str, following: str, width: int) -> bool:
    word = re.split(r"[ \n]", following, maxsplit=1)[0]
    return len(line.rpartition("\n")[2]) + len(word) + _SLACK > width
