"""Which options or numbers a line names, and which it rules out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from jellyfish import damerau_levenshtein_distance as distance
from jellyfish import metaphone

from evensong_companion.input.intents import Answer
from evensong_companion.input.own_words import table
from evensong_companion.input.own_words.utterance import Utterance, Word, stems_of
from evensong_companion.input.sayings import NUMBER_WORDS, Phrasebook, words
from evensong_prompts.lines import Question

PLACE, NAME, LABEL, DETAIL, RELATED = 4.0, 3.0, 2.0, 1.0, 0.4
"""What each kind of mention counts for: a number, a whole name, and then single words."""
_POINTING = frozenset(("the", "that", "this", "which", "whichever", "new", "other", "any", "no"))


class Mention(NamedTuple):
    answer: Answer
    weight: float
    word: Word
    is_number: bool = False


class Naming:
    def __init__(self, phrases: Phrasebook, question: Question, said: Utterance) -> None:
        self.phrases, self.question, self.said = phrases, question, said
        self.answers = answers_to(question)
        self.listed = self.answers[: len(self.answers) - question.unlisted]
        self.places = phrases.places(len(question.listed))
        self._used: set[int] = set()
        """The places in the line of the words that name something."""
        self.mentions = [*self._names(), *self._single_words(), *self._numbers()]

    @cached_property
    def left_over(self) -> list[Word]:
        """The words that neither name anything nor are idle, as "Sanguine" is after a number."""
        echoes = words(self.question.text) if self.question.kind == "number" else ()
        return [
            word
            for at, word in enumerate(self.said.words)
            if at not in self._used and not self._is_idle(word) and word.text not in echoes
        ]

    @cached_property
    def ruled_out(self) -> set[Answer]:
        against = self._totals([each for each in self.mentions if self._is_denied(each)])
        most = max(against.values(), default=0)
        chosen = self._totals(self._standing)
        return {
            answer
            for answer, weight in against.items()
            if weight >= max(most / 2, DETAIL) and weight >= chosen.get(answer, 0)
        }

    @cached_property
    def still_open(self) -> list[Answer]:
        return [each for each in self.listed if each not in self.ruled_out]

    @cached_property
    def support(self) -> dict[Answer, float]:
        """How much of the line names each answer, the most named first."""
        totals = self._totals(self._standing)
        ranked = sorted(totals.keys() - self.ruled_out, key=lambda each: -totals[each])
        return {answer: totals[answer] for answer in ranked}

    @cached_property
    def best(self) -> Answer | None:
        """The answer that is plainly named, if one is."""
        first, second, *_ = *self.support.values(), 0, 0
        return next(iter(self.support)) if first >= DETAIL and first >= 1.4 * second else None

    @cached_property
    def likeliest(self) -> Answer | None:
        """The most named. Of equals, the number said first or the option named last."""
        most, line = max(self.support.values(), default=0), self.said.words
        tied = [each for each in self._standing if self.support.get(each.answer) == most]
        if len({each.answer for each in tied}) > 1:
            kept_back = self.phrases.ways("reversing")
            places = [m.word.at for m in tied if line[max(m.word.at - 1, 0)].text not in kept_back]
            at = (max if self.question.options else min)(places or [m.word.at for m in tied])
            tied = [each for each in tied if each.word.at == at]
        return tied[0].answer if len({each.answer for each in tied}) == 1 else None

    @property
    def has_rival(self) -> bool:
        several = self.question.kind == "picks" and self.question.max > 1
        return not several and sum(each >= RELATED for each in self.support.values()) > 1

    @property
    def dithers(self) -> bool:
        """It names one answer outright and then another, with nothing to say which stands."""
        several = self.question.kind == "picks" and self.question.max > 1
        outright = {each.answer for each in self._standing if each.weight >= NAME}
        return not several and not self.question.chains and len(outright - self.ruled_out) > 1

    @property
    def rests_on_one(self) -> bool:
        """Only the word "one" names it, which may be no number, as in "my aunt was one"."""
        mine = {each.word.text for each in self._standing if each.answer == self.best}
        return bool(self.question.options) and mine == {"one"}

    @property
    def has_second_thoughts(self) -> bool:
        """After all that it names, it turns and says something else."""
        last = max((each.word.at for each in self._standing), default=0)
        turns = [w.at for w in self.said.words[last + 1 :] if w.text in ("no", "but", "actually")]
        return bool(turns) and any(word.at > turns[0] for word in self.left_over)

    @property
    def may_be_reversed(self) -> bool:
        """As in "hold them all back", "no reason not to" and "wouldn't say no"."""
        line, left = self.said.words, {word.at for word in self.left_over}
        if any(line[at].text in self.phrases.ways("reversing") for at in left):
            return True
        if len(line) > 1 and line[-1].text == "no" and line[-2].denied:
            return True
        return any(
            (word.text, word.attempt) == ("no", after.attempt)
            and word.clause == after.clause
            and after.at in left
            for word, after in pairwise(line)
        )

    def is_called(self, answer: Answer) -> bool:
        """Whether the line has its label, or another whole name for it."""
        return any(each.answer == answer and each.weight == NAME for each in self._standing)

    def is_numbered(self, answer: Answer) -> bool:
        return any(each.answer == answer and each.weight == PLACE for each in self._standing)

    def worded(self, answer: Answer) -> float:
        """Its support without numbers, which in a story are likely to count something else."""
        mine = (each for each in self._standing if each.answer == answer)
        return sum(each.weight for each in mine if not each.is_number)

    def in_order(self) -> list[Answer]:
        """Each answer that is plainly named, for a question that takes several."""
        plain = [each for each in self._standing if each.weight >= LABEL or each.is_number]
        places, ranks = self.places, {}
        # In "Body last, Cunning first", the places are those that the names are to take.
        if named := [each for each in plain if each.word.text not in places]:
            clauses = Counter(each.word.clause for each in named)
            ranks = {
                word.clause: places[word.text]
                for word in self.said.words
                if word.text in places and clauses[word.clause] == 1
            }
        spoken = sorted(named or plain, key=lambda each: each.word.at)
        ordered = [each.answer for each in spoken if each.word.clause not in ranks]
        for each in sorted(spoken, key=lambda each: ranks.get(each.word.clause, 0)):
            if each.word.clause in ranks:
                ordered.insert(ranks[each.word.clause] - 1, each.answer)
        return list(dict.fromkeys(ordered))

    @cached_property
    def _standing(self) -> list[Mention]:
        """In "two, no wait, three", the last attempt that names anything is the answer."""
        positive = [each for each in self.mentions if not self._is_denied(each)]
        last = max((each.word.attempt for each in positive if each.weight >= DETAIL), default=0)
        return [each for each in positive if each.word.attempt >= last]

    def _is_denied(self, mention: Mention) -> bool:
        """Denied outright, or afterwards, as in "the first one won't do" and "the first? no"."""
        word, line = mention.word, self.said.words
        if (
            line[-1].text == "not"
            and line[-1].clause == word.clause
            and word.at < len(line) - 1
            and word.text not in ("why", "rather")
        ):
            return True  # "Absolutely not."
        if word.denied or mention.weight < PLACE:
            return word.denied
        later = line[word.at + 1 :]
        if any(each.word.at > word.at and each.weight >= DETAIL for each in self.mentions):
            return False
        return any(
            each.text in ("no", "nope", "nah")
            or (each.denied and (each.clause == word.clause or each is line[-1]))
            for each in later
        )

    def _totals(self, mentions: Sequence[Mention]) -> dict[Answer, float]:
        totals: dict[Answer, float] = defaultdict(float)
        for each in mentions:
            totals[each.answer] += each.weight
        return totals

    # Finding the mentions.

    def _names(self) -> Iterator[Mention]:
        """Whole labels, and the other ways to say them. The longest claims its words first."""
        line, stems = self.said.words, self.said.stems
        named = [
            (stems_of(name).strip(), answer)
            for answer in self.answers
            for name in self.phrases.names_of(self.question, answer)
        ]
        for name, answer in sorted(named, key=lambda each: -len(each[0])):
            if name and name not in NUMBER_WORDS and (found := stems.find(f" {name} ")) >= 0:
                start = stems.count(" ", 0, found)
                places = range(start, start + name.count(" ") + 1)
                if self._used.isdisjoint(places):
                    self._used.update(places)
                    denied = start > 0 and line[start - 1].denied and line[start].denied
                    denied |= line[start].denied and len(places) == 1
                    yield Mention(answer, NAME, line[start]._replace(denied=denied))

    def _single_words(self) -> Iterator[Mention]:
        seen = set()
        for at, word in enumerate(self.said.words):
            if at in self._used or self._is_idle(word) or self._is_count(at):
                continue
            owners, closeness = self._owners(word)
            if owners and closeness == 1:
                self._used.add(at)
            if (use := (word.stem, word.denied, word.attempt)) in seen:
                continue
            seen.add(use)
            for answer, (weight, denied) in owners.items():
                weight = weight if closeness == 1 else closeness
                # "Not spoken to since" may be an option's own words.
                yield Mention(
                    answer, weight / len(owners), word._replace(denied=word.denied > denied)
                )

    def _owners(self, word: Word) -> tuple[dict[Answer, tuple[float, bool]], float]:
        """The options that have this word, a slip of it or a neighbour, and how close that is."""
        if word.stem in self._vocabulary:
            return self._vocabulary[word.stem], 1
        known = table.is_word(word.stem)
        near = [
            each for each, spelt in self._spellings.items() if _is_slip(word.text, spelt, known)
        ]
        if near:
            slip = min(near, key=lambda each: distance(word.text, self._spellings[each]))
            return self._vocabulary[slip], 1
        near = [each for each in table.related(word.stem) if each in self._vocabulary]
        near += [each for each in self._vocabulary if _is_akin(each, word.stem)]
        return {k: v for each in near for k, v in self._vocabulary[each].items()}, RELATED

    def _numbers(self) -> Iterator[Mention]:
        question, line, places = self.question, self.said.words, self.places
        for at, word in enumerate(line):
            number = places.get(word.text, _number(word))
            before = line[at - 1] if at else word._replace(text="", clause=-1)
            after = next((w for w in line[at + 1 : at + 2] if w.clause == word.clause), None)
            named = before.clause == word.clause and at - 1 in self._used
            if word.text == "first" and named and question.kind == "choice":
                self._used.add(at)  # "Rest first" does not mean the first option.
                continue
            pointing = before.clause == word.clause and (
                before.text in places
                or (at - 1 in self._used and before.text not in NUMBER_WORDS)
                or (question.options and before.text in _POINTING)
                or (
                    question.options
                    and not self._is_idle(before)
                    and before.text not in NUMBER_WORDS
                )
            )
            if number is None or at in self._used:
                continue
            if (before.text, word.text) == ("a", "second") or (after and after.text == "time"):
                continue
            # As in "the top drawer" and "two seconds".
            counts = question.options and after and self._is_some_other_thing(after)
            self._used.add(at)
            index = number - (1 if question.options else question.min)
            if 0 <= index < len(self.listed) and not (word.text == "one" and pointing):
                yield Mention(self.answers[index], DETAIL if counts else PLACE, word, True)
            elif word.text != "one":
                self._used.discard(at)

    def _is_count(self, at: int) -> bool:
        """A number that gives an option's place, as against "the two of hearts" or "four dice"."""
        line = self.said.words
        if line[at].text in self.places:
            return not any(word.stem in self._vocabulary for word in line[at + 1 : at + 2])
        if line[at].text not in NUMBER_WORDS:
            return False
        if line[at].stem in self._vocabulary:  # "The diamond seven".
            beside = (each for each in line[max(at - 1, 0) : at + 2] if each is not line[at])
            if any(each.stem in self._vocabulary for each in beside):
                return False
        after = [word.text for word in line[at + 1 : at + 2]]
        named = after in (["of"], ["dice"], ["die"], ["in"]) or (at and line[at - 1].text == "d")
        return not (named or (at and line[at - 1].text == "the" and line[at].text != "one"))

    def _is_some_other_thing(self, word: Word) -> bool:
        return not (self._is_idle(word) or word.text in NUMBER_WORDS or word.at in self._used)

    def _is_idle(self, word: Word) -> bool:
        return word.text in self.phrases.idle or (
            self.said.is_subject(word) and word.stem not in self._vocabulary
        )

    @cached_property
    def _vocabulary(self) -> dict[str, dict[Answer, tuple[float, bool]]]:
        """For each stem, the options that have it: its weight there, and whether it is denied."""
        found: dict[str, dict[Answer, tuple[float, bool]]] = defaultdict(dict)
        self._spellings: dict[str, str] = {}
        subject = ""
        # "The first one" must not be taken for words of an option that was never read out.
        counts = {*NUMBER_WORDS, *self.places}
        for option, answer in zip(self.question.options, self.answers, strict=False):
            first, _, rest = option.label.partition(",")
            ditto = first.lower() in self.phrases.ways("ditto")
            subject = subject if ditto else first
            for text, weight in (
                (f"{option.note}, {option.detail}, {option.known_by}", DETAIL),
                (option.known_by.partition(",")[0], LABEL),
                (subject, LABEL * (0.9 if ditto else 1)),
                (rest, LABEL),
            ):
                for word in Utterance(text).words:
                    slight = word.text in counts and answer not in self.listed
                    if word.text not in self.phrases.idle and not slight:
                        found[word.stem][answer] = (weight, word.denied)
                        self._spellings[word.stem] = word.text
        return dict(found)


