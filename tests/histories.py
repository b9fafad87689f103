"""Seeded histories of a journal on two machines: `python -m tests.histories 1000 [FIRST]`.

Each mixes play, kills, notes, deletes, a lagging sync, unplugged drives, mdformat and other
people's notes. Every command is the real one, in a process of its own.

With `--encrypted` the journal is so from the start. With `--converting`, either machine may encrypt
or decrypt it at any step.
"""

import json
import os
import re
import signal
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

import mdformat

from evensong_companion import cli
from evensong_companion.cli import opening
from evensong_companion.play import story as open_story
from evensong_companion.stories import saved_stories
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.index.listing import Filters
from evensong_journals.index.query import parse
from evensong_journals.index.searching import search
from evensong_journals.saves.save import Save
from evensong_journals.store import encryption
from evensong_journals.store.encryption import Key
from tests import encrypted
from tests.encrypted import opened
from tests.machines import Machine, Sync, contents
from tests.scripted import Script, app_with

STEPS = 20
WORD = re.compile(r"word\d+x")
ANOTHER_GAME = "---\nstory: {}\nsession: 2\ncharacter: Kat\ngame: night\ndate: 2099-01-01\n---\n"


class History:
    def __init__(self, folder, seed, form):
        self.form = form
        self.random, self.seed = Random(seed), seed
        self.machines = [Machine(folder / name) for name in "AB"]
        self.sync = Sync(*self.machines, self.random)
        self.clock = datetime(2026, 3, 14, 20)
        self.words = {}
        """Each acknowledged word that has not been undone or deleted, and its story."""
        self.count = 0
        self.log, self.tally = [], Counter()

    def run(self):
        acts = [self.play] * 7 + [self.meddle] * 8 + [self.restore, self.delete]
        for machine in self.machines:
            self.command(machine, "config", "journal_dir", machine.journal)
            if self.form == "encrypted":
                self.command(machine, "encrypt", "-y")
        if self.form == "converting":
            acts += [self.convert] * 3
        for number in range(STEPS):
            machine = self.random.choice(self.machines)
            if machine.unplugged and self.random.random() < 0.5:
                self.plug(machine)
            (self.random.choice(acts) if number else self.play)(machine)
            self.check(self.machines)
        self.settle()
        return self.tally

    def settle(self):
        """Once all has synced, either machine has every word."""
        for machine in self.machines:
            if machine.unplugged:
                self.plug(machine)
        self.check(self.machines)
        self.sync.everything()
        if self.form == "converting":
            self.convert_both("encrypt")
        for machine in self.machines:
            self.tally += Counter(self.check([machine]).values())
        if self.form != "plain":
            self.check_unreadable()
            self.convert_both("decrypt")
            for machine in self.machines:
                self.check([machine])

    def convert_both(self, way):
        """The first may be told to finish a `decrypt` that was cut short."""
        for machine in self.machines:
            if "first run: evensong decrypt" in self.command(machine, way, "-y")[1]:
                self.command(machine, "decrypt", "-y")
                self.command(machine, way, "-y")
            assert self.status == 0
            self.sync.everything()
        self.form = way + "ed"

    # What people do.

    def play(self, machine):
        story = self.story_on(machine) if self.random.random() < 0.85 else None
        game = self.random.choice([["night"], ["end", "--length", "short"]])
        command = ["resume", story] if story else ["play", *game, "--seed", self.seed]
        fuse = self.random.choice([None, None, self.random.randrange(40)])
        before, lines, word = set(machine.stories()), self.random.randrange(2, 9), None
        with self.process(machine, command, fuse) as (output, send):
            for message in (json.loads(line) for line in output if line.startswith("{")):
                self.tally[message.get("id")] += message.get("id") in NOTICES
                word = None if message["type"] == "error" else word
                if message["type"] != "ask":
                    continue
                story = story or min(set(machine.stories()) - before)
                if word:
                    self.words[word] = story
                if self.random.random() < 0.1:
                    self.meddle(self.random.choice(self.machines))
                typed, word = self.answer(message, machine, story) if lines else ("/quit", None)
                lines = max(0, lines - 1)
                self.log.append(f"  {message['id']}: {typed}")
                send(typed)

    def answer(self, ask, machine, story):
        luck = self.random.random()
        if ask["id"] == "resume.fork":
            return self.random.choice("12"), None
        if not (ask.get("sheet") or {}).get("name") or luck < 0.3:
            return "", None
        if luck < 0.36:
            return "/x", None
        if luck < 0.44:
            self.forget_last_turn(machine, story)
            return "/undo", None
        word = self.new_word()
        return word if ask["id"] in ("night.prologue", "night.telling") else f"/note {word}", word

    def forget_last_turn(self, machine, story):
        for save in machine.saves.glob(f"{story}*.jsonl"):
            encryption.state.key = Key(encrypted.RECOVERY)
            turns = [turn for turn in Save.read(save).turns if turn.kind != "dropped"]
            for word in WORD.findall(repr(turns[-1])):
                self.words.pop(word, None)

    def convert(self, machine):
        way = self.random.choice(["encrypt", "encrypt", "decrypt"])
        fuse = self.random.choice([None, self.random.randrange(40)])
        with self.process(machine, [way, "-y"], fuse) as (output, _):
            self.log.append(f"  {''.join(output).strip()[-200:]}")
        self.tally[way] += 1

    def meddle(self, machine):
        acts = [self.lagging_sync] * 5 + [self.plug, self.reformat, self.stranger, self.note]
        self.random.choice(acts)(machine)

    def lagging_sync(self, _):
        self.log.append(f"sync {self.sync.some()}")

    def plug(self, machine):
        machine.plug_in() if machine.unplugged else machine.unplug()
        self.log.append(f"{machine} unplugged: {machine.unplugged}")

    def reformat(self, machine):
        ours = contents(machine.journal).keys() - machine.strangers.keys()
        if pages := sorted(name for name in ours if ".md" in name):
            path = machine.journal / self.random.choice(pages)
            options = {"wrap": self.random.choice(["keep", "no", 40, 80])}
            encrypted.rewrite(path, mdformat.text(opened(path).decode(), options=options).encode())
            self.log.append(f"{machine} mdformat {options} {path.name}")

    def stranger(self, machine):
        """Its name may be the very one that a page of ours would take next."""
        taken = sorted(contents(machine.journal))
        names = [f"Chapter {n} conflict {n}.md" for n in (3, 7)] + [
            "Work.md",
            "Work conflict 24.md",
        ]
        names += (f"{name.removesuffix('.md')}-2.md" for name in taken if "conflict" not in name)
        name, word = self.random.choice(names), self.new_word()
        if machine.journal.is_dir() and name not in taken:
            top = self.random.choice(["", ANOTHER_GAME.format(self.story_on(machine))])
            machine.put(machine.journal / name, f"{top}A stranger's {word}\n".encode())
            self.words[word] = ""
            self.log.append(f"{machine} stranger {name} {word}")

    def note(self, machine):
        if story := self.story_on(machine):
            word = self.new_word()
            if self.command(machine, "note", story, word, may_die=True)[0] == 0:
                self.words[word] = story

    def restore(self, machine):
        if story := self.story_on(machine):
            self.command(machine, "restore", story, may_die=True)

    def delete(self, machine):
        if not (story := self.story_on(machine)):
            return
        words = [word for word, its in self.words.items() if its == story]
        status, said = self.command(machine, "delete", story, "-y", may_die=True)
        if "Nothing was deleted" in said or "its key is missing" in said:
            return
        if status == -signal.SIGKILL:
            status, said = self.command(machine, "delete", story, "-y")
        for word in words:
            del self.words[word]
            left = [path for path in holding(word, machine.folder) if str(path) not in said]
            assert not left, f"{word} outlived its deleting in {left}: {said}"
        self.tally["deletes"] += 1

    # What must hold.

    def check(self, machines):
        """How each word is accounted for on one or other of these machines."""
        accounts = {}
        for machine in machines:
            found, reported = self.look(machine)
            accounts = (
                dict.fromkeys(reported, "reported") | accounts | dict.fromkeys(found, "found")
            )
            machine.check_strangers()
        if self.form == "encrypted":
            self.check_unreadable()
        assert not (lost := self.words.keys() - accounts), f"neither found nor reported: {lost}"
        return accounts

    def check_unreadable(self):
        words = [word for word, story in self.words.items() if story]
        assert not (found := encrypted.readable(words, *(m.folder for m in self.machines))), found

    def look(self, machine):
        """The words that a search finds, and those in a file or on a drive that it warns of."""

        def hits(index):
            return {each for each in self.words if search(index, parse(each), Filters(), False, 1)}

        os.environ["EVENSONG_HOME"] = os.fspath(machine.home)
        app, unreadable = app_with(script := Script([])), []
        try:
            found = app.journal.consult(hits)
        except Refusal as refusal:  # A sync has brought the notice, and not yet the key.
            assert (self.form, refusal.key) == ("converting", "encryption.key_missing")
            return set(), {word for word in self.words if holding(word, machine.folder)}
        assert bool(script.said("save.folder_away")) == machine.unplugged
        copies = "\n".join(script.texts("review.index.copy") + script.texts("encryption.copy"))
        saved_stories(app.home, unreadable.append)
        told = {line.id for line in script.lines} | {each.key for each in unreadable}
        halfway = self.form == "converting" and told & HALFWAY
        return found, {
            word
            for word in self.words.keys() - found
            for path in holding(word, machine.folder)
            if machine.unplugged or halfway or str(path) in copies
        }

    # Running things.

    def new_word(self):
        self.count += 1
        return f"word{self.count}x"

    def story_on(self, machine):
        return self.random.choice(machine.stories() or [None])

    def command(self, machine, *words, may_die=False):
        fuse = self.random.randrange(8) if may_die and self.random.random() < 0.2 else None
        with self.process(machine, words, fuse) as (output, _):
            said = "".join(output)
        self.log.append(f"  {self.status} {said.strip()}")
        return self.status, said

    @contextmanager
    def process(self, machine, words, fuse):
        self.clock += timedelta(minutes=50)
        self.log.append(f"{machine} {' '.join(map(str, words))}, fuse {fuse}")
        ours, theirs = (forks := get_context("fork")).Pipe()
        given = (machine.home, words, theirs, fuse, self.clock, self.random.random())
        (child := forks.Process(target=run_evensong, args=given)).start()
        theirs.close()

        def output():
            with suppress(ConnectionError), open(ours.fileno(), closefd=False) as lines:
                for line in lines:
                    assert "Traceback" not in line, line + lines.read()
                    yield line

        try:
            yield output(), lambda line: os.write(ours.fileno(), line.encode() + b"\n")
            child.join()
        finally:
            child.kill()
            ours.close()
        self.status = child.exitcode
        self.tally["kills"] += self.status == -signal.SIGKILL
        assert self.status in (0, 1, -signal.SIGKILL)


