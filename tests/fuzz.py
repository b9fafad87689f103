"""Random bad input for the save, pack, settings and answer parsers: `python -m tests.fuzz 300`.

Each may refuse what it is given. None may fail in any other way. To run one case again, give the
name and seed that were printed: `python -m tests.fuzz packs 17`.
"""

import json
import os
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from itertools import count
from random import Random
from unittest.mock import patch

from evensong_companion.config import Config, Settings
from evensong_companion.home import find_home
from evensong_companion.input.commands import COMMANDS
from evensong_engine.refusal import Refusal
from evensong_journals.store import make_folder
from evensong_prompts.book import Book, built_in_lines
from evensong_prompts.checking import shapes
from evensong_prompts.games import GAMES, teller_of
from evensong_prompts.template import CHARACTER_BLANKS, blanks
from tests.companion.play.mishaps import Mishaps
from tests.scripted import legal_answer, play, resume, save_path

ODD = [
    *"""{ } {{ {name} {|} {they:a|b} {x:|} " ' \\ [ ] [[ = . , # / // * > - --- ``` <b> % _
    0 1 -1 007 1e9 ² ٣ ① Ⅷ 月 🌙 İ ß ǅ one none own others forget QD true inf 0x7fffffffffffffffff
    """.split(),  # noqa: SIM905
    *("\0", "\x1b[2J", "\u202e", "\u0301", "\u2028", "\ufeff", "\ud800", "\t", "\r", "\n", " "),
    "9" * 5000,
]
VALUES = [0, -1, 3.5, True, "", [], [""], [[]], {}, {"a": 1}, [{"a": []}]]
LOOKS = ["/undo", "/undo 3", "/another", "/x", "/veil", "/mine Here", "/why", "/repeat", "/spark"]
LOOKS += ["/name", "/ask Rain?", "/help all", "/pronouns they", "/note So", "/nope", "wrong"]
LOOKS += ["She hums to it.", "Is it cold?", "not the first one", "um, the last one", "no", "okay"]


def odd_text(random):
    return "".join(random.choices(ODD, k=random.randint(1, 5)))


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",\n".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def document(table):
    return "".join(f"{key} = {toml(value)}\n" for key, value in table.items())


def spoiled(raw, random):
    """Bytes as a bad disk, a sync tool or a slip of the hand might leave them."""
    for _ in range(random.randint(1, 3)):
        lines, at = raw.splitlines(keepends=True) or [b""], random.randint(0, len(raw))
        one, other = sorted(random.choices(range(len(lines)), k=2))
        raw = random.choice(
            [
                raw[:at],
                raw[:at] + random.randbytes(1) + raw[at + 1 :],
                raw[:at] + odd_text(random).encode(errors="ignore") + raw[at:],
                raw[:at] + b"\0" * 512 + raw[at + 512 :],
                b"".join(lines[:one] + lines[one + 1 :]),
                b"".join(lines[:one] + lines[other:]),
                b"".join(lines[:other] + lines[one:]),
                b"".join([*lines[:one], lines[other], *lines[one:]]),
            ]
        )
    return raw


def own_commands(game):
    teller = teller_of(game)
    cards = [f"/play {card}" for card in ("QD", "QH", "KD", "KH")] if teller.moves else []
    return [f"/{name}" for name in (*teller.views, *teller.moves)] + cards


def wandering(game, random, steps):
    def wander(script):
        looks = LOOKS + own_commands(game)
        for _ in range(steps):
            looking = random.random() < 0.2
            yield random.choice(looks) if looking else legal_answer(script.question, random)

    return wander


def options(random):
    return {
        "seed": random.randrange(1000),
        "dice": random.choice(["seeded", "seeded", "own"]),
        "gm": random.choice(["companion", "human"]),
        "length": "short",
        "pace": random.choice(["story", "table"]),
    }


def saves(random):
    game = random.choice(list(GAMES))
    script = play(game, wandering(game, random, random.randrange(30)), **options(random))
    if not script.finished:
        resume(wandering(game, random, random.randrange(30)))
    save_path().write_bytes(spoiled(save_path().read_bytes(), random))
    with suppress(Refusal):
        resume("yes", "/undo 9", wandering(game, random, 30))
        resume("/undo 99")


def answers(random):
    game = random.choice(list(GAMES))
    commands = [
        f"/{name}" for name, row in COMMANDS.items() if row.group in ("basics", "writing", "scenes")
    ]
    commands = [each for each in commands + own_commands(game) if each not in ("/quit", "/write")]
    commands += ["/search", "/show", "/list", "/lessons"]

    def typing(script):
        for _ in range(60):
            yield random.choice(["", "", f"{random.choice(commands)} "]) + odd_text(random)
            yield legal_answer(script.question, random)

    if not play(game, typing, **options(random)).finished:
        resume("/undo 99")


