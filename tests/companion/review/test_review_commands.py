"""Reviewing and tending the journal from the command line."""

import json
import shlex
import shutil
import subprocess
import sys
from datetime import date

import pytest

from evensong_journals.pages.page import Block
from tests.journals.pages import write_page
from tests.support import COMMAND, Evensong, need

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("journals")]


def sessions(evensong, *options):
    return [(each["story"], each["session"]) for each in evensong.json("list", *options)]


def test_sessions_are_listed_newest_first(evensong, journals):
    assert evensong("list").stdout.splitlines() == [
        "Aldous, session 1. Facing the End, 2 April 2026.",
        "Avis, session 2. The Night, 20 March 2026.",
        "Avis, session 1. The Night, 14 March 2026. Tagged secrets.",
    ]
    assert evensong.json("list", "--limit", 1) == [
        {
            "story": "aldous",
            "session": 1,
            "game": "end",
            "character": "Aldous",
            "date": "2026-04-02",
            "path": str(journals / "aldous.md"),
        }
    ]


def test_the_filters_narrow_a_list(evensong):
    assert sessions(evensong, "--game", "END") == [("aldous", 1)]
    assert sessions(evensong, "--tag", "#Secrets") == [("avis", 1)]
    assert sessions(evensong, "--since", "20 March 2026", "--until", "March 2026") == [("avis", 2)]
    assert "2026-03-04 or 2026-04-03" in evensong("list", "--since", "3/4/2026", status=2).stderr


def test_the_later_of_one_days_stories_is_last(evensong, journals):
    write_page(journals / "z.md", "Morning.", story="zoe", day="2026-05-01", time="09:00:00")
    write_page(journals / "b.md", "Evening.", story="bet", day="2026-05-01", time="21:00:00")
    assert "Evening." in evensong("show", "last").stdout


def test_a_long_list_says_that_there_is_more(evensong, journals):
    for number in range(60):
        write_page(journals / f"{number}.md", story=f"s{number}")
    assert "--limit 0" in evensong("list").stdout
    assert len(evensong("list", "--limit", 0).stdout.splitlines()) == len(sessions(evensong)) == 63


def test_a_story_is_shown_with_or_without_its_mechanics(evensong):
    story = evensong("show", "avi").stdout
    assert story.index("chariest maid") < story.index("smugglers' steps")
    assert story.count("Avis: The Night") == 1
    assert "Sanguine" not in story and "[!" not in story
    assert "Sanguine 5, 4." in evensong("show", "avis", "--mechanics").stdout


def test_a_scene_is_shown_whole_though_it_runs_over_two_sessions(evensong):
    scene = evensong("show", "avis", "--scene", "cliff").stdout
    assert "old man" in scene and "smugglers' steps" in scene
    assert "chariest" not in scene and "What will you give?" not in scene
    within = evensong("show", "avis", "--session", 2, "--scene", 1).stdout
    assert "What will you give?" in within and "smugglers" not in within


def test_what_is_not_there_is_refused_with_what_is(evensong):
    assert "Aldous" in evensong("show", "nobody", status=1).stderr
    assert "Choose 1 or 2" in evensong("show", "avis", "--session", 7, status=1).stderr
    assert "3, The bargain" in evensong("show", "avis", "--scene", 9, status=1).stderr


def test_a_hit_has_its_scene_and_opens_there(evensong):
    assert evensong("search", "old man").stdout.splitlines() == [
        "1. Avis, session 1, 14 March 2026: The cliff",
        "The old man lends her a lantern.",
    ]
    opened = evensong("search", "louder", "--open", 1).stdout
    assert "chariest maid" in opened and "old man" not in opened
    assert [hit["story"] for hit in evensong.json("search", "oil")] == [None]


def test_no_query_is_an_error(evensong):
    assert evensong.json("search", "") == []
    assert evensong.json("search", "-hush", "---", '"', "*", "AND", "{x}", "a\udcffb") == []


def test_lessons_are_given_by_kind_and_an_unwritten_one_is_left_out(evensong):
    assert [
        (each["character"], each["about"], each["text"]) for each in evensong.json("lessons")
    ] == [
        ("Avis", "self", "I am louder than I knew."),
        ("Avis", "world", "Doors open for her father's name."),
    ]
    assert evensong("lessons", "--about", "world").stdout.split("\n\n") == [
        "About the world",
        "  Avis, 20 March 2026: Doors open for her father's name.\n",
    ]


def test_each_facing_of_a_regret_is_listed_with_grief_in_words(evensong):
    facts = ("regret", "kind", "scene", "won", "answer")
    assert [tuple(map(each.get, facts)) for each in evensong.json("regrets")] == [
        ("The orchard", "place", "dream", False, "I would not go in."),
        ("The orchard", "place", "refresh", True, "I pruned it."),
    ]
    said = evensong("regrets").stdout
    assert said.isascii() and said.count("The orchard") == 1
    assert "Grief began at 0, rose as high as 3, and came to 1." in said
    assert "I pruned it." in said


