"""Keeping a story's pages in step with its save, without ever writing over the player.

Under its overlay, a page of ours is always a first part of what the save calls for: it is
cut back before a turn is undone, and added to after one is saved. So after any crash it can be
caught up, and a page that is anything else has been edited. The player's text then stands, and
play goes on after it.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.pages.linking import Linker
from evensong_journals.pages.marks import Overlay, marks_on, put_back
from evensong_journals.pages.page import FrontMatter, Member
from evensong_journals.pages.reading_back import Found, PageReader
from evensong_journals.pages.recognising import is_page_of
from evensong_journals.pages.rendering import Renderer
from evensong_journals.saves.margins import Margins
from evensong_journals.saves.records import Sitting
from evensong_journals.saves.save import Save
from evensong_journals.store.folder import JournalFolder

_OPENING = b"---\nevensong: "


class Fixed(NamedTuple):
    """How many turns are in pages that cannot be cut back."""

    turns: int = 0
    page: Path | None = None
    error: OSError | None = None
    """What keeps us from that page. With none, the player has edited it."""


class LivePages:
    def __init__(
        self,
        save: Save,
        folder: JournalFolder,
        title: Callable[[str], str],
        claiming: Callable[[int], Iterable[Path]],
        margins: Margins,
        cast: Callable[[Sitting], Sequence[Member]],
    ) -> None:
        self.save = save
        self.folder = folder
        self.renderer = Renderer(save, title)
        self.reader = PageReader(save, folder, self.renderer, claiming)
        self.linker = Linker(save, folder.path, cast)
        self.cut_back: set[Path] = set()
        self._margins = margins
        self._followed = False

    @property
    def current(self) -> Sitting:
        return self.save.sittings[max(self.save.sittings)]

    @property
    def full(self) -> bool:
        """Whether to go on in a new page, well before this one is too large to be read."""
        return len(self.reader.last_seen.get(self.current.session, b"")) > store.LARGEST_FILE // 2

    def path(self, sitting: Sitting) -> Path:
        return self.folder.page(sitting.file)

    def catch_up(self, *, closing: bool = False, only: Container[int] | None = None) -> None:
        """Write whatever the pages lack. Raises OSError if they cannot be written."""
        self.folder.require()
        with self.folder.locked():
            self._write_all(closing, only)
            if self.reader.begun_afresh:
                self._put_back_marks()
                self._write_all(closing, only)  # Only now are those pages closed.
            if only is None:  # Otherwise the other pages are another save's too.
                self._follow_moved()
                self.linker.link(self.reader.last_seen)

    def mark_lost_pages(self, only: Container[int] | None = None) -> None:
        """Follow each closed page that has moved. Have `catch_up` write any that is nowhere."""
        for session, sitting in list(self.save.sittings.items()):
            wanted = sitting.whole and sitting.file and (only is None or session in only)
            if wanted and not self.reader.follow(sitting):
                self.reader.start_afresh(sitting)

    def mark_open_pages_unsure(self) -> None:
        """After a crash, have `catch_up` see that each page still open has its notes and tags."""
        sittings = self.save.sittings.items()
        self.reader.begun_afresh.update(number for number, each in sittings if not each.whole)

    def without_properties(self) -> dict[Path, FrontMatter]:
        """The pages that a formatter or an editor has robbed of theirs, and what those were."""
        lost = {}
        for sitting in self.save.sittings.values():
            with suppress(OSError, ValueError, Refusal):
                path = self.path(sitting)
                # Most pages begin as we wrote them, and then no parser need be loaded.
                if sitting.file and store.read_start(path, len(_OPENING)) != _OPENING:
                    from evensong_journals.pages.front_matter import front_of, read_properties

                    properties = read_properties(path)
                    front = front_of(properties, path)
                    if (properties.flattened or not front) and is_page_of(path, self.save, sitting):
                        character = self.renderer.character(sitting, self.save.end(sitting))
                        lost[path] = front or self.renderer.front(sitting, character)
        return lost

    def fixed(self, keep: int) -> Fixed:
        """What stands in the way of cutting back to `keep` turns, if its `turns` are more."""
        held = map(self._fixed_in, self._sessions_from(keep))
        return max(held, key=lambda each: each.turns, default=Fixed())

    def let_stand(self, keep: int) -> Fixed:
        """As `fixed`, when the story must change anyway. A page out of reach is closed as it is."""
        for session in self._sessions_from(keep):
            fixed, sitting = self._fixed_in(session), self.save.sittings[session]
            if fixed.error and fixed.turns > keep and not sitting.whole:
                self.reader.close_off(sitting, fixed.turns)
                return max(fixed, self.let_stand(keep), key=lambda each: each.turns)
        return self.fixed(keep)

    def cut(self, keep: int) -> None:
        """Take all but the first `keep` turns out of the pages. Ask `fixed` first."""
        with self.folder.locked():
            for session in reversed(self._sessions_from(keep)):
                self._cut(session, keep)

    def _sessions_from(self, turn: int) -> list[int]:
        sittings = self.save.sittings.items()
        return sorted(n for n, each in sittings if self.save.end(each) > turn or each.first >= turn)

    def _fixed_in(self, session: int) -> Fixed:
        try:
            edited = self.reader.read(session).edited
            path = self.path(sitting := self.save.sittings[session])
            if sitting.file and not edited:
                store.require_writable(path)
        except OSError as error:
            sitting = self.save.sittings[session]
            turns = self.save.end(sitting) if sitting.whole else sitting.reached
            return Fixed(
                max(turns, (sitting.theirs or {}).get("turns", 0)), self.path(sitting), error
            )
        if edited:
            return Fixed(self.save.end(sitting), path)
        return Fixed(sitting.theirs["turns"], path) if sitting.theirs else Fixed()

    def _cut(self, session: int, keep: int) -> None:
        try:
            found = self.reader.read(session)
        except OSError:
            sitting = self.save.sittings[session]
            if sitting.whole or sitting.reached > keep:
                raise
            found = None  # It was never given the turns that are going.
        if found and found.edited:
            raise Refusal("save.undo_edited")
        sitting = self.save.sittings[session]
        if sitting.theirs and not sitting.theirs["size"]:
            return
        sitting = replace(sitting, whole=False, reached=min(sitting.reached, keep))
        self.save.record_sitting(sitting)
        # The save drops these last, since after a crash it needs them to know the page.
        opening = sitting.opening if sitting.first <= keep else []
        sitting = replace(sitting, opening=opening, closing=[])
        if found and sitting.file:
            wanted = self.renderer.page(sitting, found.bare, max(keep, sitting.first))
            if not wanted:
                self._remove(sitting, found.overlay)
                sitting = replace(sitting, file="")
            elif not wanted.startswith(found.bare):
                self._shorten(sitting, found, wanted)
        self.save.record_sitting(sitting)

    def _shorten(self, sitting: Sitting, found: Found, wanted: bytes) -> None:
        self.cut_back.add(path := self.path(sitting))
        if found.bare.startswith(wanted) and not found.overlay.notes:
            store.truncate(path, len(found.overlay.over(wanted)))
        else:  # It has notes, or another version set our part differently.
            store.sweep(path)
            store.write(path, found.overlay.over(wanted))
        self.reader.last_seen[sitting.session] = wanted

    def _remove(self, sitting: Sitting, overlay: Overlay) -> None:
        self.cut_back.add(path := self.path(sitting))
        if overlay.tags or overlay.notes:
            from evensong_journals.pages.parser import read_page

            self._margins.add(marks_on(read_page(path), datetime.now().isoformat()))
            self.reader.begun_afresh.add(sitting.session)
        store.remove(path)
        self.reader.last_seen[sitting.session] = b""

    def _follow_moved(self) -> None:
        """Its neighbours link to a closed page wherever it now is. Each is looked for once."""
        if not self._followed and not self.current.whole:
            self._followed = True
            for sitting in [s for s in self.save.sittings.values() if s.whole and s.file]:
                with suppress(OSError, ValueError):
                    if not self.path(sitting).exists():
                        self.reader.follow(sitting)

    def _put_back_marks(self) -> None:
        """Those of a page that has been written again, or that undoing took away altogether."""
        sessions = self.reader.begun_afresh
        if paths := [self.path(s) for s in self.save.sittings.values() if s.file]:
            marks = [mark for mark in self._margins.standing() if mark.session in sessions]
            with suppress(Refusal):  # They are still beside the save, for `restore`.
                put_back(marks, paths if marks else [], self._margins.save)
            sessions.clear()

    def _write_all(self, closing: bool, only: Container[int] | None) -> None:
        session = 0
        # Writing one page may open another.
        while session := min((n for n in self.save.sittings if n > session), default=0):
            if not self.save.sittings[session].whole and (only is None or session in only):
                self._write(session, closing or session != self.current.session)

    def _write(self, session: int, last_time: bool) -> None:
        found = self.reader.read(session).bare
        sitting = self.save.sittings[session]
        if sitting.whole:
            return
        end = self.save.end(sitting)
        wanted = self.renderer.page(sitting, found, end)
        if len(wanted) > len(found):
            if not sitting.file:
                sitting = self._create(sitting)
            size = (path := self.path(sitting)).stat().st_size
            try:
                store.append(path, wanted[len(found) :], sync=last_time)
            except OSError:
                if path.stat().st_size != size:  # The half that was left is not an edit.
                    self.reader.last_seen.pop(session, None)
                raise
            self.reader.last_seen[session] = wanted
            self.save.record_page(session, end)
        # After a crash, notes and tags are looked for only in a page that is still open.
        paged = any(each.file for each in self.save.sittings.values())
        if last_time and not (paged and session in self.reader.begun_afresh):
            closed = replace(sitting, reached=end, whole=True, hash=store.checksum(wanted))
            self.save.record_sitting(closed)

    def _create(self, sitting: Sitting) -> Sitting:
        """The name is saved first, so that no crash leaves a page that the save does not know."""
        self.folder.make()
        self.linker.forget(sitting.session)
        while True:
            named = replace(sitting, file=self.renderer.free_name(self.folder.path, sitting))
            self.save.record_sitting(named)
            # Another story may take the same name in the same instant.
            with suppress(FileExistsError):
                store.create_empty(self.path(named))
                return named
