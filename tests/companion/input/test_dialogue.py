"""The small dialogues of dictation, with Whisper's part and the keyboard's written as a script."""

from dataclasses import replace
from queue import Empty, SimpleQueue

import pytest

from evensong_companion.dictation.listener import STOPPED, News
from evensong_companion.fronts import Backdrop, Front, Interrupted
from evensong_companion.input import dialogue, taking_down
from evensong_companion.input.intents import Answer, Command
from evensong_companion.input.keys_or_voice import KeysOrVoice
from evensong_prompts.lines import Question
from tests.benchmarks.listening import COMMANDS, HUMOUR, REROLL
from tests.scripted import app_with

LESSON = Question("night.lesson", "text", "What has she learned?", passage=True)
NAME = Question("night.name", "text", "What is her name?")
BACKDROP = Backdrop(commands=dict.fromkeys(COMMANDS, ""))
SPLIT = [("Choleric.", 0.4), ("Sanguine.", 0.3)]


class Key(str):
    """A line typed, where a plain string is a phrase spoken."""


class Until(str):
    """Silence, until the companion has said this line."""


class Table(Front):
    """Stands in for both the listening process and the front."""

    model = None
    chimes = 0

    def __init__(self, script, mode):
        self.mode, self.warnings = mode, []
        self.script, self.told, self.drafts = list(script), [], []
        self.half_typed = ""
        self._keys, self._news, self._open = SimpleQueue(), SimpleQueue(), False

    def listen(self, turn):
        self._open, self.turn = True, turn

    def stop(self, stay_open=False):
        self._open = False

    close = stop

    def chime(self):
        self.chimes += 1

    def played(self, sound):
        pass

    def finish(self):
        self._news.put(News("finished"))

    def news(self, seconds):
        if self._open and self._news.empty():
            step = self.script.pop(0) if self.script else EOFError
            if isinstance(step, Until):
                self.script[:0] = [] if self.texts(step) else [step]
            elif isinstance(step, Key) or step is EOFError:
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

    def press_dictate(self, half_typed):
        self.half_typed = half_typed
        self._keys.put("/dictate")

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


def read(reader, question):
    """An answer's value, or the command."""
    intent = reader.read(question, BACKDROP)
    return intent.value if isinstance(intent, Answer) else intent


@pytest.fixture
def sit(monkeypatch):
    def sit(*script, mode="plain", hands_free=True):
        table = Table(script, mode)
        monkeypatch.setattr(KeysOrVoice, "start", lambda inputs: table)
        reader = app_with(table, listen=hands_free, voice=False).loop.reader
        return reader, table

    return sit


@pytest.mark.parametrize(
    ("replies", "line"),
    [
        (["Yes."], "choleric"),
        ([Key("y")], "choleric"),
        (["No.", "Sanguine."], "sanguine"),
        ([Key(""), "Sanguine."], "sanguine"),
        (["Melancholic."], "melancholic"),
        (["Aye, I do."], "choleric"),
        (["I don't think so.", "Sanguine."], "sanguine"),
        (["Yes, but wait.", "Sanguine."], "sanguine"),
        (["Is the kettle on?", "Yes."], "choleric"),
        ([Key("/sheet")], Command("sheet")),
    ],
)
def test_a_doubtful_match_is_confirmed(sit, replies, line):
    reader, table = sit(SPLIT, *replies)
    assert read(reader, HUMOUR) == line
    assert table.texts("confirm") == ["Did you say Choleric?"]


ACTION = replace(HUMOUR, narrates=True, action=True)


def test_a_spoken_sentence_about_the_character_is_taken_with_its_guess(sit):
    reader, table = sit("She kicks the door down.")
    told = read(reader, ACTION)
    assert (told.words, told.guess.value) == ("She kicks the door down.", "choleric")
    assert not table.texts("confirm")


@pytest.mark.parametrize("talk", ["I put the bins out last night.", "Is the kettle on?"])
def test_what_may_be_talk_in_the_room_is_confirmed_before_it_reaches_the_page(sit, talk):
    reader, table = sit(talk, "No.", "Sanguine.")
    assert read(reader, ACTION) == "sanguine"
    assert table.texts("confirm") == [f"Did you say {talk[:-1]}?"]


@pytest.mark.parametrize("talk", ["Good night.", "See you tomorrow.", "I'm off to bed."])
def test_a_farewell_in_the_room_does_not_end_the_evening_unasked(sit, talk):
    reader, table = sit(talk, "No.", "I want to stop now.")
    assert read(reader, ACTION) == Command("quit")
    assert table.texts("confirm") == ["Did you say quit?"]


def test_ruling_an_option_out_aloud_asks_which(sit):
    reader, _ = sit("Not the first one.")
    assert read(reader, ACTION).why.key == "answer.which_then"


def test_too_few_picks_are_refused_as_if_they_had_been_typed(sit):
    reader, _ = sit("Choleric.")
    assert (
        read(reader, replace(HUMOUR, kind="picks", min=2, max=2)).why.key == "answer.pick_exactly"
    )


