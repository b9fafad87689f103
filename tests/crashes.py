"""Killing real games at random moments: `python -m tests.crashes 1000 [--encrypted]`."""

import json
import multiprocessing
import os
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

from evensong_companion import cli
from evensong_companion.cli.app import App
from evensong_journals.index import consult
from evensong_journals.index.listing import Filters
from evensong_journals.index.query import parse
from evensong_journals.index.searching import search
from evensong_journals.saves.save import Save
from tests.encrypted import RECOVERY_FILE, VARIABLE, give_key, opened, readable
from tests.support import Evensong

WORD = re.compile(r"\bword\d+x\b")


# Each game is a process of its own, forked with its imports done, since nothing is written then.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        "tests.support",
        "evensong_journals.index.searching",
        "evensong_companion.cli.play",
        "evensong_prompts.end.teller",
        "evensong_prompts.night.teller",
    ]
)


def use(home):
    os.environ.update({"EVENSONG_HOME": os.fspath(home), VARIABLE: os.fspath(RECOVERY_FILE)})


def run_evensong(home, arguments, pipe):
    use(home)
    sys.argv[1:] = ["--json", *arguments]
    sys.stdin = os.fdopen(os.dup(pipe.fileno()))
    sys.stdout = sys.stderr = os.fdopen(os.dup(pipe.fileno()), "w")
    cli.main()


class Trial:
    """One story, played by a program that is killed again and again until the story ends."""

    def __init__(self, home, game, seed, encrypted):
        if encrypted:
            give_key(home)
        use(home)
        App({}).unlock()
        self.encrypted = encrypted
        self.evensong = Evensong(home)
        self.random = Random(seed)
        self.command = ["play", game, "--seed", str(seed)]
        self.standing = []
        """The word written in each acknowledged turn, or None."""
        self.undone = []
        self.written = self.kills = 0
        self.unsure = None
        self.finished = False
        self.took = {"opening": 0, "answering": 0}
        """Kills are timed by these, so that they land in the work however busy the machine is."""

    def play_until_killed(self):
        ours, theirs = FORKS.Pipe()
        game = FORKS.Process(target=run_evensong, args=(self.evensong.home, self.command, theirs))
        game.start()
        theirs.close()
        with ours, open(ours.fileno(), "rb", closefd=False) as output, suppress(ConnectionError):
            self._answer(game, output, lambda line: os.write(ours.fileno(), line.encode() + b"\n"))
        game.join()
        self.command = ["resume"]
        self.kills += game.exitcode == -9
        assert game.exitcode in (0, -9) or self.finished

    def _answer(self, game, output, send):
        def kill_during(work):
            time.sleep(self.random.uniform(0, 1.2) * self.took[work])
            game.kill()

        work, began, answers = "opening", time.monotonic(), self.random.randrange(8)
        if self.command == ["resume"] and not answers:
            kill_during(work)
        for line in output:
            if b"no unfinished story" in line:
                self.finished = True
                return
            message = json.loads(line) if line.endswith(b"\n") else {"type": "torn"}
            assert message["type"] != "error", message
            if message["type"] not in ("ask", "end"):
                continue
            if answers > 0:
                self.took[work] = time.monotonic() - began
            if work == "opening":
                self.check()
            elif self.unsure:
                self._acknowledge()
            if message["type"] == "end":
                self.finished = message["finished"]
                return
            work, began, answers = "answering", time.monotonic(), answers - 1
            send(self._next_line(message))
            if answers <= 0:
                kill_during(work)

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
        home = self.evensong.home
        (path,) = (home / "saves").glob("*.jsonl")
        save = Save.read(path)
        assert not save.damaged
        if len(save.turns) - 1 != len(self.standing):
            self._acknowledge()
        self.unsure = None
        assert len(save.turns) - 1 == len(self.standing)
        words = list(filter(None, self.standing))
        saved = [WORD.findall(json.dumps(turn.answers or turn.lines))[:1] for turn in save.turns]
        assert [word for found in saved for word in found] == words
        pages = "\n".join(opened(path).decode() for path in home.glob("journals/[!.]*.md*"))
        assert Counter(re.findall(r"^> (word\d+x)$", pages, re.MULTILINE)) == Counter(words)
        assert not any(sitting.theirs for sitting in save.sittings.values())
        wanted = dict.fromkeys(filter(None, self.undone), 0) | dict.fromkeys(words, 1)

        def hits(index):
            return {word: len(search(index, parse(word), Filters(), True, 9)) for word in wanted}

        assert consult(home / "journals", home / "index.db", hits) == (wanted, [])
        assert not (self.encrypted and readable(wanted, home))


def kill_and_resume(folder, kills, seed=0, encrypted=False):
    """Returns how many stories it took, and how many lines were sent."""
    stories = sent = 0
    while kills > 0:
        stories += 1
        game = ("end", "night")[stories % 2]
        trial = Trial(folder / str(stories), game, seed + stories, encrypted)
        while not trial.finished and trial.kills < min(kills, 25):
            trial.play_until_killed()
        kills -= trial.kills
        if not trial.finished:
            trial.evensong.messages("resume")
        trial.check()
        sent += trial.written
    return Counter(stories=stories, sent=sent)


def main(kills, encrypted, lanes=4):
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(lanes) as pool:
        shares = [
            pool.submit(
                kill_and_resume,
                Path(scratch, str(n)),
                len(range(n, kills, lanes)),
                n * 99,
                encrypted,
            )
            for n in range(lanes)
        ]
        done = sum((share.result() for share in shares), Counter())
    print(f"{kills} kills in {done['sent']} lines over {done['stories']} stories: nothing lost")


if __name__ == "__main__":
    main(int(sys.argv[1]), "--encrypted" in sys.argv)
