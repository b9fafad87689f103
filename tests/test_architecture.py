import ast
import re
import sys
from functools import cache
from pathlib import Path

import pytest

from evensong_prompts.book import BUILT_IN, built_in_lines
from evensong_prompts.games import GAMES

ROOT = Path(__file__).parents[1]
MAY_USE = {
    "engine": set(),
    "prompts": {"engine"},
    "journals": {"engine"},
    "companion": {"engine", "prompts", "journals"},
}


@cache
def nodes(folder):
    trees = {path: ast.parse(path.read_text("utf-8")) for path in (ROOT / folder).rglob("*.py")}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def imported(folder):
    names = set()
    for _, node in nodes(folder):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module)
    return {name.split(".")[0] for name in names}


@pytest.mark.parametrize("folder", MAY_USE)
def test_imports_run_one_way(folder):
    ours = {name.removeprefix("evensong_") for name in imported(folder) if "evensong_" in name}
    assert ours - {folder} == MAY_USE[folder]


def test_the_engine_has_no_dependencies_files_clock_or_unseeded_chance():
    others = imported("engine") - {"evensong_engine"}
    assert others <= sys.stdlib_module_names
    assert not others & {"os", "sys", "io", "pathlib", "time", "datetime", "random", "secrets"}


@pytest.mark.parametrize("folder", ["engine", "prompts"])
def test_no_scene_is_called_without_yield_from(folder):
    """A generator that is called and dropped skips its rule in silence."""
    returns = {}
    for _, node in (*nodes("engine"), *nodes(folder)):
        if isinstance(node, ast.FunctionDef):
            told = ast.unparse(node.returns).startswith(("Scene[", "Telling["))
            returns.setdefault(node.name, set()).add(told)
    scenes = {name for name, told in returns.items() if told == {True}}
    assert len(scenes) > 10

    def calls_a_scene(value):
        return isinstance(value, ast.Call) and ast.unparse(value.func).split(".")[-1] in scenes

    dropped = [
        f"{path.name}:{node.lineno}"
        for path, node in nodes(folder)
        if isinstance(node, ast.Expr | ast.Yield) and calls_a_scene(node.value)
    ]
    assert dropped == []


def test_every_refusal_has_its_wording():
    families = {path.stem for path in (BUILT_IN / "lines").glob("*.toml")}
    keys = {
        node.args[0].value
        for folder in MAY_USE
        for _, node in nodes(folder)
        if isinstance(node, ast.Call)
        and re.fullmatch(r"Refusal|(\w+\.)*(say|vary|teach)", ast.unparse(node.func))
        and node.args
        and isinstance(node.args[0], ast.Constant)
        and str(node.args[0].value).partition(".")[0] in families
    }
    assert len(keys) > 100
    assert {key for key in keys if key not in built_in_lines(key.partition(".")[0])} == set()


def test_every_line_of_wording_is_used():
    """A key counts as used if the source's strings and f-strings can be put together to make it."""
    strings, patterns = set(), set()
    every = [node for folder in MAY_USE for _, node in nodes(folder)]
    for node in (*every, *ast.walk(ast.parse((ROOT / "run.py").read_text("utf-8")))):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.add(node.value)
        elif isinstance(node, ast.JoinedStr):
            parts = (getattr(part, "value", None) for part in node.values)
            pattern = "".join(re.escape(p) if isinstance(p, str) else "(.+)" for p in parts)
            if re.search("[a-z]", pattern):
                patterns.add(re.compile(pattern))

    @cache
    def can_be_made(key):
        stem, _, last = key.rpartition(".")
        if key in strings or re.fullmatch(r"\d+|[A-Z]", key):  # a month, a rank or a suit
            return True
        if "." in stem and last in strings and can_be_made(stem):
            return True
        fitting = filter(None, (pattern.fullmatch(key) for pattern in patterns))
        return any(all(map(can_be_made, found.groups())) for found in fitting)

    families = [path.stem for path in (BUILT_IN / "lines").glob("*.toml")]
    keys = [key.removeprefix("setup.") for family in families for key in built_in_lines(family)]
    found_by_listing = ("night.plain.", "sayings.command.", "config.about.", "voices.about.")
    assert not can_be_made("end.teach.juggling")
    assert [key for key in keys if not (key.startswith(found_by_listing) or can_be_made(key))] == []


def test_the_loop_and_the_fronts_know_no_game_by_name():
    named = re.compile(rf"evensong_(engine|prompts)\.({'|'.join(GAMES)})\b|^({'|'.join(GAMES)})\.")
    found = [
        f"{path.name}:{node.lineno}"
        for path, node in nodes("companion")
        if isinstance(node, ast.ImportFrom | ast.Constant)
        and named.search(str(getattr(node, "module", None) or getattr(node, "value", "")))
    ]
    assert found == []
