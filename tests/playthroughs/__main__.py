"""Record the playthroughs afresh, after a change of behaviour that was meant."""

import os
from tempfile import TemporaryDirectory

from evensong_prompts.games import GAMES
from tests.playthroughs.recording import kept_at, recorded

for game in GAMES:
    with TemporaryDirectory() as home:
        os.environ["EVENSONG_HOME"] = home
        kept_at(game).write_text(recorded(game), "utf-8", newline="\n")
