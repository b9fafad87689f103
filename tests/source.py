"""The project's own source, as the tests of its structure read it."""

import ast
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ("engine", "prompts", "journals", "companion")


@cache
def modules():
    """Every node of each module, by its dotted name."""
    found = {}
    for folder in FOLDERS:
        for path in sorted((ROOT / folder).rglob("*.py")):
            name = ".".join(path.relative_to(ROOT / folder).with_suffix("").parts)
            found[name.removesuffix(".__init__")] = parsed(path.read_text("utf-8"))
    return found


def parsed(source):
    return list(ast.walk(ast.parse(source)))


def nodes(folder):
    own = {name: each for name, each in modules().items() if name.startswith(f"evensong_{folder}")}
    return [(name, node) for name, each in own.items() for node in each]


def imports(name, known):
    """What a module imports anywhere: at its top, in a function, for types, or by a built name."""
    found = set()
    for node in known[name]:
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{name} has a relative import"
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {each if each in known else node.module for each in named}
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            parts = getattr(node.args[0], "values", node.args[:1])
            pattern = "".join(_wildcard(part, name) for part in parts)
            found |= {each for each in known if fnmatchcase(each, pattern)}
    return found


def _wildcard(part, module):
    if isinstance(part, ast.Constant):
        return part.value
    return module if ast.unparse(part) == "{__name__}" else "*"
