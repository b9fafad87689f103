"""The cast's passages, one Regret over time, and a new wizard with an earlier one's Regrets."""

import pytest

from evensong_companion.cli.main_menu import main_menu
from evensong_companion.review import cast
from evensong_companion.review.regrets import regret_lines
from evensong_journals.index.listing import Filters
from evensong_journals.pages.page import Block
from tests import scripted
from tests.journals.pages import write_page
from tests.scripted import Script, play, until


@pytest.fixture
def stories(home):
    folder = home / "journals"
    first = write_page(
        folder / "z.md",
        Block("sheet", "Her sheet", "Cast: Rose; my father's knife"),
        Block("scene", "The hedge"),
        Block("narration", "", "A rose is out."),
        Block("narration", "", "What did Rose say?"),
        "Never mind.",
        "It rains.",
        Block("scene", "The cart"),
        Block("narration", "", "Her father's knife is cold. So is a fish knife."),
        Block("narration", "", "There is a knife in the road."),
        "she hides the knife from rose.",
        "She rose early.",
    )
    cast = b'people: ["[[Rose]]"]\nthings: ["my father\'s knife"]\n---\n\n'
    first.write_bytes(first.read_bytes().replace(b"---\n\n", cast))
    later = [Block("scene", "A dream"), "Rose's hat is on the peg."]
    write_page(folder / "a.md", *later, story="aldous", game="end", day="2026-04-02")
    (folder / "note.md").write_text("Buy a rose.")


def journal():
    return scripted.app_with(Script([])).journal


def test_every_passage_about_someone_is_gathered_in_order(stories):
    assert [each.block.text for each in cast.about(journal(), "rose", Filters())] == [
        "What did Rose say?",
        "Never mind.",
        "she hides the knife from rose.",
        "Rose's hat is on the peg.",
    ]


def test_a_thing_is_known_whoever_owns_it_and_by_the_players_short_word(stories):
    assert [each.block.text for each in cast.about(journal(), "my father's knife", Filters())] == [
        "Her father's knife is cold. So is a fish knife.",
        "she hides the knife from rose.",
    ]


def test_the_command_lists_the_cast_and_gives_passages_by_scene(stories, evensong):
    assert (
        "Rose, with Avis." in evensong("cast").stdout.partition("People")[2].partition("Things")[0]
    )
    lines = evensong("cast", "Rose").stdout.splitlines()
    assert [line for line in lines if line[:1].isdigit()] == [
        "1. Avis, session 1, 14 March 2026: The hedge",
        "2. The cart",
        "3. Aldous, session 1, 2 April 2026: A dream",
    ]
    [row] = evensong.json("cast", "Rose", "--game", "end")
    assert (row["story"], row["heading"], row["text"][:6]) == ("aldous", "A dream", "Rose's")


def test_in_play_a_name_looks_back_and_changes_nothing(stories):
    script = play("night", *scripted.WRITTEN, "/cast Rose", "/show 3", "/cast Rosie")
    assert script.texts("page.player").count("Rose's hat is on the peg.") == 2
    assert script.texts("review.cast.unknown_near")[0].endswith("The nearest name is Rose.")
    assert "/cast add, rename" in script.texts("night.cast.changes")[0]
    assert len({question.id for question in script.questions[-4:]}) == 1


def test_the_menu_reaches_the_cast(stories):
    script = scripted.at_the_menu("journal", "cast", "Rose", "1")
    assert "It rains." in script.texts("page.player")


def test_one_regret_is_followed_from_wizard_to_wizard(journals, evensong):
    again = Block("regret", "Dream: overcome. Grief 1", "Place: the orchard.\n\nI sold it.")
    other = Block("regret", "Dream: lost. Grief 2", "Goal: The roof\n\nIt leaks.")
    write_page(journals / "b.md", other, again, story="bede", game="end", day="2027-01-05")
    texts = [line.text.strip() for line in regret_lines(journal(), Filters(), None)]
    side_by_side = [
        "A Place: The orchard",
        "Aldous, 2 April 2026. Faced in a dream and lost. Grief 3.",
        "I would not go in.",
        "Aldous, 2 April 2026. Reconciled in a Refresh. Grief 1.",
        "I pruned it.",
        "Bede, 5 January 2027. Overcome in a dream. Grief 1.",
        "I sold it.",
    ]
    assert texts[-9:] == ["It leaks.", "Carried by more than one wizard", *side_by_side]
    shown = evensong("regrets", "Orchard").stdout
    assert [line.strip() for line in shown.splitlines() if line] == side_by_side
    assert [each["story"] for each in evensong.json("regrets", "--about", "roof")] == ["bede"]


def regrets_of(sheet):
    return [(each["kind"], each["text"].rstrip(".")) for each in sheet["regrets"]]


def test_a_new_wizard_starts_from_an_earlier_ones_regrets(evensong, home):
    old = play("end", "", "/private", "1", "A real grief", until(), length="short").sheet
    assert scripted.holding("A real grief", home)
    typed = ["Bede", *[""] * 8, "Finishing the wall", *[""] * 30]
    messages = evensong.messages("play", "end", "--regrets-from", "last", typed=typed)
    new = messages[-1]["sheet"]
    assert new["name"] == "Bede"
    assert regrets_of(new) == [("goal", "Finishing the wall"), *regrets_of(old)[1:]]
    assert new["cast"][1:] == old["cast"][1:]
    assert not any(each["overcome"] or each["reconciled"] for each in new["regrets"])
    assert len(scripted.holding("A real grief", home)) == 1


def test_the_main_menu_offers_them_and_the_story_outlives_the_earlier_one(evensong):
    old = play("end", "", "")
    script = Script(["other", "end", "", "", "2", "Bede"])
    evensong("config", "speech", "off")
    script.interactive = True
    main_menu(scripted.app_with(script))
    evensong("delete", old.story, "-y")
    assert regrets_of(scripted.resume(*[""] * 30).sheet) == regrets_of(old.sheet)


def test_with_no_such_wizard_or_sheet_the_cause_is_named(journals, evensong):
    assert "all eight" in evensong("play", "end", "--regrets-from", "aldous", status=1).stderr
    assert "not a wizard" in evensong("play", "end", "--regrets-from", "avis", status=1).stderr
    (journals / "aldous.md").unlink()
    assert "no earlier wizard" in evensong("play", "end", "--regrets-from", "avis", status=1).stderr
