import pytest

from evensong_prompts.games import GAMES
from tests.playthroughs.recording import kept_at, recorded


@pytest.mark.parametrize("game", GAMES)
def test_a_seeded_story_goes_as_it_always_has(game):
    kept = kept_at(game).read_text("utf-8").splitlines()
    assert recorded(game).splitlines() == kept, "if this is meant: python -m tests.playthroughs"
