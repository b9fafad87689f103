"""Setting lines and questions as rows of text, for the two fronts that people read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from evensong_companion.fronts.wrapping import columns, wrapped
from evensong_journals.text import printable
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Option, Question

Run: TypeAlias = tuple[str, str]
"""A role, which a front may give a look, and the text that has it."""
Row: TypeAlias = list[Run]

PROMPT = "> "
MEASURE = 88
"""The most columns that the full REPL gives to prose. Longer rows are hard to follow."""
_COMMAND = re.compile(r"(?<!\S)/[a-z]+(?![\w/])")
_RIGID = re.compile("  |[\u2500-\u259f]")
"""What marks a row of a drawing as one that cannot be wrapped, as against its caption."""
_LEAD_IN = re.compile(r"(?s).*[.!?]”?\s(?=[A-Z][^.!?]*\?$)")
"""The sentences that come before a question proper."""
_STANDS_APART = ("heading", "verse", "story", "speech", "player", "question")


@dataclass
class Typesetter:
    book: Book
    decorated: bool
    """Whether tables, rules and bars may be drawn. A screen reader would spell them out."""
    window: int | None = None
    """The columns there are. With none, nothing is wrapped."""
    measure: int | None = None
    """The most columns that prose may take, however wide the window."""
    last: str = ""
    """The style of what was set last, which decides whether a blank row comes next."""

    def lines(self, lines: Iterable[Line]) -> Iterator[Row]:
        for line in lines:
            if line.text or line.title or line.drawn:
                yield from self._gap(line.style)
                yield from self._line(line)

    def question(self, question: Question) -> Iterator[Row]:
        yield from self._gap("question")
        start = found.end() if (found := _LEAD_IN.match(question.text)) else 0
        yield from self.flow([("", question.text[:start]), ("question", question.text[start:])])
        digits = len(str(len(question.options))) if self.decorated else 1
        for number, option in enumerate(question.options, 1):
            yield from self._option(option, f"  {number:>{digits}}. ")
        if question.hint:
            yield from self.flow([("hint", question.hint)])

    def answer(self, text: str, role: str = "answer") -> Iterator[Row]:
        self.last = "answer"
        return self.flow([(role, text)], ("prompt", PROMPT), ("", " " * len(PROMPT)))

    def flow(
        self, runs: Sequence[Run], lead: Run = ("", ""), margin: Run | None = None, hang: int = 0
    ) -> Iterator[Row]:
        """Wrap text. `lead` opens its first row and `margin` the others.

        A line too long for one row keeps its own indent, and hangs by `hang` columns more.
        """
        runs = [(role, printable(text).replace("\t", " ")) for role, text in runs]
        roles = [role for role, text in runs for _ in text]
        room = max(min(self.window or 10**9, self.measure or 10**9) - columns(lead[1]), 8)
        offset = 0
        for line in "".join(text for _, text in runs).split("\n"):
            indent = min(len(line) - len(line.lstrip(" ")) + hang, room // 2)
            for start, end in wrapped(line.rstrip(), room, room - indent):
                text = line[start:end].rstrip()
                row = [lead if text else (lead[0], lead[1].rstrip())]
                row += [("", " " * indent)] if start else []
                for role, same in groupby(roles[offset + start : offset + start + len(text)]):
                    length = len(list(same))
                    row.append((role, text[:length]))
                    text = text[length:]
                yield row
                lead = margin or lead
            offset += len(line) + 1

    def _gap(self, style: str) -> Iterator[Row]:
        last, self.last = self.last, style
        follows_on = (
            (last == style and style not in _STANDS_APART)
            or (last, style) in (("heading", "info"), ("answer", "error"), ("error", "question"))
            or (last == "answer" and not self.decorated and style not in ("heading", "verse"))
        )
        if last and not follows_on:
            yield []

    def _line(self, line: Line) -> Iterator[Row]:
        drawn = printable(line.drawn).split("\n") if self.decorated and line.drawn else []
        if drawn and all(
            columns(row) <= (self.window or 0) for row in filter(_RIGID.search, drawn)
        ):
            for row in drawn:
                as_run: Row = [(line.style, row)]
                yield from [as_run] if _RIGID.search(row) else self.flow(as_run)
            return
        runs = _marked(line)
        indent = "  " if self.window and self.window < 60 else "    "
        match line.style:
            case "verse":
                yield from self.flow(runs, ("", indent), hang=2)
                if line.title:
                    source = f"— {line.title}" if self.decorated else line.title
                    yield from self.flow([("source", source)], ("", indent * 2))
            case "speech" | "player":
                bar = self.decorated and line.style == "player"
                if line.title:
                    speaker = self.book.say("front.speaker", who=line.title)
                    runs = [("speaker", speaker), ("", "\n" if bar else " "), *runs]
                yield from self.flow(runs, ("prompt", "│ ") if bar else ("", "  "))
            case "result" | "notice" if self.decorated:
                bullet = "• " if line.style == "result" else "! "
                yield from self.flow(runs, ("bullet", bullet), ("", "  "))
            case "info":
                yield from self.flow(runs, hang=2 if "\n" in line.text else 0)
            case _:
                yield from self.flow(runs)

    def _option(self, option: Option, number: str) -> Iterator[Row]:
        runs = [("label", option.label), ("", str(option).removeprefix(option.label))]
        return self.flow(runs, ("number", number), ("", " " * len(number)))


def _marked(line: Line) -> list[Run]:
    """The line's text, with its marked spans and any commands that it lists set apart."""
    spans, role = line.marked, "marked"
    if not spans and line.style == "info":
        spans, role = tuple(found.span() for found in _COMMAND.finditer(line.text)), "label"
    runs: list[Run] = []
    done = 0
    for start, end in sorted(spans):
        start, end = max(start, done), max(end, done)
        runs += [(line.style, line.text[done:start]), (role, line.text[start:end])]
        done = end
    return [*runs, (line.style, line.text[done:])]
