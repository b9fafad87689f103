"""A story told by the real teller, with no save, page or front around it."""

import json

from evensong_prompts.book import Book
from evensong_prompts.end.teller import EndTeller
from evensong_prompts.lines import Deal, Dealt, Line


class Sitting:
    """Each scene starts from a checkpoint that has been through JSON, as a resumed one does."""

    def __init__(self, seed=1, book=None, dealer=None, **options):
        self.book = book or Book()
        self.options = {"seed": seed, "dice": "seeded", "length": "short", "cast": True, **options}
        self.dealer = dealer or (lambda deal: Dealt(*deal.among[seed % 2 :][:1] or deal.among[:1]))
        self.lines = []
        self.asked = []
        self._begin(None)
        self._go_on(None)

    @property
    def state(self):
        return self.teller.state

    def answer(self, reply=None):
        """Answer the open question, by default with its default. Returns the lines that follow."""
        said = len(self.lines)
        self._go_on(self.question.default if reply is None else reply)
        return self.lines[said:]

    def until(self, id=None, answers=None):
        """Go on to the next question with this id, or to the end."""
        while self.question and self.question.id != id:
            reply = (answers or {}).get(self.question.id)
            self.answer(reply(self.question) if callable(reply) else reply)
        assert self.question or id is None, f"{id} was never asked"
        return self

    def view(self, name, words=""):
        return "\n".join(line.text for line in self.teller.views[name](self.teller, words))

    def said(self, id):
        return [line for line in self.lines if line.id == id]

    def kept(self, kind):
        return [line for line in self.lines if line.keep == kind]

    def _begin(self, checkpoint):
        self.teller = EndTeller(self.book, self.options, json.loads(json.dumps(checkpoint)))
        self._telling = self.teller.tell()

    def _go_on(self, reply):
        while True:
            try:
                step = self._telling.send(reply)
            except StopIteration:
                if self.teller.finished:
                    self.question = None
                    return
                self._begin(self.teller.checkpoint())
                reply = None
                continue
            if isinstance(step, Line):
                self.lines.append(step)
                reply = None
            elif isinstance(step, Deal):
                reply = self.dealer(step)
            else:
                self.question = step
                self.asked.append(step)
                return


def holding(sitting, card):
    for pile in (sitting.state.scene_deck.cards, sitting.state.scene_deck.discards):
        if card in pile:
            pile.remove(card)
            sitting.state.hand.append(card)
    return sitting
