"""Finding a scene again: exactly, nearly, and as a reader sees it."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evensong_companion.review import showing
from evensong_companion.review.hits import Search, hit_lines, pages_found
from evensong_journals.index.listing import Filters
from evensong_journals.pages import parser
from evensong_journals.pages.page import Block
from evensong_journals.text import printable
from tests import scripted
from tests.journals.pages import write_page
from tests.journals.texts import MARKDOWN


@pytest.fixture
def folder(home):
    write_page(
        home / "journals" / "avis.md",
        Block("title", "Avis: The Night"),
        Block("part", "Prologue"),
        Block("narration", "", "Her aunt is asleep."),
        Block("sheet", "Her sheet", "Cast: my aunt; the moonstone"),
        Block("scene", "The marsh"),
        "Herons stand about. She is jealous of them, and eats cold porridge.",
        Block("scene", "The stile"),
        Block("narration", "", "A brazier smokes by the stile."),
        "Her aunt would have said to mind her shoes.",
        Block("scene", "The ford"),
        "She drops the moonstone, and thinks of her aunt. She swam for it.",
    )
    return home / "journals"


def note(folder, name, text):
    (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def journal_with(screen=None):
    return scripted.app_with(screen or scripted.Script([])).journal


def shown(typed, **options):
    return [line.text for line in hit_lines(journal_with(), Search([typed], Filters(), **options))]


def scenes(typed, **options):
    return [
        line.split(": ")[-1].split(". ")[-1] for line in shown(typed, **options) if numbered(line)
    ]


def numbered(line):
    return re.match(r"\d+\. ", line)


def names(typed, **options):
    """As a program is given them."""
    pages = pages_found(journal_with(), Search([typed], Filters(), **options))
    return sorted(hits[0].source.name for hits in pages)


def test_every_scene_is_shown_with_the_players_own_first(folder):
    assert scenes("aunt") == ["The stile", "The ford", "Prologue"]


def test_the_scene_with_both_words_is_the_hit(folder):
    assert scenes("aunt shoes") == scenes("avis shoes") == ["The stile"]


def test_it_is_found_behind_any_number_of_pages_that_have_the_words_apart(folder):
    for number in range(25):
        apart = ["aunt aunt aunt", Block("scene", "Later"), "shoes shoes shoes"]
        write_page(folder / f"{number}.md", *apart, story=f"s{number}", day="2026-06-01")
    assert shown("aunt shoes")[0].endswith("The stile")
    assert len(names("aunt shoes", limit=0)) == 26


def test_a_page_whose_words_are_in_different_scenes_still_matches(folder):
    assert names("porridge shoes") == ["avis.md"]
    assert sorted(scenes("porridge shoes")) == ["The marsh", "The stile"]


def test_hits_are_grouped_by_story(folder):
    write_page(folder / "z.md", Block("scene", "Tea"), "An aunt, an aunt!", story="zed")
    write_page(folder / "a2.md", Block("scene", "Home"), "Her aunt wakes.", session=2)
    assert scenes("aunt")[0] == "Tea"
    write_page(folder / "z.md", Block("scene", "Tea"), "An aunt.", story="zed", day="2026-03-15")
    write_page(folder / "a2.md", Block("scene", "Home"), "Aunt! Her aunt wakes.", session=2)
    assert scenes("aunt") == ["Home", "The stile", "The ford", "Prologue", "Tea"]


def test_more_than_the_usual_number_are_said_to_be_there(folder):
    write_page(folder / "z.md", *[Block("scene", "Again"), "An owl."] * 1100, story="zed")
    assert len(scenes("owl")) == 20 and "--limit 0" in shown("owl")[-1]
    assert len(scenes("owl", limit=0)) == 1100


@pytest.mark.parametrize(
    ("typed", "scene", "taken"),
    [
        ("heron", "The marsh", "herons"),
        ("jealousy", "The marsh", "jealous"),
        ("swimming", "The ford", "swam"),
        ("porrige", "The marsh", "porridge"),
        ("brazeir", "The stile", "brazier"),
        ("stone", "The ford", "moonstone"),
        ("coldporridge", "The marsh", "cold porridge"),
        ("the bit where she dropped her shiny moonstone in a river", "The ford", "drops"),
    ],
)
def test_a_near_match_is_given_and_said_to_be_one(folder, typed, scene, taken):
    assert shown(typed)[0].startswith("No scene has exactly that. These come near.")
    assert f"“{taken}”" in shown(typed)[0]
    assert scenes(typed)[0] == scene
    assert (names(typed), names(typed, near=True)) == ([], ["avis.md"])
    assert shown(typed, near=False) == ["Nothing found."]


def test_near_matches_follow_a_few_exact_ones_and_not_many(folder):
    note(folder, "one.md", "A heron.")
    assert [line[:16] for line in shown("heron")[::2]] == [
        "1. A note, one",
        "These come near.",
        "Herons stand abo",
    ]
    for number in range(4):
        note(folder, f"{number}.md", "A heron.")
    assert "The marsh" not in scenes("heron")
    assert scenes("heron", near=True)[-1] == "The marsh"


def test_nothing_like_it_is_still_nothing(folder):
    assert shown("xylophone") == shown("brazeir", mine=True) == ["Nothing found."]


@pytest.mark.parametrize(
    ("written", "typed", "snippet"),
    [
        ("The [salt](https://example.org) marsh.", '"salt marsh"', "The salt marsh."),
        ("I met [[People/Orrin|the ferryman]].", '"met the ferryman"', "I met the ferryman."),
        ("> I met [[People/Orrin]] there", '"met orrin"', "I met Orrin there"),
        ("在[[地方/河|河边]]散步", "河边散步", "在河边散步"),
        ("The <b>salt</b> %%no%% marsh. ^a1", '"salt marsh"', "The salt marsh."),
        ("| a |\n|--|\n| [[Orrin\\|him]] too |", '"him too"', "| a | | him too |"),
        ("---\naliases: [Grey Widow]\n---\n", "Widow", "aliases: Grey Widow"),
        ("---\nAliases:\n  - Grey Widow\n  - Gw\n---\nText", "Widow", "aliases: Grey Widow, Gw"),
        ('---\nhome: "[[Places/Fen|the fen]]"\n---\n', '"the fen"', "home: the fen"),
        ("---\nhome: [[Fen]]\nstats: {hp: 9}\n---\n", "fen", "home: Fen"),
        ("```statblock\nHas [[Rules/Rage|rage]] now\n```", '"has rage"', "Has rage now"),
        ("The ==old== [chart][c][^1] room", '"old chart room"', "The old chart room"),
        ("We play #D&D on Fridays", "#D&D", "We play #D&D on Fridays"),
        ("See § 4.", "§", "See § 4."),
        ("It cost £ and -> more", "->", "It cost £ and -> more"),
        ("At Difficulty -1.", "difficulty -1", "At Difficulty -1."),
        ("Blue-ish", "-ish", "Blue-ish"),
    ],
)
def test_what_a_reader_sees_is_found_and_shown(folder, written, typed, snippet):
    note(folder, "n.md", written)
    assert shown(typed)[:2] == ["1. A note, n", snippet]
    assert names(typed) == ["n.md"]


def test_an_address_or_a_comment_is_still_found_but_not_read_out(folder):
    note(folder, "n.md", "I met [[Orrin|him]] at [the inn](https://example.org). %%a secret%%")
    for typed in ("Orrin", "example.org", "secret"):
        assert shown(typed)[1] == "I met him at the inn. (It is in a link or a comment there.)"


def test_a_players_brackets_are_text_in_a_snippet(folder):
    write_page(folder / "z.md", typed := "She [[hums|sings]] [a](tune) 5%% owl 6%%", story="zed")
    assert shown("owl")[1] == typed


def test_neither_a_propertys_name_nor_our_own_properties_are_words(folder):
    note(folder, "n.md", "---\naliases: [Widow]\ncssclasses: wide\n---\n")
    note(folder, "m.md", "> [!warning] See [[Orrin]]")
    assert names("warning") == []
    assert names("aliases") == names("wide") == names("2026") == []


def test_a_note_of_nothing_but_properties_opens_at_them(folder):
    note(folder, "n.md", "---\naliases: [Grey Widow]\nhome: '[[Fen]]'\n---\n")
    journal = journal_with(screen := scripted.Script([]))
    hit_lines(journal, Search(["widow"], Filters()))
    showing.open_numbered(journal, 1, False)
    assert [line.text for line in screen.lines] == ["aliases: Grey Widow", "home: Fen"]


def test_properties_that_name_each_other_many_times_are_read_once(folder):
    lines = [f"k{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 40)]
    note(folder, "n.md", "\n".join(["---", "k0: &a0 [widow]", *lines, "---\n"]))
    assert names("widow") == ["n.md"]


@pytest.fixture
def gloam(folder):
    note(folder, "safe.md", "The gloam.")
    note(folder, "tagged.md", "The gloam. #spoiler/late")
    note(folder, "Plots/told.md", "The gloam.\n\n## Later\n\nThe old king did it.")
    return folder


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("gloam -#spoiler", ["Plots/told.md", "safe.md"]),
        ("gloam -king", ["safe.md", "tagged.md"]),
        ("-kin* gloam -#Spoiler", ["safe.md"]),
        ('gloam -"old king"', ["safe.md", "tagged.md"]),
        ('gloam -"king old"', ["Plots/told.md", "safe.md", "tagged.md"]),
        ("gloam - king", ["Plots/told.md"]),
        ("gloam -safe", ["Plots/told.md", "tagged.md"]),
        ("-#spoiler", ["Plots/told.md", "avis.md", "safe.md"]),
        ("#spoiler -gloam", []),
        ("#spoiler,", ["tagged.md"]),
    ],
)
def test_a_minus_leaves_out_a_word_or_a_tag(gloam, typed, found):
    assert names(typed) == found


def test_a_story_loses_only_the_scene_and_near_matches_obey_too(gloam):
    assert scenes("aunt -shoes") == ["The ford", "Prologue"]
    assert names("gloem -#spoiler -king", near=True) == ["safe.md"]


def test_the_shell_takes_a_minus_and_json_gives_every_scene(gloam, evensong):
    for typed in (["gloam", "-#spoiler", "-old king"], ["-king gloam -#spoiler"]):
        assert [row["snippet"] for row in evensong.json("search", *typed)] == ["The gloam."]
    note(gloam, "rule.md", "The king gives -1.")
    note(gloam, "other.md", "1 king gives.")
    assert [row["snippet"] for row in evensong.json("search", "gives -1")] == ["The king gives -1."]
    [row] = evensong.json("search", "aunt")
    assert [(hit["scene"], hit["heading"]) for hit in row["hits"]] == [
        (2, "The stile"),
        (3, "The ford"),
        (None, "Prologue"),
    ]
    assert row["hits"][0] == {key: row[key] for key in ("scene", "heading", "snippet")}
    assert [row["near"] for row in evensong.json("search", "heron", "--near")] == [True]


@pytest.mark.parametrize(
    ("rules", "found"),
    [
        (["journals/plots/"], ["safe.md", "tagged.md"]),
        (["/tag+ed\\.md$/", ""], ["Plots/told.md", "safe.md"]),
        (["Plots/"], ["Plots/told.md", "safe.md", "tagged.md"]),
        (["journals/", "journals/safe.md"], ["Plots/told.md", "tagged.md"]),
        (None, ["Plots/told.md", "safe.md", "tagged.md"]),
    ],
)
def test_obsidians_excluded_files_are_passed_over(gloam, home, rules, found):
    note(home, ".obsidian/app.json", json.dumps({"userIgnoreFilters": rules}))
    assert names("gloam") == names("gloem", near=True) == found


@pytest.mark.parametrize("settings", ["{oops", "[]", '{"userIgnoreFilters": ["/(/"]}'])
def test_exclusions_that_cannot_be_followed_are_pointed_out(gloam, home, settings):
    note(home, ".obsidian/app.json", settings)
    journal = journal_with(screen := scripted.Script([]))
    assert len(pages_found(journal, Search(["gloam"], Filters()))) == 3
    [warning] = screen.lines
    assert "app.json" in warning.text and "being searched" in warning.text


@pytest.mark.parametrize(
    "value", ['"plots, tagged"', '["Plots/", "tagged.md"]', "'.\\Plots,tagged'"]
)
def test_a_setting_excludes_more_and_quiets_what_is_amiss_there(gloam, home, value):
    note(home, "config.toml", f"exclude = {value}")
    note(gloam, "Plotsam/kept.md", "The gloam.")
    note(gloam, "Plots/deep.md", ">" * 30 + " gloam")
    journal = journal_with(screen := scripted.Script([]))
    pages = pages_found(journal, Search(["gloam"], Filters()))
    assert sorted(hits[0].source.name for hits in pages) == ["Plotsam/kept.md", "safe.md"]
    assert screen.lines == []


def test_an_excluded_story_is_still_listed(folder, home):
    note(home, "config.toml", 'exclude = "avis.md"')
    assert names("aunt") == []
    assert [each.name for each in journal_with().sessions("avis")] == ["avis.md"]


@given(st.lists(MARKDOWN | st.sampled_from(["*", "a", " ", "!", "]", "\u00a0", "\n"])).map("".join))
def test_the_short_cut_past_the_inline_parser_changes_nothing(source):
    sources = [printable(source), printable(f"*a{source}*")]
    quickly = [list(parser.blocks_in(each)) for each in sources]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parser, "_is_bare", lambda _: False)
        assert quickly == [list(parser.blocks_in(each)) for each in sources]


def test_an_accented_folder_is_excluded_in_any_locale(gloam, home, evensong):
    note(home, "config.toml", 'exclude = "café, plots, tagged"')
    note(gloam, "cafe\u0301/menu.md", "The gloam.")
    found = evensong("search", "gloam", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").stdout
    assert [line for line in found.splitlines() if numbered(line)] == ["1. A note, safe"]


def test_the_dice_of_each_scene_are_found_and_a_phrase_keeps_to_its_passage(folder):
    lost = Block("mechanics", "Forsworn", "The die is gone.")
    write_page(folder / "z.md", *[Block("scene", "Again"), lost] * 2, story="zed")
    assert scenes("forsworn") == ["Again", "Again"]
    note(folder, "n.md", "She said text\n\nText text, he said.")
    assert shown('"text text"')[:2] == ["1. A note, n", "Text text, he said."]
