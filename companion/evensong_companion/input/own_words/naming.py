"""Which options or numbers a line names, and which it rules out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from jellyfish import damerau_levenshtein_distance, metaphone

from evensong_companion.input.intents import Answer
from evensong_companion.input.own_words import table
from evensong_companion.input.own_words.utterance import Utterance, Word, stems_of
from evensong_companion.input.sayings import NUMBER_WORDS, Phrasebook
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
        self._used: set[int] = set()
        """The places in the line of the words that name something."""
        self.mentions = [*self._names(), *self._single_words(), *self._numbers()]

    @cached_property
    def left_over(self) -> list[Word]:
        """The words that neither name anything nor are idle."""
        return [
            word
            for at, word in enumerate(self.said.words)
            if at not in self._used and not self._is_idle(word)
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
        return [each for each in self.answers if each not in self.ruled_out]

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

    @property
    def has_second_thoughts(self) -> bool:
        """After all that it names, it turns and says something else."""
        last = max((each.word.at for each in self._standing), default=0)
        turns = [w.at for w in self.said.words[last + 1 :] if w.text in ("no", "but", "actually")]
        return bool(turns) and any(word.at > turns[0] for word in self.left_over)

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
        plain = (each for each in self._standing if each.weight >= LABEL or each.is_number)
        ordered = sorted(plain, key=lambda each: each.word.at)
        return list(dict.fromkeys(each.answer for each in ordered))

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
            and word.text != "why"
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
            return {k: v for each in near for k, v in self._vocabulary[each].items()}, 1
        near = [each for each in table.related(word.stem) if each in self._vocabulary]
        near += [each for each in self._vocabulary if _is_akin(each, word.stem)]
        return {k: v for each in near for k, v in self._vocabulary[each].items()}, RELATED

    def _numbers(self) -> Iterator[Mention]:
        question, line = self.question, self.said.words
        places = self.phrases.places(len(question.options)) if question.options else {}
        for at, word in enumerate(line):
            number = places.get(word.text, NUMBER_WORDS.get(word.text))
            before = line[at - 1] if at else word._replace(text="", clause=-1)
            after = next((w for w in line[at + 1 : at + 2] if w.clause == word.clause), None)
            pointing = before.clause == word.clause and (
                before.text in places
                or (at - 1 in self._used and before.text not in NUMBER_WORDS)
                or (question.options and before.text in _POINTING)
                or (question.options and not self._is_idle(before))
            )
            if number is None or at in self._used:
                continue
            if (before.text, word.text) == ("a", "second") or (after and after.text == "time"):
                continue
            # As in "the top drawer" and "two seconds".
            counts = question.options and after and self._is_some_other_thing(after)
            self._used.add(at)
            index = number - (1 if question.options else question.min)
            if 0 <= index < len(self.answers) and not (word.text == "one" and pointing):
                yield Mention(self.answers[index], DETAIL if counts else PLACE, word, True)
            elif word.text != "one":
                self._used.discard(at)

    def _is_count(self, at: int) -> bool:
        """A number that gives an option's place, as against "the two of hearts" or "four dice"."""
        line = self.said.words
        if line[at].text in self.phrases.places(len(self.answers)):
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
        for option, answer in zip(self.question.options, self.answers, strict=False):
            first, comma, rest = option.label.partition(",")
            subject = subject if first.lower() in self.phrases.ways("ditto") else first
            for text, weight in (
                (f"{option.note}, {option.detail}", DETAIL),
                (subject + comma + rest, LABEL),
            ):
                for word in Utterance(text).words:
                    if word.text not in self.phrases.idle:
                        found[word.stem][answer] = (weight, word.denied)
                        self._spellings[word.stem] = word.text
        return dict(found)


def answers_to(question: Question) -> list[Answer]:
    if question.kind == "number":
        return [Answer(number, str(number)) for number in range(question.min, question.max + 1)]
    picks = question.kind == "picks"
    return [Answer([each.id] if picks else each.id, each.label) for each in question.options]


def _is_slip(typed: str, meant: str, is_word: bool) -> bool:
    """A word of the dictionary has to sound the same too, as "rumor" and "rumour" do."""
    if len(typed) < 4 + is_word or abs(len(typed) - len(meant)) > 4:
        return False
    edits = damerau_levenshtein_distance(typed, meant)
    if is_word:
        return edits == 1 and len(typed) != len(meant) and metaphone(typed) == metaphone(meant)
    alike = edits < 5 and len(typed) > 5 and metaphone(typed)[:3] == metaphone(meant)[:3]
    return edits <= (1 if len(typed) < 7 else 2) or meant.startswith(typed) or alike


def _is_akin(one: str, other: str) -> bool:
    """As "bridge" is to "footbridge", or "Ester" to "Esther"."""
    short, long = sorted((one, other), key=len)
    if len(short) > 4 and damerau_levenshtein_distance(short, long) == 1:
        return True
    inside = long.startswith(short) or (len(short) > 3 and long.endswith(short))
    return len(short) > 2 and len(long) > len(short) + 2 and inside
