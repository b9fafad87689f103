import re
import tomllib
from collections import Counter

import pytest

from evensong_prompts.book import BUILT_IN, Book, built_in_lines
from evensong_prompts.checking import checked, shapes
from evensong_prompts.template import CHARACTER_BLANKS, PRONOUNS, blanks, fill

BOOK = Book()


def texts(value):
    return [value] if isinstance(value, str) else value


def templates_of(collection):
    fields = shapes()[collection].fields
    return [
        (entry["id"], text)
        for entry in BOOK.entries(collection).values()
        for name, field in fields.items()
        if field.blanks is not None and field.kind is not dict and name in entry
        for text in texts(entry[name])
    ]


def every_template():
    for path in (BUILT_IN / "lines").glob("*.toml"):
        for key, value in built_in_lines(path.stem).items():
            yield from ((key, text) for text in texts(value))
    for collection in shapes():
        yield from templates_of(collection)


@pytest.mark.parametrize("collection", [each for each in shapes() if each != "sayings.words"])
def test_the_built_in_pack_passes_the_check_that_a_players_must(collection):
    group, name = collection.split(".")
    paths = (BUILT_IN / group).glob(f"{name}*.toml")
    entries = [e for path in paths for e in tomllib.loads(path.read_text("utf-8"))[group][name]]
    assert len(checked({group: {name: entries}}, BOOK)[collection]) == len(entries) > 0


@pytest.mark.parametrize("pronouns", PRONOUNS)
def test_every_line_renders_for_every_pronoun_set_with_nothing_unfilled(pronouns):
    for key, template in every_template():
        facts = dict.fromkeys(blanks(template) - CHARACTER_BLANKS | {"name"}, "x")
        text = fill(template.replace("{{", "").replace("}}", ""), facts, pronouns)
        assert not re.search("[{}]", text), (key, text)


def test_a_verb_after_the_characters_pronoun_agrees_with_it():
    fixed = (
        r"\{[Tt]hey\} (?!always|perhaps|sometimes)(is|are|was|were|has|have|does|do|\w+[^s\W]s)\b"
    )
    asked = r"(?<!\w\} )"  # After "{does|do}" or "{has|have}" the verb is bare.
    wrong = [
        (key, found[0])
        for key, text in every_template()
        for found in re.finditer(asked + fixed, text)
        if not re.search(
            r"\b(will|would|can|could|did|must|might|should|shall) $", text[: found.start()], re.I
        )
    ]
    assert wrong == []


@pytest.mark.parametrize(
    "collection",
    [
        "night.situations",
        "night.offers",
        "night.costs",
        "end.encounters",
        "end.temptations",
        "end.refreshes",
    ],
)
def test_no_two_framings_share_a_sentence(collection):
    sentences = {
        (id, sentence.lower())
        for id, text in templates_of(collection)
        for sentence in re.findall(r"[^.!?\s][^.!?]*[.!?]", text)
        if len(sentence.split()) > 1
    }
    uses = Counter(sentence for _, sentence in sentences)
    assert [sentence for sentence, count in uses.items() if count > 1] == []


def test_the_three_decks_hold_the_26_cards_each_with_three_situations():
    cards = BOOK.where("night.cards")
    assert Counter(card["deck"] for card in cards) == {"night": 10, "wilderness": 10, "power": 6}
    assert all(len(BOOK.where("night.situations", card=card["id"])) >= 3 for card in cards)


def test_both_printed_lists_hold_21_names():
    names = Counter(entry["list"] for entry in BOOK.where("oracle.names", game="night"))
    assert names == {"women": 21, "men": 21}


def test_every_power_asks_about_her_desire_in_her_own_words():
    for card in BOOK.where("night.cards", deck="power"):
        assert "“{desire}”" in BOOK.entries("night.powers")[card["id"]]["asks"]


def test_every_offer_is_about_her_promise_grows_from_the_failure_and_names_the_gain():
    offers, costs = BOOK.where("night.offers"), BOOK.where("night.costs")
    assert len(offers) >= 12
    assert len(costs) >= 6
    assert all({"setback", "gain"} <= blanks(offer["scene"]) for offer in offers)
    visitors = [
        each for each in offers if "heroine" not in each and "{breach}" not in each["scene"]
    ]
    assert all("“{promise}”" in entry["scene"] for entry in visitors + costs)
    assert len(visitors) >= 12
    assert sum({"breach", "keeper"} <= blanks(each["scene"]) for each in offers) >= 12
    for heroine in BOOK.entries("night.heroines"):
        assert len(BOOK.where("night.offers", heroine=heroine)) >= 2
