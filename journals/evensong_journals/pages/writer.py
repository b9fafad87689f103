"""Blocks as Markdown. A page is its front matter and its blocks, one after another.

Whatever a block holds is written so that Markdown and Obsidian show it as typed.
"""

import json
import re

from evensong_journals.pages.page import FORMAT, Block, FrontMatter
from evensong_journals.text import printable

HEADINGS = {"title": "#", "part": "##", "scene": "###"}
CALLOUTS = {
    "card": "quote",
    "speech": "cite",
    "said": "said",
    "mechanics": "note",
    "sheet": "abstract",
    "lesson": "lesson",
    "change": "change",
    "regret": "regret",
    "aside": "aside",
    "oracle": "question",
    "reflection": "reflection",
    "margin": "margin",
}
FOLDED = ("mechanics", "sheet")

_MARKUP = r"""(?x)
      [*`\[$~]
    | \\(?![A-Za-z0-9])
    | (?<![^\W_])_ | _(?![^\W_])
    | <(?![ ])
    | &(?=\#?\w+;)
    | (?<=[%<])%                    # Obsidian's comments, and Templater's commands
    | (?<==)=                       # its highlights
    | (?<!\S)\^                     # its block ids
    | ^(?: [>=|] | \#(?=\#*(?:\s|$)) | \+(?=\s|$) | -(?=[-|:\s]|$) | :(?=-) )
"""


def render_front(front: FrontMatter) -> str:
    time = f"time: {quoted(front.time)}\n" if front.time else ""
    return (
        "---\n"
        f"evensong: {FORMAT}\n"
        f"story: {quoted(front.story)}\n"
        f"session: {front.session}\n"
        f"game: {quoted(front.game)}\n"
        f"character: {quoted(front.character)}\n"
        f"date: {front.date.isoformat()}\n"
        f"{time}"
        f"tags: [{', '.join(map(quoted, front.tags))}]\n"
        "---\n"
    )


def render_block(block: Block) -> str:
    """It starts with a blank line, which parts it from whatever came before."""
    title = escaped(printable(block.title).replace("\n", " ").strip())
    text = printable(block.text).strip("\n")
    if block.kind in HEADINGS:
        # A heading drops the hashes at its end.
        title = title[:-1] + "\\#" if title.endswith("#") and title != "\\#" else title
        return f"\n{HEADINGS[block.kind]} {title}".rstrip(" ") + "\n"
    paragraphs = [escaped(line) for line in text.split("\n")] if text else []
    # A formatter joins lines that have no hard break, and a title to the line just under it.
    hard_break = "\\\\\n" if block.kind == "card" else "  \n"
    body = re.sub("(?<=[^\n])\n(?=[^\n])", hard_break, "\n".join(paragraphs))
    if block.kind in ("narration", "text"):
        mark = "*" if block.kind == "narration" else ""
        return "".join(f"\n{mark}{each}{mark}\n" for each in re.split("\n\n+", body) if each)
    if block.kind != "player":
        fold = "-" if block.kind in FOLDED else ""
        head = f"[!{CALLOUTS[block.kind]}]{fold} {title}".rstrip(" ")
        body = f"{head}\n\n{body}" if body else head
    if not body:
        return ""
    return "\n" + "".join(f"> {line}\n" if line else ">\n" for line in body.split("\n"))


def quoted(text: str) -> str:
    """A YAML string, which can never be taken for a number, a truth value or a comment."""
    written = json.dumps(printable(text), ensure_ascii=False)
    return re.sub("[\ufffe\uffff]|(?<=[%<])%", lambda char: f"\\u{ord(char[0]):04x}", written)


def escaped(line: str) -> str:
    """One line of plain text as Markdown."""
    line = re.sub(_MARKUP, r"\\\g<0>", line)
    line = re.sub(r"^([0-9]{1,9})([.)])(?=\s|$)", r"\1\\\2", line)
    # Markdown drops the space at either end of a line.
    return re.sub(r"^\s|\s$", lambda space: f"&#{ord(space[0])};", line)
