"""Getting a model, and what is said when there is none."""

import json

import pytest

from evensong_companion.dictation.model import PUBLISHED
from evensong_companion.models.extras import has_extra
from tests.sound import no_devices
from tests.speakers import whisper
from tests.support import need

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def extra():
    need(has_extra("listen"), "the listen extra")


def test_with_no_model_one_line_names_the_fix_and_the_story_is_typed(evensong):
    said = evensong.messages("--listen", "--no-voice", "play", "night", typed=[""] * 80)
    (notice,) = [each for each in said if each.get("id", "").startswith("listening.")]
    assert "evensong dictation --download" in notice["text"]
    assert said[-1]["finished"]


def test_a_failed_dictate_is_followed_by_the_same_ask(evensong):
    said = evensong.messages("play", "night", typed=["/dictate"])
    ids = [each.get("id") for each in said if each["type"] == "ask" or "listening" in str(each)]
    assert ids == ["night.heroine", "listening.no_model", "night.heroine"]


def test_the_report_names_what_is_missing(evensong, tmp_path):
    found = json.loads(evensong("dictation", "--json", **no_devices(tmp_path)).stdout)
    assert {each["part"]: each["state"] for each in found} == {
        "microphone": "absent",
        "dictation": "absent",
    }


def test_a_download_gives_its_size_and_waits_for_a_yes(evensong, home):
    assert "293 megabytes" in evensong("dictation", "--download", typed=[""]).stdout
    assert not (home / "models").exists()


def test_a_folder_with_a_converted_model_is_used_where_it_is(evensong, tmp_path):
    evensong("dictation", "--folder", whisper())
    report = evensong("dictation", **no_devices(tmp_path)).stdout
    assert f"{whisper()} is installed, and loads" in report


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ((), "does not hold a Whisper model"),
        (PUBLISHED, "could not be used"),
        (("model.bin", "config.json", "tokenizer.json"), "could not be used"),
    ],
)
def test_a_folder_with_no_good_model_is_refused_and_changes_nothing(
    evensong, home, tmp_path, files, cause
):
    (folder := tmp_path / "model").mkdir()
    for name in files:
        (folder / name).write_text("{}")
    assert cause in evensong("dictation", "--folder", folder, status=1).stderr
    assert not [path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"]
