"""What the teller of Facing the End says, keeps and remembers."""

import json
import re
from itertools import count

import pytest

from evensong_engine.refusal import Refusal
from evensong_engine.steps import Move
from evensong_prompts.book import Book
from evensong_prompts.end.shapes import SHAPES
from evensong_prompts.lines import Dealt
from evensong_prompts.quoting import quotation
from tests.prompts.end.sitting import Sitting, holding

ORRIN = {"end.wizard": "orrin"}


def everything(sitting):
    lines = [f"{line.title} {line.text} {line.why}" for line in sitting.lines]
    asked = [f"{q.text} {q.hint} {q.default} {list(map(str, q.options))}" for q in sitting.asked]
    return "\n".join(lines + asked)


def at_the_first_beat(**options):
    return Sitting(**options).until("end.beat", ORRIN | {"end.arena": "talking"})


def test_a_newcomer_is_warned_and_reaches_the_first_scene_in_one_answer():
    sitting = Sitting()
    assert sitting.lines[0].id == "end.content_note"
    assert "The Road at Midnight" in [line.title for line in sitting.answer()]


@pytest.mark.parametrize(("length", "places"), [("short", 14), ("standard", 18), ("long", 30)])
def test_the_list_has_the_printed_six_first_and_graystead_last(length, places):
    sitting = Sitting(length=length).until("end.parting")
    names = [each["name"] for each in sitting.teller.sheet()["settings"]]
    assert len(set(names)) == len(names) == places
    assert (names[1], names[5]) == ("The Ferry at Hillshire", "Elderberry Well")
    assert names[-1] == "The Stone Circle at Graystead"


def test_a_wizard_of_ones_own_is_made_from_the_answers():
    answers = {
        "end.wizard": "my-own",
        "end.name": "Ash",
        "pronouns": "they",
        "end.stats": ["cunning", "will", "body", "heart", "intellect"],
        "end.overt_kind": "overt-weapon",
        "end.overt": "Axe",
        "end.place": "The shed",
    }
    sitting = Sitting().until("end.parting", answers)
    sheet = sitting.teller.sheet()
    assert sheet["stats"] == {"intellect": 4, "heart": 6, "body": 8, "will": 10, "cunning": 12}
    assert (sheet["aspects"][3]["name"], sheet["aspects"][3]["sides"]) == ("Axe", 10)
    assert [each["text"] for each in sheet["regrets"]][-2:] == ["The shed", "The shed"]
    assert sitting.kept("sheet")[0].title == "Their sheet"


def test_pronouns_given_as_an_option_beat_a_ready_made_wizards_own():
    titles = [
        Sitting(pronouns=given).until("end.parting", {"end.wizard": "maud"}).kept("sheet")[0].title
        for given in (None, "they")
    ]
    assert titles == ["Her sheet", "Their sheet"]


def test_a_packs_wizard_must_be_legal():
    orrin = Book().entries("end.wizards")["orrin"]
    with pytest.raises(Refusal, match="two_each"):
        SHAPES["end.wizards"].check({**orrin, "goals": ["Only one"]})
    with pytest.raises(Refusal, match="one_of_each"):
        SHAPES["end.wizards"].check({**orrin, "stats": {"heart": 12}})


def test_a_beat_gives_the_total_what_is_to_come_and_exact_odds():
    sitting = Sitting(dice="own").until("roll", ORRIN | {"end.arena": "talking"})
    sitting.answer([5, 2])
    sitting.state.conflict.counters = 0
    odds = sitting.view("odds")
    assert odds.startswith("Total 7: the dice show 5 and 2. He needs 8 to press.")
    assert "“Blackthorn staff”: 2 in 3, or 67 per cent." in odds
    sitting.state.conflict.counters = 2
    sitting.state.conflict.dice[1].face = 1
    assert "Still to get past: two counters and one die showing 1." in sitting.view("odds")


def test_auto_plays_to_the_same_end_as_the_defaults_in_a_few_sentences():
    by_hand, auto = at_the_first_beat(seed=3), at_the_first_beat(seed=3)
    said = auto.answer(Move("auto"))
    assert "end.outcome" in [line.id for line in said]
    assert not [line for line in said if line.id.startswith("end.rolled")]
    assert auto.until("end.between").state == by_hand.until("end.between").state
    assert auto.kept("mechanics") == by_hand.kept("mechanics")


def test_a_red_card_can_be_played_by_name_at_a_prose_question():
    sitting = holding(Sitting().until("end.opening", ORRIN), "QH")
    sitting.answer(Move("play", "the queen of hearts"))
    sitting.answer("goal-1")
    assert (sitting.question.id, sitting.state.wizard.sides("goal-1")) == ("end.opening", 6)


def test_a_red_card_cannot_be_played_while_faces_are_asked_for():
    sitting = holding(Sitting(dice="own").until("roll"), "QH")
    with pytest.raises(Refusal, match="dice_first"):
        sitting.answer(Move("play", "QH"))


