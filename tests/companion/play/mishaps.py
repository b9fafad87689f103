"""One seeded story in which everything goes wrong, with a model of what must be left."""

import errno
import os
import re
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

from evensong_companion.home import find_home
from evensong_companion.story_files import live_pages
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.index import consult
from evensong_journals.pages.links import lift_links
from evensong_journals.pages.live import LivePages
from evensong_journals.pages.rendering import rendered
from evensong_journals.saves.save import Save
from evensong_journals.store import decode
from tests.scripted import play, resume, save_path

PASSAGE = re.compile(r"^> (word\d+x)$", re.MULTILINE)
WRITES = [(os, "truncate"), (Path, "touch"), (Path, "unlink"), (Path, "replace"), (Save, "_append")]
COMMANDS = ["/undo"] * 4 + ["/undo 7", "/another", "/x", "/veil", "/repeat", "/why", "/sheet"]


class Crash(BaseException):
    pass


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def scenes(turns):
    return {n["text"] for turn in turns for n in turn.lines if n["id"].endswith(".scene")}


class Mishaps:
    def __init__(self, seed):
        self.game, self.seed, self.random = ("night", "end")[seed % 2], seed, Random(seed)
        self.home = find_home()
        self.folder = self.home.journals
        """Where the pages are, which is elsewhere while their drive is unplugged."""
        self.meddling = self.random.choice([0, 0.03, 0.1])
        self.read_only = self.crashed = self.edited = self.held = False
        self.fuse = self.wreck = None
        self.count = 0
        self.standing = {}
        """Each acknowledged word, and the number of the turn that holds it."""
        self.undone, self.removed, self.secrets = set(), set(), set()
        self.theirs = {}
        """What the player last saved in each page that they edited."""
        self.dropped = set()

    def run(self, sessions=8):
        with ExitStack() as patches:
            patches.enter_context(patch.object(os, "fsync", lambda _: self._may_crash()))
            patches.enter_context(patch.object(store.disk, "private", self._open_page))
            patches.enter_context(patch.object(LivePages, "let_stand", self._watched_let_stand()))
            for owner, name in WRITES:
                patches.enter_context(patch.object(owner, name, self._fused(getattr(owner, name))))
            finished = play(self.game, self._steps, seed=self.seed, length="short").finished
            self._plug_in()
            while sessions and not finished:
                sessions, finished = sessions - 1, self._session()
            self.read_only = False
            self._plug_in()
            with suppress(Refusal):
                resume()
            self._check_closed()

    def _session(self):
        self.fuse = self.random.choice(
            [None, self.random.randrange(12), self.random.randrange(150)]
        )
        try:
            finished = resume(self._steps).finished
        except Crash:
            for path in contents(self.home.data):  # The folders keep their inodes.
                path.unlink()
            for path, content in self.wreck.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            self.folder.mkdir(exist_ok=True)
            self.fuse, self.crashed = None, True
            self._catch_up_model()
            finished = Save.read(save_path()).finished
        else:
            self.fuse, self.crashed = None, False
            if self.folder == self.home.journals and not self.read_only:
                self._check_closed()
        if self.random.random() < self.meddling * 6:
            self._meddle()
        self._plug_in()
        return finished

    # Crashes. Whatever the program does as it unwinds is thrown away.

    def _fused(self, write):
        def fused(*arguments, **options):
            self._may_crash()
            result = write(*arguments, **options)
            self._may_crash()
            return result

        return fused

    def _may_crash(self):
        if self.fuse is not None:
            self.fuse -= 1
            if self.fuse < 0:
                self.fuse, self.wreck = None, contents(self.home.data)
                raise Crash

    def _open_page(self, path, flags):
        if self.read_only and path.endswith(".md"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return os.open(path, flags, 0o600)

    def _watched_let_stand(self):
        """A framing may stay only if a page that was meddled with has stood in its way."""
        let_stand = LivePages.let_stand

        def watched(pages, keep):
            fixed = let_stand(pages, keep)
            self.held |= self.edited and fixed.turns > keep
            return fixed

        return watched

    # The player.

    def _steps(self, script):
        for _ in range(self.random.randrange(3, 30)):
            fuse, self.fuse, self.crashed = self.fuse, None, False
            if self.random.random() < self.meddling:
                self._meddle()
            if self.random.random() < 0.03 and self.folder == self.home.journals:
                consult(self.home.journals, self.home.index, lambda _: None)
            typed, word = self._next_line(script.question)
            self.fuse, errors = fuse, len(script.errors)
            before = scenes(Save.read(save_path()).turns) if typed == "/x" else set()
            yield typed
            turns = self._catch_up_model()
            if len(script.errors) == errors:
                if word:
                    self.standing[word] = len(turns) - 1
                self.dropped |= before - scenes(turns)
            self._check_open(script, turns)

    def _next_line(self, question):
        self.count += 1
        luck, word = self.random.random(), f"word{self.count}x"
        if question.private and luck < 0.8:
            if question.kind != "text" and luck < 0.6:
                return self.random.choice("12"), None
            self.secrets.add(secret := f"secret{self.count}x")
            return self.random.choice([secret] * 6 + [f"/ask {secret}", f"/{secret}"]), None
        if luck < 0.22:
            return self.random.choice(COMMANDS + ["/private"] * 3), None
        if luck < 0.27:
            return f"/mine mine{self.count}x", None
        if luck < 0.4:
            return f"/{self.random.choice(['note', 'tell'])} {word}", word
        if question.passage and not question.private:
            return word, word
        return "", None

    def _meddle(self):
        pages = sorted(self.folder.rglob("*.md"), key=lambda path: path.name)
        act = self.random.choice(["add", "top", "cut", "crlf", "utf-16", "move", "delete", "", "!"])
        if act == "!" or not pages:
            self.read_only = not self.read_only
            return
        if not act:
            if not self._plug_in():
                self.folder = self.folder.rename(self.folder.with_name("unplugged"))
            return
        path = self.random.choice([self._latest(pages)] * 2 + [self.random.choice(pages)])
        name, raw = path.relative_to(self.folder), path.read_bytes()
        text = decode(raw, path)
        self.edited |= act != "move"
        if act in ("move", "delete"):
            moved = Path(f"moved-{self.count}-{len(pages)}-{path.name[-20:]}")
            path.rename(self.folder / moved) if act == "move" else path.unlink()
            if name in self.theirs and (kept := self.theirs.pop(name)) and act == "move":
                self.theirs[moved] = kept
            if act == "delete" or not raw:
                self.removed.update(PASSAGE.findall(text))
            return
        if not raw:
            return
        if act == "cut":
            blocks = text.split("\n\n")
            self.removed.update(PASSAGE.findall(blocks.pop())) if len(blocks) > 2 else None
            text = "\n\n".join(blocks) + "\n"
        text = {"add": text + "\nMy own.", "top": text.replace("\n# ", "\n# My ", 1)}.get(act, text)
        new = text.replace("\n", "\r\n") if act == "crlf" else text
        new = new.encode("utf-16" if act == "utf-16" else "utf-8")
        path.write_bytes(new)
        self.theirs.pop(name, None)
        if act != "cut" and new != raw:  # After a crash, a page cut short looks like our own.
            self.theirs[name] = new

    def _latest(self, pages):
        files = [sitting.file for sitting in Save.read(save_path()).sittings.values()]
        return max(pages, key=lambda path: files.index(path.name) if path.name in files else -1)

    def _plug_in(self):
        away, self.folder = self.folder, self.home.journals
        return away != self.folder and away.rename(self.folder)

    # What must hold.

    def _catch_up_model(self):
        turns = Save.read(save_path()).turns
        for word, number in list(self.standing.items()):
            if number >= len(turns):
                self.undone.add(word)
                del self.standing[word]
        return turns

    def _check_open(self, script, turns):
        for word, number in self.standing.items():
            assert word in repr(turns[number]), f"{word} left the save"
        for name, content in self.theirs.items():
            assert (self.folder / name).read_bytes().startswith(content), f"{name} was changed"
        told = [line for line in script.lines if not line.private]
        assert "secret" not in re.findall(r"(secret)\d+x", repr((told, script.questions)))

    def _check_closed(self):
        save, files = Save.read(save_path()), contents(self.home.data)
        assert not save.damaged
        pages = {path: decode(raw, path) for path, raw in files.items() if path.suffix == ".md"}
        wanted = Counter(PASSAGE.findall(rendered(n for t in save.turns for n in t.lines).decode()))
        found = Counter(PASSAGE.findall("\n".join(pages.values())))
        if any(turn.character for turn in save.turns):
            assert not found - wanted, "a passage is doubled, or outlived its undoing"
            assert set(wanted - found) <= self.removed, "a passage is missing"

        edited = self.held or any(sitting.theirs for sitting in save.sittings.values())
        gone = self.dropped - scenes(save.turns)
        framings = set(re.findall(r"mine\d+x", repr(save.turns)))
        for path, raw in files.items():
            text = pages.get(path) or raw.decode(errors="replace")
            assert path.suffix != ".tmp"
            if path.suffix == ".draft":  # Words that were never sent.
                continue
            assert not self.undone & set(re.findall(r"word\d+x", text)), path
            assert path == save.path or not re.search(r"secret\d+x", text), path
            assert edited or set(re.findall(r"mine\d+x", text)) <= framings, path
            assert edited or not any(scene in text for scene in gone), path

        renderer = live_pages(self.home, save).renderer
        for sitting in save.sittings.values():
            path = self.folder / sitting.file
            if path in pages and not sitting.theirs and not self.meddling:
                end = save.end(sitting)
                head = renderer.head(sitting, renderer.character(sitting, end))
                body = renderer.turns(sitting.first, end) + rendered(sitting.closing)
                bare, links = lift_links(files[path])
                assert bare == head + body, f"{path.name} is not what restore writes"
                paged = [each.file for _, each in sorted(save.sittings.items()) if each.file]
                at = paged.index(sitting.file)
                beside = [*paged[:at][-1:], *paged[at + 1 :][:1]]
                assert re.findall(r'(?:previous|next): "(.*)"', links.decode()) == beside
