"""Review in a large journal, against jrnl and grep on the same text. Whole processes are timed.

python -m tests.benchmarks.journal [PAGES...]
"""

import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

from evensong_journals.pages.page import Block, FrontMatter
from evensong_journals.pages.writer import render_block, render_front
from evensong_prompts.book import BUILT_IN
from tests.benchmarks.jrnl_peer import jrnl_command
from tests.support import COMMAND

WORDS_A_PAGE = 1500
RARE, COMMON = "quillwort", "the"
NEAR = ("quilwort", "the bit where there was quilwort in the pools by the lanterns")
RUNS = 9


class Prose:
    """Words as unevenly frequent as a language's: the games' own, then a long tail of made-up."""

    def __init__(self):
        self.random = random.Random(1)
        text = " ".join(path.read_text("utf-8") for path in sorted(BUILT_IN.glob("[ne]*/*.toml")))
        words = list(dict.fromkeys([COMMON, *re.findall(r"\b[a-z]+\b", text)]))
        self.words = words + [self.random.choice(words) + each for each in words * 5]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def __call__(self, count):
        words = self.random.choices(self.words, cum_weights=self.weights, k=count)
        return " ".join(
            " ".join(words[at : at + 12]).capitalize() + "." for at in range(0, count, 12)
        )


def page_blocks(prose, number, game):
    """Eight scenes. Every page has lessons or Regrets, and one in twenty has been hand-edited."""
    yield Block("title", f"Heroine {number}")
    for scene in range(8):
        yield Block("scene", prose(3).rstrip("."))
        yield Block("card", "Gloucester, King Lear", f"{prose(8)}\n{prose(8)}")
        yield Block("narration", "", f"{prose(36)} “{prose(8)}”")
        yield Block("player", "", f"{prose(48)}\n\n{prose(33)}")
        yield Block("narration", "", prose(20))
        yield Block("mechanics", "Success, by 2", f"{prose(8)}\nNow: Grief {scene % 4}.")
        if scene % 3 == 1 and game == "night":
            yield Block(
                "lesson", f"About {('herself', 'the world', 'her Desire')[scene // 3]}", prose(12)
            )
        elif scene % 3 == 1:
            yield Block("regret", "Dream: overcome. Grief 2", f"Goal: {prose(5)}\n\n{prose(7)}")
    if number % 100 == 7:
        yield Block("aside", "Aside", f"There was {RARE} in the pool.")


