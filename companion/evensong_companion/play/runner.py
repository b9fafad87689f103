"""Running a teller from one question to the next, and replaying a scene from its save."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts, Move
from evensong_journals.saves.records import Turn
from evensong_prompts.lines import Deal, Dealt, Line, Question
from evensong_prompts.teller import Teller

_STORED = ("title", "keep", "facts", "rules", "why")


class Diverged(Exception):
    """The saved answers no longer fit the scene, because its rules have changed."""


class Runner:
    def __init__(self, teller: Teller, deal: Callable[[Deal], Dealt]) -> None:
        self.teller = teller
        self.question: Question | None = None
        self.last_deal: Deal | None = None
        """The open scene's latest request for a framing, unless a human GM has framed since."""
        self.gm_asks: list[str] = []
        """The question by which a human GM framed it, if one did, and those they answered since."""
        self.veiled = False
        self.turn = Turn("start", checkpoint=teller.checkpoint())
        """What has happened since the last `take_turn`."""
        self._lines: list[Line] = []
        self._deal = deal
        self._scene = teller.tell()

    def start(self) -> None:
        if not self.teller.finished:
            self._run_to_question(None)

    def answer(self, reply: Any) -> None:
        assert self.question
        given: Facts = {"move": vars(reply)} if isinstance(reply, Move) else {"value": reply}
        if self.question.private and self.question.kind == "text":
            given = {**given, "private": True}
        if isinstance(reply, Dealt):
            given = in_place_of_gm(self.question.id, reply)
        if self.question.gm and reply and not isinstance(reply, Move):
            if self.question.gm == "frames":
                self._framed(None, reply)
            self.gm_asks.append(self.question.id)
        self.turn.answers.append({"ask": self.question.id, **given})
        self._run_to_question(reply)

    def take_turn(self) -> tuple[Turn, list[Line]]:
        """The turn as it is saved, and its lines as they are told."""
        turn, lines = self.turn, self._lines
        self.turn, self._lines = Turn("answer"), []
        return replace(turn, character=self.teller.name, lines=stored(lines)), lines

    def replay(self, turns: Sequence[Turn], deals: Sequence[Facts] | None = None) -> list[Turn]:
        """Play the open scene again, with its own deals or these. Returns it as now worded."""
        if deals is None:
            deals = [deal for turn in turns for deal in turn.deals]
        waiting, afresh = list(deals), self._deal
        self._deal = lambda deal: _dealt(waiting.pop(0)) if waiting else afresh(deal)
        self.start()
        first, (new, _) = turns[0], self.take_turn()
        retold = [replace(first, lines=first.lines[: first.opens] + new.lines, deals=new.deals)]
        for turn in turns[1:]:
            for answer in turn.answers:
                self._answer_again(answer)
            new, _ = self.take_turn()
            retold.append(replace(turn, lines=new.lines, deals=new.deals) if turn.answers else turn)
        self._deal = afresh
        return retold

    def _answer_again(self, answer: Facts) -> None:
        if not self.question or not _fits(answer, self.question):
            raise Diverged
        try:
            self.answer(_reply(answer))
        except Refusal:
            raise Diverged from None
        if self.turn.checkpoint:
            raise Diverged

    def _framed(self, deal: Deal | None, framing: object) -> None:
        self.last_deal, self.gm_asks = deal, []
        self.veiled = isinstance(framing, Dealt) and framing.veiled

    def _run_to_question(self, reply: Any) -> None:
        self.question = None
        while True:
            try:
                step = self._scene.send(reply)
            except StopIteration:
                checkpoint, opens = self.teller.checkpoint(), len(self._lines)
                self.turn = replace(self.turn, checkpoint=checkpoint, opens=opens, deals=[])
                self._framed(None, None)
                if self.teller.finished:
                    return
                self._scene, reply = self.teller.tell(), None
                continue
            reply = None
            if isinstance(step, Question):
                self.question = step
                return
            if isinstance(step, Deal):
                self._framed(step, reply := self._deal(step))
                self.turn.deals.append(stored_deal(step, reply))
            else:
                self._lines.append(step)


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
    return {"from": deal.collection, **_given(dealt)}


def in_place_of_gm(ask: str, dealt: Dealt) -> Facts:
    """The saved answer that replaces a human GM's framing."""
    return {"ask": ask, "value": "", "dealt": _given(dealt)}


def _given(dealt: Dealt) -> Facts:
    return {key: each for key, each in dealt._asdict().items() if each}


def _reply(answer: Facts) -> Any:
    if "move" in answer:
        return Move(**answer["move"])
    return _dealt(answer["dealt"]) if "dealt" in answer else answer["value"]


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
