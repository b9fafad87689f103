"""Speaking over the voice: it pauses, and carries on from that sentence if it was nothing."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from itertools import takewhile
from typing import TYPE_CHECKING

from evensong_companion.console import Console
from evensong_companion.dictation.listener import News
from evensong_companion.input.hearing import FAINTEST, Guesses
from evensong_companion.input.intents import Answer, Command, Doubt, Intent, Meaning
from evensong_companion.input.sayings import DONE, phrasebook
from evensong_companion.models.extras import install_command

if TYPE_CHECKING:
    from evensong_companion.speech.script import Phrase

QUIET = 2.5
"""Seconds in which to say it again, before the voice carries on."""
MOST_TRIES = 3
"""Phrases that come to nothing in one pause, after which the voice carries on regardless."""
MOST_IN_VAIN, NOISE_APART = 4, 120
"""So many pauses for nothing, within so many seconds, mean that the room is too noisy."""
LIKELY = 0.25
"""The share that a doubtful meaning needs, to be asked about."""
ECHO_APART = 600
"""Two pauses that may have been its own echo, within so many seconds, are too many."""


@dataclass
class Interruption:
    _console: Console
    _unsaid: "list[Phrase]" = field(default_factory=list)
    """What the voice has yet to say, while it is paused."""
    _set_aside: "list[Phrase]" = field(default_factory=list)
    """The story that was cut short by words which are still being made sure of."""
    _tries: list[News] = field(default_factory=list)
    _resume_at: float | None = None
    _in_vain: list[float] = field(default_factory=list)
    _last_echo: float | None = None

    @property
    def paused(self) -> bool:
        return bool(self._unsaid)

    @property
    def cut_story_short(self) -> bool:
        return bool(self._set_aside)

    @cached_property
    def _has_canceller(self) -> bool:
        return find_spec("pywebrtc_audio") is not None

    def allowed(self) -> bool:
        console = self._console
        if not (console.hands_free and console.speaking and console.voice.interruptible):
            return False
        if not self._has_canceller:
            self._take_turns("no_canceller", command=install_command("listen"))
        return console.voice.interruptible

    def began(self) -> None:
        """Someone has begun to speak."""
        self._resume_at = None
        if not self._unsaid:
            self._unsaid, self._tries = self._console.voice.pause(), []

    def meant(self, news: News, means: Callable[[News, bool], Intent]) -> bool:
        """Whether a phrase is for the dialogue. `means` is also told if it was said in quiet."""
        if not self._unsaid:
            has_words = bool(news.text or news.guesses)
            return has_words and not (news.may_be_echo and isinstance(means(news, False), Doubt))
        meaning = _worth_stopping_for(means(news, bool(self._tries)), news)
        self._tries.append(news)
        story = list(takewhile(lambda phrase: not phrase.asks, self._unsaid))
        # A murmur must not answer a question that is yet to be heard. An answer said twice may.
        if story and len(story) < len(self._unsaid):
            if self._says(news, "skip_ahead"):
                self._resume(self._unsaid[len(story) :])
                return False
            if self._says(news, "read_on"):
                self._resume(self._unsaid)
                return False
            insists = len(self._tries) > 1 and isinstance(meaning, Answer) and meaning.words
            if not (insists or (isinstance(meaning, Command) and meaning != DONE)):
                meaning = None
        if meaning:
            if len(story) < len(self._unsaid):
                self._set_aside = self._set_aside or story
            self._unsaid, self._in_vain = [], []
            return True
        self._resume_at = time.monotonic() + (QUIET if len(self._tries) < MOST_TRIES else 0)
        return False

    def carry_on_if_nothing(self) -> None:
        if self._resume_at is None or time.monotonic() < self._resume_at:
            return
        echo = all(news.may_be_echo for news in self._tries)
        now, last = time.monotonic(), self._last_echo
        self._last_echo = now if echo else last
        self._in_vain = [*(at for at in self._in_vain if now < at + NOISE_APART), now]
        if echo and last is not None and now < last + ECHO_APART:
            self._take_turns("echo")
        elif len(self._in_vain) >= MOST_IN_VAIN:
            self._take_turns("noise")
        self._resume(self._unsaid)

    def drop(self) -> None:
        """A key has stopped the voice for good."""
        self._unsaid, self._resume_at = [], None

    def take_set_aside(self) -> "list[Phrase]":
        story, self._set_aside = self._set_aside, []
        return story

    def _resume(self, phrases: "list[Phrase]") -> None:
        self._console.voice.say(phrases)
        self.drop()

    def _says(self, news: News, key: str) -> bool:
        said, chance = guesses_in(news)[0]
        return chance > FAINTEST / 2 and phrasebook(self._console.book).is_one_of(said, key)

    def _take_turns(self, why: str, **facts: object) -> None:
        self._console.voice.interruptible = False
        self._in_vain, self._last_echo = [], None
        self._console.reply(f"listening.turns.{why}", "notice", **facts)


def guesses_in(news: News) -> Guesses:
    return news.guesses or [(news.text, 1)]


def _worth_stopping_for(heard: Intent, news: News) -> Meaning | None:
    if not isinstance(heard, Doubt):
        return heard
    return heard.guess if heard.share > LIKELY and not news.may_be_echo else None
