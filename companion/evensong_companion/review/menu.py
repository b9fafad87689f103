"""All of review by choosing from short lists, for someone who is listening or knows no commands.

Enter always goes back, so that it can never change anything.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from evensong_companion.console import Console
from evensong_companion.review import listings, showing, tending
from evensong_companion.review.desk import desk_of, filters_of
from evensong_companion.review.typeset import day, game_name
from evensong_companion.stories import Story
from evensong_engine.refusal import Refusal
from evensong_journals.index import listing
from evensong_journals.index.listing import Filters, SessionRow
from evensong_prompts.games import GAMES
from evensong_prompts.lines import Line, Option, Question

_AT_ONCE = 8
"""As many options as can be held in the head when they are heard once."""


class Menu:
    def __init__(self, console: Console) -> None:
        self._console, self._book, self._desk = console, console.book, desk_of(console)
        self._filters = Filters()
        self._mechanics = False

    def run(self) -> None:
        desk = self._desk
        actions: dict[str, Callable[[], None]] = {
            "stories": self._stories,
            "sessions": self._sessions,
            "search": partial(self._search, mine=False),
            "mine": partial(self._search, mine=True),
            "lessons": lambda: desk.present(listings.lesson_lines(desk, self._filters, None)),
            "regrets": lambda: desk.present(listings.regret_lines(desk, self._filters, None)),
            "narrow": self._narrow,
        }
        while self._act("journal", actions):
            pass

    def _stories(self) -> None:
        sessions = self._desk.consult(lambda db: listing.sessions(db, self._filters))
        latest: dict[str, SessionRow] = {}
        for session in sessions:
            latest.setdefault(session.story, session)
        options = [
            Option(id, each.character, game_name(self._book, each.game), day(self._book, each.date))
            for id, each in latest.items()
        ]
        if not options:
            self._desk.present(listings.session_lines(self._desk, self._filters, None, False))
        elif id := self._pick("story", options):
            self._story(Story(id, latest[id].character, latest[id].game))

    def _story(self, story: Story) -> None:
        desk = self._desk
        gone = False

        def delete() -> None:
            nonlocal gone
            gone = tending.delete(desk, story)
            desk.say(f"review.tending.{'deleted' if gone else 'kept'}", character=story.character)

        def with_session(action: Callable[[SessionRow], None]) -> None:
            if session := self._session(story):
                action(session)

        while not gone and self._act(
            "tend",
            {
                "read": lambda: showing.show(desk, desk.pages(story.id), self._mechanics),
                "session": partial(with_session, self._read),
                "scene": partial(self._scene, story),
                "plain" if self._mechanics else "mechanics": self._turn_mechanics,
                "note": partial(with_session, self._note),
                "tag": partial(with_session, self._tag),
                "edit": partial(with_session, self._edit),
                "delete": delete,
            },
            character=story.character,
        ):
            pass

    def _sessions(self) -> None:
        self._desk.present(listings.session_lines(self._desk, self._filters, None, numbered=False))

    def _search(self, mine: bool) -> None:
        desk = self._desk
        if not (typed := self._text("words")):
            return
        hits = listings.find_hits(desk, [typed], self._filters, mine, None)
        desk.present(list(listings.hit_lines(self._book, hits)))
        text, hint = self._book.say("review.menu.open"), self._book.say("review.menu.hint")
        which = Question("review.open", "number", text, 0, hint=hint, max=len(hits))
        while hits and (number := self._console.ask(which)):
            showing.open_numbered(desk, number, self._mechanics)

    def _narrow(self) -> None:
        games = [Option(game, game_name(self._book, game)) for game in GAMES]
        game = self._pick("game", games, leave="any")
        since, until, tags = (self._text(each, "any_hint") for each in ("since", "until", "tagged"))
        self._filters = filters_of(game, since, until, tags.replace(",", " ").split())
        self._desk.say("review.menu.narrowed" if any(self._filters) else "review.menu.widened")

    def _session(self, story: Story) -> SessionRow | None:
        sessions = {str(each.session): each for each in self._desk.sessions(story.id)}
        if len(sessions) == 1:
            return next(iter(sessions.values()))
        options = [
            Option(
                id, self._book.say("review.list.session", session=id), day(self._book, each.date)
            )
            for id, each in sessions.items()
        ]
        return sessions.get(self._pick("session", options))

    def _read(self, session: SessionRow) -> None:
        showing.show(self._desk, self._desk.pages(session.story, session.session), self._mechanics)

    def _scene(self, story: Story) -> None:
        pages = self._desk.pages(story.id)
        if not (options := showing.scene_options(pages)):
            raise Refusal("review.no_scenes")
        if number := self._pick("scene", options):
            showing.show(self._desk, showing.one_scene(self._book, pages, number), self._mechanics)

    def _turn_mechanics(self) -> None:
        self._mechanics = not self._mechanics
        self._desk.say(f"review.menu.mechanics_{'on' if self._mechanics else 'off'}")

    def _note(self, session: SessionRow) -> None:
        text = self._text("note", passage=True)
        try:
            self._console.tell([tending.note(self._desk, session, text)])
        except (Refusal, OSError):
            unkept = self._book.say("review.tending.unkept")
            self._console.tell([Line("review.tending.unkept", text, "player", unkept)])
            raise

    def _tag(self, session: SessionRow) -> None:
        self._console.tell([tending.tag(self._desk, session, [], remove=False)])
        for key in ("tags_on", "tags_off"):
            if typed := self._text(key, "none_hint"):
                self._console.tell([tending.tag(self._desk, session, [typed], key == "tags_off")])

    def _edit(self, session: SessionRow) -> None:
        self._console.tell([tending.edit(self._desk, session)])

    def _act(self, key: str, actions: Mapping[str, Callable[[], None]], **facts: object) -> bool:
        """Do one thing, and say whether to stay. A refusal leaves the player in the same menu."""
        options = [Option(id, self._book.say(f"review.menu.option.{id}")) for id in actions]
        if not (picked := self._pick(key, options, "back", **facts)):
            return False
        try:
            actions[picked]()
        except Refusal as refusal:
            self._console.tell([Line(refusal.key, self._book.explain(refusal), "error")])
        except OSError as error:
            facts = {"path": error.filename or self._desk.journals, "cause": error.strerror}
            self._console.tell([self._book.line("cli.file_failed", "error", **facts)])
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
            id = str(
                self._console.ask(Question(f"review.{key}", "choice", text, leave, offered, hint))
            )
            if id != "more" or not rest:
                return "" if id == leave else id
            options = rest

    def _text(self, key: str, hint: str = "hint", passage: bool = False) -> str:
        text, hint = self._book.say(f"review.menu.{key}"), self._book.say(f"review.menu.{hint}")
        question = Question(f"review.{key}", "text", text, hint=hint, passage=passage)
        return str(self._console.ask(question))
