"""The voice is given a page as it looks, and a player's own words as they were typed."""

import pytest

from evensong_companion.review import showing
from evensong_companion.speech.script import Script
from evensong_prompts.book import Book
from tests import scripted


def spoken_after(added, *steps):
    scripted.play("night", *(steps or scripted.WRITTEN))
    (path,) = scripted.page_paths()
    path.write_text(f"{path.read_text('utf-8')}\nFrom here.\n\n{added}\n\nTo here.\n", "utf-8")
    screen, said = scripted.Script([]), []
    app = scripted.app_with(screen, voice=True)
    app.console.voice.say = said.extend
    showing.show(app.journal, app.journal.pages(app.journal.story("").id), False)
    return " ".join(phrase.text for line in said for phrase in Script(Book()).phrases(line)), screen


@pytest.mark.parametrize(
    ("added", "heard"),
    [
        ("See [the map](https://example.org/a_(b)) first.", "See the map first."),
        ('See [the map](Maps/River.md "A title").', "See the map."),
        ("She paid [[People/Orrin|the ferryman]].", "She paid the ferryman."),
        ("She paid [[People/Orrin]] at [[Ford#North]].", "She paid Orrin at Ford, North."),
        ("A map. ![[river.png]]", "A map."),
        ("She paid %%not really%% him. ^a1b2", "She paid him."),
        ("She paid <!-- not really --> him.", "She paid him."),
        ("One. %%\nhidden\n\n## Hidden\n\n> hidden\n\n```\nhidden\n```\n\n%% Two.", "One. Two."),
        ("> She paid [[Orrin|him]]. %%why%%", "She paid him."),
        ("- [[Orrin|him]]", "him"),
        ("Left %%open.", "Left %%open."),
        ("At https://www.example.org/a/b?c=1, again.", "At a link to example.org, again."),
    ],
)
def test_links_are_their_words_and_comments_are_not_there(added, heard):
    said, _ = spoken_after(added)
    assert said.partition("From here. ")[2] == f"{heard} To here."


def test_what_a_player_typed_in_play_is_never_taken_for_a_comment():
    typed = "She is 100%% sure, and he is 50%% sure."
    said, screen = spoken_after("%%aside%%", scripted.until("night.prologue"), typed)
    assert "sure, and he is" in said and "aside" not in said
    assert "%%aside%%" in [line.text for line in screen.lines]
