"""All of review by choosing from short lists, for someone who is listening or knows no commands.

Enter always goes back, so that it can never change anything.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from evensong_companion.play.loop import Loop
from evensong_companion.review import cast, changes, deleting, listings, private, showing
from evensong_companion.review.hits import Search, show_hits
from evensong_companion.review.journal import Journal, filters_of
from evensong_companion.review.page_lines import game_name
from evensong_companion.review.regrets import regret_lines
from evensong_companion.stories import Story
from evensong_engine.refusal import Refusal
from evensong_journals.index import listing
from evensong_journals.index.listing import Filters, SessionRow
from evensong_journals.pages.dates import in_words
from evensong_journals.pages.page import Page
from evensong_prompts.games import GAMES
from evensong_prompts.lines import Line, Option, Question

_AT_ONCE = 8
"""As many options as can be remembered when they are heard once."""


class Menu:
    def __init__(self, journal: Journal, loop: Loop) -> None:
        self._journal, self._loop = journal, loop
        self._console, self._book = journal.console, journal.book
        self._filters = Filters()
        self._mechanics = False

    def run(self) -> None:
        journal = self._journal
        actions: dict[str, Callable[[], None]] = {
            "stories": self._stories,
            "sessions": lambda: listings.show_sessions(journal, self._filters, None, False),
            "search": partial(self._search, mine=False),
            "mine": partial(self._search, mine=True),
            "lessons": lambda: journal.present(listings.lesson_lines(journal, self._filters, None)),
            "regrets": lambda: journal.present(regret_lines(journal, self._filters, None)),
            "narrow": self._narrow,
            "cast": self._cast,
        }
        while self._act("journal", actions):
            pass

    def _stories(self) -> None:
        sessions = self._journal.consult(lambda db: listing.sessions(db, self._filters))
        latest: dict[str, SessionRow] = {}
        for session in sessions:
            latest.setdefault(session.story, session)
        options = [
            Option(
                id,
                each.character,
                game_name(self._book, each.game),
                in_words(each.date, self._book.say),
            )
            for id, each in latest.items()
        ]
        if not options:
            listings.show_sessions(self._journal, self._filters, None, False)
        elif id := self._pick("story", options):
            self._story(Story(id, latest[id].character, latest[id].game))

    def _story(self, story: Story) -> None:
        journal = self._journal
        gone = False

        def delete() -> None:
            nonlocal gone
            gone = deleting.delete(journal, story, self._loop.confirm)
            key = "review.tending.deleted" if gone else "review.tending.kept"
            self._console.say(key, character=story.character)

        def with_session(action: Callable[[SessionRow], None]) -> None:
            if session := self._session(story):
                action(session)

        while not gone and self._act(
            "tend",
            {
                "read": lambda: self._show(journal.pages(story.id)),
                "session": partial(with_session, self._read),
                "scene": partial(self._scene, story),
                "plain" if self._mechanics else "mechanics": self._turn_mechanics,
                "note": partial(with_session, self._note),
                "tag": partial(with_session, self._tag),
                "edit": partial(with_session, self._edit),
                "delete": delete,
                **self._private(story),
            },
            character=story.character,
        ):
            pass

    def _private(self, story: Story) -> dict[str, Callable[[], None]]:
        with suppress(Refusal, OSError):
            if private.notes_of(self._journal, story):
                return {"private": partial(private.tend, self._journal, story, self._loop)}
        return {}

    def _search(self, mine: bool) -> None:
        journal = self._journal
        if not (typed := self._text("words")):
            return
        self._open_any(show_hits(journal, Search([typed], self._filters, mine)))

    def _cast(self) -> None:
        journal = self._journal
        cast.show_cast(journal, self._filters)
        if (name := self._text("member")) and cast.show_passages(
            journal, name, self._filters, None
        ):
            self._open_any(len(journal.numbered))

    def _open_any(self, count: int) -> None:
        text, hint = self._book.say("review.menu.open"), self._book.say("review.menu.hint")
        which = Question("review.open", "number", text, 0, hint=hint, max=count)
        while count and (number := self._loop.ask(which).value):
            showing.open_numbered(self._journal, number, self._mechanics)

    def _narrow(self) -> None:
        games = [Option(game, game_name(self._book, game)) for game in GAMES]
        game = self._pick("game", games, leave="any")
        since, until, tags = (self._text(each, "any_hint") for each in ("since", "until", "tagged"))
        self._filters = filters_of(game, since, until, tags.replace(",", " ").split())
        self._console.say("review.menu.narrowed" if any(self._filters) else "review.menu.widened")

    def _session(self, story: Story) -> SessionRow | None:
        sessions: dict[str, SessionRow] = {}
        for each in self._journal.sessions(story.id):
            # Two machines may each have played a session of one number.
            taken = str(each.session) in sessions
            sessions[each.name if taken else str(each.session)] = each
        if len(sessions) == 1:
            return next(iter(sessions.values()))
        book = self._book
        options = [
            Option(
                id,
                book.say("review.list.session", session=each.session),
                in_words(each.date, book.say),
            )
            for id, each in sessions.items()
        ]
        return sessions.get(self._pick("session", options))

    def _read(self, session: SessionRow) -> None:
        self._show(self._journal.pages(session.story, session.session))

    def _show(self, pages: Sequence[Page]) -> None:
        showing.show(self._journal, pages, self._mechanics)

    def _scene(self, story: Story) -> None:
        pages = self._journal.pages(story.id)
        if not (options := showing.scene_options(pages)):
            raise Refusal("review.no_scenes")
        if number := self._pick("scene", options):
            self._show(showing.one_scene(self._book, pages, number))

    def _turn_mechanics(self) -> None:
        self._mechanics = not self._mechanics
        self._console.say(f"review.menu.mechanics_{'on' if self._mechanics else 'off'}")

    def _note(self, session: SessionRow) -> None:
        text = self._text("note", passage=True)
        try:
            self._console.tell([changes.note(self._journal, session, text)])
            self._loop.draft.sent(text, "note")
        except (Refusal, OSError):
            unkept = self._book.say("review.tending.unkept")
            self._console.tell([Line("review.tending.unkept", text, "player", unkept)])
            raise

    def _tag(self, session: SessionRow) -> None:
        self._console.tell([changes.tag(self._journal, session, [], remove=False)])
        for key in ("tags_on", "tags_off"):
            if typed := self._text(key, "none_hint"):
                line = changes.tag(self._journal, session, [typed], remove=key == "tags_off")
                self._console.tell([line])

    def _edit(self, session: SessionRow) -> None:
        self._console.tell([changes.edit(self._journal, session, self._loop)])

    def _act(self, key: str, actions: Mapping[str, Callable[[], None]], **facts: object) -> bool:
        """Do one thing, and say whether to stay. A refusal leaves the player in the same menu."""
        options = [Option(id, self._book.say(f"review.menu.option.{id}")) for id in actions]
        if not (picked := self._pick(key, options, "back", **facts)):
            return False
        try:
            actions[picked]()
        except Refusal as refusal:
            self._console.tell([self._book.refused(refusal, "error")])
        except OSError as error:
            facts = {"path": error.filename or self._journal.folder, "cause": error.strerror}
            self._console.say("cli.file_failed", "error", **facts)
        return True

    def _pick(
        self, key: str, options: Sequence[Option], leave: str = "back", **facts: object
    ) -> str:
        """An option's id, or nothing. A long list is offered a few at a time."""
        text = self._book.say(f"review.menu.{key}", **facts)
        hint = self._book.say("review.menu.hint" if leave == "back" else "review.menu.any_hint")
        while True:
            rest = options[_AT_ONCE:] if len(options) > _AT_ONCE + 1 else []
            ends = ["more", leave] if rest else [leave]
            offered = (
                *(options[:_AT_ONCE] if rest else options),
                *(Option(id, self._book.say(f"review.menu.option.{id}")) for id in ends),
            )
            question = Question(f"review.{key}", "choice", text, leave, offered, hint)
            id: str = self._loop.ask(question).value
            if id != "more" or not rest:
                return "" if id == leave else id
            options = rest

    def _text(self, key: str, hint: str = "hint", passage: bool = False) -> str:
        text, hint = self._book.say(f"review.menu.{key}"), self._book.say(f"review.menu.{hint}")
        question = Question(f"review.{key}", "text", text, hint=hint, passage=passage)
        return str(self._loop.ask(question).value)
