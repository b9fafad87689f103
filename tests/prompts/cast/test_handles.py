import re

import pytest

from evensong_prompts.book import Book
from evensong_prompts.cast.grammar import with_article, worded
from evensong_prompts.cast.proposals import handle_for, less_asides, seems_gone, short_name
from evensong_prompts.night.roles import CAST_BLANKS
from evensong_prompts.night.teller import NightTeller
from evensong_prompts.quoting import title_of
from evensong_prompts.template import CHARACTER_BLANKS, PRONOUNS, blanks, fill
from tests.prompts.test_built_in_pack import every_template

HANDLES = {*CAST_BLANKS, "handle", "member"} - {"breach"}
AWKWARD = [
    "the twins",
    "tobias",
    "harbour",
    "The Old Mill",
    "my father's {knife}",
    "祖母",
    "Ἀλέξης",
]
BLANK = rf"\{{(?i:{'|'.join(sorted(HANDLES))})\}}"
CAST_LINES = [
    (key, text)
    for key, text in every_template()
    # Outside The Night, {place} is a stop on the road.
    if blanks(text) & {*HANDLES, "breach"} and not key.startswith(("end.setting.", "end.plain.at"))
]


@pytest.mark.parametrize("pronouns", PRONOUNS)
@pytest.mark.parametrize("typed", AWKWARD)
def test_every_line_renders_with_an_awkward_handle(typed, pronouns):
    handle = worded(with_article(typed), pronouns)
    assert len(CAST_LINES) > 500
    for key, template in CAST_LINES:
        facts = dict.fromkeys(blanks(template) - CHARACTER_BLANKS | {"name"}, "Xy")
        text = fill(template, facts | dict.fromkeys(HANDLES, handle), pronouns)
        named = len(re.findall(BLANK, template))
        assert text.lower().count(handle.lower()) >= named, (key, text)
        slips = (
            rf"\b(?:the|an?|his|her|their|your) {re.escape(handle)}(?<!^{re.escape(handle)})",
            rf"[.?!] {re.escape(handle)}" if handle[0].islower() else "$^",
            r"twins's|\bmy father|\{(?!knife)",
        )
        bare = re.sub(r"\b(?:gives?|tells?|told|brought|shows?) (?:her|his|their)", "", text)
        assert not re.search("|".join(slips), bare), (key, text)


@pytest.mark.parametrize("pronouns", PRONOUNS)
def test_every_line_renders_when_the_cast_is_missing(pronouns):
    teller = NightTeller(Book(), {"seed": 1, "pronouns": pronouns}, None)
    for key, template in CAST_LINES:
        others = blanks(template) - CHARACTER_BLANKS - {*CAST_BLANKS} | {"name", "breach"}
        text = teller.fill(template, **dict.fromkeys(others, "Xy"))
        assert not re.search(r"[{}]|  | [,.?']s?(?: |$)|^ ", text), (key, text)


def test_no_handle_is_the_subject_of_a_verb_that_shows_number():
    object_of = r"(?:would|towards|over|of|about|to|for|with|on|in|into|from|at|by|as|round) "
    verb = r" (?:is|are|was|were|has|have|does|do|[a-z]+[^su'\W]s)\b"
    wrong = [
        (key, found[0])
        for key, text in CAST_LINES
        for found in re.finditer(rf"(\w+ |^|\W){BLANK}{verb}", text)
        if not re.fullmatch(object_of, found[1])
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("typed", "told", "spoken"),
    [
        ("My mother", "their mother", "your mother"),
        ("her aunts", "their aunts", "your aunts"),
        ("The ring my father gave me", "the ring their father gave them", None),
        ("the boat I built", "“the boat I built”", "“the boat I built”"),
        ("Myrtle", "Myrtle", "Myrtle"),
        ("Theodora", "Theodora", "Theodora"),
    ],
)
def test_a_handle_belongs_to_the_character_whoever_speaks(typed, told, spoken):
    assert worded(typed, "they") == told
    assert worded(typed, "they", spoken_to=True) == (spoken or "the ring your father gave you")


