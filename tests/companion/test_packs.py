import pytest

from evensong_prompts.book import Book
from tests.prompts.cast.playing import night
from tests.scripted import play, resume, until

HEROINE = """
[[night.heroines]]
id = "zoe"
name = "Zoë"
about = "a ferryman's {daughter}"
home = "{Name} lives by the river."
desire = "To cross it"
promise = "I will mind the boat"
humours = { sanguine = 6, phlegmatic = 6, choleric = 0, melancholic = 0 }
"""


def install(home, content, name="mine.toml"):
    (home / "packs").mkdir(parents=True, exist_ok=True)
    path = home / "packs" / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        HEROINE.encode("utf-8-sig"),
        HEROINE.encode("utf-16"),
        HEROINE.encode("cp1252"),
        HEROINE.replace("\n", "\r\n"),
        HEROINE.replace("night.heroines", "Night.HEROINES").replace("sanguine", "Sanguine"),
        HEROINE.replace("[[night.heroines]]", "[night.heroines]"),
    ],
)
def test_a_pack_adds_a_character_however_it_was_saved(home, content):
    install(home, content)
    script = play("night", "others", "zoe")
    assert script.warnings == []
    assert script.texts("night.home") == ["Zoë lives by the river."]


def test_a_pack_rewords_a_line_and_one_field_of_an_entry(home):
    cards = "".join(
        f'[[night.cards]]\nid = "{card["id"]}"\ntext = "Hark"\n'
        for card in Book().where("night.cards")
    )
    install(home, cards + '[lines.night]\npremise = "{They} {goes|go} out."')
    script = play("night", "", "")
    assert script.texts("night.premise") + script.texts("night.card") == ["She goes out.", "Hark"]


def test_a_pack_that_rewords_a_line_no_longer_said_still_loads(home):
    install(home, '[lines.end]\nstatus.distance = "{distance} off"\ncontent_note = "Mind."')
    script = play("end")
    assert (script.warnings, script.texts("end.content_note")) == ([], ["Mind."])


def test_a_pack_that_quotes_a_whole_regret_in_a_line_still_can(home):
    install(home, '[lines.end.faced]\novercome = "Done: {regret}"\ndream_lost = "Not: {regret}"')
    script = play("end", until("end.last_word"), seed=5)
    assert script.warnings == []
    assert any(each["text"] in script.texts("end.faced")[0] for each in script.sheet["regrets"])


def test_a_pack_writes_a_cast_and_a_scene_with_a_role_for_it(home):
    cast = 'keeper = "my Uncle"\nbreach = "row off"\nthing = "oar"\ngone = ["My uncle"]\n'
    offer = (
        '[[night.offers]]\nid = "adrift"\nheroine = "zoe"\ntitle = "Adrift"\nbroken = "Gone."\n'
        'scene = "{Keeper} never said not to {breach} with {thing}."\nkept = "Kept."'
    )
    install(home, HEROINE + cast + offer)
    script = night({"night.heroine": "others", "night.ready_made": "zoe"}, wins=[False])
    assert script.sheet["cast"][0] == {"name": "my Uncle", "kind": "person", "gone": True}
    assert script.texts("night.offer") == ["Her Uncle never said not to row off with the oar."]


def test_a_slip_in_the_name_of_one_who_is_gone_is_reported(home):
    install(home, HEROINE + 'person = "Peter"\ngone = ["Petre"]')
    assert "“Petre”, who is not in this character's cast" in play("night").warnings[0]


def test_a_power_given_another_price_does_not_speak_of_its_old_one(home):
    ids = Book().entries("night.powers")
    install(home, "".join(f'[[night.powers]]\nid = "{id}"\nprice = "A hat."\n' for id in ids))
    script = night({"night.bargain": "refuse"})
    assert script.texts("night.power.refused")[0].startswith("No? Then you must")
    assert "What the Power asked for is still hers." in script.texts("night.epilogue")


def test_a_story_survives_its_pack_being_changed_and_removed(home):
    cards = "".join(
        f'[[night.cards]]\nid = "{deck}-{n}"\ndeck = "{deck}"\nsource = "Me"\ntext = "Hark"\n'
        for deck in ("night", "wilderness", "power")
        for n in range(300)
    )
    path = install(home, cards)
    assert play("night", "", "").texts("night.card") == ["Hark"]
    install(home, cards.replace("Hark", "Hush"))
    assert resume().texts("night.card") == ["Hush"]
    path.unlink()
    script = resume(until())
    assert script.texts("night.card")[0] == "Hark"
    assert script.finished


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("desire =", "desier =", "entry night.heroines zoe: There is no field “desier” here. The"),
        ('desire = "To cross it"', "", "zoe: It has no “desire”"),
        ("sanguine = 6", "sanguine = 7", "exactly 12 dice"),
        ("{Name}", "{name.__class__}", "has the blank “{name.__class__}”"),
        ("{Name}", "{regret}", "has the blank “regret”"),
        ('"Zoë"', "7", "“name” needs some text"),
        ('id = "zoe"', "", "entry night.heroines 1: It needs an id"),
        ("heroines", "heroes", "The nearest is “night.heroines”"),
        ('"zoe"', "zoe", "line 3"),
        ("\n[[", "evensong = 2\n[[", "newer Evensong"),
        ("\n[[", "lines.page.sheet = 'x'\n[[", "can reword only"),
        ("\n[[", "lines.night.spend = '{foe}'\n[[", "has the blank “foe”"),
        ("\n[[", "night.situations = [{id = 'a', card = 'b'}]\n[[", "It has no “title”"),
        ("\n[[", "x = " + "[" * 5000 + "\n[[", "more than 16 deep"),
        ("\n[[", "a." * 50_000 + "a = 1\n[[", "more than 16 deep"),
        ("\n[[", "#" * 11_000_000 + "\n[[", "larger than 10 MB"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_pack_is_refused_with_file_entry_and_cause_and_the_rest_play(home, old, new, cause):
    install(home, HEROINE.replace(old, new, 1), "bad.toml")
    install(home, HEROINE.replace("zoe", "other"), "good.toml")
    script = play("night", "others", "other")
    (warning,) = script.warnings
    assert "bad.toml" in warning
    assert cause in warning
    assert script.sheet["name"] == "Zoë"


def test_a_pack_cannot_leave_a_deck_short(home):
    first, *rest = (card["id"] for card in Book().where("night.cards", deck="wilderness"))
    marked = '[[night.cards]]\nid = "{}"\nsensitive = "heights"\n'
    install(home, marked.format(first), "a.toml")
    install(home, "".join(map(marked.format, rest[1:])), "b.toml")
    install(home, f'[[night.cards]]\nid = "{first}"\ndeck = "night"', "c.toml")
    script = play("night", until())
    short, moved = script.warnings
    assert "b.toml, entry night.cards: The wilderness deck needs at least 2 cards" in short
    assert "its “deck” stays “wilderness”" in moved
    assert script.finished


def test_a_story_outlives_a_pack_that_came_after_it_began(home):
    play("night")
    path = install(home, HEROINE)
    resume("others", "zoe")
    path.unlink()
    assert resume("/undo", "zoe").sheet["name"] == "Zoë"


def test_packs_lists_the_good_and_fails_for_the_bad(evensong, home):
    install(home, HEROINE)
    assert evensong.json("packs")[1]["entries"] == {"night.heroines": 1}
    install(home, "nonsense", "bad.toml")
    done = evensong("packs", status=1)
    assert "mine.toml is sound" in done.stdout
    assert "bad.toml" in done.stderr
