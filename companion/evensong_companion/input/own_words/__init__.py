"""What a line means when it is not simply an option's name or number.

`naming` finds what it names. The `table` weighs its `features`, to say what sort of line it is and
which option it sounds like. What is named is acted on, and what only sounds so is put as a guess.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from evensong_companion.fronts import Backdrop
from evensong_companion.input.intents import (
    Answer,
    BadAnswer,
    Command,
    Doubt,
    Intent,
    Meaning,
    Narration,
)
from evensong_companion.input.own_words import dice, features, table
from evensong_companion.input.own_words.guessing import guessed, is_in_table
from evensong_companion.input.own_words.naming import LABEL, Naming
from evensong_companion.input.own_words.utterance import Utterance, stems_of
from evensong_companion.input.sayings import Phrasebook, plain
from evensong_prompts.lines import Question
from evensong_prompts.why import rules_of

REQUESTS = {
    **{f"/{name}": Command(name) for name in ("options", "repeat", "undo", "pause", "quit")},
    **{f"/{name}": Command(name) for name in ("why", "sheet", "odds", "another")},
    **{f"/{name}": Command(name) for name in ("slower", "faster")},
    "/help": Command("help", "stuck"),
    "/louder": Command("volume", "up"),
    "/quieter": Command("volume", "down"),
    "/mute": Command("voice", "off"),
}
SORTS = ("answer", "story", "enter", "none", "/ask", "/rule", *REQUESTS)
"""The sorts of line, which are columns of the table. Its other columns are ids of options."""

WORTH_ASKING, LIKELY, SURE, SURER = 0.3, 0.7, 0.88, 0.95
CHANGING = ("enter", "/undo", "/quit", "/another", "/mute")
"""These change something, so they need to be SURER."""

_PART = re.compile(r"(?<=[.,:;!])\s+|\s+[—–-]\s+")
_QUOTE = re.compile('["“”]')
_POINTS = re.compile(r" (one|thing)$|^the \w+ one\b|^th(e|at) \w+( \w+)?$")
_ASKS_WHETHER = re.compile(
    r"(can|could|would|will|shall|should|is|are|am|does|do|did|has) (i|we|you|s?he|there|it|the)\b"
)
_ONESELF = frozenset(("i", "im", "ive", "me", "my"))
_ASKS = re.compile(r"(what|who|whose|where|why|which|how)s? (?!about\b|not\b)")


class OwnWords:
    def __init__(
        self, phrases: Phrasebook, question: Question, backdrop: Backdrop, text: str
    ) -> None:
        self.phrases, self.question, self.backdrop, self.text = phrases, question, backdrop, text
        self.said = Utterance(text, *backdrop.names)
        self.naming = Naming(phrases, question, self.said)
        self._plain = " ".join(word.text for word in self.said.words)

    def meaning(self, may_be_misheard: bool = False) -> Intent:
        """A Doubt with no `why` if nothing can be made of it."""
        if (roll := dice.to_roll(self.said)) and not self._has_subject:
            return roll
        if (rest := dice.all_but(self.said, self.question)) and not self._asks:
            return Doubt(guess=rest, share=LIKELY)
        if found := self._plainly_named() or self._named_and_told():
            return found
        sort, chance = next(iter(self.sorts.items()))
        answering = self.sorts["answer"] + self.sorts["story"]
        if self.question.coins and (name := self._coined(sort, chance)):
            return name
        is_request = sort.startswith("/") and (chance >= SURE or self._asks)
        if self.question.otherwise and len(self.said.words) > 4 and not is_request:
            # Words said to someone in the story have "you" in them, like talk about the game.
            return Narration(self.text, guessed(self.naming, as_story=True))
        if self._is_told_of_character or self._is_foreign:
            return self._answer(answering if sort == "none" and not self._is_foreign else 1)
        if answering >= chance or (self._is_sentence and answering > WORTH_ASKING):
            # A word that nothing explains may have been "not".
            unsafe = may_be_misheard and self.naming.left_over
            return self._answer(min(answering, LIKELY) if unsafe else answering)
        if self._may_be_action and (sort == "none" or chance < LIKELY):
            return self._answer(answering)
        if sort == "none":
            return self._doubt()
        if not (meant := self._request(sort)):
            return self._doubt(self._named(), chance)
        if chance >= (SURER if sort in (*CHANGING, "/ask") or may_be_misheard else SURE):
            return meant
        return self._doubt(meant, chance)

    # What sort of line it is.

    @cached_property
    def line_features(self) -> table.Features:
        return features.of_line(self.said, self.question, self.naming, self._term)

    @cached_property
    def sorts(self) -> dict[str, float]:
        return table.chances(table.scores(self.line_features, SORTS))

    @cached_property
    def _term(self) -> str:
        """A term of the rules that the line has in it: the longest, and of those the first."""
        rules = rules_of(self.phrases.book, self.backdrop.game)
        places = {
            term: self.said.stems.find(stems_of(term)) for rule in rules for term in rule["terms"]
        }
        found = (term for term, place in places.items() if place >= 0)
        return max(
            found, key=lambda term: (len(term) > 4, term.count(" "), -places[term]), default=""
        )

    @cached_property
    def _is_table_talk(self) -> bool:
        line = self.said.unquoted.words
        talk = set(map(plain, self.phrases.ways("table_talk")))
        pointing = len(line) < 7 and _POINTS.search(self._plain)
        # Without its apostrophe, "let's" is also what she does.
        verbs = {word.at + 1 for word in line if self.said.is_subject(word)}
        talks = any(word.text in talk and word.at not in verbs for word in line)
        return bool(pointing) or self._asks or talks

    @cached_property
    def _asks(self) -> bool:
        return bool(_ASKS.match(self._plain) or _ASKS_WHETHER.match(self._plain))

    @cached_property
    def _has_subject(self) -> bool:
        """A clause begins with the character, or with "I" and something that a character does."""
        line = self.said.words
        for word, after in pairwise(line):
            opens = word.at == 0 or line[word.at - 1].clause != word.clause
            opens = opens or line[word.at - 1].text in ("and", "then", "so", "but")
            acts = word.text == "i" and after.text not in self.phrases.idle
            if opens and (self.said.is_subject(word) or acts):
                return True
        return False

    @cached_property
    def _is_told_of_character(self) -> bool:
        """It begins with her and asks nothing, so it is story whatever else is in it."""
        line = self.said.words
        opens = len(line) > 1 and self.said.is_subject(line[0])
        talk = self._is_table_talk or self.said.unquoted.text.rstrip().endswith(("?", "…", "..."))
        talk |= any(word.text in _ONESELF for word in self.said.unquoted.words)
        return self.question.narrates and opens and not talk and bool(self.naming.left_over)

    @cached_property
    def _is_foreign(self) -> bool:
        """A sentence in another language, of which the table can say nothing."""
        line = self.said.words
        unknown = [word.text for word in line if not table.is_word(word.stem)]
        script = sum(letter > "\u024f" for word in unknown for letter in word)
        wordlike = {word for word in unknown if re.search("[aeiouy]", word)}
        strange = script > 5 or (len(wordlike) > 2 and 3 * len(unknown) > len(line))
        return self.question.narrates and strange and not self.text.endswith(("?", "？"))

    @cached_property
    def _is_sentence(self) -> bool:
        """It tells some of the story, and belongs in the page."""
        if not self.question.narrates or self._is_foreign:
            return self._is_foreign
        story = self.sorts["story"]
        if self._is_table_talk:
            return story > LIKELY and len(self.said.words) > 2
        more = self._is_done_to or self.naming.left_over
        unnamed = not self._by_name or story > WORTH_ASKING
        bare = self.question.action and len(self.said.words) > 1 and more and unnamed
        likely = story > (LIKELY if self.naming.best else 0.45) and len(self.said.words) > 3
        return self._has_subject or bool(bare) or likely

    @cached_property
    def _may_be_action(self) -> bool:
        """However much it sounds like talk, it is asked about and not refused."""
        length = len(self.said.words)
        told = length > 9 or (length > 4 and self._has_subject)
        chooses = self._is_table_talk and self.sorts["answer"] > LIKELY
        return self.question.action and told and len(self.naming.left_over) > 1 and not chooses

    @property
    def _is_done_to(self) -> bool:
        return self.question.action and self._plain.endswith((" him", " her", " them"))

    @cached_property
    def _by_name(self) -> bool:
        """It gives an option's number, or its label word for word."""
        best = self.naming.best
        if not best:
            return False
        return self.naming.is_numbered(best) or f" {plain(best.words)} " in f" {self._plain} "

    @property
    def _may_say_when(self) -> bool:
        """As "first" does in "First, she knocks", where "the first one" would be an option."""
        said = {word.text for word in self.said.words}
        points = not said.isdisjoint(("one", "option", "choice"))
        return not (points or said.isdisjoint(self.naming.places))

    # Answers.

    def _plainly_named(self) -> Intent | None:
        """Every word of the line is accounted for, so there is nothing to weigh."""
        if self.question.dice:
            return dice.faces(self.said, self.question)
        if self.naming.left_over or _ASKS.match(self._plain) or not (named := self._named()):
            return None
        if max(self.naming.support.values(), default=0) < LABEL or self.naming.dithers:
            return None
        tells = self.question.narrates and (self._has_subject or self._is_done_to)
        if self._is_table_talk or not tells:
            return named
        if self.question.action:
            return named if self._by_name else None
        tells_nothing = self.question.kind == "number" or len(self.said.words) < 4
        return named if tells_nothing else replace(named, narration=self.text)

    def _named_and_told(self) -> Answer | None:
        """An answer and then a sentence, as in "Choleric. She kicks it", or the other way round."""
        for name, rest in self._cuts():
            part, told = self._other(name), self._other(rest)
            named = part._plainly_named()
            if isinstance(named, Answer) and not (part._has_subject or part._may_say_when):
                clear = part._by_name or not (self.question.action or is_in_table(self.question))
                agrees = named not in told.naming.ruled_out and not told._by_name
                if clear and agrees and told._has_subject and told._is_sentence:
                    # Under its question in the page, "Edric" is a part of what was told.
                    whole = self.question.above and named.value not in self.question.sounds
                    whole = whole and not part.naming.is_numbered(named)
                    return replace(named, narration=self.text if whole else rest.removesuffix(","))
        return None

    def _coined(self, sort: str, chance: float) -> Doubt | None:
        """Words that are neither an option nor talk are offered back as a name."""
        asks = sort.startswith("/") and chance >= SURE
        if asks or self._is_table_talk or not self.naming.left_over or self.naming.ruled_out:
            return None
        name = Answer(self.question.coins, self.text, narration=self.text)
        return Doubt(guess=name, follow_up=self.phrases.book.say("play.guess_name", name=self.text))

    def _cuts(self) -> Iterator[tuple[str, str]]:
        found = _PART.finditer(self.text)
        if gaps := [gap for gap in found if not len(_QUOTE.findall(self.text, 0, gap.end())) % 2]:
            yield self.text[: gaps[0].start()], self.text[gaps[0].end() :]
            yield self.text[gaps[-1].end() :], self.text[: gaps[-1].start()]

    def _other(self, text: str) -> "OwnWords":
        return OwnWords(self.phrases, self.question, self.backdrop, text)

    def _named(self) -> Answer | None:
        question, naming = self.question, self.naming
        if question.kind == "picks" and question.max > 1:
            picked = naming.in_order()
            ids, labels = [each.value[0] for each in picked], [each.words for each in picked]
            return Answer(ids, ", ".join(labels)) if picked else None
        best = naming.best
        if best and question.chains and best.value in self.phrases.ways("leads_on"):
            return replace(best, hint=self.text)
        return best

    def _answer(self, chance: float) -> Intent:
        named = self._named()
        guess = None if self._is_foreign else guessed(self.naming, as_story=self._is_sentence)
        if self._is_sentence or self._is_told_of_character:
            told, surely = (
                Narration(self.text, guess),
                self._is_told_of_character or self._is_foreign,
            )
            if chance >= SURE and (surely or self.question.action or self.sorts["story"] >= SURE):
                return told
            # It may be talk about the game, which must not reach the page unasked.
            tells = surely or self._may_be_action or (self.question.action and self._has_subject)
            if tells or not guess or self.sorts["story"] > self.sorts["answer"]:
                return Doubt(guess=told, share=chance)
        if self.question.action and named and not self.naming.left_over:
            guess = named  # The scene's own words for an approach outweigh how they sound.
        agreed = named and (guess is None or named.value == guess.value)
        if (
            named
            and agreed
            and chance >= (SURER if self.naming.left_over else LIKELY)
            and self._safe
        ):
            return named
        if self._may_be_action and not (named and chance >= LIKELY):
            return Doubt(guess=Narration(self.text, guess), share=chance)
        return self._doubt(guess or named, chance)

    @cached_property
    def _safe(self) -> bool:
        """Words that nothing explains may mean anything, so few can be passed over."""
        naming = self.naming
        if naming.dithers or not naming.left_over:
            return not naming.dithers
        slight = max(naming.support.values(), default=0) < LABEL or naming.rests_on_one
        turns = naming.has_second_thoughts or naming.may_be_reversed
        if slight or turns or self._asks or naming.has_rival:
            return False
        parts = (self._other(part) for part, _ in self._cuts())
        alone = any(part._plainly_named() and part._by_name for part in parts)
        return len(naming.left_over) == 1 or (alone and not naming.ruled_out)

    # Requests and doubts.

    def _request(self, sort: str) -> Answer | Command | None:
        if sort == "enter":
            ids = [each.value for each in self.naming.answers]
            return (
                self.naming.answers[ids.index("yes")]
                if "yes" in ids and self.question.default == "yes"
                else Answer(self.question.default)
            )
        if sort == "/ask":
            return Command("ask", self.text) if self.question.narrates else None
        return Command("why", self._term) if sort == "/rule" else REQUESTS[sort]

    def _doubt(self, guess: Meaning | None = None, chance: float = 0) -> Doubt:
        naming, story = self.naming, self._has_subject or self.sorts["story"] > WORTH_ASKING
        held = self.text if story and len(self.said.words) > 5 else ""
        if guess and chance > WORTH_ASKING:
            return Doubt(held, guess=guess, share=chance)
        if naming.ruled_out and len(naming.still_open) == 1:
            return Doubt(held, guess=naming.still_open[0])
        if naming.ruled_out and naming.still_open:
            return Doubt(held, BadAnswer("answer.which_then", example=naming.still_open[0].words))
        return Doubt(held)
