"""Killing real games at random moments: `python -m tests.crashes 1000`."""

import json
import re
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

from evensong_journals.index import consult
from evensong_journals.index.listing import Filters
from evensong_journals.index.query import parse
from evensong_journals.index.searching import search
from evensong_journals.saves.save import Save
from tests.support import COMMAND, Evensong

WORD = re.compile(r"\bword\d+x\b")


class Trial:
    """One story, played by a program that is killed again and again until the story ends."""

    def __init__(self, home, game, seed):
        self.evensong = Evensong(home)
        self.random = Random(seed)
        self.command = ["play", game, "--seed", str(seed)]
        self.standing = []
        """The word written in each acknowledged turn, or None."""
        self.undone = []
        self.written = self.kills = 0
        self.unsure = None
        self.finished = False

    def play_until_killed(self):
        environment = self.evensong.environment()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            [*COMMAND, "--json", *self.command], env=environment, **pipes
        ) as game:
            killer = threading.Timer(self.random.uniform(0, 0.03), game.kill)
            if self.command == ["resume"] and self.random.random() < 0.15:
                killer = threading.Timer(self.random.uniform(0.1, 0.25), game.kill)
                killer.start()  # While it starts up, and catches its pages up.
            with suppress(BrokenPipeError):
                self._answer(game, killer)
            killer.cancel()
            game.wait()
            with suppress(BrokenPipeError):
                game.stdin.close()
            errors = game.stderr.read()
        self.command = ["resume"]
        if game.returncode == -9:
            self.kills += 1
        elif b"no unfinished story" in errors:
            self.finished = True
        else:
            assert (game.returncode, errors) == (0, b"")

    def _answer(self, game, killer):
        first = True
        for line in game.stdout:
            message = json.loads(line) if line.endswith(b"\n") else {"type": "torn"}
            assert message["type"] != "error", message
            if message["type"] not in ("ask", "end"):
                continue
            if first:
                self.check()
                if killer.ident is None:
                    killer.start()
            elif self.unsure:
                self._acknowledge()
            first = False
            if message["type"] == "end":
                self.finished = message["finished"]
                return
            game.stdin.write(self._next_line(message).encode() + b"\n")
            game.stdin.flush()

    def _next_line(self, ask):
        luck, named = self.random.random(), len(self.standing) > 1
        self.written += 1
        word = f"word{self.written}x"
        if named and luck < 0.15:
            self.unsure = ("undo", None)
            return "/undo"
        if named and luck < 0.17:
            self.unsure = (None, None)
            return "/quit"
        if named and luck < 0.4:
            self.unsure = ("turn", word)
            return f"/note {word}"
        prose = ask["kind"] == "text" and ask["id"] in ("night.telling", "night.lesson")
        self.unsure = ("turn", word if prose else None)
        return word if prose else ""

    def _acknowledge(self):
        (what, word), self.unsure = self.unsure, None
        if what == "undo":
            self.undone.append(self.standing.pop())
        elif what == "turn":
            self.standing.append(word)

    def check(self):
        """Only the one line that was never acknowledged may have gone either way."""
        (path,) = (self.evensong.home / "saves").glob("*.jsonl")
        save = Save.read(path)
        assert not save.damaged
        if len(save.turns) - 1 != len(self.standing):
            self._acknowledge()
        self.unsure = None
        assert len(save.turns) - 1 == len(self.standing)
        words = list(filter(None, self.standing))
        saved = [WORD.findall(json.dumps(turn.answers or turn.lines))[:1] for turn in save.turns]
        assert [word for found in saved for word in found] == words
        pages = "\n".join(path.read_text("utf-8") for path in self.evensong.pages())
        assert Counter(re.findall(r"^> (word\d+x)$", pages, re.MULTILINE)) == Counter(words)
        assert not any(sitting.theirs for sitting in save.sittings.values())
        wanted = dict.fromkeys(filter(None, self.undone), 0) | dict.fromkeys(words, 1)

        def hits(index):
            return {word: len(search(index, parse(word), Filters(), True, 9)) for word in wanted}

        home = self.evensong.home
        assert consult(home / "journals", home / "index.db", hits) == (wanted, [])


def kill_and_resume(folder, kills, seed=0):
    """Returns how many stories it took."""
    stories = 0
    while kills > 0:
        stories += 1
        game = ("end", "night")[stories % 2]
        trial = Trial(folder / str(stories), game, seed + stories)
        while not trial.finished and trial.kills < min(kills, 25):
            trial.play_until_killed()
        kills -= trial.kills
        if not trial.finished:
            trial.evensong.messages("resume")
        trial.check()
    return stories


def main(kills, lanes=4):
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(lanes) as pool:
        shares = [
            (Path(scratch, str(n)), len(range(n, kills, lanes)), n * kills) for n in range(lanes)
        ]
        stories = sum(pool.map(lambda share: kill_and_resume(*share), shares))
    print(f"{kills} kills over {stories} stories: nothing lost")


if __name__ == "__main__":
    main(int(sys.argv[1]))