def test_pages_alone_in_an_empty_home_give_the_same_answers(evensong, journals, tmp_path):
    elsewhere = Evensong(tmp_path / "elsewhere")
    evensong("reindex")
    evensong("note", "avis", "A lantern, again.")
    shutil.copytree(journals, elsewhere.home / "journals", copy_function=shutil.copyfile)
    for command in (["list"], ["lessons"], ["regrets"], ["search", "lantern"]):
        assert elsewhere(*command).stdout == evensong(*command).stdout


def test_one_unreadable_file_gets_one_warning_and_the_rest_still_work(evensong, journals):
    (journals / "photo.md").write_bytes(bytes(range(256)))
    done = evensong("--json", "show", "avis")
    assert len(json.loads(done.stdout)) == 2
    assert len(done.stderr.splitlines()) == done.stderr.count("photo.md") == 1


def test_nothing_in_a_page_or_its_name_reaches_the_terminal_as_an_escape(evensong, journals):
    (journals / "n\u202e.md").write_text("heron \x1b[2J &#27;[2J &#x9b; &#8238;", encoding="utf-8")
    shown = evensong("search", "heron").stdout
    assert "heron" in shown and not set(shown) & set("\x1b\x9b\u202e")


def test_a_margin_note_is_dated_and_searchable(evensong):
    evensong("note", "avis", "--session", 1, "I was thinking of", "Mum. #home")
    assert f"{date.today().year}: I was thinking of Mum." in evensong("show", "avis").stdout
    assert sessions(evensong, "--tag", "home") == [("avis", 1)]


def test_tags_go_on_and_come_off(evensong):
    assert "tagged winter/snow." in evensong("tag", "aldous", "#winter/snow").stdout
    assert sessions(evensong, "--tag", "winter") == [("aldous", 1)]
    assert "cannot be a tag" in evensong("tag", "aldous", "a:b", status=1).stderr
    evensong("tag", "aldous", "--remove", "winter/snow")
    assert sessions(evensong, "--tag", "winter") == []


def test_edit_opens_the_page_and_what_is_struck_out_leaves_the_index(evensong, home):
    script = "import fileinput\nfor line in fileinput.input(inplace=True):\n"
    script += "    print(line.replace('pruned', 'felled'), end='')"
    editor = shlex.join([sys.executable, "-c", script])
    evensong("edit", "aldous", EDITOR=editor, VISUAL="")
    assert evensong.json("regrets")[1]["answer"] == "I felled it."
    assert b"runed" not in (home / "index.db").read_bytes()


def test_delete_asks_first_and_enter_means_no(evensong, journals):
    for typed in ([""], []):
        assert "Nothing was deleted" in evensong("delete", "avis", typed=typed).stdout
    assert (journals / "avis.md").exists()


def test_delete_leaves_no_save_page_copy_or_word(evensong, home, journals):
    evensong("play", "night", typed=["/note Xylophagous thoughts", *[""] * 200])
    [hit] = evensong.json("search", "xylophagous")
    shutil.copy(hit["path"], journals / "a conflicted copy of it, from some other machine.md")
    evensong("delete", hit["story"], typed=["yes"])
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"lophagous" not in kept
    assert hit["story"].encode() not in (home / "index.db").read_bytes()
    assert not list((home / "saves").iterdir())
    assert len(sessions(evensong)) == 3


def test_reindex_shows_progress_on_a_large_folder(evensong, journals):
    assert evensong("reindex").stderr == ""
    for number in range(500):
        (journals / f"{number}.md").write_text("word " * 1500)
    done = evensong("reindex")
    assert "3 sessions and 501 other notes" in done.stdout
    assert len(done.stderr.splitlines()) > 1 and "100 per cent" in done.stderr


def test_help_loads_no_parser(evensong):
    imports = evensong("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "evensong_companion.review.listings" in imports
    assert "markdown_it" not in imports and "yaml" not in imports


def test_a_search_of_a_fresh_index_loads_neither_parser_nor_builder(evensong, journals):
    def imports():
        return evensong("search", "lantern", PYTHONPROFILEIMPORTTIME="1").stderr

    first, second = imports(), imports()
    for module in ("markdown_it", "sqlite_utils"):
        assert module in first and module not in second


def test_searches_and_reindexes_run_side_by_side_from_a_damaged_index(evensong, home, journals):
    for number in range(150):
        write_page(journals / f"{number}.md", Block("aside", "", "word " * 900), story=f"s{number}")
    (home / "index.db").write_bytes(b"damaged" * 999)
    commands = [["search", "louder"], ["reindex"], ["search", "louder"]] * 2
    running = [
        subprocess.Popen(
            [*COMMAND, "--json", *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        for command in commands
    ]
    for command, process in zip(commands, running, strict=True):
        output, errors = process.communicate(timeout=120)
        assert (process.returncode, errors) == (0, b"")
        [answer] = json.loads(output)
        assert answer["sessions"] == 153 if command == ["reindex"] else answer["story"] == "avis"


def test_a_scene_is_read_aloud_to_its_end_before_the_command_leaves(evensong):
    from tests.sound import SoundServer

    need(shutil.which("espeak-ng"), "eSpeak NG")
    with SoundServer() as sound:
        evensong("show", "avis", "--scene", "bargain", "--aloud", **sound.environment)
        # Some twenty words, which at 160 a minute are well over three seconds of voice.
        assert sound.loud_seconds() > 3
