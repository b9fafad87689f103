#!/usr/bin/env python3
"""Run Evensong from this folder, setting up whatever it needs first.

    python3 run.py [ARGUMENTS]             play; the arguments are those of `evensong`
    python3 run.py test [ARGUMENTS]        run the tests; the arguments are pytest's
    python3 run.py install piper|listen    add natural voices, or dictation
    python3 run.py benchmark [ARGUMENTS]   measure speed and memory

This file keeps to syntax that an old Python can read, so that it can say that it is too old.
"""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import zlib
from pathlib import Path

OLDEST = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = VENV / "evensong-installed"
"""What the environment was made from, and then the extras that it has."""
PYTHON_TRIED = VENV / "python-tried"
"""The size and date of the Python that was last found to fit."""
ESPEAK_OFFERED = VENV / "espeak-offered"
SOURCES = ("companion", "engine", "journals", "prompts")
PACKAGE_MANAGERS = {
    "apt-get": "install -y",
    "dnf": "install -y",
    "zypper": "install -y",
    "pacman": "-S --noconfirm",
    "apk": "add",
}


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST:
        use_newer_python(arguments)
    task, rest = arguments[0] if arguments else "", arguments[1:]
    if task == "install":
        if not rest or not set(rest) <= set(known_extras()):
            tell("which_extra")
            sys.exit(2)
        prepare(rest)
        tell("installed", extras=", ".join(rest))
    elif task in ("test", "benchmark"):
        prepare(["test"])
        os.chdir(ROOT)
        module = ["pytest", "-n", "auto", "--maxprocesses", "4"]
        become([str(PYTHON), "-m", *(module if task == "test" else ["tests.benchmarks"]), *rest])
    else:
        prepare([], playing=True)
        os.environ["EVENSONG_COMMAND"] = as_typed()
        become([str(PYTHON), "-P", "-m", "evensong_companion", *arguments])


def as_typed() -> str:
    """This command, for messages to name: a checkout puts no `evensong` on the PATH."""
    if os.name == "nt":
        return subprocess.list2cmdline(["py" if shutil.which("py") else "python", sys.argv[0]])
    return "python3 " + shlex.quote(sys.argv[0])


def use_newer_python(arguments: "list[str]") -> None:
    for minor in range(OLDEST[1], 20):
        newer = shutil.which(f"python3.{minor}")
        if newer and succeeds([newer, "-c", ""], quiet=True):
            become([newer, sys.argv[0], *arguments])
    # The wording in prompts/ is TOML, which these versions cannot read.
    sys.exit(
        f"Evensong needs Python 3.{OLDEST[1]} or later, and this is {sys.version.split()[0]}. "
        "Get a newer one from python.org, then run this again."
    )


def prepare(extras: "list[str]", playing: bool = False) -> None:
    """Bring the environment up to date. When it is, this costs a look at a few files."""
    made_from = str(zlib.crc32(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()))
    recorded = INSTALLED.read_text().split() if INSTALLED.exists() else []
    fits = fits_its_python()
    if not (fits and recorded[:1] == [made_from] and set(extras) <= set(recorded)):
        extras = sorted({*extras, *recorded[1:]} & set(known_extras()))
        tell("rebuilding" if recorded and not fits else "preparing", folder=VENV)
        if not fits:
            import venv

            venv.create(VENV, clear=True, symlinks=os.name != "nt")
            INSTALLED.write_text(" ".join(["unfinished", *recorded[1:]]))
        install(extras)
        INSTALLED.write_text(" ".join([made_from, *extras]))
        fits_its_python()  # Noted now, so that later starts write nothing.
    if sys.platform == "linux" and not ESPEAK_OFFERED.exists() and not shutil.which("espeak-ng"):
        # In play the voice says what it lacks, if it is wanted at all.
        if not install_system_package("espeak-ng", "needs_espeak") and not playing:
            tell("no_espeak", command=" ".join(system_command("espeak-ng")) or "espeak-ng")
        ESPEAK_OFFERED.touch()