@pytest.mark.parametrize(("faces", "reminded"), [([1, 2], True), ([12, 10], False)])
def test_the_king_of_hearts_is_mentioned_when_it_would_help(faces, reminded):
    sitting = holding(Sitting(dice="own").until("roll", ORRIN | {"end.arena": "talking"}), "KH")
    assert ("end.remind.KH" in [line.id for line in sitting.answer(faces)]) == reminded


def test_heavy_fallout_is_told_and_can_take_an_aspect_away():
    sitting = at_the_first_beat(dice="own")
    sitting.state.conflict.marked = 9
    limp = sitting.state.wizard.take_aspect("Limp", sides=4)
    sitting.answer("yield")
    assert "two d12 for Fallout" in sitting.question.text
    said = [line.text for reply in ([8, 8], "step", limp.id) for line in sitting.answer(reply)]
    assert "Fallout 16: this will not mend." in said
    assert "“Limp” is gone." in said


def test_drawing_on_and_the_reopening_of_all_eight_regrets_are_told():
    sitting = Sitting().until("end.parting")
    journey, first = sitting.state, ["QH", "KD", "KS"]
    rest = [card for card in journey.scene_deck.cards if card not in first]
    journey.scene_deck.cards, journey.hand = first + journey.hand + rest, []
    for regret in journey.wizard.regrets:
        regret.overcome = True
    said = {line.id: line.text for line in sitting.answer()}
    assert "King of Spades" in said["end.drawn_on"]
    assert "end.dream.reopened" in said


def test_no_view_or_recap_changes_anything():
    sitting = at_the_first_beat()
    teller = sitting.teller
    before = teller.checkpoint()
    assert all(sitting.view(name) for name in teller.views)
    assert "/reword" in " ".join(line.text for line in teller.recap())
    assert teller.checkpoint() == before


def test_the_matrix_is_drawn_and_said_with_what_is_close_to_critical():
    sitting = Sitting().until("end.parting")
    sitting.state.matrix |= dict.fromkeys(sitting.state.matrix, 0) | {"4S": 3, "10D": 4}
    (line,) = sitting.teller.views["matrix"](sitting.teller, "")
    assert "Goblins 3" in line.text
    assert "Coven 4" in line.text
    assert line.text.endswith("One step from critical: Goblins.")
    assert line.drawn.splitlines()[3].split() == ["4", "3!", "·", "·", "·"]
    assert "Linked to Agent Cell; Hobgoblins." in sitting.view("matrix", "four of spades")


def test_a_private_note_is_shown_by_private_and_nowhere_else():
    sitting = Sitting().until("end.parting")
    for reply in (Move("private"), "goal-1", "my real secret"):
        sitting.answer(reply)
    assert sitting.asked[-2].private
    sitting.until("end.epitaph")
    teller = sitting.teller
    shown = [*map(sitting.view, teller.views), teller.recap(), teller.sheet(), teller.sheet_block()]
    assert "secret" not in everything(sitting) + str(shown)
    (line,) = sitting.answer(Move("private"))
    assert (line.id, line.keep) == ("end.private", "")
    assert "my real secret" in line.text
    for reply in ("goal-1", "forget", Move("private")):
        said = sitting.answer(reply)
    assert "secret" not in said[0].text


def test_a_reworded_regret_is_the_one_voiced_at_the_ritual():
    sitting = Sitting().until("end.setting")
    for reply in (Move("reword"), "place-2", "The allotment"):
        sitting.answer(reply)
    assert sitting.question.id == "end.setting"
    assert any("“The allotment”" in line.text for line in sitting.until().kept("speech"))


def written(seed, **options):
    numbers = count(1)
    prose = ("parting", "opening", "closing", "answer")
    answers = {f"end.{id}": lambda q: f"Said at {q.id} {next(numbers)}." for id in prose}
    return Sitting(seed, **options).until(None, answers | {"end.between": "refresh"})


def test_each_regret_faced_leaves_one_block_and_each_conflict_one_of_mechanics():
    sitting = written(2)
    scenes = [line.facts["scene"] for line in sitting.said("end.conflict")]
    blocks = sitting.kept("regret")
    *of_conflicts, all_eight = sitting.kept("mechanics")
    assert len(of_conflicts) == len(scenes)
    assert [block.title.split(":")[0].lower() for block in blocks] == [
        scene for scene in scenes if scene in ("dream", "refresh")
    ]
    assert all(re.fullmatch(r"\w+: .+", each.text) for each in blocks)
    assert all_eight.title.startswith("Ritual")
    assert len(set(all_eight.text.split("\n\n"))) == 8


def test_picks_come_back_on_the_road_and_with_the_players_words_at_graystead():
    sitting = written(2, length="standard")
    arrival = sitting.lines.index(sitting.kept("part")[-1])
    road, stones = (
        " ".join(line.text for line in lines if line.id == "end.echo")
        for lines in (sitting.lines[:arrival], sitting.lines[arrival:])
    )
    assert "“Said at end.parting 1”" in stones
    for text, field in ((road, "recalled"), (stones, "graystead")):
        outcomes = sitting.book.entries("end.outcomes").values()
        phrases = [max(re.split(r"\{.*?\}", each[field]), key=len) for each in outcomes]
        assert any(phrase in text for phrase in phrases)


