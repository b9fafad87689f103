"""Telling a request from the story, in a phrase that stands alone while prose is taken down."""

from dataclasses import replace
from typing import NamedTuple

from evensong_companion.dictation.listener import News
from evensong_companion.fronts import Backdrop
from evensong_companion.input.agreeing import agreement
from evensong_companion.input.hearing import SpokenMatcher, spoken_requests
from evensong_companion.input.intents import Answer, Command, Doubt, Meaning
from evensong_companion.input.own_words import REQUESTS, OwnWords
from evensong_companion.input.own_words.utterance import Utterance
from evensong_companion.input.sayings import (
    DONE,
    PARAGRAPH,
    SCRATCH,
    STOP,
    phrasebook,
    plain,
    words,
)
from evensong_prompts.book import Book
from evensong_prompts.lines import Question

PLAINLY = (*map(Command, ("repeat", "options", "undo", "help", "pause")), DONE, STOP)
"""Before a passage has begun, any other command is confirmed: "Why?" may be its first word."""
OF_THE_PASSAGE = (DONE, STOP, SCRATCH, PARAGRAPH)
"""Once it has begun, only these are not."""
LOOSELY = ("/options", "/repeat", "/undo", "/pause", "/quit", "/help", "/slower", "/faster")
"""What may be asked for in any words."""
_SIGNED = {name: Command(name) for name in ("quit", "options", "repeat", "help")}
_SIGNED |= {"paragraph": PARAGRAPH, "scratch": SCRATCH, "done": DONE, "skip": DONE}
_LONGEST = 9
_BY_SOUND = 0.25
_BY_SOUND_ONCE_BEGUN = 0.6
_BY_WORDS = 0.8


class Aside(NamedTuple):
    meaning: Meaning
    sure: bool


class Asides:
    def __init__(self, book: Book, question: Question, backdrop: Backdrop) -> None:
        self._sayings, self._question, self._backdrop = phrasebook(book), question, backdrop
        ways = self._sayings.ways
        self._requests = requests = {**spoken_requests(book, question, backdrop.commands)}
        requests[DONE] = [*ways("done"), *ways("done_alone")]
        requests.pop(REQUESTS["/help"], None)  # Here, "I don't know" is a wish to pass.
        if question.passage:
            requests |= {SCRATCH: ways("scratch"), PARAGRAPH: ways("paragraph")}
        self.matcher = SpokenMatcher(book, question, backdrop, requests)

    def meant(self, news: News, begun: bool) -> Aside | None:
        """None for prose."""
        heard = self.matcher.heard(news.guesses)
        meant = heard.guess if isinstance(heard, Doubt) else heard
        # Whisper leans towards the words that it was told to expect, and `text` is heard untold.
        untold = self._exactly(news.text)
        least = _BY_SOUND_ONCE_BEGUN if begun and meant not in OF_THE_PASSAGE else _BY_SOUND
        if isinstance(heard, Doubt) and heard.share <= least:
            meant = None
        if not (meant := untold or meant):
            return self._loosely(news.text, begun)
        sure = meant == untold or meant == heard == self.matcher.heard([(news.text, 1)])
        # "Down" sounds too like "done" to be dropped from a passage unasked.
        if meant in OF_THE_PASSAGE and not untold:
            sure = sure and self._exactly(news.guesses[0][0]) == meant
        if begun and isinstance(meant, Answer):
            return Aside(DONE, False)
        unasked = meant in OF_THE_PASSAGE or (
            not begun and (isinstance(meant, Answer) or meant in PLAINLY)
        )
        return Aside(meant, sure and unasked)

    def _exactly(self, text: str) -> Meaning | None:
        said = " ".join(words(text))
        bare = (said.removeprefix(f"{plain(each)} ") for each in self._sayings.ways("lead_ins"))
        after = self.matcher.exactly(min(bare, key=len))
        return self.matcher.exactly(said) or (after if after in OF_THE_PASSAGE else None)

    def _is_only_skipping(self, text: str) -> bool:
        """One more word may make it prose, as in "I've got nothing left"."""
        said, idle = f" {' '.join(words(text))} ", self._sayings.idle | {"one"}
        signs = (f" {plain(sign)} " for sign in self._sayings.ways("signs.surely_skip"))
        return any(sign in said and set(said.replace(sign, " ").split()) <= idle for sign in signs)

    def _loosely(self, text: str, begun: bool) -> Aside | None:
        said, ways = Utterance(text, *self._backdrop.names), self._sayings.ways
        if not 0 < len(said.words) <= _LONGEST or said.unquoted.text != said.text:
            return None
        if any(said.is_subject(word) or word.text in ways("of_the_story") for word in said.words):
            return None
        if said.words[0].text in ways("story_starts"):
            return None
        if not begun and self._is_only_skipping(text):
            return Aside(Answer(self._question.default), True)
        if self._question.default and not begun and agreement(self._sayings, [(text, 1)]) == "yes":
            return Aside(Answer(self._question.default), False)
        for key, meant in _SIGNED.items():
            at_hand = meant in self._requests and not (begun and key == "skip")
            if at_hand and self._sayings.has_one_of(text, f"signs.{key}"):
                return Aside(meant, False)
        # The table learned what requests are like at questions that have options.
        as_a_choice = replace(self._question, kind="choice", narrates=True, action=True)
        sorts = OwnWords(self._sayings, as_a_choice, self._backdrop, text).sorts
        sort = max(LOOSELY, key=sorts.__getitem__)
        likely = sum(sorts[each] for each in LOOSELY) > _BY_WORDS
        at_hand = REQUESTS[sort].name in self._backdrop.commands
        return Aside(REQUESTS[sort], False) if likely and at_hand else None