def write_journal(folder, pages):
    """Evensong's pages, and one jrnl diary that holds the same text."""
    prose = Prose()
    (folder / "journals").mkdir(parents=True)
    with (folder / "diary.txt").open("w", encoding="utf-8") as diary:
        for number in range(pages):
            day, game = date(2000, 1, 1) + timedelta(number // 2), ("night", "end")[number % 2]
            front = FrontMatter(
                f"{day}-{game}", 1, game, f"Heroine {number}", day, ("evensong", game)
            )
            body = "".join(map(render_block, page_blocks(prose, number, game)))
            if number % 20 == 0:
                body += f"\n- **{prose(4)}** {prose(8)}\n- [{prose(2)}](elsewhere.md)\n"
            path = folder / "journals" / f"{day}-heroine-{number}.md"
            path.write_text(render_front(front) + body, encoding="utf-8")
            diary.write(f"[{day} 09:00] Heroine {number}\n{body}\n")


def write_notes(folder, count):
    """Short notes that are not Evensong's, as in a vault, and a jrnl diary of the same text."""
    prose = Prose()
    (folder / "journals").mkdir(parents=True)
    with (folder / "diary.txt").open("w", encoding="utf-8") as diary:
        for number in range(count):
            day = date(2000, 1, 1) + timedelta(number // 2)
            body = f"{prose(150)}\n\n{prose(150)} {RARE * (number % 100 == 7)}\n"
            (folder / "journals" / f"{day} {number}.md").write_text(body, encoding="utf-8")
            diary.write(f"[{day} 09:00] Note {number}\n{body}\n")


def run(command, home, typed=b""):
    """Seconds, peak megabytes and output."""
    environment = {**os.environ, "EVENSONG_HOME": str(home)}
    # An installed program has its bytecode, as jrnl does.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile() as answers, tempfile.TemporaryFile() as output:
        answers.write(typed)
        answers.seek(0)
        began = time.perf_counter()
        child = subprocess.Popen(
            command, stdin=answers, stdout=output, stderr=subprocess.STDOUT, env=environment
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - began, status
        output.seek(0)
        text = output.read().decode()
    assert status == 0, text
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), text


def measure(folder, pages):
    write_journal(folder, pages)
    peer = [*jrnl_command(folder), "-contains", RARE, "--short"]
    searches = [run(peer, folder) for _ in range(3)]
    assert searches[0][2].count("Heroine") == len(range(7, pages, 100))
    figures = {"jrnl search": statistics.median(each[0] for each in searches)}
    figures["index from nothing"], memory, _ = run([*COMMAND, "reindex"], folder)
    memory = f"{memory:.0f} MB, and {(folder / 'index.db').stat().st_size / 2**20:.0f} MB"
    found = run([*COMMAND, "search", RARE, "--limit", "0"], folder)[2]
    assert found.count(RARE) == len(range(7, pages, 100))

    commands = {"grep -r": [shutil.which("grep"), "-ri", RARE, folder / "journals"]}
    for words in (f"search {RARE}", f"search {COMMON}", "list", "lessons", "regrets"):
        commands[words] = [*COMMAND, *words.split()]
    for words in NEAR:
        assert "come near" in run([*COMMAND, "search", *words.split()], folder)[2]
        commands[f"near: {words}"] = [*COMMAND, "search", *words.split()]
    for words in ("list", "lessons", "regrets"):
        commands[f"{words} --json (every row)"] = [*COMMAND, words, "--json"]
    play = [*COMMAND, "play", "night", "--seed", "1"]
    times = {name: [] for name in [*commands, "play a story", "play a story, empty journal"]}
    # Taking turns spreads the machine's moods over all of them alike.
    for _ in range(RUNS):
        for name, command in commands.items():
            times[name].append(run(command, folder)[0])
    for _ in range(RUNS):
        times["play a story"].append(run(play, folder, b"\n" * 500)[0])
        times["play a story, empty journal"].append(run(play, folder / "empty", b"\n" * 500)[0])
    return figures | {name: statistics.median(each) for name, each in times.items()}, memory


def measure_notes(folder, count):
    write_notes(folder, count)
    run([*COMMAND, "reindex"], folder)
    commands = {
        "jrnl search": [*jrnl_command(folder), "-contains", RARE, "--short"],
        "grep -r": [shutil.which("grep"), "-ri", RARE, folder / "journals"],
        f"search {RARE}": [*COMMAND, "search", RARE],
    }
    rounds = [{name: run(each, folder)[0] for name, each in commands.items()} for _ in range(RUNS)]
    return {name: statistics.median(each[name] for each in rounds) for name in commands}


def main():
    sizes = [int(word) for word in sys.argv[1:]] or [1_000, 10_000]
    results = {}
    for pages in sizes:
        with tempfile.TemporaryDirectory() as folder:
            results[pages] = measure(Path(folder), pages)
    print(f"| Pages of {WORDS_A_PAGE:,} words | " + " | ".join(f"{n:,}" for n in sizes), end=" | ")
    print(f"jrnl's search over this, at {sizes[-1]:,} |\n" + "|---" * (len(sizes) + 2) + "|")
    largest, _ = results[sizes[-1]]
    for name, seconds in largest.items():
        cells = " | ".join(f"{results[pages][0][name]:.3f} s" for pages in sizes)
        print(f"| {name} | {cells} | {largest['jrnl search'] / seconds:.2f} |")
    print("| memory to index, and its file | " + " | ".join(results[n][1] for n in sizes) + " | |")
    with tempfile.TemporaryDirectory() as folder:
        notes = measure_notes(Path(folder), sizes[-1])
    print(f"\n| {sizes[-1]:,} notes of 300 words | Time | jrnl's search over this |\n|---|---|---|")
    for name, seconds in notes.items():
        print(f"| {name} | {seconds:.3f} s | {notes['jrnl search'] / seconds:.2f} |")


if __name__ == "__main__":
    main()
