"""What makes five scenes one night: her cast, where the last left her, and the token.

The token is a small thing that she wins or loses in Act One. It is at stake at the end of Act Two.
"""

import re
from collections.abc import Iterator

from evensong_engine.night.scenes import CHALLENGES
from evensong_prompts.book import Entry
from evensong_prompts.lines import Line, Telling
from evensong_prompts.night.roles import roles_in
from evensong_prompts.night.table import Table
from evensong_prompts.teller import Framing

FEWEST_WITH_CAST = 2
_TOKEN_AT_STAKE = "wilderness-2"


def situation(table: Table, card: str, plain: Entry) -> Telling[Framing]:
    """Every other scene goes to the cast if it can, and first to whoever has been in fewest."""
    among = table.castable(table.book.where("night.situations", card=card))
    if table.has_cast_questions:
        among = [entry for entry in among if not _forbidden(table, entry)]

    def scenes(entry: Entry) -> int:
        return sum(member["scenes"] for member in table.players_of(roles_in(entry)))

    first = [entry for entry in among if bool(roles_in(entry)) == _wants_cast(table)]
    first = [entry for entry in first if scenes(entry) == min(map(scenes, first))]
    return table.deal("night.situations", among, plain, first)


def scene_text(table: Table) -> str:
    """If no scene that she has not seen has a role for her cast, one of them comes to mind."""
    entry = table.situation.entry
    text, roles = table.fill(entry["scene"], **table.quotes), roles_in(entry)
    behind = _wants_cast(table) and table.memory["cast_scenes"] < FEWEST_WITH_CAST
    if behind and not roles and is_ours(table) and (free := table.casting.keys() - {"living"}):
        role = min(sorted(free), key=lambda role: table.players_of([role])[0]["scenes"])
        text, roles = f"{table.vary(f'night.comes_to_mind.{role}')} {text}", {role}
    for member in table.players_of(roles):
        member["scenes"] += 1
    table.memory["cast_scenes"] += bool(roles)
    return text


def onward(table: Table) -> Iterator[Line]:
    """Where the last scene left her, and how it went."""
    left, went = table.memory.get("onward"), table.memory.get("went")
    if left and not (table.situation.mine or table.situation.veiled):
        after = f" {table.vary(f'night.went.{went}')}" if went else ""
        yield table.narrate("night.onward", table.fill(left) + after)


def token_in_scene(table: Table) -> Iterator[Line]:
    if _token_at_stake(table):
        field = "covets" if table.memory["token"]["held"] else "returns"
        text = table.situation.entry.get(field) or table.book.template(f"night.token.{field}")
        yield table.narrate("night.token", table.fill(text, token=table.token()))


def scene_ends(table: Table, won: bool) -> str:
    """Note what the next scene opens from. Returns what there is to tell of the token."""
    entry, token = table.situation.entry, table.memory["token"]
    usual = table.book.template("night.onward", list(CHALLENGES).index(table.state.scene))
    table.memory |= {"onward": entry.get("onward", usual), "went": ""}
    if _token_at_stake(table):
        key = ("kept" if won else "taken") if token["held"] else ("regained" if won else "left")
        token["held"] = won
        return table.say(f"night.token.{key}", token=table.token())
    in_act_one = CHALLENGES[table.state.scene].act == 1
    if token or not (in_act_one and table.has_cast_questions and is_ours(table)):
        return ""
    field = "prize" if won else "loss"
    what = entry.get(field) or table.book.template(f"night.token.{field}")
    table.memory["token"] = {"what": what, "held": won}
    told = entry.get(f"{field}_told") or table.book.template(f"night.token.{field}_told")
    return table.fill(told, token=table.token())


def _forbidden(table: Table, entry: Entry) -> bool:
    """One who has promised to keep out of boats is not to be found halfway over on the ferry."""
    sworn = f"{table.heroine.promise} {table.memory['breach']}"
    things = map(re.escape, entry.get("involves", ()))
    return any(re.search(rf"(?i)\b{thing}(?:s|ing)?\b", sworn) for thing in things)


def _wants_cast(table: Table) -> bool:
    number = list(CHALLENGES).index(table.state.scene)
    return bool(table.memory["cast_scenes"] <= number // 2)


def _token_at_stake(table: Table) -> bool:
    return bool(table.memory["token"]) and table.state.scene == _TOKEN_AT_STAKE and is_ours(table)


def is_ours(table: Table) -> bool:
    """The scene is one that was dealt, and not one that a person framed or veiled."""
    return "id" in table.situation.entry