def holding(word, folder):
    return [path for path in folder.rglob("*") if path.is_file() and word.encode() in opened(path)]


HALFWAY = {"encryption.still_plain", "encryption.pages_locked", "encryption.unreadable"}
NOTICES = ("resume.fork", "save.played_elsewhere", "save.page_behind", "save.properties_lost")


def run_evensong(home, words, pipe, fuse, clock, seed):
    """It is killed just before or after the write at which the fuse runs out."""

    def burn():
        nonlocal fuse
        if fuse is not None and (fuse := fuse - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def fused(write):
        return lambda *given, **named: (burn(), write(*given, **named), burn())[1]

    for name in ("append", "create_empty", "truncate", "remove"):
        setattr(store, name, fused(getattr(store, name)))
    store.disk._replace = fused(store.disk._replace)
    os.urandom, os.fsync = Random(seed).randbytes, lambda _: None
    opening.now = open_story.now = lambda: clock.astimezone().isoformat()
    os.environ["EVENSONG_HOME"] = os.fspath(home)
    sys.argv[1:] = ["--json", *map(str, words)]
    sys.stdin = os.fdopen(os.dup(pipe.fileno()))
    sys.stdout = sys.stderr = os.fdopen(os.dup(pipe.fileno()), "w")
    cli.main()


def live(form, seed):
    with tempfile.TemporaryDirectory() as folder:
        history = History(Path(folder), seed, form)
        try:
            return history.run()
        except Exception as error:
            print(*history.log, f"History {seed} failed: {error!r}\n", sep="\n", flush=True)
            return Counter(failed=1)


def load_everything():
    """So that no forked command has to."""
    from importlib import import_module

    for name in ("play", "changes", "restore", "config", "encryption"):
        import_module(f"evensong_companion.cli.{name}")
    for name in ("evensong_prompts.end.teller", "evensong_prompts.night.teller"):
        import_module(name)


def main(form, count, first=0):
    load_everything()
    encrypted.one_key_only()
    os.environ[encrypted.VARIABLE] = os.fspath(encrypted.PASSPHRASE_FILE)
    with ProcessPoolExecutor(min(4, os.cpu_count())) as pool:
        tally = sum(pool.map(partial(live, form), range(first, first + count)), Counter())
    print(json.dumps(tally))
    return bool(tally["failed"])


if __name__ == "__main__":
    (form,) = [word[2:] for word in sys.argv[1:] if word.startswith("--")] or ["plain"]
    sys.exit(main(form, *(int(word) for word in sys.argv[1:] if word.isdigit())))
