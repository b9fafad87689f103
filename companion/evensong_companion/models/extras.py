"""The optional packages, and the command that adds a missing one."""

import json
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from evensong_engine.refusal import Refusal

EXTRAS = {"piper": "piper", "listen": "faster_whisper"}
"""Each extra, and a module that shows it is installed."""


def has_extra(extra: str) -> bool:
    return find_spec(EXTRAS[extra]) is not None


def require_extra(extra: str) -> None:
    if not has_extra(extra):
        raise Refusal(f"models.needs_{extra}", command=install_command(extra))


def install_command(extra: str) -> str:
    """The command that adds an extra to this copy, however this copy was installed."""
    prefix = Path(sys.prefix)
    source, editable = _source()
    if editable and (script := Path(source, "run.py")).is_file() and prefix.parent == script.parent:
        python = "py" if sys.platform == "win32" else "python3"
        near = script.parent == Path.cwd()
        return _shell(python, script.name if near else str(script), "install", extra)

    # uv makes a tool's environment afresh, dropping any extra that is not named again.
    wanted = ",".join(each for each in EXTRAS if each == extra or has_extra(each))
    named = f"evensong[{wanted}] @ {source}" if "://" in source else f"{source}[{wanted}]"
    what = ["--editable", named] if editable else [named]
    if (prefix / "uv-receipt.toml").exists():
        return _shell("uv", "tool", "install", "--force", *what)
    if (prefix / "pipx_metadata.json").exists():
        return _shell("pipx", "install", "--force", *what)
    if find_spec("pip") is None:
        return _shell("uv", "pip", "install", "--python", sys.executable, *what)
    return _shell(sys.executable, "-m", "pip", "install", *what)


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


def _shell(*words: str) -> str:

    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
