"""Every line that the source asks for is in the pack, and every line in the pack is asked for."""

import ast
import re
from functools import cache

import pytest

from evensong_prompts.book import BUILT_IN, built_in_lines
from evensong_prompts.games import GAMES
from tests.source import FOLDERS, ROOT, imports, modules, nodes, parsed

KEYS = {key for path in (BUILT_IN / "lines").glob("*.toml") for key in built_in_lines(path.stem)}
FOUND_BY_LISTING = (
    "night.plain.",
    "sayings.command.",
    "sayings.option.",
    "config.about.",
    "voices.about.",
)
NAMING = re.compile(r"evensong_engine\..*|evensong_prompts\.\w+\.teller|.*\.pages\.facts")


@cache
def strings(module):
    found = (node.value for node in modules()[module] if isinstance(node, ast.Constant))
    return {each for each in found if isinstance(each, str)}


@cache
def patterns(module):
    """Each f-string that could make a key, with a group for each blank."""
    found = set()
    for node in modules()[module]:
        if isinstance(node, ast.JoinedStr):
            parts = (getattr(part, "value", None) for part in node.values)
            found.add("".join(re.escape(p) if isinstance(p, str) else "(.+)" for p in parts))
    return [re.compile(each) for each in found if re.search(r"\\\.|[a-z]", each)]


@cache
def neighbours(module):
    users = {name for name in modules() if module in imports(name, modules())}
    return {module, *users, *imports(module, modules())} & modules().keys()


@cache
def within_reach(module):
    """What could fill a module's blanks: strings near it, and names that travel as facts."""
    naming = filter(NAMING.fullmatch, modules())
    return {*GAMES, "espeak", "sapi5", "nsss"}.union(*map(strings, {*neighbours(module), *naming}))


def is_used(key):
    return any(key in strings(module) or built_in(module, key) for module in modules())


@cache
def built_in(module, key):
    def fills(blank):
        counted = re.fullmatch(r"\d+|[A-Z]", blank)  # a month, a rank or a suit
        built = (built_in(each, blank) for each in neighbours(module))
        return counted or blank in within_reach(module) or any(built)

    def fits(found):
        """A stem, such as the `key` in f"{key}.ask", is this module's own, and not a line."""
        stem = found[1] if found.lastindex and found.start(1) == 0 and "." in found[1] else ""
        own = not stem or (stem not in KEYS and (stem in strings(module) or built_in(module, stem)))
        return own and all(map(fills, found.groups()))

    return any(map(fits, filter(None, (each.fullmatch(key) for each in patterns(module)))))


def test_every_line_of_wording_is_used():
    in_run = parsed((ROOT / "run.py").read_text("utf-8"))
    set_up = {f"setup.{node.value}" for node in in_run if isinstance(node, ast.Constant)}
    keys = [key for key in KEYS - set_up if not key.startswith(FOUND_BY_LISTING)]
    assert [key for key in keys if not is_used(key)] == []


@pytest.mark.parametrize(
    "key",
    ["play.saved.text", "play.undone.name", "end.teach.juggling", "end.teach.text", "door.way.why"],
)
def test_an_invented_line_would_be_found_unused(key):
    assert not is_used(key)


def test_every_refusal_has_its_wording():
    families = {path.stem for path in (BUILT_IN / "lines").glob("*.toml")}
    keys = {
        node.args[0].value
        for folder in FOLDERS
        for _, node in nodes(folder)
        if isinstance(node, ast.Call)
        and re.fullmatch(r"Refusal|(\w+\.)*(say|vary|teach)", ast.unparse(node.func))
        and node.args
        and isinstance(node.args[0], ast.Constant)
        and str(node.args[0].value).partition(".")[0] in families
    }
    assert len(keys) > 100
    assert {key for key in keys if key not in built_in_lines(key.partition(".")[0])} == set()
