"""The small dialogues of dictation, with Whisper's part and the keyboard's written as a script."""

from dataclasses import replace
from queue import Empty, SimpleQueue

import pytest

from evensong_companion.console import Console
from evensong_companion.fronts import Backdrop, Front, Interrupted
from evensong_companion.home import find_home
from evensong_companion.listening import race
from evensong_companion.listening.listener import STOPPED, News
from evensong_companion.settings import Settings
from evensong_prompts.book import Book
from evensong_prompts.lines import Question
from tests.benchmarks.listening import COMMANDS, HUMOUR, REROLL

LESSON = Question("night.lesson", "text", "What has she learned?", passage=True)
NAME = Question("night.name", "text", "What is her name?")
BACKDROP = Backdrop(commands=dict.fromkeys(COMMANDS, ""))
SPLIT = [("Choleric.", 0.4), ("Sanguine.", 0.3)]


class Key(str):
    """A line typed, where a plain string is a phrase spoken."""


class Table(Front):
    """Stands in for both the listening process and the front."""

    def __init__(self, script):
        self.script, self.told, self.drafts = list(script), [], []
        self.half_typed = ""
        self._keys, self._news, self._open = SimpleQueue(), SimpleQueue(), False

    def listen(self, *_):
        self._open = True

    def stop(self):
        self._open = False

    close = stop

    def finish(self):
        self._news.put(News("finished"))

    def news(self, seconds):
        if self._open and self._news.empty():
            step = self.script.pop(0) if self.script else EOFError
            if isinstance(step, Key) or step is EOFError:
                self._open = False
                self._keys.put(step)
            elif isinstance(step, str):
                return News("heard", text=step, guesses=[(step, 0.9)])
            else:
                return step if isinstance(step, News) else News("heard", guesses=step)
        try:
            return self._news.get(timeout=seconds)
        except Empty:
            return None

    def tell(self, lines):
        self.told += lines

    def pose(self, question, backdrop):
        raise AssertionError("listening poses no question of its own")

    def read(self, question, backdrop):
        self.drafts.append(backdrop.draft)
        if not isinstance(typed := self._keys.get(timeout=30), str):
            self.half_typed = backdrop.draft
            raise typed
        return str(typed)

    def read_passage(self, backdrop):
        raise NotImplementedError

    def interrupt(self):
        self._keys.put(Interrupted)

    def unsent(self):
        typed, self.half_typed = self.half_typed, ""
        return typed

    def type_later(self, line):
        """After whatever the script does."""
        tell = self.tell

        def typing(lines):
            tell(lines)
            if lines[0].style == "notice" or lines[0].id == "listening.off":
                self._keys.put(line)

        self.tell = typing

    def texts(self, id):
        return [line.text for line in self.told if line.id == f"listening.{id}"]


@pytest.fixture
def sit(monkeypatch):
    def sit(*script, mode="plain", hands_free=True):
        console = Console(find_home(), Settings(), Book(), mode, hands_free=hands_free)
        table = console.front = Table(script)
        monkeypatch.setattr(race, "ready_model", lambda *_: None)
        monkeypatch.setattr(race, "Listener", lambda _: table)
        return console, table

    return sit


@pytest.mark.parametrize(
    ("replies", "line"),
    [
        (["Yes."], "3"),
        ([Key("y")], "3"),
        (["No.", "Sanguine."], "1"),
        ([Key(""), "Sanguine."], "1"),
        (["Melancholic."], "4"),
        (["Is the kettle on?", "Yes."], "3"),
        ([Key("/sheet")], "/sheet"),
    ],
)
def test_a_doubtful_match_is_confirmed(sit, replies, line):
    console, table = sit(SPLIT, *replies)
    assert console.read(HUMOUR, BACKDROP) == line
    assert table.texts("confirm") == ["Did you say Choleric?"]


def test_a_doubtful_no_is_asked_for_again(sit):
    console, table = sit([("No.", 0.4), ("Undo.", 0.3)], "No.")
    assert console.read(REROLL, BACKDROP) == "2"
    assert table.texts("missed.choice") and not table.texts("confirm")


def test_a_line_from_a_program_answers_the_game_and_not_the_confirmation(sit):
    console, _ = sit(SPLIT, Key("1"), mode="json")
    assert console.read(HUMOUR, BACKDROP) == "1"


