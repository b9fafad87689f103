"""The optional packages, and the command that adds a missing one."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from evensong_companion.system import shell
from evensong_engine.refusal import Refusal

EXTRAS = {"piper": "piper", "listen": "faster_whisper"}
"""Each extra, and a module that shows it is installed."""
MEGABYTES = {"piper": 80, "listen": 130}
"""About how much each has to download, on Linux."""


def has_extra(extra: str) -> bool:
    return find_spec(EXTRAS[extra]) is not None


def require_extra(extra: str) -> None:
    if not has_extra(extra):
        raise Refusal(f"models.needs_{extra}", command=install_command(extra))


def add_extra(extra: str) -> None:
    """Install it into the running program, which is itself left as it is."""
    from importlib import invalidate_caches
    from importlib.metadata import requires

    marked = (each.partition(";") for each in requires("evensong") or ())
    packages = [
        package.strip() for package, _, marker in marked if extra in re.split(r"\W", marker)
    ]
    if script := _checkout_script():
        command = [sys.executable, str(script), "install", extra]
    elif find_spec("pip"):
        command = [sys.executable, "-m", "pip", "install", *packages]
    else:
        command = ["uv", "pip", "install", "--python", sys.executable, *packages]
    # An installer's progress bars would be noise to a screen reader.
    with suppress(OSError):
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    invalidate_caches()
    if not has_extra(extra):
        raise Refusal("models.not_installed", command=install_command(extra))


def install_command(extra: str) -> str:
    """The command that adds an extra to this copy, however this copy was installed."""
    prefix = Path(sys.prefix)
    source, editable = _source()
    if script := _checkout_script():
        near = script.parent == Path.cwd()
        return shell.joined(shell.PYTHON, script.name if near else str(script), "install", extra)

    # uv makes a tool's environment afresh, dropping any extra that is not named again.
    wanted = ",".join(each for each in EXTRAS if each == extra or has_extra(each))
    named = f"evensong[{wanted}] @ {source}" if "://" in source else f"{source}[{wanted}]"
    what = ["--editable", named] if editable else [named]
    if (prefix / "uv-receipt.toml").exists():
        return shell.joined("uv", "tool", "install", "--force", *what)
    if (prefix / "pipx_metadata.json").exists():
        return shell.joined("pipx", "install", "--force", *what)
    if find_spec("pip") is None:
        return shell.joined("uv", "pip", "install", "--python", sys.executable, *what)
    return shell.joined(sys.executable, "-m", "pip", "install", *what)


def _checkout_script() -> Path | None:
    """run.py, if it is what made this environment."""
    source, editable = _source()
    script = Path(source, "run.py")
    made_here = editable and script.is_file() and Path(sys.prefix).parent == script.parent
    return script if made_here else None


def _source() -> tuple[str, bool]:
    """The path or address that this copy came from, and whether it runs from there."""
    from importlib.metadata import distribution
    from urllib.request import url2pathname

    origin = json.loads(distribution("evensong").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if control := origin.get("vcs_info"):
        revision = control.get("requested_revision")
        return f"{control['vcs']}+{url}" + (f"@{revision}" if revision else ""), False
    if url.startswith("file:"):
        return url2pathname(urlsplit(url).path), origin.get("dir_info", {}).get("editable", False)
    # With no record it must not be the bare name, which on PyPI could be a stranger's package.
    return url or ".", False
