"""What a page's properties say beyond whose it is: its cast, and whatever a person has added."""

import re
from collections.abc import Sequence

from evensong_journals.pages.front_matter import OUR_KEYS, Properties
from evensong_journals.pages.links import CAST_KEYS, LINK_KEYS
from evensong_journals.pages.looks import as_it_looks
from evensong_journals.pages.page import Block, Member, Page
from evensong_journals.pages.wikilinks import without_links
from evensong_journals.text import printable

_NOT_WORDS = ("tags", "tag", "cssclass", "cssclasses")


def cast_of(properties: Properties, blocks: Sequence[Block]) -> tuple[Member, ...]:
    """From its properties, or if it has none of those, from the last sheet."""
    listed = [
        Member(without_links(name), kind)
        for kind, key in CAST_KEYS.items()
        for name in properties.values(key)
    ]
    if not listed:
        sheets = "\n".join(block.text for block in blocks if block.kind == "sheet")
        for line in re.findall(r"(?m)^Cast: (.*)", sheets)[-1:]:
            listed = [Member(name.strip().removesuffix(" (gone)")) for name in line.split(";")]
    return tuple(each for each in dict.fromkeys(listed) if each.name)


def property_blocks(properties: Properties, page: Page) -> list[Block]:
    """Those that hold a person's words, each as a block of the kind "property"."""
    ours = (*OUR_KEYS, *LINK_KEYS) if page.front else ()
    blocks = []
    for key in properties.fields:
        if key not in (*_NOT_WORDS, *ours) and (text := ", ".join(properties.values(key))):
            title, shown = " ".join(printable(key).split()), as_it_looks(text)
            looks = Block("property", title, re.sub(r"\[([^][]*)\]\(\)", r"\1", shown))
            blocks.append(Block("property", title, text, text, looks if shown != text else None))
    return blocks
