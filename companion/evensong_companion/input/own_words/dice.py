"""Dice in words: the faces that were rolled, and a roll that is asked for."""

import re

from evensong_companion.input.intents import Answer, Command
from evensong_companion.input.own_words.utterance import Utterance
from evensong_companion.input.sayings import NUMBER_WORDS, words
from evensong_prompts.lines import Question

_ROLL = re.compile(
    r"(?:\D* )?(?:roll|throw)(?: me)?(?: an?)?(?: (\d+))? d (\d+)(?: plus (\d+))?\D*"
)
_ALL_BUT = re.compile(r"\b((all|everything)( of them)? (but|except|bar)|keep|save|hold( back)?) \d")


def faces(said: Utterance, question: Question) -> Answer | None:
    """As in "two sixes, a four and a one". Dice that are named out of order are not taken."""
    found: list[int] = []
    for word in said.words:
        several = re.sub("(?<=six)es$|s$", "", word.text)
        if word.text in NUMBER_WORDS:
            found.append(NUMBER_WORDS[word.text])
        elif word.text in ("no", "sorry"):
            del found[-1:]
        elif word.text == "s" and len(found) > 1:
            found[-2:] = found[-1:] * found[-2]
        elif word.text in ("pair", "couple"):
            found.append(2)
        elif several in NUMBER_WORDS and found:
            found[-1:] = [NUMBER_WORDS[several]] * found[-1]
    fits = len(found) == len(question.dice) and all(
        1 <= face <= die.sides for face, die in zip(found, question.dice, strict=True)
    )
    dice = [name.lower() for name in re.findall(r"(?<= )[A-Z]\w+(?= d)", question.text)]
    named = [dice.index(word.text) for word in said.words if word.text in dice]
    return Answer(found, ", ".join(map(str, found))) if fits and named == sorted(named) else None


def all_but(said: Utterance, question: Question) -> Answer | None:
    """As in "all but one" and "keep two back"."""
    spelt = [str(NUMBER_WORDS.get(word, word)) for word in words(said.text)]
    counts = [int(each) for each in spelt if each.isdecimal()]
    if question.kind != "number" or len(counts) != 1 or not _ALL_BUT.search(" ".join(spelt)):
        return None
    rest = question.max - counts[0]
    return Answer(rest, str(rest)) if rest >= question.min else None


def to_roll(said: Utterance) -> Command | None:
    """As in "roll me a d20"."""
    spelt = words(said.text.replace("+", " plus "))
    if not (found := _ROLL.fullmatch(" ".join(str(NUMBER_WORDS.get(w, w)) for w in spelt))):
        return None
    count, sides, plus = found.groups()
    return Command("roll", f"{count or 1}d{sides}{f'+{plus}' if plus else ''}")
