"""What a line means, at questions as the games put them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evensong_companion.input.hearing import SpokenMatcher
from evensong_companion.input.intents import Answer, Command, Doubt, Narration
from evensong_companion.input.matcher import Matcher
from evensong_companion.input.own_words import table
from evensong_engine.end.plans import EVERYTHING, FORCE, OTHER, SHORT_OF_FORCE, YIELD
from evensong_prompts.book import built_in_lines
from evensong_prompts.lines import Question
from tests.scripted import play, until
from tools.cases import BOOK, EXAMPLES, asked

HUMOUR, SPEND, ARENA = "night.humour/1", "night.spend/1", "end.arena/1"
REROLL, PROMISE = "night.reroll/1", "night.forswear/1"


def typed(at, text):
    return Matcher(BOOK, *asked(at)).match(text)


def spoken(at, text):
    return SpokenMatcher(BOOK, *asked(at)).heard([(text, 0.9)])


EITHER = pytest.mark.parametrize("meant", [typed, spoken])


@EITHER
@pytest.mark.parametrize(
    ("at", "text", "value"),
    [
        (SPEND, "um, two I guess", 2),
        (SPEND, "all of them", 3),
        (SPEND, "thre dice", 3),
        (SPEND, "Two Choleric dice, please.", 2),
        (REROLL, "I'd rather not", "no"),
        ("roll/1", "three, one, five, six, no, four, and two", [3, 1, 5, 4, 2]),
        (SPEND, "two, no wait, one", 1),
        (SPEND, "I won't spend any", 0),
        (HUMOUR, "I'll go with number three", "choleric"),
        (HUMOUR, "not the first one, the last", "melancholic"),
        (HUMOUR, "melencholic", "melancholic"),
        (REROLL, "yes, that's fine", "yes"),
        (REROLL, "sounds good", "yes"),
        (REROLL, "no thanks", "no"),
        ("end.wizard/1", "the beekeeper", "orrin"),
        ("end.wizard/1", "I'd like to invent somebody", "my-own"),
        ("end.aspect/1", "the plumb line", "aspect-3"),
        ("end.setting/2", "the hospital, with the nine of hearts", "9H"),
        ("end.discard/1", "the diamond seven", ["7D"]),
        ("end.between/1", "no rest, travel on", "travel"),
        ("end.between/1", "rest first", "refresh"),
        ("door/1", "go on with Winifred please", "2026-12-26-night-1aa8bf"),
        ("review.journal/1", "the lessons please", "lessons"),
        ("roll/1", "I got two sixes, a two, a three and a five", [6, 6, 2, 3, 5]),
        ("roll/1", "a pair of fives, then three, two, one", [5, 5, 3, 2, 1]),
    ],
)
def test_a_loose_answer_is_taken(meant, at, text, value):
    assert meant(at, text).value == value


@pytest.mark.parametrize(
    "text",
    [
        "cunning first, then heart, will, intellect and body last",
        "body last, then heart, will, intellect, and cunning first",
        "first is cunning, second heart, then will, intellect, body",
        "the fifth, the second, the fourth, the first, the third",
    ],
)
def test_a_place_beside_a_name_is_its_rank(text):
    assert typed("end.stats/1", text).value == ["cunning", "heart", "will", "intellect", "body"]


@pytest.mark.parametrize(
    ("at", "text", "value"),
    [
        (SPEND, "all but one", 2),
        (SPEND, "keep two back", 1),
        (HUMOUR, "the one I have most dice in", "melancholic"),
        (SPEND, "use two and save one", 2),
        (SPEND, "hold one, spend two", 2),
        ("door/1", "back to Bertram please", "2026-12-26-end-526200"),
        ("end.opposition/2", "not the coven", "4H"),
        ("end.between/1", "no time to rest", "travel"),
        ("end.setting/2", "the bell place", "10C"),
    ],
)
def test_what_is_likely_meant_is_put_as_a_guess(at, text, value):
    assert typed(at, text).guess.value == value


@EITHER
@pytest.mark.parametrize(
    ("at", "text"),
    [
        (SPEND, "hold them all back"),
        (SPEND, "two or three"),
        ("end.beat/1", "press the red button, Dad, the one on the remote"),
        ("roll/1", "promise is 4, desire is 6, the others are 1 2 and 4"),
        (REROLL, "no reason not to"),
        (REROLL, "wouldn't say no"),
        ("end.wizard/1", "The midwife, please, my aunt was one"),
    ],
)
def test_words_that_may_mean_something_else_are_not_acted_on(meant, at, text):
    assert isinstance(meant(at, text), Doubt)


@EITHER
@pytest.mark.parametrize("at", [HUMOUR, SPEND, "door/1"])
@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("What are my options", Command("options")),
        ("say that again please", Command("repeat")),
        ("hang on a minute", Command("pause")),
        ("stop", Command("pause")),
        ("louder", Command("volume", "up")),
        ("I want to stop now", Command("quit")),
        ("I give up", Command("help", "stuck")),
    ],
)
def test_a_request_is_a_command(meant, at, text, command):
    assert meant(at, text) == command


@EITHER
@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("go back", Command("undo")),
        ("why?", Command("why")),
        ("what's a Humour?", Command("why", "humour")),
        ("Is there a light in his window?", Command("ask", "Is there a light in his window?")),
        ("roll me 2d6", Command("roll", "2d6")),
    ],
)
def test_a_request_in_a_story_is_a_command(meant, text, command):
    assert meant(HUMOUR, text) == command


def test_in_a_conflict_giving_up_is_yielding():
    assert typed("end.beat/1", "I give up").value == "yield"


@EITHER
def test_okay_is_enter(meant):
    assert meant(HUMOUR, "Okay") == Answer(asked(HUMOUR)[0].default)


@EITHER
@pytest.mark.parametrize("at", [HUMOUR, ARENA, "end.wizard/1"])
@pytest.mark.parametrize(
    "text", ["Not the first one", "anything but the first", "the first one won't do"]
)
def test_what_is_ruled_out_is_neither_chosen_nor_guessed(meant, at, text):
    doubt = meant(at, text)
    assert isinstance(doubt, Doubt)
    assert getattr(doubt.guess, "value", None) != asked(at)[0].options[0].id


@EITHER
@pytest.mark.parametrize(
    ("at", "text", "guess"),
    [
        (HUMOUR, "She sings it a lullaby, and tries not to cry.", "phlegmatic"),
        (HUMOUR, "I kick the door down", "choleric"),
        (HUMOUR, "She tells them a joke and asks their names", "sanguine"),
        (HUMOUR, "I study the marks and work out the pattern", "melancholic"),
        (ARENA, "She says his name, and asks about his knee.", "talking"),
        (ARENA, "I cut his throat while he sleeps", "murder"),
        (PROMISE, "She will not. She promised.", "keep"),
    ],
)
def test_a_sentence_is_kept_word_for_word_with_a_guess(meant, at, text, guess):
    told = meant(at, text)
    assert (told.words, told.guess.value) == (text, guess)


@pytest.mark.parametrize(
    "text",
    [
        "I stab at him with the knife",
        "He counts to five.",
        "He throws five stones at the last man",
        "He does not want to kill anyone, and backs away",
        "He smothers the flames with his cloak",
        "He sniffs the cup for poison",
    ],
)
def test_murder_is_never_guessed_without_plain_words(text):
    told = typed(ARENA, text)
    assert isinstance(told, Narration) and getattr(told.guess, "value", "") != "murder"


@pytest.mark.parametrize(
    "text",
    [
        "she reminds me so much of my aunt Jean",
        "I keep going back and forth between the badger and the goose",
        "I'll take the default, my brain's gone",
        "speak up a bit, the rain's hammering on the roof",
        "I'd like to know who this fool works for.",
    ],
)
def test_talk_about_the_game_is_not_taken_for_story(text):
    assert not isinstance(typed(HUMOUR, text), Narration)


@pytest.mark.parametrize(
    "text",
    [
        "I could see her doing any of those, that's the trouble",
        "I wish somebody would wake me up that nicely",
        "this is what comes of wandering into other people's gardens",
    ],
)
def test_a_sentence_that_sounds_like_talk_is_asked_about_and_not_refused(text):
    meant = typed(HUMOUR, text)
    assert isinstance(meant, Doubt) and meant.guess.words == text
    assert isinstance(meant.guess, Narration)


def test_even_plain_words_for_murder_are_only_a_guess():
    assert typed(ARENA, "kill him") == Narration("kill him", Answer("murder", "Murder"))


@pytest.mark.parametrize("option", ["Choleric.", "3,", "The third one."])
def test_an_option_and_a_sentence_can_come_together(option):
    answer = typed(HUMOUR, f"{option} She kicks the gate off its hinges.")
    assert (answer.value, answer.narration) == ("choleric", "She kicks the gate off its hinges.")


@pytest.mark.parametrize("at", [HUMOUR, ARENA])
@pytest.mark.parametrize(
    "text",
    [
        "She asks the giant, kindly, to go first.",
        "First, she kicks the gate off its hinges.",
        "She unties the dog and climbs the wall, last.",
    ],
)
def test_first_and_last_in_a_sentence_are_kept_and_choose_nothing(at, text):
    meant = typed(at, text)
    assert isinstance(meant, Narration) and meant.words == text


@pytest.mark.parametrize(
    "text", ["Elle lui chante une berceuse très douce", "她给它唱了一首摇篮曲"]
)
def test_a_sentence_in_another_language_is_kept_with_no_guess(text):
    assert typed(HUMOUR, text) == Narration(text, None)


@pytest.mark.parametrize("text", ["um", "hmm, er", "asdfgh", "banana", "???", "uh, so, well"])
def test_a_mumble_is_neither_an_answer_nor_story(text):
    doubt = typed(HUMOUR, text)
    assert isinstance(doubt, Doubt) and not doubt.words and not doubt.guess


@pytest.mark.parametrize("text", ["go back", "What are my options?", "okay", "I give up"])
def test_a_typed_line_at_a_question_that_wants_words_is_words(text):
    question = Question("night.lesson", "text", "", passage=True)
    assert Matcher(BOOK, question, asked(HUMOUR)[1]).match(text) == Answer(text, text)


@pytest.mark.parametrize(
    "text",
    ["They give them the purse", "She will not hurt these old men, and gives them the boots"],
)
def test_giving_is_not_guessed_to_be_fighting(text):
    assert typed(ARENA, text).guess.value == "talking"


def test_every_saying_for_one_question_is_for_an_option_that_it_has():
    questions = json.loads((EXAMPLES / "questions.json").read_text("utf-8")).values()
    real = {f"{each['id']}.{option[0]}" for each in questions for option in each.get("options", ())}
    real |= {f"end.reach.{id}" for id in (OTHER, FORCE, EVERYTHING, SHORT_OF_FORCE, YIELD)}
    own = play("night", "own", until("night.keeper"), "Nan", until(), seed=3).questions
    real |= {f"{each.id}.{option.id}" for each in own for option in each.options}
    real |= {option.rpartition(".")[2] for option in real}
    keys = (key for key in built_in_lines("sayings") if key.startswith("sayings.option."))
    named = {key.removeprefix("sayings.option.") for key in keys}
    assert {each for each in named - real if not each.startswith("listening.")} == set()


def test_the_table_finds_every_row_from_first_to_last_and_no_other():
    features = [line.split("\t")[0] for line in table.PATH.read_text("utf-8").splitlines()[1:]]
    assert all(table.row(each) is not None for each in (*features[::50], features[-1]))
    assert [table.row(each) for each in ("", " ", "lanternq", "\U0010ffff")] == [None] * 4


WORDS = """not no one two five the of and or but first last she I all half d roll a second same
sixes choleric tap staff murder hearts seven ? , . " “ - sorry what is there 0 12 é 河"""


@EITHER
@given(
    st.sampled_from([HUMOUR, SPEND, "end.beat/2", "end.discard/1", "end.stats/1", "roll/1"]),
    st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9).map(" ".join),
)
def test_whatever_is_taken_for_an_answer_is_a_legal_one(meant, at, text):
    question, answer = asked(at)[0], meant(at, text)
    ids = {option.id for option in question.options}
    if isinstance(answer, Answer) and answer.words:
        match question.kind:
            case "choice":
                assert answer.value in ids
            case "number":
                assert question.min <= answer.value <= question.max
            case "picks":
                assert len(ids.intersection(answer.value)) == len(answer.value) <= question.max
            case "dice":
                assert len(answer.value) == len(question.dice) and max(answer.value) <= 6
