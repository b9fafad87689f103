"""A player's words, cut to go inside a line of ours."""

import re

from evensong_prompts.template import capitalised

LONGEST_QUOTATION = 200
_TITLE_WORDS = 7
_BEFORE_A_PHRASE = re.compile(
    r" (?=(?:and|but|who|which|that|with|where|while|when|because|in|on|at|by|to|for|from"
    r"|across|under|over|into|through|behind|beside|is|are|was|were|has|have)\b)"
)


def quotation(passage: str) -> str:
    """As many of a passage's first sentences as are short enough to quote, less the full stop."""
    text = " ".join(passage.split())
    if len(text) > LONGEST_QUOTATION:
        head = text[: LONGEST_QUOTATION + 1]
        sentences = re.match(r".{30,}[.!?]['\"’”]?(?= )", head)
        text = sentences[0] if sentences else head.rsplit(" ", 1)[0] + "…"
    if text[:1] in '"“' and text[-1:] in '"”' and not set(text[1:-1]) & set('"“”'):
        text = text[1:-1]
    text = text.replace("“", "‘").replace("”", "’")  # It goes inside our own double marks.
    return text if text.endswith("..") else text.removesuffix(".")


def unstopped(phrase: str) -> str:
    """A phrase that was typed as a sentence, ready to go inside another."""
    return phrase.rstrip(".") or phrase


def title_of(passage: str) -> str:
    """The opening words, as far as a phrase ends: "A drowned sailor sits on the wall"."""
    text = re.sub(r"(?i)^\W*(?:there(?: is| are|['’]s) )?", "", passage[:LONGEST_QUOTATION])
    sentence = re.split(r"[\n;:(—“”\"。！？]|(?<!Mr)(?<!Mrs)(?<!St)[.!?](?:\s|$)", text)[0]
    first, *rest = sentence.split(",")
    # "At the ford, a boy…" is about the boy.
    clause = rest[0] if rest and _BEFORE_A_PHRASE.match(f" {first.lower()}") else first
    phrases = _BEFORE_A_PHRASE.split(" ".join(clause.split()))
    while len(phrases) > 2 and len(" ".join(phrases).split()) > _TITLE_WORDS:
        phrases.pop()
    while len(phrases) > 1 and len(phrases[-1].split()) == 1:
        phrases.pop()
    return capitalised(" ".join(" ".join(phrases).split()[: _TITLE_WORDS + 2])[:60].strip())
