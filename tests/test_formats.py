"""Files from each released format must open, whole, for ever. Never regenerate them."""

import re
import shutil
from pathlib import Path

import pytest

from evensong_journals.pages.links import lift_links
from tests import encrypted
from tests.scripted import page

DEFAULTS = [""] * 900


@pytest.fixture(autouse=True)
def format_1(home):
    shutil.copytree(Path(__file__).with_name("formats") / "1", home)


def test_its_settings_and_pack_are_read(evensong):
    assert evensong("config").stderr == ""
    settings = {each["name"]: each["value"] for each in evensong.json("config")}
    wanted = {"rate": 180, "volume": 80, "spoken": "scenes", "apostles": "titles"}
    assert settings.items() >= (wanted | {"on_this_day": False}).items()
    assert evensong.json("packs")[1]["entries"] == {"night.heroines": 1}


def test_its_pages_are_read(evensong):
    sessions = {(each["character"], each["session"]) for each in evensong.json("list")}
    assert sessions == {("Tamsin", 1), ("Tamsin", 2), ("Maud", 1)}
    (lesson,) = evensong.json("lessons")
    assert (lesson["about"], lesson["text"]) == ("self", "She is braver on land.")
    (faced,) = evensong.json("regrets")
    assert (faced["kind"], faced["scene"], faced["won"]) == ("goal", "dream", True)
    assert len(evensong.json("search", "weir")) == 1


def test_its_night_goes_on_where_it_was_left(evensong):
    before = [path.read_bytes() for path in evensong.pages()]
    *_, end = messages = evensong.messages("resume", "Tamsin", typed=DEFAULTS)
    ask = next(message for message in messages if message["type"] == "ask")
    assert (ask["id"], list(ask["sheet"]["humours"].values())) == ("night.spend", [3, 1, 2, 2])
    assert end["finished"]
    assert end["sheet"]["lessons"]["self"] == "She is braver on land."
    after = dict(lift_links(path.read_bytes()) for path in evensong.pages())
    assert set(before) < set(after)
    gained = [re.findall(rb"(?m)^\w+", after[page]) for page in before]
    assert gained == [[], [b"previous", b"next"], [b"next"]]  # Maud, then Tamsin's 2 and 1.


def test_its_wizard_goes_on_in_the_middle_of_a_conflict(evensong):
    messages = evensong.messages("resume", "Maud", typed=["/private", *DEFAULTS])
    ask = next(message for message in messages if message["type"] == "ask")
    dice = [{"sides": 4, "face": 1}]
    assert ask["sheet"]["conflict"] == {"arena": "physical", "counters": 0, "dice": dice}
    assert any("A real-life note." in message.get("text", "") for message in messages)
    assert messages[-1]["finished"]


def test_margins_format_1_gives_back_its_notes_and_tags(evensong, home):
    shutil.copytree(Path(__file__).with_name("formats") / "margins-1", home, dirs_exist_ok=True)
    evensong("restore", "Tamsin")
    first, second = (
        (home / f"journals/2026-12-25-tamsin{n}.md").read_text("utf-8") for n in ("", "-2")
    )
    assert first.endswith("> [!margin] 2026-12-25\n>\n> I was thinking of the café.\n")
    assert 'tags: ["evensong", "night", "river"]' in second


def test_a_story_at_story_pace_goes_on_between_two_plans(evensong, home):
    shutil.copytree(Path(__file__).with_name("formats") / "pace-1", home, dirs_exist_ok=True)
    story = "2026-12-29-end-d34c77"
    answers = [each["answer"] for each in evensong.json("regrets", story)]
    assert answers[0] == "That he never once stacked it wrong."
    messages = evensong.messages("resume", story, typed=DEFAULTS)
    ask = next(message for message in messages if message["type"] == "ask")
    assert (ask["id"], len(ask["sheet"]["conflict"]["dice"])) == ("end.reach", 6)
    assert messages[-1]["finished"]


@pytest.fixture
def uncast(home):
    shutil.copytree(Path(__file__).with_name("formats") / "uncast-1", home, dirs_exist_ok=True)


def test_a_night_from_before_casts_goes_on_before_its_power_with_no_bargain(evensong, uncast):
    messages = evensong.messages("resume", "Mary Anne Pell", typed=DEFAULTS)
    asks = [each["id"] for each in messages if each["type"] == "ask"]
    assert (asks[0], "night.bargain" in asks) == ("night.spend", False)
    assert "save.scene_restarts" not in [each.get("id") for each in messages]
    assert (messages[-1]["finished"], messages[-1]["sheet"]["cast"]) == (True, [])


def test_a_wizard_from_before_casts_goes_on_in_a_dream_and_can_gain_one(evensong, uncast):
    typed = ["/cast add Tobias", "gone", "", *DEFAULTS]
    messages = evensong.messages("resume", "Ambrose Vane", typed=typed)
    assert next(each["id"] for each in messages if each["type"] == "ask") == "end.arena"
    assert messages[-1]["sheet"]["cast"] == [{"name": "Tobias", "kind": "person", "gone": True}]
    (speech,) = (
        m["text"]
        for m in messages
        if m.get("title", "").startswith("John, ") and "coat" in m["text"]
    )
    assert "“Tobias”" not in speech and speech.count("Tobias") == 2
    (morning,) = (each["text"] for each in messages if each.get("id") == "end.morning")
    assert "Tobias" in morning


def test_its_earlier_sessions_can_be_undone(evensong):
    assert "braver" in page()
    messages = evensong.messages("resume", "Tamsin", typed=["/undo 99"])
    assert [each["id"] for each in messages if each["type"] == "ask"][-1] == "night.heroine"
    assert "Tamsin" not in page()


def test_an_encrypted_journal_opens_with_its_passphrase_and_decrypts(evensong, home, monkeypatch):
    shutil.rmtree(home)
    shutil.copytree(encrypted.FROZEN, home)
    monkeypatch.setenv(encrypted.VARIABLE, str(home / "passphrase.txt"))
    (hit,) = evensong.json("search", "quince")
    assert hit["character"] == "Ester"
    monkeypatch.setenv(encrypted.VARIABLE, str(home / "recovery-key.txt"))
    assert [each["text"] for each in evensong.json("private", "Hesper")] == ["My real brother Tam."]
    assert evensong.messages("resume", "Hesper", typed=DEFAULTS)[-1]["finished"]
    said = evensong("resume", "Ester", typed=["/note More."]).stdout
    assert "Half a sentence about" in said
    evensong("decrypt", "-y")
    names = {path.relative_to(home / "journals").as_posix() for path in evensong.pages()}
    assert names >= {"Winter/The first night.md", "2026-12-29-hesper.md", "Shopping.md"}
    assert all(each in page() for each in ("sluice", "of the café", "The ferry does not run"))
