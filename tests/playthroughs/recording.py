"""Seeded stories as questions, answers, facts and changes to the sheet, with no wording."""

import json
from pathlib import Path

from evensong_engine.chance import Chance
from tests.scripted import play

SEEDS = {"night": (15, 18), "end": (4, 7)}
WORDING = {"name", "text", "desire", "promise", "setting"}


def kept_at(game):
    return Path(__file__).with_name(f"{game}.txt")


def recorded(game):
    return "\n".join(_story(game, seed) for seed in SEEDS[game])


def _story(game, seed):
    whims, record = Chance(seed, "player"), [f"seed {seed}"]

    def player(script):
        heard, before = 0, {}
        while True:
            question, sheet = script.question, dict(_flat(script.sheets[-1]))
            record.extend(_said(script.lines[heard:]))
            if changes := _changes(before, sheet):
                record.append(f"    sheet {changes}")
            heard, before = len(script.lines), sheet
            typed = _answer(question, script.sheets[-1], whims)
            record.append(f"ask {question.id} {_offered(question)} > {typed}".rstrip())
            yield typed

    script = play(game, player, seed=seed, length="short")
    return "\n".join([*record, f"ending {script.sheet['ending']}", ""])


def _answer(question, sheet, whims):
    """Mostly the default, sometimes another option, and a red card at the first chance."""
    held = [card for card in sheet.get("hand", ()) if card[0] in "QK"]
    if held and question.id == "end.beat" and sheet["conflict"]["dice"]:
        return f"/play {held[0]}"
    if question.kind == "choice" and sheet["name"] and whims.face(question.id, 3) == 1:
        return question.options[whims.face("option", len(question.options)) - 1].id
    return ""


def _offered(question):
    if question.kind == "text":
        return "text"
    among = " ".join(option.id for option in question.options) or f"{question.min}..{question.max}"
    return f"[{among}] default {_terse(question.default)}"


def _said(lines):
    for line in lines:
        if line.facts or line.style == "error":
            yield f"say {line.id} {_terse(line.facts)}"


def _flat(part, path=""):
    if isinstance(part, list) and part and isinstance(part[0], dict) and "face" not in part[0]:
        part = {each.get("id", number): each for number, each in enumerate(part, 1)}
    if not isinstance(part, dict):
        yield path, part
        return
    for key, value in part.items():
        if key != "id" and (key not in WORDING or path == "lessons"):
            yield from _flat(value, f"{path}.{key}".lstrip("."))


def _changes(before, after):
    gone = [f"-{key}" for key in before if key not in after]
    new = [f"{key}={_terse(now)}" for key, now in after.items() if before.get(key, ...) != now]
    return " ".join(gone + new)


def _terse(value):
    return json.dumps(value, separators=(",", ":")).replace('"', "") or '""'
