"""Keeping each page's links true, on the pages that the player has not edited."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.pages.links import render_links
from evensong_journals.pages.marks import lifted
from evensong_journals.pages.page import Member
from evensong_journals.saves.records import Sitting
from evensong_journals.saves.save import Save
from evensong_journals.store.page_names import page_path
from evensong_journals.store.vault import vault_of


class Linker:
    def __init__(
        self, save: Save, folder: Path, cast: Callable[[Sitting], Sequence[Member]]
    ) -> None:
        self._save, self._folder, self._cast = save, folder, cast
        self._in_vault = bool(vault_of(folder))
        self._settled: dict[int, tuple[str, bytes]] = {}
        self.changed: set[Path] = set()

    def forget(self, session: int) -> None:
        """Its page is being begun again."""
        self._settled.pop(session, None)

    def link(self, last_seen: dict[int, bytes]) -> None:
        """`last_seen` is each open page, bare, as we wrote it. The caller holds the pages' lock."""
        paged = [each for _, each in sorted(self._save.sittings.items()) if each.file]
        files = ["", *(str(PurePosixPath(each.file)) for each in paged), ""]
        for previous, sitting, following in zip(files, paged, files[2:], strict=False):
            links = render_links(previous, following, self._cast(sitting), self._in_vault)
            if sitting.theirs or self._settled.get(sitting.session) == (sitting.file, links):
                continue
            # A page is whole without them, and they are tried again with the next answer.
            with suppress(OSError, ValueError, Refusal):
                self._put(sitting, links, last_seen.get(sitting.session))
                self._settled[sitting.session] = sitting.file, links

    def _put(self, sitting: Sitting, links: bytes, last_seen: bytes | None) -> None:
        before = store.read_bytes(path := page_path(self._folder, sitting.file))
        bare, overlay = lifted(before, self._save.header.game)
        ours = store.checksum(bare) == sitting.hash if sitting.whole else bare == last_seen
        if ours and overlay.links != links and store.may_write(path):
            store.sweep(path)
            store.exchange(path, before, overlay._replace(links=links).over(bare))
            self.changed.add(path)
