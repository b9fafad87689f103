"""A machine with its journal on a drive, and a sync tool between two of them."""

from pathlib import Path


def contents(folder):
    """Sync tools pass over half-written files."""
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


class Drive:
    """Unplugging it leaves the bare mount point."""

    def __init__(self, folder):
        self.mount, self._away = folder / "drive", folder / "unplugged"
        self.mount.mkdir(parents=True)

    @property
    def unplugged(self):
        return self._away.exists()

    def unplug(self):
        self.mount.rename(self._away)
        self.mount.mkdir()

    def plug_in(self):
        self.mount.rmdir()  # This fails if anything was written there.
        self._away.rename(self.mount)


class Machine(Drive):
    def __init__(self, folder):
        super().__init__(folder)
        self.folder, self.home, self.journal = folder, folder / "home", self.mount / "Vault"
        self.saves = self.home / "saves"
        self.journal.mkdir()
        self.strangers = {}

    def __str__(self):
        return self.folder.name

    def stories(self):
        return sorted({path.name.partition(".")[0] for path in self.saves.glob("[!.]*.jsonl")})

    def put(self, path, content):
        """As another program would. None removes the file."""
        self.strangers.pop(path.name, None)
        if content is None:
            path.unlink(missing_ok=True)
            return
        if b"A stranger's" in content:
            self.strangers[path.name] = content
        path.parent.mkdir(exist_ok=True)
        (partial := path.with_name(".arriving")).write_bytes(content)
        partial.replace(path)

    def check_strangers(self):
        found = contents(self._away / "Vault" if self.unplugged else self.journal)
        assert self.strangers.items() <= found.items(), "someone else's file has changed"


class Sync:
    """It works as Syncthing does: a change beats a removal, and two changes make a copy."""

    def __init__(self, one, other, random):
        self._machines, self._random = (one, other), random
        self._agreed, self._conflicts = {}, 0

    def some(self):
        folders = self._random.choice([["journal"], ["saves"], *[["journal", "saves"]] * 2])
        return self._sync(folders, share=self._random.choice([0.5, 1, 1]))

    def everything(self):
        self._sync(["journal", "saves"], share=1)

    def _sync(self, folders, share):
        moved = []
        for folder in folders:
            if folder == "saves" or not any(each.unplugged for each in self._machines):
                one, other = (contents(getattr(each, folder)) for each in self._machines)
                for name in sorted(one | other):
                    if self._random.random() < share:
                        moved += self._settle(folder, name, one.get(name), other.get(name))
        return moved

    def _settle(self, folder, name, one, other):
        changed = [each for each in (one, other) if each != self._agreed.get((folder, name))]
        versions = [each for each in dict.fromkeys(changed) if each is not None] or [None]
        if not changed:
            return []
        self._random.shuffle(versions)
        self._conflicts += 1
        mark = f".sync-conflict-20260314-{self._conflicts:06}-ABCDEFG"
        names = [name, Path(name).stem + mark + Path(name).suffix][: len(versions)]
        for each, content in zip(names, versions, strict=True):
            self._agreed[folder, each] = content
            for machine in self._machines:
                path = getattr(machine, folder) / each
                if content != (path.read_bytes() if path.exists() else None):
                    machine.put(path, content)
        return names
