import pytest

from tests.prompts.cast.playing import AMBROSE, WENNA, answering, night, told
from tests.scripted import page, play, resume, until

IN_A_SCENE = {"until": "night.humour"}


def names(script):
    return [each["name"] for each in script.sheet["cast"]]


def test_making_a_heroine_gathers_her_cast():
    assert night(**IN_A_SCENE).sheet["cast"] == [
        {"name": "my gran", "kind": "person", "gone": True},
        {"name": "the twins", "kind": "person", "gone": False},
        {"name": "harbour", "kind": "place", "gone": False},
        {"name": "Da's knife", "kind": "thing", "gone": False},
    ]
    assert "Cast: my gran (gone); the twins; harbour; Da's knife" in page()


def test_every_question_can_be_skipped_and_one_word_needs_no_short_name():
    script = night({"night.heroine": "own", "night.name": "Robin"})
    assert "night.called" not in [each.id for each in script.questions]
    assert (script.finished, script.sheet["cast"]) == (True, [])


def test_listing_the_cast_changes_nothing_and_asks_nothing():
    script = night(WENNA, "/cast", "/undo", **IN_A_SCENE)
    assert "Her gran: dead or far away, keeper of" in script.texts("cast.list")[0]
    assert [each.id for each in script.questions[-3:]] == [*["night.humour"] * 2, "night.prologue"]


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        (["/cast add Jago", ""], ("Jago", "person", False)),
        (["/cast add Jago, who drowned", ""], ("Jago", "person", True)),
        (["/cast ADD place The Lizard"], ("the Lizard", "place", False)),
        (["/cast add the bell as a thing"], ("the bell", "thing", False)),
        (["/cast add", "祖母", "gone"], ("祖母", "person", True)),
        (["add to the cast", "Jago", "a place"], ("Jago", "place", False)),
    ],
)
def test_a_member_is_added(typed, added):
    assert tuple(night(WENNA, *typed, **IN_A_SCENE).sheet["cast"][-1].values()) == added


def test_members_are_renamed_marked_and_removed_and_it_is_all_saved():
    changes = ["/cast rename her gran to Pol", "/cast gone twins", "/cast remove", "3"]
    night(WENNA, *changes, "/cast called Mo", **IN_A_SCENE)
    script = resume("/cast")
    assert [(each["name"], each["gone"]) for each in script.sheet["cast"]] == [
        ("Pol", True),
        ("the twins", True),
        ("Da's knife", False),
    ]
    assert "Morwenna Tregear is called Mo." in script.texts("cast.list")[0]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("/cast remove Jago", "There is no “Jago” in the cast"),
        ("/cast rename twins to harbour", "already has “harbour”"),
        ("/cast add thing " + "x" * 61, "up to 60 letters"),
    ],
)
def test_a_wrong_change_is_refused_by_its_cause(typed, cause):
    script = night(WENNA, typed, **IN_A_SCENE)
    assert cause in script.errors[0]
    assert len(script.sheet["cast"]) == 4


@pytest.mark.parametrize("seed", range(12))
def test_one_who_is_removed_in_the_middle_of_a_scene_is_not_named_again(seed):
    removals = [f"/cast remove {each}" for each in ("gran", "twins", "harbour", "knife")]
    script = night(WENNA, *removals, answering({"wins": [False]}), seed=seed, **IN_A_SCENE)
    last = script.lines.index(script.said("cast.done.remove")[-1])
    later = " ".join(line.text for line in script.lines[last + 1 :] if line.style != "page")
    scene_on = [q for q in script.questions if q.id == "night.humour"][4]
    later += " ".join([scene_on.text, *(each.detail for each in scene_on.options)])
    assert script.finished
    assert [each for each in ("her gran", "twins", "the harbour", "Da's") if each in later] == []


PASSAGES = ["Then Orrin waves.", "She thinks of Orrin's hat.", "Orrin would laugh."]


def test_a_name_that_keeps_coming_up_is_offered_once():
    script = night({**WENNA, "night.telling": PASSAGES * 2})
    (offer,) = [each for each in script.questions if each.id == "cast.offer"]
    assert ("Orrin" in offer.text, offer.default) == (True, "no")
    assert "Orrin" not in names(script)
    assert "Orrin" in names(night({**WENNA, "night.telling": PASSAGES, "cast.offer": "yes"}))


def test_her_own_name_the_games_names_and_ordinary_words_are_not_offered():
    passage = "Slowly, Wenna looks for Puck. Nothing. I ask Da."
    script = night({**WENNA, "night.telling": passage, "night.afterwards": passage})
    assert "cast.offer" not in [each.id for each in script.questions]


def test_real_life_words_are_never_a_source():
    notes = [step for n in "1234" for step in ("/private", n, "It is really about Priya")]
    asides = ["/reflect I miss Priya", "/note ring Priya"] * 3
    script = play(
        "end", answering(AMBROSE, "end.parting"), *notes, *asides, until(), length="short"
    )
    assert script.finished
    assert "Priya" not in told(script) + " ".join(each.text for each in script.questions)


def test_rewording_a_regret_keeps_a_handle_that_still_fits_and_replaces_one_that_does_not():
    same = ["/reword", "relationship-1", "The way Tobias laughed"]
    other = ["/reword", "relationship-2", "My brother Kit, who emigrated"]
    cast = play("end", answering(AMBROSE, "end.parting"), *same, *other).sheet["cast"]
    people = {each["name"]: each["gone"] for each in cast if each["kind"] == "person"}
    assert people == {"Tobias": True, "Kit": True}


@pytest.mark.parametrize(
    ("game", "answers", "until"),
    [
        (
            "night",
            {"night.heroine": "own", "night.name": "Her name is Anna."},
            "night.pool.sanguine",
        ),
        ("end", {"end.wizard": "my-own", "end.name": "He is called Anna."}, "end.plain"),
    ],
)
def test_a_name_may_be_given_in_a_sentence(game, answers, until):
    assert play(game, answering(answers, until)).sheet["name"] == "Anna"
