"""Running a teller from one question to the next, and replaying a scene from its save."""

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
class PendingTurn:
    """All that happens between one thing the player does and the next, before it is saved."""

    answers: list[Facts] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    deals: list[Facts] = field(default_factory=list)
    checkpoint: Facts | None = None
    opens: int = 0


class Runner:
    def __init__(self, teller: Teller, deal: Callable[[Deal], Dealt]) -> None:
        self.teller = teller
        self.deal = deal
        self.last_deal: Deal | None = None
        """The open scene's latest request for a framing."""
        self.question: Question | None = None
        self._scene = teller.tell()

    def open(self) -> PendingTurn:
        pending = PendingTurn(checkpoint=self.teller.checkpoint())
        if not self.teller.finished:
            self._run_to_question(None, pending)
        return pending

    def answer(self, reply: Any, pending: PendingTurn) -> None:
        assert self.question
        given: dict[str, Any] = (
            {"move": vars(reply)} if isinstance(reply, Move) else {"value": reply}
        )
        if self.question.private and self.question.kind == "text":
            given["private"] = True
        pending.answers.append({"ask": self.question.id, **given})
        self._run_to_question(reply, pending)

    def replay(self, turns: Sequence[Turn], deals: Sequence[Facts]) -> list[Turn]:
        """Play the open scene again with these deals, and return its turns as now worded."""
        waiting, afresh = list(deals), self.deal
        self.deal = lambda deal: _dealt(waiting.pop(0)) if waiting else afresh(deal)
        first, pending = turns[0], self.open()
        lines = first.lines[: first.opens] + stored(pending.lines)
        retold = [replace(first, lines=lines, deals=pending.deals)]
        for turn in turns[1:]:
            pending = PendingTurn()
            for answer in turn.answers:
                self._answer_again(answer, pending)
            if turn.answers:
                turn = replace(turn, lines=stored(pending.lines), deals=pending.deals)
            retold.append(turn)
        self.deal = afresh
        return retold

    def _answer_again(self, answer: Facts, pending: PendingTurn) -> None:
        if not self.question or not _fits(answer, self.question):
            raise Diverged
        try:
            self.answer(Move(**answer["move"]) if "move" in answer else answer["value"], pending)
        except Refusal:
            raise Diverged from None
        if pending.checkpoint:
            raise Diverged

    def _run_to_question(self, reply: Any, pending: PendingTurn) -> None:
        self.question = None
        while True:
            try:
                step = self._scene.send(reply)
            except StopIteration:
                pending.checkpoint, pending.opens = self.teller.checkpoint(), len(pending.lines)
                pending.deals, self.last_deal = [], None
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
                pending.deals.append(stored_deal(step, reply))
            else:
                pending.lines.append(step)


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
