import pytest

from evensong_prompts.book import Book
from evensong_prompts.night.roles import roles_in
from evensong_prompts.template import blanks, fill
from tests.prompts.cast.playing import WENNA, answering, night, told
from tests.scripted import page, play, resume

BOOK = Book()
HERS = ("her gran", "the twins", "the harbour", "da's knife")
SEEDS = range(8)


def with_cast(script, handles=HERS):
    return [each for each in script.texts("night.scene") if any(h in each.lower() for h in handles)]


def entries_dealt(script, collection):
    titles = [line.text.rpartition(": ")[2] for line in script.said("night.heading")]
    return [each for title in titles for each in BOOK.where(collection, title=title)]


def test_every_card_has_situations_with_a_role_and_each_leads_on():
    for card in BOOK.where("night.cards"):
        situations = BOOK.where("night.situations", card=card["id"])
        assert sum(bool(roles_in(each)) for each in situations) >= 1 + (card["deck"] != "power")
        needed = {
            "night": {"onward", "prize", "prize_told", "loss", "loss_told"},
            "wilderness": {"onward", "covets", "returns"},
        }.get(card["deck"], set())
        assert all(needed <= each.keys() for each in situations)
        assert all(roles_in(each) <= blanks(each["scene"]) for each in situations)


def test_ten_stories_each_use_the_cast_twice_and_repeat_no_scene_while_a_card_has_another():
    stories = [night(seed=seed) for seed in range(10)]
    assert min(len(with_cast(each)) for each in stories) >= 2
    dealt = [entry for each in stories for entry in entries_dealt(each, "night.situations")]
    assert len(dealt) == 50
    for card in BOOK.entries("night.cards"):
        ids = [entry["id"] for entry in dealt if entry["card"] == card]
        assert len(set(ids[:4])) == len(ids[:4])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cast_of_one_is_in_two_scenes(seed):
    script = night({"night.heroine": "own", "night.place": "Saltby"}, seed=seed)
    assert len(with_cast(script, ["saltby"])) >= 2


@pytest.mark.parametrize("seed", range(16))
def test_the_gone_are_never_met_and_no_scene_puts_her_in_a_boat(seed):
    dealt = entries_dealt(night({**WENNA, "cast.gone": "gone"}, seed=seed), "night.situations")
    assert len(dealt) == 5
    assert [e["id"] for e in dealt if roles_in(e, ["living"]) or "ferry" in e["scene"]] == []