def test_a_doubtful_no_is_asked_for_again(sit):
    reader, table = sit([("No.", 0.4), ("Undo.", 0.3)], "No.")
    assert read(reader, REROLL) == "no"
    assert table.texts("missed.choice") and not table.texts("confirm")


def test_a_line_from_a_program_answers_the_game_and_not_the_confirmation(sit):
    reader, _ = sit(SPLIT, Key("1"), mode="json")
    assert read(reader, HUMOUR) == "sanguine"


@pytest.mark.parametrize(
    ("script", "kept"),
    [
        (["She ran.", "Help.", "No.", "Done.", "Keep it."], "She ran. Help."),
        (["She ran.", Key(""), Key("")], "She ran."),
        (["She ran. Done.", "Add more.", "She fell.", "Done.", "Yes."], "She ran. She fell."),
        (["She ran. Done.", "Start again.", "She hid. Done.", "Go on."], "She hid."),
        (["She ran.", Key("Far."), "Keep it."], "She ran. Far."),
        (["She ran. Done.", Key("Far."), "Keep it."], "She ran. Far."),
        (["/quit is what she wrote. Done.", "Keep it."], "/quit is what she wrote."),
        (["Why?", "No.", "Old friend. Done.", "Keep it."], "Why? Old friend."),
        (["Why?", "Yes."], Command("why")),
        (["She fell.", "Down.", "No.", "Done.", "Keep it."], "She fell. Down."),
        (["She fell.", "Down.", "Yes.", "Keep it."], "She fell."),
        (["Undo."], Command("undo")),
        (["What are my options?"], Command("options")),
        (["Go back."], Command("undo")),
        (["That's all."], ""),
        (["I'd rather not.", "Yes."], ""),
        (["I don't know.", "Uh-huh."], ""),
        (["Nothing to add, really."], ""),
        (["I've got nothing left.", "No.", "Done.", "Keep it."], "I've got nothing left."),
        (["She ran.", "Right, that'll do.", "Lovely, thank you."], "She ran."),
        (["She ran. Done.", "Don't change a thing."], "She ran."),
        (
            ["She ran. Done.", "That's not good.", "Start again.", "She hid. Done.", "Perfect."],
            "She hid.",
        ),
        (["Nothing.", "No.", "Done.", "Keep it."], "Nothing."),
        (["She ran.", "That's all.", "Keep it."], "She ran."),
        (["She ran.", "That'll do.", "Keep it."], "She ran."),
        (["She ran.", "Go on.", "Yes.", "Keep it."], "She ran."),
        (["She ran.", "What are my options?", "Yes."], Command("options")),
        (["She ran.", "Go back.", "Yes."], Command("undo")),
        (["She ran.", "Let's call it a night.", "Yes."], Command("quit")),
        (["She ran.", "Go back.", "No.", "Done.", "Keep it."], "She ran. Go back."),
        (["She ran.", "She will not go back.", "Done.", "Yes."], "She ran. She will not go back."),
        (["She ran.", "New paragraph.", "She hid. Done.", "Keep it."], "She ran.\n\nShe hid."),
        (["She ran, new paragraph, she hid. Done.", "Keep it."], "She ran.\n\nShe hid."),
        (["New paragraph.", "She ran.", "New paragraph.", "Done.", "Keep it."], "She ran."),
        (["He began a new paragraph. Done.", "Keep it."], "He began a new paragraph."),
        (["She ran.", "She fell.", "Scratch that.", "She hid. Done.", "Yes."], "She ran. She hid."),
        (["She ran. She fell. Scratch that.", "Done.", "Keep it."], "She ran."),
        (["She ran", "and fell", "Scratch that.", "Done.", "Keep it."], "She ran"),
        (["She ran.", "Scratch that.", "Scratch that.", "She hid. Done.", "Yes."], "She hid."),
        (["She ran. She fell. Done.", "Scratch that.", "Done.", "Keep it."], "She ran."),
        (["Go on."], ""),
        (["Done."], ""),
        ([Key("Typed.")], "Typed."),
    ],
)
def test_a_passage_is_what_was_said_and_kept(sit, script, kept):
    reader, table = sit(*script)
    assert read(reader, LESSON) == kept
    assert not table.script


def test_a_pause_ends_a_name_which_is_read_back(sit):
    reader, table = sit("Avis.", "Say that again.", "Start again.", "Beatrix.", "Keep it.")
    assert read(reader, NAME) == "Beatrix"
    assert table.texts("read_back")[-1] == "Beatrix."


def test_a_private_note_is_not_read_back(sit):
    reader, table = sit("My brother.", "Keep it.")
    assert read(reader, replace(NAME, private=True)) == "My brother"
    assert not [line for line in table.told if "brother" in line.text]


def test_dictated_words_outlast_a_command_and_the_end_of_input(sit):
    reader, _ = sit("She ran.", Key("/sheet"), "Add more.", "She fell.")
    assert read(reader, LESSON) == Command("sheet")
    with pytest.raises(EOFError):
        read(reader, LESSON)
    reader.draft.keep_unsent("")
    assert reader.draft.ordinary.words == "She ran. She fell."


