"""The one place where the parts are built and handed to each other.

A part is imported when it is first wanted, so that a command loads only what it uses.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from evensong_companion.config import Config
from evensong_companion.console import Console
from evensong_companion.fronts import Front, Mode
from evensong_companion.home import find_home
from evensong_companion.packs import open_packs
from evensong_companion.speech import Voice
from evensong_companion.text import warn
from evensong_engine.refusal import Refusal
from evensong_journals import store
from evensong_journals.store import encryption
from evensong_prompts.book import Book
from evensong_prompts.lines import Line

if TYPE_CHECKING:
    from evensong_companion.encryption.passphrases import Asker
    from evensong_companion.input.listening import Listening
    from evensong_companion.play.loop import Loop
    from evensong_companion.review.journal import Journal


class App:
    def __init__(
        self,
        flags: Mapping[str, bool],
        *,
        talks: bool = True,
        reads_out: bool = False,
        packs: bool = True,
        warn: Callable[[str], None] = warn,
    ) -> None:
        """A command that prints and exits does not talk: it speaks only if `--voice` asks.

        One that `reads_out` also speaks to a player who has chosen to be read to.
        """
        self.flags, self.talks, self._warn = dict(flags), talks, warn
        self._reads_out = reads_out
        self.config = Config(find_home(), warn)
        self.home = self.config.home
        self.book = Book(open_packs(self.home, warn) if packs else [])
        self._begin_encryption()
        self._shut_microphone: Callable[[], None] = lambda: None
        self.closing = ExitStack()
        """What ends the child processes."""
        self._voice = Voice(self.config, self.book, lambda line: self.console.front.tell([line]))
        self.closing.callback(self._voice.close)
        brief = flags.get("brief") or self.config.settings.brief
        self.console = Console(self.book, self._front(self._usual_mode()), self._voice, brief=brief)
        self.follow_settings()

    @property
    def mode(self) -> Mode:
        return self.console.mode

    def follow_settings(self) -> None:
        """Choose the front, and whether to speak and listen. A flag beats a setting."""
        self.show_in(self._usual_mode())
        unasked = self.talks and self.console.front.interactive
        self.console.hands_free = self.flags.get("listen", unasked and self.config.settings.listen)
        self._choose_speaking()

    def _use_plain(self, plain: bool) -> None:
        self.flags["plain"] = plain
        self.keep(plain=plain)
        self.show_in(self._usual_mode())
        self.console.voice.hush()
        self._choose_speaking()

    def keep(self, **settings: object) -> None:
        """Change settings, which hold for this sitting even if they cannot be written."""
        try:
            self.config.change(**settings)
        except OSError as error:
            self.config.settings = self.config.settings._replace(**settings)  # type: ignore[arg-type]
            path, cause = self.home.config, error.strerror
            self.console.say("config.not_kept", "notice", path=path, cause=cause)

    def _choose_speaking(self) -> None:
        console, settings = self.console, self.config.settings
        speaks = {"auto": self.mode == "full", "on": True, "off": False}[settings.speech]
        chose = (speaks and "speech" in self.config.given) or settings.listen
        unasked = console.front.interactive and (
            speaks if self.talks else self._reads_out and chose
        )
        console.speaking = self.flags.get("voice", console.hands_free or unasked)

    def _stops(self) -> bool:
        """Enter would cut off a voice that reads it all, and a hands-free player has no Enter."""
        console, settings = self.console, self.config.settings
        read_to = console.speaking and settings.spoken == "everything"
        return settings.paging and not (read_to or console.hands_free)

    def show_in(self, mode: Mode) -> None:
        if mode != self.mode:
            self.console.front = self._front(mode)

    @cached_property
    def loop(self) -> "Loop":
        from evensong_companion.input.draft import Draft
        from evensong_companion.input.reader import Reader
        from evensong_companion.play.loop import Loop

        draft = Draft(self.home.editing)
        reader = Reader(self.console, draft, lambda: self._listening)
        return Loop(self.console, reader, self.commands)

    @cached_property
    def journal(self) -> "Journal":
        from evensong_companion.review.journal import Journal

        self.catch_up()
        return Journal(self.home, self.console, self.notice, self.config.settings.exclude)

    def notice(self, line: Line) -> None:
        """The output of a command that does not talk may be piped or parsed."""
        self.console.tell([line]) if self.talks else self._warn(line.text)

    def refused(self, refusal: Refusal) -> None:
        self.notice(self.book.refused(refusal))

    @property
    def asker(self) -> "Asker":
        from evensong_companion.encryption.passphrases import Asker

        return Asker(self.console, self._shut_microphone)

    def unlock(self, *, quietly: bool = False) -> None:
        """Call this before reading or writing a story. It asks only the first time."""
        if "loop" in vars(self) and self.loop.story:
            return  # An open story goes on in the form that it began in, whatever a sync brings.
        if not self.home.key_files.on:
            self._begin_encryption()  # Another window may have decrypted it.
        elif not encryption.state.key:
            from evensong_companion.encryption.unlocking import open_key

            self.use_key(open_key(self.home, self.asker, self.refused).key, quietly=quietly)

    def use_key(self, key: encryption.Key, *, quietly: bool = False) -> None:
        """Plain files are pointed out, unless it is done `quietly`."""
        from evensong_companion.encryption import leftovers

        home = self.home
        encryption.state.on, encryption.state.key = True, key
        home.key_files.spread(home.saves)
        for news in leftovers.clear(home):
            self.refused(news)
        for news in () if quietly else leftovers.plain_files(home, pages_too=self.talks):
            self.refused(news)

    def _begin_encryption(self) -> None:
        def warn(error: OSError) -> None:
            self.refused(store.Unreadable(error.filename, error))

        home = self.home
        others = home.seen, home.index
        encryption.state.begin(home.key_files.on, home.saves, others, self.book.say, warn)

    def catch_up(self) -> None:
        """Open the journal, and write any page that was left behind if its folder is back."""
        self.unlock()
        if self.home.journal_folder().behind():
            from evensong_companion.story_files import catch_up_behind

            for path in catch_up_behind(self.home):
                self.notice(self.book.line("save.caught_up_since", "notice", path=path))

    def commands(self, group: str) -> object:
        """What has the `do_` functions for a group of /commands."""
        if group == "sound":
            from evensong_companion.cli.voice_commands import VoiceCommands

            return VoiceCommands(self.config, self.console)
        if group == "screen":
            from evensong_companion.cli.screen_commands import ScreenCommands

            return ScreenCommands(self._use_plain)
        if group == "past":
            from evensong_companion.review.commands import ReviewCommands

            return ReviewCommands(self.journal)
        from evensong_companion.play import basic_commands, scene_commands, writing_commands

        return {"basics": basic_commands, "writing": writing_commands}.get(group, scene_commands)

    def report(self, rows: Iterable[object], lines: Iterable[Line] = ()) -> None:
        """A command's result: one array for a program, or lines for a person."""
        if self.mode == "json":
            print(json.dumps(list(rows)), flush=True)
        else:
            self.console.tell(lines)

    @cached_property
    def _listening(self) -> "Listening":
        from evensong_companion.dictation.listener import Listener
        from evensong_companion.dictation.model import ready_model
        from evensong_companion.input.keys_or_voice import KeysOrVoice
        from evensong_companion.input.listening import Listening

        def new_listener() -> Listener:
            return Listener(ready_model(self.home, self.config.settings.listen_model))

        def chimes() -> float:
            settings = self.config.settings
            return settings.volume / 100 if settings.chimes else 0

        inputs = KeysOrVoice(self.console, self.loop.draft, new_listener, chimes)
        self.closing.callback(inputs.close)
        self._shut_microphone = inputs.shut_microphone
        return Listening(self.console, self.loop.draft, inputs)

    def _front(self, mode: Mode) -> Front:
        front: Front
        if mode == "json":
            from evensong_companion.fronts.json_lines import JsonFront

            front = JsonFront()
        elif mode == "plain":
            from evensong_companion.fronts.plain import PlainFront

            front = PlainFront(self.book)
        else:
            from evensong_companion.fronts.terminal import TerminalFront

            front = TerminalFront(self.book)
        front.on_key, front.stops = self._voice.hush, self._stops
        return front

    def _usual_mode(self) -> Mode:
        plain = self.flags.get("plain") or self.config.settings.plain or os.getenv("TERM") == "dumb"
        full = not plain and sys.stdin.isatty() and sys.stdout.isatty()
        return "json" if self.flags.get("json") else "full" if full else "plain"
