"""From what Whisper wrote to what the player meant."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evensong_companion.input.intents import Doubt
from evensong_companion.input.sayings import before_ending
from evensong_engine.steps import Die
from evensong_prompts.lines import Option, Question
from tests.benchmarks.listening import (
    BEAT,
    HUMOUR,
    PROMISE,
    REROLL,
    ROLL,
    SPEND,
    as_if_typed,
    matcher,
)

CARDS = Question(
    "end.setting",
    "choice",
    "",
    options=(
        Option("7S", "Seven of Spades", "the ferry at Hillshire"),
        Option("10D", "Ten of Diamonds", "Elderberry Well"),
        Option("2D", "Two of Diamonds", "Cherry Hill Inn"),
    ),
)
PICKS = Question("picks", "picks", "", options=HUMOUR.options, min=2, max=2)
BIG_DICE = Question("roll", "dice", "", dice=(Die("stat", 12), Die("stat", 12)))
MENU = Question("menu", "choice", "", options=(Option("back", "Back"), Option("b", "Go on")))
TEXT = Question("lesson", "text", "")


def heard(question, text):
    return matcher(question).heard([(text, 0.9)])


@pytest.mark.parametrize(
    ("question", "text", "line"),
    [
        (HUMOUR, "Sanguine.", "1"),
        (HUMOUR, "The second one.", "2"),
        (HUMOUR, "the 3rd", "3"),
        (HUMOUR, "The last one, please.", "4"),
        (HUMOUR, "Um, I choose choleric.", "3"),
        (HUMOUR, "Number 4", "4"),
        (HUMOUR, "Flegmatic", "2"),
        (HUMOUR, "Go on.", ""),
        (HUMOUR, "Say that again?", "/repeat"),
        (HUMOUR, "Slash undo", "/undo"),
        (HUMOUR, "Un do.", "/undo"),
        (HUMOUR, "Vale.", "/veil"),
        (HUMOUR, "Y", "/why"),
        (HUMOUR, "Voice off.", "/voice off"),
        (SPEND, "Too.", "2"),
        (SPEND, "For", "4"),
        (SPEND, "None.", "0"),
        (SPEND, "Spend 3 dice.", "3"),
        (SPEND, "Two. Two.", "2"),
        (REROLL, "Yeah.", "1"),
        (REROLL, "No, thanks.", "2"),
        (PROMISE, "Break it.", "2"),
        (BEAT, "Tap my staff.", "tap staff"),
        (BEAT, "Escalate to fighting", "escalate fighting"),
        (BEAT, "Play the Queen of Hearts.", "/play QH"),
        (CARDS, "The 10 of diamonds.", "2"),
        (CARDS, "Two of diamonds", "3"),
        (CARDS, "Two", "2"),
        (CARDS, "Spades", "1"),
        (PICKS, "One and three.", "1 3"),
        (PICKS, "Melancholic, sanguine", "4 1"),
        (ROLL, "Four, two, six.", "4 2 6"),
        (ROLL, "426", "4 2 6"),
        (ROLL, "4 to 6", "4 2 6"),
        (ROLL, "A one, a one and a five", "1 1 5"),
        (BIG_DICE, "Ten, 12", "10 12"),
        (BIG_DICE, "Three three", "3 3"),
        (MENU, "Go on", "2"),
        (MENU, "Go back", "1"),
    ],
)
def test_a_clear_answer_means_the_same_as_the_typed_line(question, text, line):
    assert as_if_typed(heard(question, text), line, question)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (HUMOUR, "Flip magic."),
        (CARDS, "Diamonds"),
        (BIG_DICE, "111"),
        (BEAT, "Tap, tap."),
        (HUMOUR, "Search for the lantern"),
    ],
)
def test_a_loose_or_ambiguous_fit_is_doubtful(question, text):
    assert heard(question, text).guess


def test_two_likely_meanings_make_both_doubtful():
    match = matcher(SPEND).heard([("Two.", 0.5), ("Undo.", 0.3)])
    assert match.guess.value == 2


def test_the_best_of_many_poor_guesses_is_doubtful():
    assert matcher(HUMOUR).heard([("Choleric.", 0.002)]).guess.value == "choleric"


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (HUMOUR, "Did you remember to put the bins out?"),
        (HUMOUR, "..."),
        (SPEND, "17"),
        (ROLL, "4, 2, 9"),
        (ROLL, "4, 2"),
        (TEXT, "Note how the rain has stopped."),
        (TEXT, "Two"),
    ],
)
def test_what_answers_nothing_is_never_acted_on(question, text):
    assert isinstance(heard(question, text), Doubt)


@given(st.sampled_from([HUMOUR, SPEND, BEAT, CARDS, PICKS, ROLL, TEXT]), st.text(max_size=40))
def test_whatever_is_matched_can_be_said_back(question, text):
    match = heard(question, text)
    meaning = match.guess if isinstance(match, Doubt) else match
    assert meaning is None or matcher(question).said_back(meaning)


@pytest.mark.parametrize(
    ("phrase", "before"),
    [
        ("Done.", ""),
        ("She goes home. I'm done.", "She goes home."),
        ("She goes home, done.", "She goes home."),
        ("“Go,” he says. Done!", "“Go,” he says."),
        ("What's done is done.", None),
        ("The bread is cooling, finished.", None),
        ("Done with waiting, she leaves.", None),
        ("", None),
    ],
)
def test_done_ends_a_passage_only_when_it_stands_alone(phrase, before):
    assert before_ending(phrase, ["done", "I'm done", "finished"]) == before
