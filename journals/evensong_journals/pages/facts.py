"""The facts in a page's blocks: lessons, Regrets, tallies, scenes and tags.

They are read from the words that a person sees, and survive some rewording.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from evensong_journals.pages.page import Block

PLAYED = frozenset({"player", "said", "lesson", "change", "regret", "aside", "reflection"})
"""The kinds of block that hold what a person wrote in play."""
OWN_WORDS = PLAYED | {"margin", "text", "property"}
"""Those, and what they added later."""

REGRET_KINDS = ("goal", "relationship", "avocation", "place")
REGRET_SCENES = ("dream", "refresh", "ritual")


class Facing(NamedTuple):
    """One time that a Regret was faced. What a person has reworded past knowing is None."""

    regret: str
    kind: str | None
    scene: str | None
    won: bool | None
    grief: int | None
    answer: str
    question: str = ""


def lesson_about(block: Block) -> str:
    """One of "self", "world" and "desire"."""
    title = block.title.lower()
    return "desire" if "desire" in title else "world" if "world" in title else "self"


def facing(block: Block) -> Facing:
    words = re.findall(r"[a-z]+", block.title.lower())
    won = None
    if {"lost", "unsealed", "failed", "not"}.intersection(words):
        won = False
    elif {"overcome", "reconciled", "sealed", "won"}.intersection(words):
        won = True
    grief = re.search(r"(?i)grief\W*(\d{1,6})", block.title)
    regret, _, answer = block.text.partition("\n\n")
    label, colon, text = regret.partition(":")
    kind = label.strip().lower() if colon and label.strip().lower() in REGRET_KINDS else None
    return Facing(
        text.strip() if kind else regret,
        kind,
        next((word for word in words if word in REGRET_SCENES), None),
        won,
        int(grief[1]) if grief else None,
        answer.strip("\n"),
    )


def facings(block: Block) -> list[Facing]:
    """A Regret's box holds one. The Ritual's are folded away together, one to a line."""
    if block.kind == "regret":
        return [facing(block)]
    if block.kind != "mechanics" or "ritual" not in block.title.lower():
        return []
    lines = (facing(Block("regret", block.title, line)) for line in block.text.split("\n"))
    return [each for each in lines if each.kind]


def regrets_on_sheet(blocks: Iterable[Block]) -> dict[str, list[str]]:
    """By kind, from the last sheet that has two of each. Empty if none has."""
    line = rf"(?im)^({'|'.join(REGRET_KINDS)}), [“\"](.+)[”\"]: d\d"
    for sheet in reversed([block for block in blocks if block.kind == "sheet"]):
        found = re.findall(line, sheet.text)
        regrets = {kind: [t for k, t in found if k.lower() == kind] for kind in REGRET_KINDS}
        if all(len(texts) == 2 for texts in regrets.values()):
            return regrets
    return {}


def answered_facings(pages: Iterable[Sequence[Block]]) -> Iterator[tuple[int, Facing]]:
    """A story's facings, each with its page's number. A scene may run from one page to the next.

    The answer is in the Regret's box, or else it is the first in the scene, or at the Ritual the
    first after the speech that quotes the Regret. A passage under a question is preferred.
    """
    replies: list[tuple[str, str, str]] = []
    scene = speech = question = ""
    for number, blocks in enumerate(pages):
        for block in blocks:
            if block.kind == "scene" and block.title != scene:  # A recap repeats the heading.
                replies, scene, speech = [], block.title, ""
            elif block.kind == "speech":
                speech = block.text
            elif block.kind == "player":
                replies.append((speech, question, block.text))
            for faced in facings(block):
                quoted = f"“{faced.regret.rstrip('.')}”" if faced.scene == "ritual" else ""
                since = (each[1:] for each in replies if quoted in each[0])
                earlier = min(since, key=lambda each: not each[0], default=("", ""))
                asked, answer = (question, faced.answer) if faced.answer else earlier
                yield number, faced._replace(question=asked, answer=answer)
            if block.kind == "regret" and facing(block).scene != "ritual":
                replies = []
            question = block.text if block.kind == "narration" and block.text[-1:] == "?" else ""


def tallies(block: Block) -> dict[str, int]:
    """The last `Now:` line of a mechanics or sheet block, such as {"Grief": 2}. Empty if none."""
    if block.kind in ("mechanics", "sheet"):
        for line in reversed(block.text.split("\n")):
            if line[:4].lower() == "now:":
                counts = re.findall(r"\b([^\W\d]+):? (\d{1,6})\b", line[4:])
                return {name.capitalize(): int(count) for name, count in counts}
    return {}


def with_scenes(blocks: Iterable[Block]) -> Iterator[tuple[int, str, Block]]:
    """Each block, with the number of its scene in the page and the heading that it is under.

    What stands outside any scene, such as an opening or an epilogue, is in scene 0.
    """
    scenes = number = 0
    name = ""
    for block in blocks:
        if block.kind == "scene":
            scenes += 1
            number, name = scenes, block.title
        elif block.kind == "part":
            number, name = 0, block.title
        yield number, name, block


def tags_in(text: str) -> list[str]:
    """The #tags in a text, by Obsidian's rule: no spaces, and not digits alone."""
    if "#" not in text:
        return []
    found = re.findall(r"(?<!\S)#([^\s!-,.:-@\[-^`{-~\u2010-\u2027\u3001\u3002\uff0c]+)", text)
    return [tag for tag in found if not tag.isdecimal()]
