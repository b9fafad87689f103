"""Which option a line sounds like, when it may name none."""

import re

from evensong_companion.input.intents import Answer
from evensong_companion.input.own_words import features, table
from evensong_companion.input.own_words.naming import Naming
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
    if not is_in_table(question):
        if len(naming.still_open) == 1 and naming.ruled_out:
            return naming.still_open[0]
        return naming.likeliest

    weights = features.of_action(naming.said, phrases.idle)
    sounds = table.scores(weights, (each.value for each in naming.answers))
    scored = {
        each: sounds[each.value]
        + (0.35 * naming.worded(each) if as_story else 1.2 * naming.support.get(each, 0))
        for each in (naming.answers if as_story else naming.still_open)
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
    return best if chance >= min(GOOD_GUESS / len(naming.answers), LIKELY_ENOUGH) else None