def fits_its_python() -> bool:
    """False if there is no environment, or the Python beneath it has gone or is a new version."""
    try:
        rows = (VENV / "pyvenv.cfg").read_text(encoding="utf-8").splitlines()
        made = dict(row.partition(" = ")[::2] for row in rows)
        # On Windows, PYTHON is only a launcher. Elsewhere it is a link, which stat follows.
        beneath = (Path(made["home"], "python.exe") if os.name == "nt" else PYTHON).stat()
    except (OSError, KeyError):
        return False
    stamp = f"{beneath.st_size} {beneath.st_mtime_ns}"
    if not (PYTHON_TRIED.exists() and PYTHON_TRIED.read_text() == stamp):
        version = made.get("version", made.get("version_info", "")).split(".")[:2]
        differs = f"import sys; sys.exit(sys.version.split('.')[:2] != {version})"
        if not succeeds([str(PYTHON), "-c", differs], quiet=True):
            return False
        if os.access(VENV, os.W_OK):
            PYTHON_TRIED.write_text(stamp)
    return PYTHON.exists()


def install(extras: "list[str]") -> None:
    project = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    if not succeeds([*installer(), "--quiet", "--editable", project]):
        sys.exit(wording("failed"))
    succeeds([str(PYTHON), "-m", "compileall", "-q", *(str(ROOT / each) for each in SOURCES)])


def installer() -> "list[str]":
    """A command that installs into the environment. Debian leaves pip out of its Python."""
    if shutil.which("uv"):
        return ["uv", "pip", "install", "--compile-bytecode", "--python", str(PYTHON)]
    options = ["--disable-pip-version-check", "install"]
    own_pip = [str(PYTHON), "-m", "pip"]
    ensure_pip = [str(PYTHON), "-m", "ensurepip"]
    outer_pip = [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if succeeds([*own_pip, "--version"], quiet=True) or succeeds(ensure_pip, quiet=True):
        return own_pip + options
    if succeeds([*outer_pip, "--version"], quiet=True):
        return outer_pip + options
    package = f"python3.{sys.version_info[1]}-venv" if shutil.which("apt-get") else "python3-pip"
    if install_system_package(package, "needs_pip") and succeeds(ensure_pip, quiet=True):
        return own_pip + options
    sys.exit(wording("no_pip", command=" ".join(system_command(package)) or "ensurepip"))


def install_system_package(package: str, need: str) -> bool:
    """Install one of the distribution's packages, asking first if there is anyone to ask."""
    command = system_command(package)
    if not command:
        return False
    facts = {"need": wording(need), "command": " ".join(command)}
    if sys.stdin.isatty() and sys.stderr.isatty():
        print(wording("offer", **facts), end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        if not answer or answer.strip().lower() not in ("", "y", "yes"):
            return False
    elif command[0] == "sudo" and not succeeds(["sudo", "-n", "true"], quiet=True):
        return False
    else:
        tell("installing", **facts)
    if "apt-get" in command:
        succeeds([*command[: command.index("apt-get")], "apt-get", "-qq", "update"])
    return succeeds(command)


def system_command(package: str) -> "list[str]":
    for manager, words in PACKAGE_MANAGERS.items():
        if sys.platform != "win32" and shutil.which(manager):
            return [*(["sudo"] if os.geteuid() else []), manager, *words.split(), package]
    return []


def known_extras() -> "list[str]":
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return list(project["optional-dependencies"])


def succeeds(command: "list[str]", quiet: bool = False) -> bool:
    """Standard input and output are left alone: they may be a program's answers and its JSON."""
    output = subprocess.DEVNULL if quiet else sys.stderr.fileno()
    try:
        return not subprocess.call(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    except OSError:
        return False


def become(command: "list[str]") -> None:
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def wording(key: str, **facts: object) -> str:
    import tomllib

    path = ROOT / "prompts/evensong_prompts/pack/lines/setup.toml"
    lines = tomllib.loads(path.read_text(encoding="utf-8"))["lines"]["setup"]
    return str(lines[key].format(**facts))


def tell(key: str, **facts: object) -> None:
    print(wording(key, **facts), file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(1)
    except OSError as error:
        sys.exit(wording("cannot_write", path=error.filename or VENV, cause=error.strerror))
