"""Templates: plain text with named blanks. They cannot run code or reach attributes.

    {name}             a fact, or a word that follows the character's pronouns
    {They}             the same, with a capital
    {walks|walk}       a verb whose subject is {they}: singular, then plural
    {count:die|dice}   a word that agrees with a number
    {{ and }}          literal braces

What goes into a blank is never read as a template, so a player's braces stay braces. In
`“{promise}”.` the last full stop is left out if the quoted words end in a stop of their own, and
`{person}'s` makes "the twins'".
"""

import re
from collections.abc import Mapping

_WORDS = ("they", "them", "their", "theirs", "themself", "daughter", "woman", "girl", "sister")
PRONOUNS: dict[str, dict[str, str]] = {
    forms.split()[0]: dict(zip(_WORDS, forms.split(), strict=True))
    for forms in (
        "she her her hers herself daughter woman girl sister",
        "he him his his himself son man boy brother",
        "they them their theirs themself child person child sibling",
    )
}
CHARACTER_BLANKS = frozenset({"name", *_WORDS})

_STOPS = tuple(".!?…。！？")
_PLURAL = re.compile(r"(?:[a-z].*|.* [a-z].*)[^s]s")
_TOKEN = re.compile(
    r"\{\{|\}\}"
    r"|\{(?P<blank>[A-Za-z][a-z_]*)\}(?:(?P<stop>”\.)|(?P<owns>'s\b))?"
    r"|\{(?:(?P<count>[a-z_]+):)?(?P<one>[^{}|:]*)\|(?P<many>[^{}|]*)\}"
    r"|(?P<stray>\{[^{}]{0,30}\}?|\})"
)


def fill(template: str, facts: Mapping[str, object], pronouns: str = "they") -> str:
    words = PRONOUNS[pronouns]

    def filled(token: re.Match[str]) -> str:
        if blank := token["blank"]:
            key = blank.lower()
            text = str(facts[key] if key in facts else words[key])
            if token["stop"]:
                text += "”" if text.rstrip("\"'’”)").endswith(_STOPS) else "”."
            elif token["owns"]:
                text += "'" if key != "name" and _PLURAL.fullmatch(text) else "'s"
            return text if blank == key else capitalised(text)
        if token["one"] is not None:
            single = facts.get(token["count"]) == 1 if token["count"] else pronouns != "they"
            return token["one" if single else "many"]
        return token["stray"] or token[0][0]

    return _TOKEN.sub(filled, template)


def capitalised(text: str) -> str:
    """Title case, since Georgian has an upper case but does not begin a sentence with it."""
    return text[:1].title() + text[1:]


def blanks(template: str) -> set[str]:
    """The names that a template needs. A malformed blank is listed as it was written."""
    names = (
        (token["blank"] or "").lower() or token["count"] or token["stray"]
        for token in _TOKEN.finditer(template)
    )
    return {name for name in names if name}