def test_a_lord_quotes_what_was_answered_when_a_lost_regret_returns():
    sitting = Sitting(length="long")
    answers = {"end.between": "travel", "end.regret": "goal-1", "end.beat": "yield"}
    sitting.until("end.answer", answers).answer("I never could finish things.")
    sitting.until("end.answer", answers)
    speech = sitting.kept("speech")[-1]
    assert speech.title == "Luke, the Propagandist"
    assert "word for word: “I never could finish things”" in speech.text


def test_the_apostles_can_go_by_their_titles_alone():
    names = r"\b(Luke|John|Mark|Mathew|Eve|Moshe|Cain|Abraham|Joshua)\b"
    assert len(set(re.findall(names, everything(written(2))))) == 9
    assert not re.findall(names, everything(written(2, apostles="titles")))


@pytest.mark.parametrize("dealt", [Dealt(), Dealt(mine="Mine."), Dealt(veiled=True), Dealt("gone")])
def test_the_questions_and_dice_do_not_depend_on_what_was_dealt(dealt):
    usual, other = written(2), written(2, dealer=lambda deal: dealt)
    assert [each.id for each in other.asked] == [each.id for each in usual.asked]
    assert other.state == usual.state
    assert "{" not in everything(other)


def test_a_story_outlives_the_pack_that_supplied_its_places():
    place = {"name": "Far Barn", "at": "at Far Barn", "description": "A barn."}
    pack = {"end.settings": {f"barn-{n}": {"id": f"barn-{n}", **place} for n in range(200)}}
    sitting = Sitting(book=Book([pack]), length="standard").until("end.parting")
    sitting.book = Book()
    sitting.until(None, {"end.setting": lambda question: question.options[-1].id})
    assert "Far Barn" in [line.title for line in sitting.kept("scene")]


def test_the_story_closes_with_death_epitaph_regrets_reflection_and_debrief():
    sitting = Sitting().until()
    ids = list(dict.fromkeys(line.id for line in sitting.lines))
    closing = ["end.death", "end.epitaph", "end.as_left", "end.debrief.close"]
    assert [id for id in ids if id in closing] == closing
    assert sitting.asked[-1].id == "reflection"
    assert "not a source of help in a crisis" in sitting.lines[-1].text


def test_a_checkpoint_stays_small_however_much_is_written():
    long = "A long passage. " * 500
    answers = {f"end.{id}": long for id in ("parting", "opening", "closing", "answer", "last_word")}
    sitting = Sitting(length="long").until(None, answers)
    assert len(json.dumps(sitting.teller.checkpoint())) < 20_000


@pytest.mark.parametrize(
    ("passage", "quoted"),
    [
        ("No.\n\nNever.", "No. Never"),
        ('"Not yet."', "Not yet"),
        ("“Not yet,” he says. “Soon.”", "‘Not yet,’ he says. ‘Soon.’"),
        (
            "She shuts the gate behind her, quietly. " + "x" * 300,
            "She shuts the gate behind her, quietly",
        ),
        ("word " * 100, "word " * 39 + "word…"),
    ],
)
def test_a_quotation_is_short_and_ends_where_a_sentence_or_word_does(passage, quoted):
    assert quotation(passage) == quoted


def recapped(sitting):
    return " ".join(line.text for line in sitting.teller.recap())


def test_the_recap_says_who_he_is_and_what_the_player_last_wrote():
    answers = {"end.wizard": "idris", "end.closing": "He kept the ticket."}
    sitting = Sitting().until("end.between", answers)
    assert "Idris, a widowed card player" in recapped(sitting)
    assert "“He kept the ticket”" in recapped(sitting)
    assert "Graystead lies" in recapped(sitting)
    assert "Graystead lies" not in recapped(sitting.until("end.setting"))


def test_a_namesake_of_a_ready_made_wizard_is_not_given_his_past():
    answers = {"end.wizard": "my-own", "end.name": "Idris", "end.relationship": "Ann"}
    assert "Idris is the Master Wizard" in recapped(Sitting().until("end.parting", answers))


def test_the_recap_of_a_dream_names_its_regret():
    sitting = Sitting().until("end.answer")
    assert f"“{sitting.teller.blanks()['regret']}”" in recapped(sitting)


def test_a_dream_that_the_player_frames_describes_nobody_unnamed():
    sitting = Sitting(dealer=lambda deal: Dealt("", mine="A shadow")).until("end.answer")
    assert sitting.said("end.speech")
    assert not sitting.said("end.manner")


def test_an_aspect_or_regret_typed_as_a_sentence_leaves_no_stray_stop():
    answers = {"end.wizard": "my-own", "end.plain": "I bake.", "end.goal": "To finish."}
    sitting = Sitting().until("end.regret", answers)
    assert "I bake: d6." in sitting.view("sheet")
    assert sitting.question.options[0].label == "To finish"
