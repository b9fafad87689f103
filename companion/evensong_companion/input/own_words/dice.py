"""Dice in words: the faces that were rolled, and a roll that is asked for."""

import re

from evensong_companion.input.intents import Answer, Command
from evensong_companion.input.own_words.utterance import Utterance
from evensong_companion.input.sayings import NUMBER_WORDS, words
from evensong_prompts.lines import Question

_ROLL = re.compile(
    r"(?:\D* )?(?:roll|throw)(?: me)?(?: an?)?(?: (\d+))? d (\d+)(?: plus (\d+))?\D*"
)


def faces(said: Utterance, question: Question) -> Answer | None:
    """As in "two sixes, a four and a one"."""
    found: list[int] = []
    for word in said.words:
        several = re.sub("(?<=six)es$|s$", "", word.text)
        if word.text in NUMBER_WORDS:
            found.append(NUMBER_WORDS[word.text])
        elif several in NUMBER_WORDS and found:
            found[-1:] = [NUMBER_WORDS[several]] * found[-1]
    fits = len(found) == len(question.dice) and all(
        1 <= face <= die.sides for face, die in zip(found, question.dice, strict=True)
    )
    return Answer(found, ", ".join(map(str, found))) if fits else None


def to_roll(said: Utterance) -> Command | None:
    """As in "roll me a d20"."""
    spelt = words(said.text.replace("+", " plus "))
    if not (found := _ROLL.fullmatch(" ".join(str(NUMBER_WORDS.get(w, w)) for w in spelt))):
        return None
    count, sides, plus = found.groups()
    return Command("roll", f"{count or 1}d{sides}{f'+{plus}' if plus else ''}")
