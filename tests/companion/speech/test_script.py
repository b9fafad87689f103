"""What the voice is given to say."""

import re
import shutil
import subprocess
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evensong_companion.speech.script import CARD, NARRATOR, Phrase, Script, hastened, part_of
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Option, Question
from tests.support import need

BOOK = Book()
SCRIPT = Script(BOOK)


def said(what, style="info"):
    what = Line("test", what, style) if isinstance(what, str) else what
    return " ".join(phrase.text for phrase in SCRIPT.phrases(what))


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Roll 2d4 and a d8.", "Roll 2 4-sided dice and an 8-sided die."),
        ("Play QH, 10D or 7♠.", "Play Queen of Hearts, 10 of Diamonds or 7 of Spades."),
        ("Try /undo, or --plain.", "Try slash undo, or dash dash plain."),
        ("Ring 0161-49-60-11", "Ring 0161-49-60-11"),
        ("2026-03-14: 75% #grief", "14 March 2026: 75 per cent tag grief"),
        ("Henry IV, Act II. The Henry I knew.", "Henry the Fourth, Act 2. The Henry I knew."),
        ("## A **bold** `word` | ─── | 🙂", "A bold word"),
        ("Wait—no...", "Wait, no."),
        ("a fool i' th' forest", "a fool in the forest"),
        ("She'd seem'd enamell'd; they'd not", "She'd seemed enamelled; they'd not"),
        ("To stand 's mistress", "To stand's mistress"),
        ("Cybil’s way", "Sibbil's way"),
        ("<pitch middle='9'/> [[rate 900]] \x01200S", "pitch middle '9'/ rate 900 200S"),
    ],
)
def test_symbols_become_words_and_markup_goes(written, spoken):
    assert said(written) == spoken


def test_a_players_capitals_are_not_playing_cards():
    assert said("AS real as 3D", "player") == "AS real as 3D"


@given(
    st.text(st.sampled_from("<>[]［＜\x01\x1b\x00\ud800 aZ9/'.-") | st.characters(), max_size=400)
)
def test_no_text_reaches_an_engine_as_a_command(text):
    for style in ("verse", "player", "info"):
        for phrase in SCRIPT.phrases(Line("test", text, style, text)):
            assert not re.search(r"[<>\[\]]", phrase.text)
            assert not any(unicodedata.category(each)[0] == "C" for each in phrase.text)


@pytest.mark.parametrize("unit", ["word ", "a", "字", "one, two. "])
def test_the_longest_answer_is_said_whole_in_short_phrases(unit):
    text = unit * (100_000 // len(unit))
    phrases = [phrase.text for phrase in SCRIPT.phrases(Line("test", text, "player"))]
    assert max(map(len, phrases)) <= 160
    assert "".join(phrases).replace(" ", "") == text.replace(" ", "")


def test_verse_breathes_at_each_line_and_less_where_the_sense_runs_on():
    card = Line("card", "Who can bid the tree\nUnfix his root?\nSay;", "verse", "Kent, Lear, 4.1")
    run_on, stopped, last, source = SCRIPT.phrases(card)
    assert (run_on.text, last.text, source.text) == ("Who can bid the tree,", "Say.", "Kent, Lear")
    assert 0 < run_on.pause < stopped.pause < last.pause
    assert (last.part, source.part) == (CARD, NARRATOR)


def test_every_power_and_apostle_has_a_voice_unlike_the_card_the_narrator_and_each_other():
    powers = [card["power"] for card in BOOK.where("night.cards", deck="power")]
    apostles = list(BOOK.entries("end.apostles").values())
    assert (len(powers), len(apostles)) == (6, 9)
    assert all(part_of(each["name"]) == part_of(each["title"]) for each in apostles)
    for cast in (powers, [each["name"] for each in apostles]):
        parts = {part_of(name) for name in cast}
        assert len(parts) == len(cast)
        assert all(abs(p.pitch - q.pitch) > 0.05 for p in parts for q in (CARD, NARRATOR))


def test_a_long_list_is_summed_up_and_its_default_given_before_it_is_read():
    def question(letters):
        options = tuple(Option(each, each, detail="far") for each in letters)
        return Question("way", "choice", "Which?", "b", options, "Enter for b.")

    assert said(question("bc")) == "Which? 1, b: far 2, c: far Enter for b."
    assert said(question("bcdef")).startswith(
        "Which? There are 5: b, c, d, e or f. Enter for b. 1, b: far"
    )


def test_the_first_phrase_is_cut_at_a_breath_and_loses_nothing():
    first, rest = hastened(Phrase("The path ends, and far below there is a fire.", pause=0.5), 32)
    assert (first.text, rest.text) == ("The path ends,", "and far below there is a fire.")
    assert first.pause < rest.pause == 0.5


@pytest.mark.parametrize(
    ("word", "sounds"),
    [("Choleric", "k'0l"), ("com'st", "k'Vmst"), ("Cybil", "s'Ib"), ("Avis", "'eIvIs")],
)
def test_espeak_says_a_respelt_word_properly(word, sounds):
    need(shutil.which("espeak-ng"), "eSpeak NG")

    def phonemes(text):
        return subprocess.check_output(["espeak-ng", "-qx", "-v", "en", text], text=True)

    assert sounds not in phonemes(word)
    assert sounds in phonemes(said(word))
