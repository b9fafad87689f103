"""Starting, answering, resuming and undoing, timed from outside the process. For Linux."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

import pexpect

from evensong_journals.saves.save import Save
from evensong_prompts.end import PACES
from tests.benchmarks.jrnl_peer import jrnl_command
from tests.support import COMMAND, Evensong

RUNS = 21
PASSAGE = "She sets the lantern on the wall, and counts the windows that are still lit. " * 4


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def peak_memory(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def at_a_terminal(evensong, *arguments):
    environment = evensong.environment(TERM="xterm-256color")
    game = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *arguments], env=environment, use_poll=True)
    game.delaybeforesend = game.delayafterread = None
    return closing(game)


def starts(folder):
    """Seconds until the prompt is drawn, or jrnl has exited, each on a pseudo-terminal."""
    jrnl, evensong = jrnl_command(folder), Evensong(folder / "starts")

    def peer():
        began = time.perf_counter()
        with closing(pexpect.spawn(jrnl[0], [*jrnl[1:], "--list"])) as process:
            process.expect(pexpect.EOF)
            return time.perf_counter() - began

    def start(*arguments):
        began = time.perf_counter()
        with at_a_terminal(evensong, "play", *arguments) as game:
            game.expect(r"Enter for (more|.*>)")
            return time.perf_counter() - began

    trials = {
        "jrnl": peer,
        "`--version`": lambda: timed(lambda: evensong("--version")),
        "The Night, `--plain`": lambda: start("night", "--plain"),
        "Facing the End, `--plain`": lambda: start("end", "--plain"),
        "The Night, full REPL with voice": lambda: start("night", "--voice"),
        "Facing the End, full REPL with voice": lambda: start("end", "--voice"),
    }
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(RUNS)]
    return {name: median(each[name] for each in rounds) for name in trials}


def answers(evensong, seed, length, stop_at=None, pace="table"):
    """Seconds from each answer to the next question, writing a passage wherever one is invited."""
    seconds = []
    with evensong.driven("play", "end", "--length", length, "--seed", seed, "--pace", pace) as game:
        while game.asked["type"] == "ask" and game.asked["id"] != stop_at:
            invited = game.asked["kind"] == "text" and not game.asked["default"]
            seconds.append(timed(lambda invited=invited: game.send(PASSAGE * invited)))
    return seconds


def bare_fsync(folder):
    with (folder / "bare").open("ab", buffering=0) as file:

        def append():
            file.write(b"x" * 1000)
            os.fsync(file.fileno())

        return median(timed(append) for _ in range(200))


def repl_memory(folder):
    arguments = ("play", "end", "--length", "long", "--voice")
    with at_a_terminal(Evensong(folder / "memory"), *arguments) as game:
        peak = 0
        while game.expect([r"\x1b\[\?2004h", "story is finished"]) == 0:
            peak = peak_memory(game.pid)
            game.send("\r")
            game.expect(r"\x1b\[\?2004l")
        return peak


def stretched(folder, times):
    """A standard story up to the Ritual's dice, its road walked so many times in one session."""
    evensong = Evensong(folder / f"story-{times}")
    answers(evensong, 1, "standard", stop_at="reflection")
    (path,) = (evensong.home / "saves").glob("*.jsonl")
    save = Save.read(path)
    save.turns += save.turns[1:] * (times - 1)
    save.sittings = {1: replace(save.sittings[1], file="", whole=False, closing=[])}
    save.rewrite()
    shutil.rmtree(evensong.home / "journals")
    evensong.messages("resume")
    return evensong, len(save.turns)


def resume_and_undo(evensong):
    """On a fresh copy, so that it undoes into the long page of the first session."""
    copy = Evensong(evensong.home.with_suffix(".copy"))
    shutil.copytree(evensong.home, copy.home)
    os.sync()
    began = time.perf_counter()
    with copy.driven("resume") as game:
        resumed = time.perf_counter() - began
        first, *later = (timed(lambda: game.send("/undo")) for _ in range(10))
        memory = peak_memory(game.process.pid)
    shutil.rmtree(copy.home)
    return resumed, first, median(later), memory


def long_answer(folder, characters):
    with Evensong(folder / f"answer-{characters}").driven("play", "night") as game:
        game.send("")
        seconds = timed(lambda: game.send((PASSAGE * 400)[:characters]))
        return seconds, peak_memory(game.process.pid)


def long_page(evensong):
    """Indexing and searching the story's one page."""
    (evensong.home / "index.db").unlink(missing_ok=True)
    began = time.perf_counter()
    command = [*COMMAND, "search", "lantern"]
    process = subprocess.Popen(command, env=evensong.environment(), stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        begun = starts(folder)
        print("| Start to first question | Time | Over jrnl's start |\n|---|---|---|")
        for name, seconds in begun.items():
            print(f"| {name} | {seconds * 1000:.0f} ms | {seconds / begun['jrnl']:.2f} |")

        print("\n| In play | Measured |\n|---|---|")
        for pace in PACES:
            games = [answers(Evensong(folder / pace), seed, "long", pace=pace) for seed in range(8)]
            late = [1000 * each for game in games for each in game[len(game) // 2 : -1]]
            print(f"| An answer at {pace} pace, median of {len(late)} | {median(late):.1f} ms |")
            print(f"| The same, 99th percentile | {quantiles(late, n=100)[-1]:.1f} ms |")
        print(f"| One bare `fsync` | {bare_fsync(folder) * 1000:.2f} ms |")
        print(f"| Peak memory, full REPL, long game | {repl_memory(folder):.0f} MB |")

        (usual, turns), (long, more) = stretched(folder, 1), stretched(folder, 10)
        size, larger = (each.pages()[0].stat().st_size for each in (usual, long))
        print("\n| | Usual | Ten times | Ratio |\n|---|---|---|---|")
        print(f"| Turns in the story | {turns:,} | {more:,} | |")
        print(f"| Size of its page | {size // 1000} kB | {larger // 1000} kB | |")
        names = ["`resume`", "First `/undo`", "Each later `/undo`", "Memory"]
        names += ["Indexing the page", "Memory", "An answer of 10,000 characters", "Memory"]
        runs = {(usual, 10_000): [], (long, 100_000): []}
        for _ in range(RUNS):  # In turns, so that the machine's moods fall on both alike.
            for (story, characters), rows in runs.items():
                answer = long_answer(folder, characters)
                rows.append((*resume_and_undo(story), *long_page(story), *answer))
        one, ten = (map(median, zip(*rows, strict=True)) for rows in runs.values())
        for name, *pair in zip(names, one, ten, strict=True):
            cells = [f"{n:.0f} MB" if name == "Memory" else f"{n * 1000:.1f} ms" for n in pair]
            print(f"| {name} | {' | '.join(cells)} | {pair[1] / pair[0]:.2f} |")


if __name__ == "__main__":
    main()
