"""The properties that link a page to its neighbours and its cast."""

import pytest
import yaml
from hypothesis import given

from evensong_journals.export import export
from evensong_journals.pages.links import render_links
from evensong_journals.pages.page import Member
from evensong_journals.pages.parser import read_page
from evensong_journals.pages.wikilinks import without_links
from evensong_journals.text import printable
from evensong_prompts.book import say
from tests.journals.export.stories import Html
from tests.journals.texts import TYPED
from tests.scripted import WRITTEN, holding, page_paths, play, resume


def properties(path):
    return yaml.safe_load(path.read_text("utf-8").split("\n---\n")[0])


@pytest.fixture
def vault(home):
    (home / ".obsidian").mkdir(parents=True)


def test_in_a_vault_sessions_and_the_cast_are_wikilinks(vault):
    play("night", *WRITTEN, "/cast add place the quarry")
    resume("/note Two")
    resume("/note Three")
    first, second, third = paths = page_paths()
    assert [(each.get("previous"), each.get("next")) for each in map(properties, paths)] == [
        (None, f"[[{second.stem}]]"),
        (f"[[{first.stem}]]", f"[[{third.stem}]]"),
        (f"[[{second.stem}]]", None),
    ]
    assert properties(first)["places"][-1] == "[[the quarry]]"
    assert Member("the quarry", "place") in read_page(third).cast


def test_elsewhere_they_are_plain_until_the_folder_is_in_one(evensong, home):
    play("night", *WRITTEN, "/cast add place the quarry")
    resume("/note Two")
    first, second = page_paths()
    assert (properties(first)["next"], properties(first)["places"][-1]) == (
        second.name,
        "the quarry",
    )
    (home / ".obsidian").mkdir()
    assert evensong("restore", "last").stdout.count("links and cast are up to date") == 2
    assert properties(second)["previous"] == f"[[{first.stem}]]"


def test_links_are_no_edit_and_an_undo_takes_them_back(vault, home):
    play("night", *WRITTEN, "/cast add place Zennor")
    resume("/note Two")
    assert resume("/undo 2").errors == []
    (only,) = page_paths()
    assert "next" not in properties(only)
    assert holding("[[Zennor]]", home) == []


@pytest.mark.parametrize(("old", "new"), [("is cold", "was cold"), ("[[Zennor]]", "[[St Ives]]")])
def test_a_page_that_the_player_changed_is_left_as_it_is(vault, old, new):
    play("night", *WRITTEN, "/cast add place Zennor")
    (first,) = page_paths()
    first.write_bytes(edited := first.read_bytes().replace(old.encode(), new.encode()))
    resume("/note Two")
    assert first.read_bytes() == edited
    assert properties(page_paths()[1])["previous"] == f"[[{first.stem}]]"


def test_a_link_follows_a_page_that_was_renamed(vault):
    play("night", *WRITTEN)
    (first,) = page_paths()
    moved = first.rename(first.with_name("a.md"))
    resume("/note Two")
    second = page_paths()[1]
    assert (properties(moved)["next"], properties(second)["previous"]) == (
        f"[[{second.stem}]]",
        "[[a]]",
    )


def test_a_note_and_a_tag_leave_the_page_ours_to_link(vault, evensong):
    play("night", *WRITTEN)
    evensong("tag", "last", "sea")
    evensong("note", "last", "Later.")
    resume("/note Two")
    first, second = page_paths()
    assert (properties(first)["next"], properties(first)["tags"][-1]) == (
        f"[[{second.stem}]]",
        "sea",
    )
    assert read_page(first).blocks[-1].text == "Later."


@given(TYPED)
def test_any_name_is_one_link_that_shows_as_the_name_or_else_plain_text(typed):
    name = " ".join(printable(typed).split()) or "x"
    shown = name.replace("[", "(").replace("]", ")")
    for in_vault in (False, True):
        lines = render_links("", "", [Member(name, "person")], in_vault).decode()
        ((key, [value]),) = yaml.safe_load(lines).items()
        assert (key, without_links(value)) == ("people", shown)
        assert value.count("[") in (0, 2 * in_vault) and "<%" not in lines


def test_no_link_shows_raw_and_the_book_opens_with_the_cast(vault, evensong):
    play("end", *[""] * 3, "/cast add place the quarry")
    (path,) = page_paths()
    added = "\nSee [[People/Orrin|the ferryman]] and [a map](Maps/a.md).\n"
    added += "\n> By [[Orrin]]. ![[a.png]]\n"
    path.write_bytes(path.read_bytes() + added.encode())
    book = Html(export([read_page(path)], "html", say))
    for text in (evensong("show", "last").stdout, book.texts("body")[0]):
        assert "See the ferryman and a map." in text and "By Orrin. a.png" in text
        assert "[[" not in text
    assert book.texts("h2")[0] == "The cast"
    assert {"People", "Places", "Things", "the quarry"} <= set(book.texts("p", "li"))


def test_a_page_renamed_long_after_is_followed_and_its_name_is_not_given_again(vault):
    play("night", *WRITTEN)
    resume("/note Two")
    resume("/note Three")
    first, second, third = page_paths()
    second.rename(second.with_name("a.md"))
    resume("/note Four")
    assert properties(first)["next"] == properties(third)["previous"] == "[[a]]"
    assert not second.exists()