@pytest.mark.parametrize(
    ("script", "kept"),
    [
        (["She ran.", "Help.", "Done.", "Keep it."], "She ran. Help."),
        (["She ran.", Key(""), Key("")], "She ran."),
        (["She ran. Done.", "Add more.", "She fell.", "Done.", "Yes."], "She ran. She fell."),
        (["She ran. Done.", "Start again.", "She hid. Done.", "Go on."], "She hid."),
        (["She ran.", Key("Far."), "Keep it."], "She ran. Far."),
        (["She ran. Done.", Key("Far."), "Keep it."], "She ran. Far."),
        (["/quit is what she wrote. Done.", "Keep it."], "//quit is what she wrote."),
        (["Why?", "No.", "Old friend. Done.", "Keep it."], "Why? Old friend."),
        (["Why?", "Yes."], "/why"),
        (["She fell.", "Down.", "No.", "Done.", "Keep it."], "She fell. Down."),
        (["She fell.", "Down.", "Yes.", "Keep it."], "She fell."),
        (["Undo."], "/undo"),
        (["Go on."], ""),
        (["Done."], ""),
        ([Key("Typed.")], "Typed."),
    ],
)
def test_a_passage_is_what_was_said_and_kept(sit, script, kept):
    console, table = sit(*script)
    assert console.read(LESSON, BACKDROP) == kept
    assert not table.script


def test_a_pause_ends_a_name_which_is_read_back(sit):
    console, table = sit("Avis.", "Say that again.", "Start again.", "Beatrix.", "Keep it.")
    assert console.read(NAME, BACKDROP) == "Beatrix"
    assert table.texts("read_back")[-1] == "Beatrix."


def test_a_private_note_is_not_read_back(sit):
    console, table = sit("My brother.", "Keep it.")
    assert console.read(replace(NAME, private=True), BACKDROP) == "My brother"
    assert not [line for line in table.told if "brother" in line.text]


def test_dictated_words_outlast_a_command_and_the_end_of_input(sit):
    console, _ = sit("She ran.", Key("/sheet"), "Add more.", "She fell.")
    assert console.read(LESSON, BACKDROP) == "/sheet"
    with pytest.raises(EOFError):
        console.read(LESSON, BACKDROP)
    assert console.unsent() == "She ran. She fell."


def test_a_command_that_needs_words_asks_for_them(sit):
    console, _ = sit("Make a note.", "It is raining. Done.", "Keep it.")
    assert console.read(HUMOUR, BACKDROP) == "/note It is raining."


def test_talk_in_the_room_does_not_end_a_pause(sit):
    console, table = sit("Who was at the door?", "Undo.", "Go on.")
    assert console.read(Question("pause", "text", ""), BACKDROP) == ""
    assert not table.script


def test_dictation_follows_what_was_half_typed(sit):
    console, table = sit("and then she ran. Done.", "Keep it.", hands_free=False)
    table.half_typed = "She knocked,"
    assert console.ears.dictate(LESSON, BACKDROP) == "She knocked, and then she ran."


def test_enter_after_the_dictation_key_does_not_take_the_default(sit):
    console, table = sit(Key(""), hands_free=False)
    table.type_later("2")
    assert console.ears.dictate(HUMOUR, BACKDROP) == "2"


def test_a_listening_process_that_dies_is_started_again(sit):
    console, _ = sit(STOPPED, "Choleric.")
    assert console.read(HUMOUR, BACKDROP) == "3"
    assert console.hands_free


def test_a_lost_microphone_hands_the_passage_to_the_keyboard(sit):
    console, table = sit("She ran.", News("fault", text="listening.microphone_lost"))
    table.type_later("She ran. Far.")
    assert console.read(LESSON, BACKDROP) == "She ran. Far."
    assert table.drafts[-1] == "She ran." and not console.hands_free
    assert len(table.texts("microphone_lost")) == 1


def test_stop_listening_closes_the_microphone(sit):
    console, table = sit("Stop listening.")
    table.type_later("4")
    assert console.read(HUMOUR, BACKDROP) == "4"
    assert not console.hands_free


def test_stop_listening_works_in_mid_passage_and_keeps_its_words(sit):
    console, table = sit("She ran.", "Stop listening.")
    table.type_later("She ran.")
    assert console.read(LESSON, BACKDROP) == "She ran."
    assert table.drafts[-1] == "She ran." and not console.hands_free
