"""The structure that docs/architecture.md describes."""

import ast
import re
import sys
from graphlib import CycleError, TopologicalSorter

import pytest

from evensong_prompts.games import GAMES
from tests.source import imports, modules, nodes, parsed

MAY_USE = {
    "engine": set(),
    "prompts": {"engine"},
    "journals": {"engine"},
    "companion": {"engine", "prompts", "journals"},
}
LAYERS = {
    "evensong_journals": ["text", "store", "saves", "pages", "index export"],
    "evensong_companion": [
        "system",
        "home text toml_files",
        "config packs stories story_files",
        "models",
        "fronts speech dictation",
        "console",
        "progress input",
        "play",
        "review",
        "encryption",
        "cli",
        "__main__",
    ],
}
"""The lowest first. A part may import from lower layers, and not from others in its own."""

FILE_CALL = re.compile(
    r"open|(os|shutil|tempfile|sqlite3)\.(open|remove|rename|replace|truncate|listdir|scandir|walk"
    r"|connect|copy\w*|move|rmtree|mk\w+)|(tempfile\.)?(Named)?Temporary\w+|lock_file"
    r"|(?!store\.).*\.(read_text|read_bytes|write_text|write_bytes|unlink|rename|touch|mkdir|rmdir"
    r"|chmod|r?glob|iterdir)|.*(?i:path)\.(open|replace)"
)
OPEN_OTHER_FILES = {
    "evensong_prompts.book",  # the built-in pack
    "evensong_journals.export.book",  # its style sheet
    "evensong_companion.system.streams",  # the null device
    "evensong_companion.fronts.screen",
    "evensong_companion.input.own_words.table",
    "evensong_companion.models.child",
    "evensong_companion.models.downloads",  # models
    "evensong_companion.models.extras",
    "evensong_companion.dictation.conversion",
    "evensong_companion.dictation.model",
    "evensong_companion.speech.catalogue",
    "evensong_companion.speech.engines",  # one phrase of sound
    "evensong_companion.speech.process",
    "evensong_companion.speech.worker",
}
"""The files that these open are not the player's."""


def circle(known):
    try:
        TopologicalSorter({name: imports(name, known) for name in known}).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def breaches(known):
    def layer(package, part):
        (number,) = (n for n, parts in enumerate(LAYERS[package]) if part in parts.split())
        return number

    found = []
    for name in known:
        package, part, *_ = *name.split("."), ""
        for used in imports(name, known) if package in LAYERS else ():
            its_package, its_part, *_ = *used.split("."), ""
            other = its_package == package and its_part not in ("", part)
            if other and (not part or layer(package, its_part) >= layer(package, part)):
                found.append((name, used))
    return found


def with_line(name, source):
    return modules() | {name: modules()[name] + parsed(source)}


def imported(folder):
    own = (name for name in modules() if name.startswith(f"evensong_{folder}"))
    return {used.split(".")[0] for name in own for used in imports(name, modules())}


@pytest.mark.parametrize("folder", MAY_USE)
def test_imports_between_the_four_folders_run_one_way(folder):
    ours = {name.removeprefix("evensong_") for name in imported(folder) if "evensong_" in name}
    assert ours - {folder} == MAY_USE[folder]


def test_no_imports_run_in_a_circle():
    assert circle(modules()) == set()


@pytest.mark.parametrize(
    "source",
    [
        "def later():\n    from evensong_companion.play import session",
        "if TYPE_CHECKING:\n    from evensong_companion.play.session import play",
        "import_module(f'evensong_companion.play.{name}_commands')",
    ],
)
def test_a_hidden_circle_would_be_found(source):
    assert "evensong_companion.play.loop" in circle(
        with_line("evensong_companion.play.loop", source)
    )


def test_each_part_imports_only_from_lower_layers():
    assert breaches(modules()) == []


@pytest.mark.parametrize(
    ("name", "used"),
    [
        ("evensong_companion.dictation.worker", "evensong_companion.input.matcher"),
        ("evensong_companion.speech.script", "evensong_companion.fronts.wrapping"),
        ("evensong_journals.saves.save", "evensong_journals.pages.writer"),
    ],
)
def test_a_breach_of_the_layers_would_be_found(name, used):
    assert breaches(with_line(name, f"def later():\n    import {used}")) == [(name, used)]


def test_only_the_store_opens_a_players_files():
    opening = {
        name
        for name, each in modules().items()
        for node in each
        if isinstance(node, ast.Call) and FILE_CALL.fullmatch(ast.unparse(node.func))
    }
    assert {name for name in opening if ".store" not in name} == OPEN_OTHER_FILES


def test_only_the_cli_builds_the_parts():
    parts = r"Config|Console|Voice|\w+Front|Reader|Listening|KeysOrVoice|Loop|Journal|OpenStory"
    building = {
        name
        for name, node in nodes("companion")
        if isinstance(node, ast.Call) and re.fullmatch(parts, ast.unparse(node.func))
    }
    assert {name.split(".")[1] for name in building} == {"cli"}


def test_no_decision_rests_on_a_wording_key_or_on_part_of_an_id():
    deciding = re.compile(r".*\.key (==|!=|in|not in) .*|.*\.(key|id)\.(starts|ends)with\(.*")
    found = [
        f"{name}:{node.lineno}"
        for name, each in modules().items()
        if not name.startswith("evensong_companion.fronts")  # There a key is on the keyboard.
        for node in each
        if isinstance(node, ast.Compare | ast.Call) and deciding.fullmatch(ast.unparse(node))
    ]
    assert found == []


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
        f"{name}:{node.lineno}"
        for name, node in nodes(folder)
        if isinstance(node, ast.Expr | ast.Yield) and calls_a_scene(node.value)
    ]
    assert dropped == []


def test_the_loop_and_the_fronts_know_no_game_by_name():
    named = re.compile(rf"evensong_(engine|prompts)\.({'|'.join(GAMES)})\b|^({'|'.join(GAMES)})\.")
    found = [
        f"{name}:{node.lineno}"
        for name, node in nodes("companion")
        if isinstance(node, ast.ImportFrom | ast.Constant)
        and named.search(str(getattr(node, "module", None) or getattr(node, "value", "")))
    ]
    assert found == []
