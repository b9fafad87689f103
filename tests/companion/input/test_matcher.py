import pytest
from hypothesis import given
from hypothesis import strategies as st

from evensong_companion.input.intents import Answer, Command, Doubt
from evensong_companion.input.matcher import Matcher
from evensong_companion.input.own_words import REQUESTS
from evensong_engine.steps import Die
from evensong_prompts.book import Book
from evensong_prompts.lines import Option, Question

BOOK = Book()
OPTIONS = (
    Option("7S", "Seven of Spades"),
    Option("2H", "Two of Hearts"),
    Option("staff", "Éamon's ash staff"),
    Option("stone", "A stone"),
)
CHOICE = Question("q", "choice", "", "stone", OPTIONS)
PICKS = Question("q", "picks", "", ["7S"], OPTIONS, min=1, max=2)
NUMBER = Question("q", "number", "", 2, max=4)
DICE = Question("q", "dice", "", None, dice=(Die("a", 4), Die("b", 12)))
PHRASE = Question("q", "text", "", "Avis")
PASSAGE = Question("q", "text", "", passage=True)


@pytest.mark.parametrize(
    ("question", "typed", "answer"),
    [
        (CHOICE, "", "stone"),
        (CHOICE, " 2 ", "2H"),
        (CHOICE, "7s", "7S"),
        (CHOICE, "SEVEN OF SPADES", "7S"),
        (CHOICE, "seven", "7S"),
        (CHOICE, "three", "staff"),
        (CHOICE, "sta", "staff"),
        (CHOICE, "eamons", "staff"),
        (CHOICE, "ash", "staff"),
        (PICKS, "3 1", ["staff", "7S"]),
        (PICKS, "two of hearts, stone", ["2H", "stone"]),
        (PICKS, "7s staff", ["7S", "staff"]),
        (NUMBER, "Three", 3),
        (NUMBER, "0", 0),
        (DICE, "4,twelve", [4, 12]),
        (DICE, "", None),
        (PHRASE, "//slash", "/slash"),
        (PHRASE, "Mary\n Ann", "Mary Ann"),
        (PASSAGE, "one\r\n\r\n\x1b[31mtwo\x07", "one\n\ntwo"),
    ],
)
def test_an_answer_is_understood(question, typed, answer):
    assert Matcher(BOOK, question).match(typed).value == answer


@pytest.mark.parametrize(
    ("question", "typed", "cause"),
    [
        (CHOICE, "7", "from 1 to 4"),
        (CHOICE, "st", "Éamon's ash staff (3) or A stone (4)"),
        (CHOICE, "sword", "I did not follow “sword”"),
        (PICKS, "1 1", "twice"),
        (PICKS, "1 2 3", "from 1 to 2"),
        (NUMBER, "5", "from 0 to 4"),
        (NUMBER, "-1", "from 0 to 4"),
        (NUMBER, "9" * 5000, "from 0 to 4"),
        (DICE, "5 5", "Die 1 has 4 sides"),
        (DICE, "3", "1 face for 2 dice"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_wrong_answer_is_refused_with_its_cause(question, typed, cause):
    assert cause in BOOK.explain(Matcher(BOOK, question).match(typed).why)


@pytest.mark.parametrize("question", [CHOICE, PICKS, NUMBER, DICE, PHRASE, PASSAGE])
@pytest.mark.parametrize(
    ("typed", "command"),
    [(" /Q ", ("quit", "")), ("/", ("help", "")), ("/note\nTwo  words", ("note", "Two  words"))],
)
def test_a_command_is_the_same_at_every_kind_of_question(question, typed, command):
    assert Matcher(BOOK, question).match(typed) == Command(*command)


@given(st.text(), st.sampled_from([CHOICE, NUMBER]))
def test_any_line_is_a_legal_answer_a_command_or_a_doubt_with_its_cause(typed, question):
    match Matcher(BOOK, question).match(typed):
        case Answer(value):
            assert value in ["7S", "2H", "staff", "stone", *range(5)]
        case Doubt(_, why):
            assert BOOK.explain(why)
        case command:
            # A word such as "odds" is a request without its slash.
            assert "/" in typed or command in REQUESTS.values() or command.name in ("why", "roll")


def test_an_id_beats_another_options_label():
    options = (Option("aspect-5", "Heart"), Option("heart", "Heart"))
    assert Matcher(BOOK, Question("q", "choice", "", "", options)).match("heart").value == "heart"
