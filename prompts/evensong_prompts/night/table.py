"""What lies on the table in a scene of The Night, and who speaks at it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from evensong_engine.night.heroine import Heroine, Night
from evensong_engine.steps import Facts
from evensong_prompts.book import Entry, built_in_lines
from evensong_prompts.cast.members import Member
from evensong_prompts.lines import Dealt, Line, Question, Style, Telling
from evensong_prompts.night.roles import CAST_BLANKS, KEEPER, ROLES, can_play, casting, roles_in
from evensong_prompts.teller import Framing, Teller, Text, now
from evensong_prompts.template import blanks


class Table(Teller):
    state: Night
    situation: Framing
    temptation: Framing
    """The offer or the cost in a Promise Scene."""
    power: Entry | None
    backdrop: list[Line]
    """The lines that set the open scene, said again when a story resumes."""
    gm_leads: bool
    """A human GM framed this scene, so the companion leaves the telling to them."""

    casting: dict[str, int]
    """For each role that can be filled in this scene, a member's id."""

    def clear(self) -> None:
        self.casting = {}
        self.power = None
        self.backdrop = []
        self.gm_leads = False

    @property
    def heroine(self) -> Heroine:
        return self.state.heroine

    @property
    def two_play(self) -> bool:
        return bool(self.options.get("gm") == "human")

    @property
    def quotes(self) -> Facts:
        return {"desire": self.heroine.desire, "promise": self.heroine.promise}

    def fill(self, template: str, /, **facts: object) -> str:
        wanted = blanks(template).intersection(CAST_BLANKS).difference(facts)
        return super().fill(template, **{role: self._in_role(role) for role in wanted}, **facts)

    def castable(self, entries: Iterable[Entry]) -> list[Entry]:
        """Cast the scene, and return those entries whose every role is filled."""
        self.casting = casting(self.cast)
        filled = {*self.casting, "breach"} if self.memory["breach"] else {*self.casting}
        return [entry for entry in entries if roles_in(entry, [*ROLES, "breach"]) <= filled]

    def players_of(self, roles: Iterable[str]) -> list[Member]:
        """Less any who have been removed, or marked as gone, since the scene was cast."""
        cast = ((self.cast.numbered(self.casting.get(role, 0)), role) for role in roles)
        return [member for member, role in cast if member and can_play(member, role)]

    def token(self, *, spoken_to: bool = False) -> str:
        what = self.memory["token"].get("what", "")
        return self.fill(what, their="your") if spoken_to else self.fill(what)

    def _in_role(self, role: str) -> str:
        if role == "breach":
            return self.worded(self.memory["breach"])
        members = [self.cast.playing(KEEPER)] if role == KEEPER else self.players_of([role])
        if members and members[0]:
            return self.handle_of(members[0])
        return self.say(f"night.stand_in.{role}")

    def plain(self, kind: str) -> Entry:
        """An entry that suits any scene, made from the lines `night.plain.<kind>.<field>`."""
        prefix = f"night.plain.{kind}."
        keys = [key for key in built_in_lines("night") if key.startswith(prefix)]
        return {key.removeprefix(prefix): self.book.template(key) for key in keys}

    def narrate(self, id: str, text: str, style: Style = "story", title: str = "") -> Line:
        return Line(id, text, style, title, "speech" if style == "speech" else "narration")

    def set_scene(self, *lines: Line) -> Telling[None]:
        self.backdrop += lines
        yield from lines

    def to_player(self, text: str) -> str:
        """With two at the table, every question says whose turn it is."""
        return self.say("night.to_player", question=text) if self.two_play else text

    def put(self, question: Question) -> Telling[Any]:
        """The questions that every game shares are given their turn here."""
        if self.two_play and question.id in ("roll", "pronouns"):
            whose = "gm" if {die.role for die in question.dice} == {"gm"} else "player"
            question = replace(question, text=self.say(f"night.to_{whose}", question=question.text))
        return (yield from super().put(question))

    def player_tells(self, id: str, text: Text, *, asked: bool = False) -> Telling[str]:
        return self.invite(id, lambda: self.to_player(now(text)), asked=asked and not self.two_play)

    def players_words(self, id: str, words: str) -> Line:
        line = super().players_words(id, words)
        return replace(line, title=self.say("page.player"), keep="said") if self.two_play else line

    def gm_tells(self, id: str) -> Telling[Line | None]:
        """What a human GM says here. If they pass, or there is none, the companion speaks."""
        words = yield from self._ask_gm(id, "tells")
        return self._gm_said(id, words) if words else None

    def gm_frames(self, id: str, plain: Entry) -> Telling[tuple[Framing, Line | None] | None]:
        """A human GM's framing, with their words unless the player has since replaced them."""
        reply = yield from self._ask_gm(id, "frames")
        if isinstance(reply, Dealt):
            return Framing(plain, reply.mine, reply.veiled), None
        return (Framing(plain), self._gm_said(id, reply)) if reply else None

    def set_gm_scene(self, said: Line) -> Telling[None]:
        """Both have just heard it, so it is shown only when the story resumes."""
        self.backdrop.append(replace(said, style="player"))
        yield said

    def _ask_gm(self, id: str, gm: Literal["frames", "tells"]) -> Telling[Any]:
        if not self.two_play:
            return ""
        text, hint = self.say(id, **self.quotes), self.say("night.gm.hint")
        question = Question(id, "text", text, hint=hint, passage=True, veils=True, gm=gm)
        return (yield from self.ask(question))

    def _gm_said(self, id: str, words: str) -> Line:
        return Line(id, words, "page", self.say("page.gm"), "said")
