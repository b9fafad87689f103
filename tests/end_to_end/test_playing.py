"""The command itself, as a person or a program meets it through pipes."""

import signal
import subprocess
from fractions import Fraction

import pytest

from tests.support import COMMAND, need_unix

pytestmark = pytest.mark.slow

DEFAULTS = [""] * 80


def test_empty_lines_alone_play_the_night_and_leave_a_page_that_reads_as_a_story(evensong):
    assert "The story is finished." in evensong("play", "night", typed=DEFAULTS).stdout
    (path,) = evensong.pages()
    page = path.read_text("utf-8")
    parts = ["## Prologue", "## Act One: The Night", "> [!quote] ", " chooses to ", "## Epilogue"]
    assert [page.index(part) for part in parts] == sorted(page.index(part) for part in parts)


def test_a_lesson_is_found_again(evensong):
    asks = [
        m for m in evensong.messages("play", "night", "--seed", 3, typed=DEFAULTS) if "kind" in m
    ]
    typed = ["She is stubborn as a quince" * (ask["id"] == "night.lesson") for ask in asks]
    story = evensong.messages("play", "night", "--seed", 3, typed=typed)[-1]["story"]
    assert {hit["story"] for hit in evensong.json("search", "quince")} == {story}
    learned = [each for each in evensong.json("lessons") if each["text"]]
    assert sorted(lesson["about"] for lesson in learned) == ["desire", "self", "world"]


@pytest.mark.parametrize("game", ["night", "end"])
def test_every_line_sent_gets_exactly_one_question_or_the_end(evensong, game):
    typed = ["", "", "nonsense", "/help", "/sheet", "/nope", "/note Hm", "/undo", "/odds", "/why"]
    typed += ["/search owl", "/lessons", "/list", "/repeat", "/spark", "/quit"]
    messages = evensong.messages("play", game, typed=[*typed, "never read"])
    kinds = [message["type"] for message in messages if message["type"] in ("ask", "end")]
    assert kinds == ["ask"] * len(typed) + ["end"]
    assert messages[-1]["finished"] is False


def test_the_protocol_carries_the_sheet_the_odds_and_the_dice(evensong):
    messages = evensong.messages("play", "night", "--dice", "own", typed=[""] * 5)
    asks = {message["id"]: message for message in messages if message["type"] == "ask"}
    assert asks["night.heroine"]["sheet"]["name"] is None
    humours = [option["id"] for option in asks["night.humour"]["options"]]
    assert humours == ["sanguine", "phlegmatic", "choleric", "melancholic"]
    spend = asks["night.spend"]
    assert spend["odds"][0] == {"fail": "2/3", "success": "1/3", "resounding": "0"}
    assert [sum(map(Fraction, row.values())) for row in spend["odds"]] == [1] * (spend["max"] + 1)
    roles = [die["role"] for die in asks["roll"]["dice"]]
    assert roles == ["desire", "promise"] + ["humour"] * spend["default"]


def test_flags_are_accepted_before_or_after_the_command(evensong):
    before = evensong("--json", "play", "night").stdout
    after = evensong("play", "night", "--json", "--no-voice").stdout
    assert before.startswith('{"type": "say"')
    assert after.startswith('{"type": "say"')


def test_the_front_door_offers_the_unfinished_story_first(evensong):
    evensong("play", "night", typed=["own", "", "Avis"])
    assert "1. Go on with Avis" in evensong(typed=["leave"]).stdout
    assert "The story is finished." in evensong(typed=DEFAULTS).stdout
    assert "no unfinished story" in evensong("resume", status=1).stderr


def test_a_story_is_found_by_name_and_a_miss_lists_the_candidates(evensong):
    for name in ("Susan", "Susanna", "Éloise"):
        evensong("play", "night", typed=["own", "", name])
    assert evensong.messages("resume", "susan")[-1]["sheet"]["name"] == "Susan"
    assert evensong.messages("resume", "elo")[-1]["sheet"]["name"] == "Éloise"
    both = evensong("resume", "sus", status=1).stderr
    assert both.count("Susan") == 2
    assert "Éloise" not in both
    assert "Éloise" in evensong("resume", "Martha", status=1).stderr


def test_an_option_of_the_other_game_is_wrong_usage(evensong):
    assert "only for" in evensong("play", "night", "--length", "long", status=2).stderr


@pytest.mark.parametrize("leave", ["SIGINT", "SIGTERM", "SIGHUP", "closed pipe", "SIGKILL"])
def test_leaving_abruptly_keeps_the_story_and_frees_its_lock(evensong, leave):
    if leave not in ("SIGTERM", "closed pipe"):
        need_unix(leave)
    with evensong.driven("play", "night") as game:
        game.send("")
        process = game.process
        assert "open in another window" in evensong("resume", status=1).stderr
        if leave == "closed pipe":
            process.stdout.close()
            process.stdin.write(b"/help\n")
            process.stdin.flush()
        else:
            process.send_signal(getattr(signal, leave))
        process.wait()
        assert process.stderr.read() == b""
    asked = [message["id"] for message in evensong.messages("resume") if message["type"] == "ask"]
    assert asked == ["night.prologue"]
    assert evensong.messages("resume", typed=DEFAULTS)[-1]["finished"]


def test_a_page_and_folder_named_in_one_locale_are_found_in_another(evensong, tmp_path):
    evensong("config", "journal_dir", tmp_path / "日記")
    evensong("play", "night", typed=["own", "", "月", "To go"])
    hostile = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "1 step taken back" in evensong("resume", typed=["/undo", "To stay"], **hostile).stdout


def test_any_bytes_in_any_locale_are_kept_as_text(evensong):
    typed = "own\n\nÆlfgifu 月 🌙\nbad ".encode() + b"\xff\xfe bytes\n" + b"\n" * 6
    hostile = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = evensong.environment(**hostile)
    done = subprocess.run(
        [*COMMAND, "play", "night"], input=typed, env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert evensong.json("list")[0]["character"] == "Ælfgifu 月 🌙"
    assert "bad �� bytes" in evensong.pages()[0].read_text("utf-8")