def answers_to(question: Question) -> list[Answer]:
    if question.kind == "number":
        return [Answer(number, str(number)) for number in range(question.min, question.max + 1)]
    picks = question.kind == "picks"
    return [Answer([each.id] if picks else each.id, each.label) for each in question.options]


def _number(word: Word) -> int | None:
    """With a slip of one letter, if that makes no other word."""
    if word.text in NUMBER_WORDS or len(word.text) < 4 or table.is_word(word.stem):
        return NUMBER_WORDS.get(word.text)
    near = (each for each in NUMBER_WORDS if distance(word.text, each) == 1)
    return NUMBER_WORDS.get(next(near, ""))


def _is_slip(typed: str, meant: str, is_word: bool) -> bool:
    """A word of the dictionary has to sound the same too, as "rumor" and "rumour" do."""
    if len(typed) < 4 + is_word or abs(len(typed) - len(meant)) > 4:
        return False
    edits = distance(typed, meant)
    if is_word:
        return edits == 1 and len(typed) != len(meant) and metaphone(typed) == metaphone(meant)
    sounds = metaphone(typed), metaphone(meant)
    alike = sounds[0][:3] == sounds[1][:3] and edits < min(5, len(meant) - 2)
    alike |= len(sounds[1]) > 4 and distance(*sounds) < 2
    alike &= len(typed) > 5
    return edits <= (1 if len(typed) < 7 else 2) or meant.startswith(typed) or alike


def _is_akin(one: str, other: str) -> bool:
    """As "bridge" is to "footbridge", or "Ester" to "Esther"."""
    short, long = sorted((one, other), key=len)
    if len(short) > 4 and distance(short, long) == 1:
        return True
    inside = long.startswith(short) or (len(short) > 3 and long.endswith(short))
    return len(short) > 2 and len(long) > len(short) + 2 and inside
