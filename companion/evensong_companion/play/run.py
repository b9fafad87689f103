"""A teller in motion: answers in, turns out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts, Move
from evensong_journals.saves.records import Turn
from evensong_prompts.lines import Deal, Dealt, Line, Question
from evensong_prompts.teller import Teller

_STORED = ("title", "keep", "facts", "rules", "why")


class Diverged(Exception):
    """The saved answers no longer fit the scene, because its rules have changed."""


@dataclass
class Told:
    """All that happens between one thing the player does and the next."""

    answers: list[Facts] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    deals: list[Facts] = field(default_factory=list)
    checkpoint: Facts | None = None
    opens: int = 0


class Run:
    def __init__(self, teller: Teller, deal: Callable[[Deal], Dealt]) -> None:
        self.teller = teller
        self.deal = deal
        self.last_deal: Deal | None = None
        """The open scene's latest request for a framing."""
        self.question: Question | None = None
        self._scene = teller.tell()

    def open(self) -> Told:
        told = Told(checkpoint=self.teller.checkpoint())
        if not self.teller.finished:
            self._go_on(None, told)
        return told

    def answer(self, reply: Any, told: Told) -> None:
        assert self.question
        given: dict[str, Any] = (
            {"move": vars(reply)} if isinstance(reply, Move) else {"value": reply}
        )
        if self.question.private and self.question.kind == "text":
            given["private"] = True
        told.answers.append({"ask": self.question.id, **given})
        self._go_on(reply, told)

    def replay(self, turns: Sequence[Turn], deals: Sequence[Facts]) -> list[Turn]:
        """Play the open scene again with these deals, and return its turns as now worded."""
        waiting, afresh = list(deals), self.deal
        self.deal = lambda deal: _dealt(waiting.pop(0)) if waiting else afresh(deal)
        first, told = turns[0], self.open()
        lines = first.lines[: first.opens] + stored(told.lines)
        retold = [replace(first, lines=lines, deals=told.deals)]
        for turn in turns[1:]:
            told = Told()
            for answer in turn.answers:
                self._answer_again(answer, told)
            if turn.answers:
                turn = replace(turn, lines=stored(told.lines), deals=told.deals)
            retold.append(turn)
        self.deal = afresh
        return retold

    def _answer_again(self, answer: Facts, told: Told) -> None:
        if not self.question or not _fits(answer, self.question):
            raise Diverged
        try:
            self.answer(Move(**answer["move"]) if "move" in answer else answer["value"], told)
        except Refusal:
            raise Diverged from None
        if told.checkpoint:
            raise Diverged

    def _go_on(self, reply: Any, told: Told) -> None:
        self.question = None
        while True:
            try:
                step = self._scene.send(reply)
            except StopIteration:
                told.checkpoint, told.opens = self.teller.checkpoint(), len(told.lines)
                told.deals, self.last_deal = [], None
                if self.teller.finished:
                    return
                self._scene, reply = self.teller.tell(), None
                continue
            reply = None
            if isinstance(step, Question):
                self.question = step
                return
            if isinstance(step, Deal):
                self.last_deal, reply = step, self.deal(step)
                told.deals.append(stored_deal(step, reply))
            else:
                told.lines.append(step)


def stored(lines: Sequence[Line]) -> list[Facts]:
    return [
        {"id": line.id, "text": line.text, "style": line.style}
        | {name: value for name in _STORED if (value := getattr(line, name))}
        for line in lines
        if not line.private
    ]


def restored(lines: Sequence[Facts]) -> list[Line]:
    return [Line(**line) for line in lines]


def stored_deal(deal: Deal, dealt: Dealt) -> Facts:
    return {"from": deal.collection, **{key: value for key, value in vars(dealt).items() if value}}


def _dealt(deal: Facts) -> Dealt:
    return Dealt(deal.get("id", ""), deal.get("mine", ""), deal.get("veiled", False))


def _fits(answer: Facts, question: Question) -> bool:
    if answer["ask"] != question.id:
        return False
    if "move" in answer:
        return True
    value, offered = answer["value"], [option.id for option in question.options]
    match question.kind:
        case "choice":
            return value in offered
        case "picks":
            return isinstance(value, list) and all(pick in offered for pick in value)
        case "number":
            return isinstance(value, int) and question.min <= value <= question.max
        case "dice":
            return value is None or len(value) == len(question.dice)
        case "text":
            return isinstance(value, str)
