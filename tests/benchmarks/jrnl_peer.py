"""jrnl, the diary that Evensong's speed is measured against, in an environment of its own."""

import subprocess
import sys
import venv
from pathlib import Path

import yaml
from platformdirs import user_cache_path

VERSION = "4.6"


def jrnl_program() -> Path:
    """Installed on first use, which needs the network."""
    folder = user_cache_path("evensong-benchmarks", appauthor=False) / f"jrnl-{VERSION}"
    scripts = folder / ("Scripts" if sys.platform == "win32" else "bin")
    if not (folder / "installed").exists():
        venv.create(folder, clear=True, with_pip=True)
        install = [scripts / "python", "-m", "pip", "install", "--quiet", f"jrnl=={VERSION}"]
        subprocess.run(install, check=True, stdout=sys.stderr)
        (folder / "installed").touch()
    return scripts / "jrnl"


def jrnl_command(folder: Path) -> list[str]:
    """The command for a diary at `folder/diary.txt`. Run it with standard input closed or empty.

    It has been run once already, since jrnl completes its configuration on a first run.
    """
    diary, config = folder / "diary.txt", folder / "jrnl.yaml"
    diary.touch()
    settings = {
        "version": f"v{VERSION}",
        "journals": {"default": str(diary)},
        "editor": "",
        "encrypt": False,
        "template": False,
        "default_hour": 9,
        "default_minute": 0,
        "timeformat": "%Y-%m-%d %H:%M",
        "tagsymbols": "#@",
        "highlight": False,
        "linewrap": 79,
        "indent_character": "|",
        "colors": dict.fromkeys(("body", "date", "tags", "title"), "none"),
    }
    config.write_text(yaml.safe_dump(settings), encoding="utf-8")
    command = [str(jrnl_program()), "--config-file", str(config)]
    subprocess.run([*command, "--list"], check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return command
