import pytest

from evensong_prompts.template import blanks, fill


@pytest.mark.parametrize(
    ("pronouns", "filled"),
    [
        ("she", "She walks to her sister, by herself."),
        ("he", "He walks to his brother, by himself."),
        ("they", "They walk to their sibling, by themself."),
    ],
)
def test_a_line_agrees_with_the_pronouns(pronouns, filled):
    assert fill("{They} {walks|walk} to {their} {sister}, by {themself}.", {}, pronouns) == filled


@pytest.mark.parametrize(("count", "filled"), [(0, "0 dice"), (1, "1 die"), (2, "2 dice")])
def test_a_word_agrees_with_a_number(count, filled):
    assert fill("{count} {count:die|dice}", {"count": count}) == filled


def test_a_players_words_are_never_a_template():
    assert fill("{promise}", {"promise": "{they} {{ {a|b}"}) == "{they} {{ {a|b}"


@pytest.mark.parametrize("template", ["{name.__class__}", "{name[0]}", "{name!r}", "{0}", "{"])
def test_a_template_cannot_reach_into_a_fact(template):
    assert fill(template, {"name": "Avis"}) == template
    assert blanks(template) == {template}


@pytest.mark.parametrize(
    ("promise", "filled"),
    [("I will", "“I will”."), ("I will.", "“I will.”"), ("Never!", "“Never!”")],
)
def test_a_quotation_ends_with_one_stop(promise, filled):
    assert fill("“{promise}”.", {"promise": promise}) == filled