def test_she_is_on_the_ferry_only_if_she_has_promised_nothing_about_boats():
    other = {**WENNA, "night.promise": "Never to sing", "night.breach": "sing"}
    assert "ferry" not in night(seed=4).texts("night.scene")[0]
    assert "ferry" in night(other, seed=4).texts("night.scene")[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_scene_opens_from_the_one_before(seed):
    script = night(seed=seed)
    *before, _ = entries_dealt(script, "night.situations")
    assert script.texts("night.onward") == [
        fill(each["onward"], {"name": "Wenna"}, "she") for each in before
    ]


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("fourth", [True, False])
def test_what_act_one_gives_or_takes_is_at_stake_in_act_two_and_the_power_knows(first, fourth):
    script = night(wins=[first, True, True, fourth])
    what = entries_dealt(script, "night.situations")[0]["prize" if first else "loss"]
    _, at_stake, settled = script.texts("night.token")
    assert fill(what, {}, "she").lower() in at_stake.lower()
    assert ("wild" not in settled) == fourth
    (power,) = script.said("night.power.asks")
    (entry,) = BOOK.where("night.powers", name=power.title)
    knows = entry["knows_held" if fourth else "knows_lost"]
    assert power.text.startswith(fill(knows, {"token": fill(what, {"their": "your"})}))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_promise_scene_offers_the_very_thing_and_the_keeper_is_felt(seed):
    offers = night(wins=[False] * 5, seed=seed).texts("night.offer")
    assert len(set(offers)) == 5
    assert all("step into a boat" in each and "her gran" in each for each in offers)


def test_the_visitors_come_to_one_who_has_not_said_what_breaking_it_would_be():
    offers = night({**WENNA, "night.breach": ""}, wins=[False] * 5).texts("night.offer")
    assert ["“I will never set foot in a boat”" in each for each in offers] == [True] * 5


def test_a_breach_that_cannot_follow_to_is_asked_for_again():
    script = night({**WENNA, "night.breach": ["Going to sea", "sing at sea"]}, wins=[False])
    assert "sing at sea" in script.texts("night.offer")[0]


@pytest.mark.parametrize("heroine", BOOK.entries("night.heroines"))
def test_a_ready_made_heroine_has_her_cast_and_her_own_two_scenes_first(heroine):
    chosen = {"night.heroine": "others", "night.ready_made": heroine}
    script = night(chosen, wins=[False, False])
    assert [each["kind"] for each in script.sheet["cast"]] == ["person", "person", "place", "thing"]
    assert [each.get("heroine") for each in entries_dealt(script, "night.offers")] == [heroine] * 2


def test_her_own_scenes_go_when_someone_whom_they_name_leaves_the_cast():
    chosen = {"night.heroine": "others", "night.ready_made": "avis"}
    failing = answering({"wins": [False, False]})
    script = night(chosen, "/cast remove Father", failing, until="night.prologue")
    assert ["Father" in each for each in script.texts("night.offer")] == [False, False]


def before_a_power(terms, won=True, seed=1, **more):
    script = night({**WENNA, "night.bargain": terms, **more}, wins=[True] * 4 + [won], seed=seed)
    (power,) = BOOK.where("night.powers", name=script.said("night.power.price")[0].title)
    worded = {
        k: fill(v, {"name": "Wenna", "desire": "", "token": ""}, "she") for k, v in power.items()
    }
    return script, {field for field, text in worded.items() if text in told(script)}


@pytest.mark.parametrize(
    ("terms", "won", "heard"),
    [
        ("pay", True, {"paid", "grants", "owed"}),
        ("refuse", True, {"refused", "grants_refused", "spared"}),
        ("offer", True, {"offered", "grants_offered", "spared"}),
        ("pay", False, {"paid", "denies", "spared"}),
        ("offer", False, {"offered", "denies", "spared"}),
    ],
)
def test_the_power_and_the_epilogue_hold_to_the_bargain(terms, won, heard):
    script, fields = before_a_power(terms, won, **{"night.offering": "Her singing voice."})
    assert fields - {"id", "name", "price", "fee"} == heard
    assert ("“Her singing voice”" in told(script)) == (terms == "offer" and won)


def test_the_bargain_changes_no_dice():
    stories = [play("night", answering({"night.bargain": t}), seed=3) for t in ("pay", "refuse")]
    assert all("night.bargain" in [each.id for each in s.questions] for s in stories)
    pay, refuse = ([line.facts for line in s.said("night.result")] for s in stories)
    assert pay == refuse


@pytest.mark.parametrize(
    ("sentence", "reply"),
    [
        ("She lays her red hair on the stones", "offered"),
        ("She offers the knife instead, handle first", "offered"),
        ("She shakes her head and keeps her hands behind her back", "refused"),
        ("no stool, but you can have my compass and ill name a cape after you", "offered"),
        ("You shall not have it, not for anything", "refused"),
        ("She will not pay that.", "refused"),
        ("She agrees, and her voice is steady", "paid"),
    ],
)
def test_the_bargain_can_be_told_in_a_sentence(sentence, reply):
    script, fields = before_a_power([sentence])
    assert reply in fields
    assert "night.offering" not in [each.id for each in script.questions]
    assert sentence in page()


def test_a_choice_told_in_her_own_words_is_not_told_again_as_another_deed():
    script = night({**WENNA, "night.forswear": ["She leaps in and rows.", "break"]}, wins=[False])
    assert script.texts("night.broken")[0].startswith("It is done, and Wenna has ")


def test_a_scene_of_ones_own_has_a_title_and_its_player_tells_how_it_turns_out():
    mine = "/mine A drowned sailor sits on the wall, mending a net."
    night(WENNA, mine, answering({"wins": []}, "night.afterwards"), until="night.humour")
    script = resume("He lets her by.")
    assert script.questions[0].text == "It is your scene. How does it turn out?"
    assert "### A drowned sailor sits on the wall\n" in page()
    assert "He lets her by." in page()
    assert "the way is open" not in page()


def test_a_sentence_that_names_a_humour_is_guessed_to_be_that_one():
    script = night(WENNA, "No, she is being Melancholic about it.", until="night.humour")
    assert script.question.default == "melancholic"


@pytest.mark.parametrize(
    ("promise", "example"),
    [
        ("I will never set foot in a boat", "set foot in a boat"),
        ("Never to sing, as long as I live", "sing"),
        ("He promised to take over the forge.", "refuse to take over the forge"),
        ("Silence", "step into a boat"),
    ],
)
def test_the_example_of_a_breach_is_made_from_her_promise(promise, example):
    script = night({**WENNA, "night.promise": promise}, until="night.breach")
    assert script.question.text.endswith(f"such as: {example}.")


def test_a_token_that_she_has_traded_does_not_come_home_with_her():
    def dawn(offered):
        answers = {**WENNA, "night.bargain": "offer", "night.offering": offered}
        return night(answers, seed=23).texts("night.epilogue")[1]

    assert "daisy" not in dawn("The daisy in her buttonhole")
    assert "to show that it happened" in dawn("A song")