def config(random):
    home = find_home()
    values = Settings()._asdict() | {"evensong": 1}
    for name in random.sample(sorted(values), 3):
        values[name] = random.choice([*VALUES, odd_text(random)])
    raw = document(values).encode(random.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "ignore")
    make_folder(home.data)
    home.config.write_bytes(spoiled(raw, random) if random.random() < 0.6 else raw)
    with suppress(Refusal):
        Config(home, len).change(rate=200, voice=None)
        assert Config(home, len).settings.rate == 200


def template(random, allowed):
    parts = [random.choice([f"{{{each}}}", f"{{{each}:a|b}}"]) for each in sorted(allowed)]
    return random.choice([" ".join([*parts, "So."]), " ".join([*parts, "So."]), "{|}", "x\n\n# y"])


def new_value(random, field, old):
    if field.one_of:
        return random.choice(field.one_of)
    if field.refers:
        return random.choice(list(Book().entries(field.refers)))
    if field.kind is dict:
        return old
    if field.blanks is None:
        text = random.choice(["Same", "night", "end", f"a{odd_text(random)}"])
    else:
        text = template(random, {*field.blanks, *CHARACTER_BLANKS})
    length = len(old) if old and field.blanks is None else 1
    return [text] * length if field.kind is list else text


def random_pack(game, random):
    """Mostly sound. It changes whole collections at once, so that play is sure to meet them."""
    pack = {}
    collections = [name for name in shapes() if name.startswith((game, "oracle"))]
    for collection in random.sample(collections, random.randint(0, 2)):
        fields, entries = shapes()[collection].fields, deepcopy(Book().where(collection))
        for name in random.sample(sorted(fields), min(len(fields), random.randint(1, 2))):
            value = new_value(random, fields[name], entries[0].get(name))
            for entry in entries[random.choice([0, 0, 1, 2, len(entries) // 2]) :]:
                entry[name] = value
        if random.random() < 0.5:
            ids = ["own", "others", "none", "plain", "graystead", "AS", "QH", "one", "x"]
            ids += [f"new-{number}" for number in range(len(entries))]
            entries = [{**entry, "id": id} for entry, id in zip(entries, ids, strict=False)]
        if random.random() < 0.1:
            entries[0][random.choice(sorted(entries[0]))] = random.choice(VALUES)
        group, name = collection.split(".")
        pack.setdefault(group, {})[name] = entries
    for family in random.sample([game, game, "play", "", "", ""], 2):
        for key, usual in built_in_lines(family).items() if family else ():
            allowed = blanks("".join(usual)) | (CHARACTER_BLANKS if family == game else set())
            pack.setdefault("lines", {})[key] = template(random, allowed)
    return pack


def packs(random):
    game = random.choice(list(GAMES))
    path = make_folder(find_home().packs) / "pack.toml"

    def install():
        raw = document(random_pack(game, random)).encode(errors="ignore")
        path.write_bytes(spoiled(raw, random) if random.random() < 0.15 else raw)

    install()
    script = play(game, wandering(game, random, random.choice([2, 20, 150])), **options(random))
    for change in (install, path.unlink):
        if not script.finished:
            change()
            script = resume(wandering(game, random, random.choice([10, 40])))


def mishaps(random):
    Mishaps(random.randrange(2**32)).run()


FUZZERS = {each.__name__: each for each in (saves, packs, config, answers, mishaps)}


def run(name, seed):
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, EVENSONG_HOME=home),
        patch.object(os, "fsync", lambda _: None),
    ):
        FUZZERS[name](Random(seed))


def main(seconds):
    spent, cases, failures = Counter(dict.fromkeys(FUZZERS, 0)), Counter(), Counter()
    for seed in count(int(time.time()) * 1000):
        if spent.total() > seconds:
            break
        name, began = min(spent, key=spent.get), time.monotonic()
        try:
            run(name, seed)
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            failures[place := f"{where.filename}:{where.lineno}"] += 1
            if failures[place] == 1:
                print(f"{name} {seed}: {error!r:.100} at {place}", flush=True)
        spent[name] += time.monotonic() - began
        cases[name] += 1
    print(", ".join(f"{n} {name}" for name, n in cases.items()), f"- {failures.total()} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(run(sys.argv[1], int(sys.argv[2])) if sys.argv[2:] else main(float(sys.argv[1])))
