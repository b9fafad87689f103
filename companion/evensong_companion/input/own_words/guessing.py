"""Which option a line sounds like, when it may name none."""

import re
from collections import defaultdict

from evensong_companion.input.intents import Answer
from evensong_companion.input.own_words import features, table
from evensong_companion.input.own_words.naming import LABEL, NAME, RELATED, Naming
from evensong_companion.input.own_words.utterance import stems_of
from evensong_prompts.lines import Question

GOOD_GUESS = 1.6
"""How many times likelier than chance an option must be, to be put as a guess."""
LIKELY_ENOUGH = 0.62
"""Between two options, this is enough."""
_MOST = re.compile(r"\b(most dice|strongest|highest|biggest)\b")


def is_in_table(question: Question) -> bool:
    """Whether the table knows this question's options, as it does the Humours and Arenas."""
    ids = {option.id for option in question.options}
    return question.kind == "choice" and ids <= set(table.columns())


def guessed(naming: Naming, *, as_story: bool) -> Answer | None:
    """In a story, "she does not fight" rules nothing out, and shared words count for less."""
    question, phrases = naming.question, naming.phrases
    if question.kind == "dice" or (question.kind == "picks" and question.max > 1):
        return None
    notes = [re.match(r"(\d+) di", option.note) for option in question.options]
    if not as_story and notes and all(notes) and _MOST.search(naming.said.text.lower()):
        counts = [int(each[1]) for each in notes if each]
        return naming.answers[counts.index(max(counts))]
    if as_story and question.sounds and (spoken_of := _spoken_of(naming)):
        return spoken_of
    if as_story and len(labelled := _labelled(naming)) == 1:
        return labelled[0]
    if not (is_in_table(question) or (as_story and question.sounds)):
        if len(naming.still_open) == 1 and naming.ruled_out:
            return naming.still_open[0]
        return naming.likeliest

    by_id = {each.value: each for each in naming.answers}
    meant = (as_story and question.sounds) or {id: id for id in by_id}
    # A sort of action that no option stands for may still be what the line sounds most like.
    answers = {sort: by_id.get(id, Answer(sort)) for sort, id in meant.items()}
    sounds = table.scores(features.of_action(naming.said, phrases.idle), answers)
    scored = {
        each: sounds[sort]
        + (0.35 * naming.worded(each) if as_story else 1.2 * naming.support.get(each, 0))
        for sort, each in answers.items()
        if as_story or each not in naming.ruled_out
        if each.value not in phrases.never_guessed
        or naming.is_called(each)
        or (not as_story and naming.is_numbered(each))
    }
    if not scored:
        return None
    for each in filter(naming.is_called, scored):
        # The table knows nothing of a pack's words, so they outweigh it.
        if any(stems_of(word) in naming.said.stems for word in phrases.added(each.value)):
            return each
    best, chance = next(iter(table.chances(scored).items()))
    good = chance >= min(GOOD_GUESS / len(answers), LIKELY_ENOUGH)
    return best if good and best in naming.answers else None


def _actions(question: Question) -> set[str]:
    """The sorts of action, and the options that stand for them."""
    return {*question.sounds, *question.sounds.values()}


def _labelled(naming: Naming) -> list[Answer]:
    """Those whose whole label is in a sentence, where that could hardly be chance."""
    actions = _actions(naming.question)
    return [
        each
        for each in naming.listed
        if len(each.words) > 7 and str(each.value) not in actions and each not in naming.ruled_out
        if stems_of(each.words) in naming.said.stems
    ]


def _spoken_of(naming: Naming) -> Answer | None:
    """The option, if it is no sort of action, whose less common words a sentence has most of.

    One that has set sayings is known by those alone, since its label is only "Let it go".
    """
    question, phrases = naming.question, naming.phrases
    common = stems_of(phrases.book.template("sayings.common")).split()
    weights: dict[Answer, float] = defaultdict(float)
    actions = _actions(question)
    for answer, weight, word, is_number in naming.mentions:
        if is_number or answer.value in actions:
            continue
        if sayings := phrases.ways(f"option.{question.id}.{answer.value}"):
            weights[answer] += LABEL * (
                weight == NAME and not (word.denied or word.text in sayings)
            )
        elif weight < NAME and word.stem in common:
            weights[answer] += weight / 10
        else:
            weights[answer] += weight / (1 + word.denied)
    best = max(weights, key=weights.__getitem__, default=None)
    return best if best and weights[best] >= RELATED else None
