"""Lists for the ear: whole the first time and when asked for, and short otherwise."""

from binascii import a2b_base64

import pytest

from evensong_companion.cli import opening
from evensong_companion.home import find_home
from evensong_companion.speech.lists import Briefly
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Script
from evensong_prompts.book import Book
from evensong_prompts.lines import Option, Question
from tests import scripted
from tests.benchmarks.by_ear import given_to_the_voice
from tests.sound import RATE


def said(what):
    return " ".join(phrase.text for phrase in Script(Book()).phrases(what))


def listing(count, detail):
    options = tuple(Option(str(n), f"Door {n}", "d6", detail) for n in range(1, count + 1))
    return Question("doors", "choice", "Which?", "2", options, "Enter for 2.")


def test_dice_in_a_list_are_said_briefly():
    assert said(listing(2, "")) == "Which? 1, Door 1, D 6 2, Door 2, D 6 Enter for 2."


def test_a_short_list_is_always_whole():
    assert said(Briefly(listing(2, "red"), 20)) == said(listing(2, "red"))


def test_the_suggested_option_keeps_its_detail_longest():
    heard = said(Briefly(listing(3, "knock on it until somebody comes down with a lamp"), 17))
    assert heard.count("knock") == 1 and "2, Door 2, D 6: knock" in heard
    assert "3, Door 3" in heard and heard.endswith("Ask for the options to hear more.")


def test_a_list_too_long_even_by_name_is_counted_and_offered():
    heard = said(Briefly(listing(30, ""), 20))
    assert heard == "Which? There are 30 options. Ask, and I will read them. Enter for 2."


def test_asking_for_the_options_gives_them_whole_again():
    steps = [scripted.until("night.humour"), "", scripted.until("night.humour"), "/options"]
    app, given = scripted.app_with(scripted.Script(steps), voice=True), []
    app.console.voice.say = given.extend
    opening.start(app, "night", {"seed": 11})
    asked = [each for each in given if getattr(each, "question", each).id == "night.humour"]
    assert [type(each) for each in asked] == [Question, Briefly, Question]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "pace", "most"), [("night", None, 20), ("end", "story", 20), ("end", "table", 30)]
)
def test_no_question_heard_before_is_long(espeak, game, pace, most):
    given = given_to_the_voice(game, {"pace": pace} if pace else {}, seed=20, by_chance=0.3)
    again = [phrases for each, phrases in given if isinstance(each, Briefly)]
    assert len(again) > 5
    with consulting(find_home(), "") as child:
        for phrases in sorted(again, key=lambda each: -sum(len(p.text) for p in each))[:8]:
            orders = [phrase.order(160) for phrase in phrases]
            sound = b"".join(a2b_base64(child("record", **order)["sound"]) for order in orders)
            assert len(sound) / 2 / RATE + sum(order["pause"] for order in orders) <= most
