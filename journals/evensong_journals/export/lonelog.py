"""A story in Lonelog 1.6, the solo players' shared notation, in its Markdown form.

Lonelog has no way to escape its own signs. So a block goes into notation only if none of its words
could be taken for them, and otherwise stands between the fences as prose.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeAlias

from evensong_journals.export.manuscript import Chapter, Manuscript, Say
from evensong_journals.export.markdown import written
from evensong_journals.pages.facts import Facing, facing, facings, tallies
from evensong_journals.pages.page import Block
from evensong_journals.pages.writer import escaped, quoted, render_block

Entry: TypeAlias = list[str] | str
"""Lines of notation, or Markdown."""

_SIGNS = re.compile(r"[][|`\n]|[-=]>|<%|%%")
_TAG_OR_ARROW = re.compile(r"(\[#?\w+(?=:)|[-=](?=>))")
_STAT = r"(\w+) (d\d+)"
_GRIEF_MOVES = r"Grief (?:rises|falls)"


class NotNotation(Exception):
    pass


def render(manuscript: Manuscript, say: Say) -> str:
    head = (
        "---\n"
        f"title: {_property(manuscript.title)}\n"
        f"ruleset: {_property(manuscript.game_name(say))}\n"
        f"pcs: {_property(manuscript.character)}\n"
        f"start_date: {manuscript.begun}\n"
        f"last_update: {manuscript.last_played}\n"
        "tools: Evensong\n"
        "---\n"
    )
    log = Log(manuscript.character, say)
    entries = [_prose(Block("title", manuscript.title))]
    entries += (entry for session in manuscript.sessions for entry in log.session(session))
    parts = [head]
    for notation, run in groupby(entries, lambda entry: isinstance(entry, list)):
        if notation:
            parts.append(f"\n```lonelog\n{_spaced(run)}\n```\n")
        else:
            parts += map(str, run)
    return "".join(parts)


class Log:
    def __init__(self, character: str, say: Say) -> None:
        self.say = say
        self.character = say("export.lonelog.character") if _SIGNS.search(character) else character
        self._chooses = say("export.lonelog.chooses", name=character)
        self._scenes = 0
        self._heading = ""
        self._action = ""
        self._on_sheet: list[str] = []

    def session(self, session: Chapter) -> Iterator[Entry]:
        yield f"\n## Session {session.number}\n*Date: {session.date}*\n"
        if self._heading and session.blocks and session.blocks[0].kind not in ("part", "scene"):
            yield self._heading
        for block, following in zip(session.blocks, (*session.blocks[1:], None), strict=False):
            if block.kind == "part" and following and following.kind == "scene":
                # The headings of this level are Lonelog's, for sessions.
                yield f"\n**{_words(block.title)}**\n"
            elif block.kind in ("part", "scene"):
                self._scenes += 1
                self._action = self.say("export.lonelog.face", scene=block.title)
                self._heading = f"\n### S{self._scenes} *{_words(block.title)}*\n"
                yield self._heading
            else:
                try:
                    yield from self._entries(block)
                except NotNotation:
                    yield _prose(block)

    def _entries(self, block: Block) -> list[Entry]:
        title, text = block.title, block.text
        match block.kind:
            case "mechanics" if all_eight := facings(block):
                return [[f"=> {_safe(title)}", *map(_thread, all_eight)]]
            case "mechanics":
                return [self._roll(block)]
            case "sheet":
                tags = self._sheet(block)
                return [[f"[PC:{self.character}", *(f"  | {tag}" for tag in tags), "]"]]
            case "speech":
                return [[f'N ({_safe(title, "()")}): "{_safe(text)}"']]
            case "oracle" if title in (self.say("oracle.spark"), self.say("oracle.name")):
                return [[f"gen: {_safe(title)} -> {_safe(text)}"]]
            case "oracle" if title.startswith(rolled := self.say("oracle.roll", dice="")):
                return [[f"d: {_safe(title.removeprefix(rolled))} -> {_safe(text)}"]]
            case "oracle":
                return [[f"? {_safe(title)}", f"-> {_safe(text)}"]]
            case "lesson" | "change":
                words = _safe(text) or self.say("export.unwritten")
                label = self.say(f"export.lonelog.{block.kind}", title=_safe(title))
                return [[f"=> {label} {words}"]]
            case "regret":
                faced = facing(block)
                return [
                    [f"=> {_safe(title)} {_thread(faced)}"],
                    *filter(None, [_prose(Block("player", "", faced.answer))]),
                ]
            case "aside":
                return [[f"(note: {_safe(text, '()')})"]]
            case "margin":
                return [[f"(note: {_safe(f'{title}: {text}', '()')})"]]
            case "reflection":
                return [[f"(reflection: {_safe(f'{title} {text}', '()')})"]]
            case "narration" if text.startswith(self._chooses):
                action = text.removeprefix(self._chooses).removesuffix(".")
                self._action = action[:1].upper() + action[1:]
        return [_prose(block)]

    def _sheet(self, block: Block) -> list[str]:
        """Tools know a tag by what comes before its colon, and keep it until it is taken off."""
        tags = []
        for fact in _facts(block):
            stats = [f"{stat}:{die}" for stat, die in re.findall(_STAT, fact)]
            tags += stats if re.fullmatch(f"(?:{_STAT}(?:, | and |\\.?$))+", fact) else [fact]
        before, self._on_sheet = self._on_sheet, [t.partition(":")[0] for t in tags if ":" in t]
        gone = [f"-{name}" for name in before if name not in self._on_sheet]
        return [*tags, *gone, *_counts(block)]

    def _roll(self, block: Block) -> list[str]:
        action, self._action = self._action, ""
        lines = [f"@ {action}"] if action and not _SIGNS.search(action) else []
        dice, after = _facts(block), list[str]()
        # What follows the last number is what came of the roll.
        while dice and (not re.search(r"\d", dice[-1]) or re.search(_GRIEF_MOVES, dice[-1])):
            after.append(f"=> {dice.pop()}")
        rolled = f"d: {' '.join(dice).removesuffix('.')} " if dice else ""
        lines.append(f"{rolled}-> {_safe(block.title) or self.say('export.unwritten')}")
        lines += reversed(after)
        if counts := _counts(block):
            lines.append(f"[PC:{'|'.join([self.character, *counts])}]")
        return lines


def _spaced(entries: Iterable[Entry]) -> str:
    return "\n\n".join("\n".join(lines) for lines in entries)


def _thread(faced: Facing) -> str:
    return f"[Thread:{_safe(faced.regret)}|{'Closed' if faced.won else 'Open'}]"


def _facts(block: Block) -> list[str]:
    lines = (line for line in block.text.split("\n") if line.strip())
    return [_safe(line) for line in lines if not tallies(Block(block.kind, "", line))]


def _counts(block: Block) -> list[str]:
    return [f"{name} {count}" for name, count in tallies(block).items()]


def _safe(text: str, nor: str = "") -> str:
    if _SIGNS.search(text) or any(sign in text for sign in nor):
        raise NotNotation
    return text


def _prose(block: Block) -> Entry:
    """Tools look for tags outside fences too. Only one added by hand is meant as a tag."""
    return (
        written(block) if block.kind == "text" else _TAG_OR_ARROW.sub(r"\1\\", render_block(block))
    )


def _words(title: str) -> str:
    return _TAG_OR_ARROW.sub(r"\1\\", escaped(title.strip()))


def _property(text: str) -> str:
    return quoted(text).replace("[", r"\u005b")
