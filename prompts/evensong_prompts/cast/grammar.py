"""Fitting a player's handle, such as "my father's knife", into a sentence of ours."""

import re

from evensong_prompts.template import PRONOUNS

_OWNER = re.compile(r"(?i)^(?:my|our|his|her|their)(?= )")
_ARTICLE = re.compile(r"^(?:The|An?)(?= )")
_NEEDS_NO_ARTICLE = re.compile(
    r"(?:the|an?|my|our|his|her|their|this|that|these|those|some|two|three|home)\b"
    r"|.*\w['’]s?(?: |$)"
)


def worded(handle: str, pronouns: str, *, spoken_to: bool = False) -> str:
    """A handle as the narrator says it, or as someone says it to the character.

    One with "I" in it would need its verb changed, so it is quoted instead.
    """
    if re.search(r"\b[Ii]\b", handle) and not re.search(r"[A-Z]\w+ I$", handle):
        return f"“{handle}”"
    words = PRONOUNS[pronouns]
    their, them, themself = (
        ("your", "you", "yourself")
        if spoken_to
        else (words["their"], words["them"], words["themself"])
    )
    handle = _OWNER.sub(their, _ARTICLE.sub(lambda found: found[0].lower(), handle))
    swaps = {"my": their, "me": them, "myself": themself}
    return re.sub(r"(?<= )(?:my|me|myself)\b", lambda found: swaps[found[0]], handle)


def with_article(handle: str) -> str:
    """ "the harbour", for a place or thing that was given as "harbour"."""
    bare = re.match(r"[a-z]", handle) and not _NEEDS_NO_ARTICLE.match(handle)
    return f"the {handle}" if bare else handle