@pytest.mark.parametrize(
    ("handle", "owned"),
    [("the twins", "the twins'"), ("Tobias", "Tobias's"), ("the boss", "the boss's")],
)
def test_a_plural_takes_the_apostrophe_alone(handle, owned):
    assert fill("{person}'s voice", {"person": handle}) == f"{owned} voice"


@pytest.mark.parametrize(
    ("kind", "regret", "handle", "gone"),
    [
        ("relationship", "Tobias, my dead husband, whose coat I still wear", "Tobias", True),
        ("relationship", "My late mother", "my mother", True),
        ("relationship", "His late wife's sister, Agnes", "Agnes", False),
        ("relationship", "My sister, who held me together after Dad died.", "my sister", False),
        ("relationship", "Mrs. Okafor next door", "Mrs. Okafor", False),
        ("relationship", "祖母，她教我写字", "祖母", False),
        ("goal", "A dictionary of the marsh speech, done as far as R", "the dictionary", False),
        ("goal", "I want to finish my novel before I die", "my novel", False),
        ("goal", "I want to visit my daughter in Perth", "the plan to visit my daughter", False),
        ("goal", "Teaching his apprentice to read", "teaching his apprentice", False),
        ("avocation", "Swimming in the river before anyone is up", "swimming", False),
        ("place", "The top of Ben Nevis at sunrise", "the top of Ben Nevis", False),
        ("place", "The back pew at Saint Osyth's", "the back pew", False),
        ("place", "The still room at Hollin", "the still room", False),
        ("place", "her back garden", "her back garden", False),
        ("place", "The place I love most is the quarry", "the quarry", False),
        ("goal", "Finish my next book", "my next book", False),
        ("goal", "My novel is unfinished", "my novel", False),
        ("relationship", "My sister who is ill", "my sister", False),
    ],
)
def test_a_handle_is_proposed_from_a_regret(kind, regret, handle, gone):
    assert (handle_for(regret, kind), seems_gone(regret)) == (handle, gone)


@pytest.mark.parametrize("regret", ["?", "...", "to", "I", "x" * 100_000, "the a is " * 9_000])
def test_any_regret_gets_a_proposal_that_fits(regret):
    assert 0 < len(handle_for(regret, "goal")) <= 60
    assert 0 < len(handle_for(regret, "relationship")) <= 60


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("My gran, who died last spring.", "my gran"),
        ("Her father holds her to it", "her father"),
        ("the little house by the sea", "the little house by the sea"),
        ("“Nan”", "Nan"),
        ("He takes his mother's brass tuning peg.", "his mother's brass tuning peg"),
        ("He calls it 小雨's lessons.", "小雨's lessons"),
        ("My father, Kazimierz", "Kazimierz"),
        ("My best friend is Sam", "Sam"),
        ("My mother is ill", "my mother"),
        ("The field where Da was born", "the field"),
        ("the knife that was Da's", "the knife"),
        ("nobody", ""),
    ],
)
def test_an_answer_is_cut_to_what_it_names(typed, name):
    assert less_asides(typed, person=True) == name


@pytest.mark.parametrize(("name", "opening"), [("ash", "Ash"), ("თემური", "თემური")])
def test_a_name_that_opens_a_sentence_has_a_capital_if_its_script_does(name, opening):
    text = NightTeller(Book(), {"seed": 1}, None).fill("{name} is {name}. {name}!", name=name)
    assert text == f"{opening} is {name}. {opening}!"


def test_a_short_name_passes_over_titles():
    names = ["Ambrose Theodoric Vane", "Mistress Agnes Pell", "The Grey Widow"]
    assert [short_name(each) for each in names] == ["Ambrose", "Agnes", "The Grey Widow"]


@pytest.mark.parametrize(
    ("passage", "title"),
    [
        ("There is a drowned sailor on the wall, mending a net.", "A drowned sailor on the wall"),
        ("At the ford, a boy with a lamp waits for her by the stones", "A boy with a lamp waits"),
        ("the bridge\nIt has no far end.", "The bridge"),
        ("桥上有一个人。他不说话。", "桥上有一个人"),
    ],
)
def test_a_players_scene_is_titled_from_its_opening(passage, title):
    assert title_of(passage) == title