def test_a_command_that_needs_words_asks_for_them(sit):
    reader, _ = sit("Make a note.", "It is raining. Done.", "Keep it.")
    assert read(reader, HUMOUR) == Command("note", "It is raining.")


def test_talk_in_the_room_does_not_end_a_pause(sit):
    reader, table = sit("Who was at the door?", "Undo.", "Go on.")
    assert read(reader, Question("pause", "text", "", waits=True)) == ""
    assert not table.script


def test_dictation_follows_what_was_half_typed(sit):
    reader, table = sit("and then she ran. Done.", "Keep it.", hands_free=False)
    table.press_dictate("She knocked,")
    assert read(reader, LESSON) == "She knocked, and then she ran."


def test_enter_after_the_dictation_key_does_not_take_the_default(sit):
    reader, table = sit(Key(""), hands_free=False)
    table.press_dictate("")
    table.type_later("2")
    assert read(reader, HUMOUR) == "phlegmatic"


def test_a_listening_process_that_dies_is_started_again(sit):
    reader, _ = sit(STOPPED, "Choleric.")
    assert read(reader, HUMOUR) == "choleric"
    assert reader.console.hands_free


def test_a_lost_microphone_hands_the_passage_to_the_keyboard(sit):
    reader, table = sit("She ran.", News("fault", fault="microphone_lost"))
    table.type_later("She ran. Far.")
    assert read(reader, LESSON) == "She ran. Far."
    assert table.drafts[-1] == "She ran." and not reader.console.hands_free
    assert len(table.texts("microphone_lost")) == 1


def test_stop_listening_closes_the_microphone(sit):
    reader, table = sit("Stop listening.", "Yes.")
    table.type_later("4")
    assert read(reader, HUMOUR) == "melancholic"
    assert not reader.console.hands_free


def test_stop_listening_works_in_mid_passage_and_keeps_its_words(sit):
    reader, table = sit("She ran.", "Stop listening.", "Yes.")
    table.type_later("She ran.")
    assert read(reader, LESSON) == "She ran."
    assert table.drafts[-1] == "She ran." and not reader.console.hands_free


def test_stop_listening_first_offers_a_pause_that_needs_no_key(sit):
    reader, table = sit("Stop listening.", "Pause.")
    assert read(reader, HUMOUR) == Command("pause")
    assert "only a key" in table.texts("closing")[0] and reader.console.hands_free


def test_with_no_second_thoughts_the_microphone_closes_and_a_key_reopens_it(sit, monkeypatch):
    monkeypatch.setattr(dialogue, "SECOND_THOUGHTS", 0.1)
    reader, table = sit("Stop listening.", Until("off"), "Choleric.")
    table.type_later("/dictate")
    assert read(reader, HUMOUR) == "choleric"
    assert table.texts("off") and reader.console.hands_free


def test_a_long_silence_brings_one_reminder_and_no_time_limit(sit, monkeypatch):
    monkeypatch.setattr(taking_down, "LONG_SILENCE", 0)
    reader, table = sit("She ran.", Until("reminder.begun"), "Far.", "Away.", "Done.", "Keep it.")
    assert read(reader, LESSON) == "She ran. Far. Away."
    assert len([line for line in table.told if "Take your time" in line.text]) == 1


@pytest.mark.parametrize(("private", "told"), [(False, "words"), (True, "unsaid")])
def test_what_is_scratched_is_said_back_unless_it_is_private(sit, private, told):
    reader, table = sit("My brother.", "Scratch that.", "Done.")
    read(reader, replace(LESSON, private=private))
    assert table.texts(f"scratched.{told}")
    assert any("brother" in line.text for line in table.told) != private


def test_the_cast_is_named_to_whisper(sit):
    cast = [{"name": "Dorcas"}, {"name": "the rope loft"}]
    backdrop = BACKDROP._replace(sheet={"cast": cast}, called="Avis")
    reader, table = sit("Go on.", "Choleric.")
    reader.read(LESSON, backdrop)
    assert table.turn.names == ["Avis", "Dorcas"]
    reader.read(ACTION, backdrop)
    assert table.turn.expected[:2] == ["Avis", "Dorcas"]


def test_it_answers_aloud_even_when_only_scenes_are_spoken(monkeypatch, evensong):
    evensong("config", "spoken", "scenes")
    table, said = Table(["...", "Choleric."], "plain"), []
    monkeypatch.setattr(KeysOrVoice, "start", lambda inputs: table)
    app = app_with(table, listen=True)
    app.console.voice.say, app.console.voice.interruptible = said.extend, False
    assert read(app.loop.reader, HUMOUR) == "choleric"
    assert [line.id for line in said] == ["listening.missed.choice"]


def test_agreeing_to_a_suggested_text_does_not_become_the_text(sit):
    reader, table = sit("Sure, why not?", "Yes.")
    assert read(reader, replace(NAME, default="Avis")) == "Avis"
    assert table.texts("confirm_default")
